//! Signing: the choice of kind, and two calls, so that the member's key may answer later.

use std::fmt;

use heirloom_core::key::KeyMaterial;
use heirloom_core::{Error, Nonces, Pace, PublicKey, Signature, Signer, signature};
use zeroize::Zeroizing;

use crate::protocol::{SignError, ecdsa, eddsa};
use crate::signature::Body;
use crate::{Keys, Ring, RingKeyType, RingOptions, RingSignature, general, p256_point};

/// A ring signature that waits for its member's ordinary signature. It names that member.
pub struct PendingRingSignature<'r> {
    ring: &'r Ring,
    options: RingOptions,
    draft: Draft<'r>,
}

enum Draft<'r> {
    P256(Box<ecdsa::Draft<'r>>),
    Ed25519(eddsa::Draft<'r>),
    General(Box<general::Draft<'r>>),
}

impl Ring {
    /// Asks `signer` for an ordinary signature, and hides which member it is.
    ///
    /// The ring and the options decide the kind of signature, never the signer. A short one publishes
    /// the nonce, so it is refused to a signer whose [nonces](Signer::nonces) are deterministic. One
    /// that does not say is asked twice, to find out.
    ///
    /// # Errors
    ///
    /// If the signer is not a member, fails or returns an invalid signature, if it needs
    /// [`RingOptions::hide_nonce`], or if the options do not suit the ring.
    pub fn sign(
        &self,
        signer: &dyn Signer,
        message: &[u8],
        options: &RingOptions,
    ) -> Result<RingSignature, Error> {
        let (member, nonces) = (signer.public_key(), signer.nonces());
        let pending = self.draft(member, nonces == Nonces::Deterministic, message, options)?;
        let bytes = pending.bytes_to_sign();
        let (pace, signature) = (Pace::start(), signer.sign(bytes)?);
        self.table.hold(pace, general::SIGNING_RSA_4096);
        if !matches!(pending.draft, Draft::General(_))
            && nonces != Nonces::Random
            && signature::holds(member, bytes, &signature)
            && nonce(member, &signer.sign(bytes)?) == nonce(member, &signature)
        {
            return Err(needs_general(DETERMINISTIC, options));
        }
        pending.finish(&signature)
    }

    /// The first half of [`sign`](Self::sign), for a key that signs asynchronously.
    ///
    /// It cannot test the key's nonces, so a ring of one curve needs [`RingOptions::hide_nonce`], or
    /// for P-256 [`RingOptions::random_nonces`].
    ///
    /// # Errors
    ///
    /// If `member` is not one or needs `hide_nonce`, or the options do not suit the ring.
    pub fn begin(
        &self,
        member: &PublicKey,
        message: &[u8],
        options: &RingOptions,
    ) -> Result<PendingRingSignature<'_>, Error> {
        let is_ed25519 = matches!(member.material(), KeyMaterial::Ed25519(_));
        let pending = self.draft(member, is_ed25519, message, options)?;
        if !options.has_random_nonces && !matches!(pending.draft, Draft::General(_)) {
            let reason = "a short ring signature is traceable unless the key's nonces are random, which the option random_nonces states";
            return Err(needs_general(reason, options));
        }
        Ok(pending)
    }

    fn draft(
        &self,
        member: &PublicKey,
        is_deterministic: bool,
        message: &[u8],
        options: &RingOptions,
    ) -> Result<PendingRingSignature<'_>, Error> {
        self.require_current()?;
        let commitment_key = options.commitment_key(self.key_type)?;
        let is_short = options.has_opener() || (self.signs_short && !options.hides_nonce());
        let draft = match (self.keys.as_ref().filter(|_| is_short), member.material()) {
            (None, _) if self.table.has(member) => {
                Ok(Draft::General(general::Draft::new(&self.table, member, message)?.into()))
            }
            (Some(Keys::P256(ring)), KeyMaterial::P256 { x, y }) => {
                ecdsa::Draft::new(ring, &p256_point(x, y)?, message, &commitment_key)
                    .map(|draft| Draft::P256(draft.into()))
            }
            (Some(Keys::Ed25519(ring)), KeyMaterial::Ed25519(key)) => {
                eddsa::Draft::new(ring, key, message).map(Draft::Ed25519)
            }
            _ if [RingKeyType::of(member), Some(RingKeyType::Mixed)]
                .contains(&Some(self.key_type)) =>
            {
                Err(SignError::NotAMember)
            }
            _ => {
                return Err(Error::invalid_options(format!(
                    "the key is not in the ring: it is {}, and the ring's keys are {}",
                    member.description(),
                    self.key_type
                )));
            }
        };
        let draft = draft.map_err(|cause| self.sign_error(cause))?;
        if is_short && member.application().is_some() {
            return Err(needs_general(
                "a security key cannot make a short ring signature",
                options,
            ));
        }
        if is_short && is_deterministic {
            return Err(needs_general(DETERMINISTIC, options));
        }
        Ok(PendingRingSignature { ring: self, options: options.clone(), draft })
    }

    fn sign_error(&self, cause: SignError) -> Error {
        match cause {
            SignError::NotAMember => self.left_out.explain(Error::invalid_options(
                "the key is not in the ring; sign with a member's key, or add its public half",
            )),
            _ => Error::signature_rejected(
                "the signer returned a signature that does not verify; it must sign the given bytes \
                 with ES256, Ed25519 or RS256 under the key that it names, and a security key must \
                 add its flags and counter",
            ),
        }
    }
}

const DETERMINISTIC: &str = "the signer's nonces are deterministic, so whoever uses its key later \
                             could trace a short ring signature";

fn needs_general(cause: &str, options: &RingOptions) -> Error {
    Error::invalid_options(match options.has_opener() {
        false => format!("{cause}; sign with the option hide_nonce"),
        true => format!(
            "{cause}; use a key file, or drop the opener and sign with the option hide_nonce"
        ),
    })
}

fn nonce(key: &PublicKey, signature: &Signature) -> Option<Zeroizing<Vec<u8>>> {
    match key.material() {
        KeyMaterial::Ed25519(_) => signature.as_ed25519().map(|own| own[..32].to_vec().into()),
        _ => signature.as_ecdsa().map(|own| own[..32].to_vec().into()),
    }
}

impl PendingRingSignature<'_> {
    /// What the member must sign, with ES256, Ed25519 or RS256. A security key takes their SHA-256 as
    /// its challenge, and answers with [`Signature::from_security_key`].
    pub fn bytes_to_sign(&self) -> &[u8] {
        match &self.draft {
            Draft::P256(draft) => draft.bytes_to_sign(),
            Draft::Ed25519(draft) => draft.bytes_to_sign(),
            Draft::General(draft) => draft.bytes_to_sign(),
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
            Draft::General(draft) => {
                draft.finish(signature)?.map(|it| Ok(Body::General(self.ring.key_type, it)))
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
