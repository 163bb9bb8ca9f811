//! Signing in two calls, so that the member's key may answer later.

use std::fmt;

use heirloom_core::key::KeyMaterial;
use heirloom_core::{Error, PublicKey, Signature};

use crate::protocol::{SignError, ecdsa, eddsa};
use crate::signature::Body;
use crate::{Keys, Ring, RingOptions, RingSignature, p256_point};

/// A ring signature that waits for its member's ordinary signature. It names that member.
pub struct PendingRingSignature<'r> {
    ring: &'r Ring,
    options: RingOptions,
    draft: Draft<'r>,
}

enum Draft<'r> {
    P256(Box<ecdsa::Draft<'r>>),
    Ed25519(eddsa::Draft<'r>),
}

impl Ring {
    /// The first half of [`sign`](Self::sign), for a key that signs asynchronously.
    ///
    /// # Errors
    ///
    /// If `member` is not one, or the options do not suit the ring.
    pub fn begin(
        &self,
        member: &PublicKey,
        message: &[u8],
        options: &RingOptions,
    ) -> Result<PendingRingSignature<'_>, Error> {
        self.require_current()?;
        let commitment_key = options.commitment_key(self.key_type())?;
        let draft = match (&self.keys, member.material()) {
            (Keys::P256(ring), KeyMaterial::P256 { x, y }) => {
                ecdsa::Draft::new(ring, &p256_point(x, y)?, message, &commitment_key)
                    .map(|draft| Draft::P256(draft.into()))
            }
            (Keys::Ed25519(ring), KeyMaterial::Ed25519(key)) => {
                eddsa::Draft::new(ring, key, message).map(Draft::Ed25519)
            }
            _ => {
                return Err(Error::invalid_options(format!(
                    "the key is not in the ring: it is {}, and the ring's keys are {}",
                    member.description(),
                    self.key_type()
                )));
            }
        };
        let draft = draft.map_err(|cause| self.sign_error(cause))?;
        Ok(PendingRingSignature { ring: self, options: options.clone(), draft })
    }

    fn sign_error(&self, cause: SignError) -> Error {
        match cause {
            SignError::NotAMember => self.left_out.explain(Error::invalid_options(
                "the key is not in the ring; sign with a member's key, or add its public half",
            )),
            _ => Error::signature_rejected(
                "the signer returned a signature that does not verify; it must sign the given bytes \
                 with ES256 or Ed25519, under the key that it names",
            ),
        }
    }
}

impl PendingRingSignature<'_> {
    /// What the member must sign, with ES256 or Ed25519.
    pub fn bytes_to_sign(&self) -> &[u8] {
        match &self.draft {
            Draft::P256(draft) => draft.bytes_to_sign(),
            Draft::Ed25519(draft) => draft.bytes_to_sign(),
        }
    }

    /// Hides the member's signature.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if it is not valid.
    pub fn finish(self, signature: &Signature) -> Result<RingSignature, Error> {
        let _span = tracing::info_span!("ring signature").entered();
        let body = match self.draft {
            Draft::P256(draft) => {
                signature.as_ecdsa().map(|it| draft.finish(&it).map(|it| Body::P256(it.into())))
            }
            Draft::Ed25519(draft) => {
                signature.as_ed25519().map(|it| draft.finish(it).map(|it| Body::Ed25519(it.into())))
            }
        };
        let body = body.unwrap_or(Err(SignError::InvalidSignature));
        let body = body.map_err(|cause| self.ring.sign_error(cause))?;
        Ok(RingSignature::new(self.ring, &self.options, body))
    }
}

impl fmt::Debug for PendingRingSignature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingRingSignature").finish_non_exhaustive()
    }
}
