//! Presenting and checking.

use heirloom::{
    CheckOptions, Credential, Error, KeySet, PasskeyAssertion, PresentOptions, Presentation,
    PrivateKey, PublicKey, Signature, Signer, Time, parse_request,
};
use zeroize::Zeroizing;

use crate::HeirloomError;
use crate::error::{Waiting, guarded, read};

/// Whom the verifier trusts. It has either `issuer` or `roots`, and the holder passes the same.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Trust {
    /// A file of issuers' public keys.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub issuer: Option<Vec<u8>>,
    /// A file of root certificates.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub roots: Option<Vec<u8>>,
    /// Status lists, identifier lists and CRLs, as their issuers serve them.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub status: Vec<Vec<u8>>,
    /// Further extended key usages that a signer may have.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub signer_purposes: Vec<String>,
    /// Stands in for the clock, in RFC 3339, for archives and tests. Never take it from a request.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub now: Option<String>,
}

impl Trust {
    fn read(&self) -> Result<(heirloom::Trust, Option<Time>), Error> {
        let trust = match (&self.issuer, &self.roots) {
            (Some(keys), None) => read("the issuer", keys, KeySet::parse)?.into(),
            (None, Some(roots)) => read("the roots", roots, heirloom::Trust::roots)?,
            _ => return Err(Error::invalid_options("pass either the issuer's keys or roots")),
        };
        let trust = self
            .signer_purposes
            .iter()
            .try_fold(trust, |trust, own| trust.with_signer_purpose(own))?;
        let trust = self
            .status
            .iter()
            .try_fold(trust, |trust, own| read("a list", own, |own| trust.with_status(own)))?;
        Ok((trust, self.now.as_deref().map(str::parse).transpose()?))
    }
}

/// Proves that `credentials` meet the JSON `request`. `holder_keys` are private key files.
#[cfg_attr(feature = "uniffi", uniffi::export(default(holder_keys = [], allow_linkable_pseudonym = false)))]
pub fn present(
    credentials: Vec<Vec<u8>>,
    trust: Trust,
    request: Vec<u8>,
    holder_keys: Vec<Vec<u8>>,
    allow_linkable_pseudonym: bool,
) -> Result<Vec<u8>, HeirloomError> {
    let credentials = Zeroizing::new(credentials);
    let keys = private_keys(holder_keys)?;
    let public = keys.iter().map(|key| key.public_key().clone()).collect();
    guarded(|| {
        finish(begin(&credentials, &trust, &request, public, allow_linkable_pseudonym)?, &keys)
    })
}

/// The first half of `present`, for a consent screen or for a key that signs elsewhere. `holder_keys`
/// may be public; an ID token needs its own, and they help to choose among credentials.
#[cfg_attr(feature = "uniffi", uniffi::export(default(holder_keys = [], allow_linkable_pseudonym = false)))]
pub fn begin_presentation(
    credentials: Vec<Vec<u8>>,
    trust: Trust,
    request: Vec<u8>,
    holder_keys: Vec<Vec<u8>>,
    allow_linkable_pseudonym: bool,
) -> Result<PendingPresentation, HeirloomError> {
    let [credentials, keys] = [credentials, holder_keys].map(Zeroizing::new);
    guarded(|| {
        let keys = keys
            .iter()
            .map(|own| read("the holder's key", own, PublicKey::parse))
            .collect::<Result<_, _>>()?;
        Ok(PendingPresentation(Waiting::new(begin(
            &credentials,
            &trust,
            &request,
            keys,
            allow_linkable_pseudonym,
        )?)))
    })
}

fn begin(
    files: &[Vec<u8>],
    trust: &Trust,
    request: &[u8],
    keys: Vec<PublicKey>,
    allows_linkable: bool,
) -> Result<heirloom::PendingPresentation, Error> {
    let ((trust, now), request, mut credentials) =
        (trust.read()?, parse_request(request)?, Vec::new());
    for file in files {
        credentials
            .extend(read("the credential", file, |own| Credential::parse_all_for(own, &request))?);
    }
    let options = keys.iter().fold(PresentOptions::new(), PresentOptions::holder_key);
    heirloom::begin_presentation(
        &credentials,
        trust,
        &request,
        &options.now(now).allow_linkable_pseudonym(allows_linkable),
    )
}

