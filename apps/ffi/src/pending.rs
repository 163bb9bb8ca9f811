//! A presentation, or a response of several, between its two halves.

use heirloom::openid4vp::PendingResponse;
use heirloom::{Error, PasskeyAssertion, PrivateKey, Signature, Signer};
use zeroize::Zeroizing;

use crate::HeirloomError;
use crate::error::{Waiting, guarded, read};

pub(crate) enum Pending {
    Presentation(Box<heirloom::PendingPresentation>),
    Response(Box<PendingResponse>),
}

impl Pending {
    fn next(&mut self) -> Option<&mut heirloom::PendingPresentation> {
        match self {
            Self::Presentation(own) => Some(own),
            Self::Response(own) => own.next_to_sign(),
        }
    }

    fn unsigned(&mut self) -> Result<&mut heirloom::PendingPresentation, Error> {
        self.next().ok_or_else(|| Error::invalid_options("no further signature is needed"))
    }
}

/// A presentation or an OpenID4VP response that waits for consent and for its holder's signatures. It
/// is as secret as the credentials.
#[cfg_attr(feature = "uniffi", derive(uniffi::Object))]
pub struct PendingPresentation(Waiting<Pending>);

impl PendingPresentation {
    pub(crate) fn new(pending: Pending) -> Self {
        Self(Waiting::new(pending))
    }
}

#[cfg_attr(feature = "uniffi", uniffi::export)]
impl PendingPresentation {
    /// All that it will show, as JSON.
    pub fn disclosure(&self) -> Result<String, HeirloomError> {
        self.0.with(|own| {
            Ok(match own {
                Pending::Presentation(own) => own.disclosure().to_json(),
                Pending::Response(own) => own.disclosure(),
            })
        })
    }

    /// Who it is for. The wallet must know that this is who it is talking to.
    pub fn audience(&self) -> Result<String, HeirloomError> {
        self.0.with(|own| {
            Ok(match own {
                Pending::Presentation(own) => own.audience().to_owned(),
                Pending::Response(own) => own.audience().to_owned(),
            })
        })
    }

    /// The key that must sign next, as a DER SubjectPublicKeyInfo, unless none must.
    pub fn holder_key(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| {
            own.next().and_then(|it| Some(it.holder_key()?.material().to_spki())).transpose()
        })
    }

    /// What it must sign: with RS256, Ed25519, or ECDSA over the SHA-2 that is as long as its curve.
    pub fn bytes_to_sign(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| Ok(own.next().and_then(|it| it.bytes_to_sign().map(Vec::from))))
    }

    /// The WebAuthn challenge, if that key is a passkey.
    pub fn passkey_challenge(&self) -> Result<Option<Vec<u8>>, HeirloomError> {
        self.0.with(|own| Ok(own.next().and_then(|it| it.passkey_challenge().map(Vec::from))))
    }

    /// Takes that key's signature. ECDSA's is DER or `r‖s`.
    pub fn add_signature(&self, signature: Vec<u8>) -> Result<(), HeirloomError> {
        let signature = Signature::from_bytes(&Zeroizing::new(signature));
        self.0.with(|own| own.unsigned()?.add_signature(&signature))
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
        self.0.with(|own| {
            own.unsigned()?.add_passkey(&PasskeyAssertion::new(&data, &client_data, &signature))
        })
    }

    /// Makes the presentation or the response's JSON, once. These private key files give what
    /// signatures are missing, and a pseudonym.
    pub fn finish(&self, holder_keys: Vec<Vec<u8>>) -> Result<Vec<u8>, HeirloomError> {
        let files = Zeroizing::new(holder_keys);
        let keys: Vec<_> = guarded(|| {
            files.iter().map(|own| read("the holder's key", own, PrivateKey::parse)).collect()
        })?;
        let holders = Vec::from_iter(keys.iter().map(|key| key as &dyn Signer));
        self.0.finish(|own| match own {
            Pending::Presentation(own) => Ok(own.finish_with(&holders)?.to_bytes()),
            Pending::Response(own) => Ok(own.finish_with(&holders)?.to_json().into()),
        })
    }
}
