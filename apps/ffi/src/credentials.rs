//! Presenting and checking.

use heirloom::{
    CheckOptions, Credential, Error, KeySet, PresentOptions, Presentation, PublicKey, Time,
    parse_request,
};
use zeroize::Zeroizing;

use crate::HeirloomError;
use crate::error::{guarded, read};
use crate::pending::{Pending, PendingPresentation};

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
    pub(crate) fn read(&self) -> Result<(heirloom::Trust, Option<Time>), Error> {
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
    let keys = Zeroizing::new(holder_keys);
    begin_presentation(credentials, trust, request, keys.to_vec(), allow_linkable_pseudonym)?
        .finish(keys.to_vec())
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
        let ((trust, now), request, mut held) =
            (trust.read()?, parse_request(&request)?, Vec::new());
        for file in credentials.iter() {
            held.extend(read("the credential", file, |own| {
                Credential::parse_all_for(own, &request)
            })?);
        }
        let options =
            PresentOptions::new().now(now).allow_linkable_pseudonym(allow_linkable_pseudonym);
        let options = public_keys(&keys)?.iter().fold(options, PresentOptions::holder_key);
        let pending = heirloom::begin_presentation(&held, trust, &request, &options)?;
        Ok(PendingPresentation::new(Pending::Presentation(pending.into())))
    })
}

pub(crate) fn public_keys(files: &[Vec<u8>]) -> Result<Vec<PublicKey>, Error> {
    files.iter().map(|own| read("the holder's key", own, PublicKey::parse)).collect()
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