fn private_keys(files: Vec<Vec<u8>>) -> Result<Vec<PrivateKey>, HeirloomError> {
    let files = Zeroizing::new(files);
    guarded(|| files.iter().map(|own| read("the holder's key", own, PrivateKey::parse)).collect())
}

fn finish(pending: heirloom::PendingPresentation, keys: &[PrivateKey]) -> Result<Vec<u8>, Error> {
    Ok(pending.finish_with(&Vec::from_iter(keys.iter().map(|key| key as &dyn Signer)))?.to_bytes())
}

/// A presentation that waits for consent and for its holder's signatures. It is as secret as the credential.
#[cfg_attr(feature = "uniffi", derive(uniffi::Object))]
pub struct PendingPresentation(Waiting<heirloom::PendingPresentation>);

#[cfg_attr(feature = "uniffi", uniffi::export)]
impl PendingPresentation {
    /// All that it will show, as JSON.
    pub fn disclosure(&self) -> Result<String, HeirloomError> {
        self.0.with(|own| Ok(own.disclosure().to_json()))
    }

    /// Who it is for. The wallet must know that this is who it is talking to.
    pub fn audience(&self) -> Result<String, HeirloomError> {
        self.0.with(|own| Ok(own.audience().to_owned()))
    }

    /// The key that must sign next, as a DER SubjectPublicKeyInfo, unless none must.
    pub fn holder_key(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| own.holder_key().map(|key| key.material().to_spki()).transpose())
    }

    /// What it must sign: with RS256, Ed25519, or ECDSA over the SHA-2 that is as long as its curve.
    pub fn bytes_to_sign(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| Ok(own.bytes_to_sign().map(Vec::from)))
    }

    /// The WebAuthn challenge, if that key is a passkey.
    pub fn passkey_challenge(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| Ok(own.passkey_challenge().map(Vec::from)))
    }

    /// Takes that key's signature. ECDSA's is DER or `r‖s`.
    pub fn add_signature(&self, signature: Vec<u8>) -> Result<(), HeirloomError> {
        self.0.with(|own| own.add_signature(&Signature::from_bytes(&Zeroizing::new(signature))))
    }

    /// Takes the members of a passkey's assertion.
    pub fn add_passkey(
        &self,
        authenticator_data: Vec<u8>,
        client_data_json: Vec<u8>,
        signature: Vec<u8>,
    ) -> Result<(), HeirloomError> {
        let [data, client_data, signature] =
            [authenticator_data, client_data_json, signature].map(Zeroizing::new);
        self.0.with(|own| own.add_passkey(&PasskeyAssertion::new(&data, &client_data, &signature)))
    }

    /// Makes the proof, once. These private key files give what signatures are missing, and a pseudonym.
    pub fn finish(&self, holder_keys: Vec<Vec<u8>>) -> Result<Vec<u8>, HeirloomError> {
        let keys = private_keys(holder_keys)?;
        self.0.finish(|own| finish(own, &keys))
    }
}

/// Checks a presentation against the JSON `request`, and returns what `heirloom check --json` prints.
#[cfg_attr(feature = "uniffi", uniffi::export(default(max_capacity)))]
pub fn check(
    presentation: Vec<u8>,
    trust: Trust,
    request: Vec<u8>,
    max_capacity: Option<u32>,
) -> Result<String, HeirloomError> {
    guarded(|| {
        let ((trust, now), request) = (trust.read()?, parse_request(&request)?);
        let options =
            CheckOptions::new().now(now).max_capacity(max_capacity.map(|bytes| bytes as usize));
        Ok(heirloom::check_with(trust, &request, &Presentation::parse(&presentation)?, &options)?
            .to_json())
    })
}

/// What a presentation shows, as JSON. Nothing in it has been verified.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn inspect(presentation: Vec<u8>) -> Result<String, HeirloomError> {
    guarded(|| Ok(Presentation::parse(&presentation)?.disclosure().to_json()))
}

/// A fresh `nonce` for an OpenID Connect login, which binds the ID token to this key.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn id_token_nonce(holder_key: Vec<u8>) -> Result<String, HeirloomError> {
    guarded(|| heirloom::id_token_nonce(&PublicKey::parse(&Zeroizing::new(holder_key))?))
}
