//! Collecting signatures, and returning the verdicts in their order.

use std::fmt;

use ark_ff::{Field, serial_batch_inversion_and_mul};
use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Ed25519, P256};

use crate::protocol::claim::Claim;
use crate::protocol::{EcdsaKey, Ed25519Key, Method, RecoveryHint, ecdsa, ed25519};

/// Signatures waiting to be checked. Messages are hashed as they are added, and not kept.
#[derive(Clone, Default)]
pub struct Batch {
    /// Counts malformed signatures too, which make no claim and so stay invalid.
    len: usize,
    ed25519: Vec<Claim<Ed25519>>,
    /// Each with the `s` that its scalars are still to be divided by.
    ecdsa: Vec<(Claim<P256>, P256Scalar)>,
}

impl Batch {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an ECDSA signature on P-256 with SHA-256, as big-endian `r‖s`, with a high or low `s`.
    ///
    /// A right hint makes the check faster and a wrong one slower. Neither changes the verdict.
    pub fn add_ecdsa(
        &mut self,
        key: &EcdsaKey,
        message: &[u8],
        signature: &[u8; 64],
        hint: Option<RecoveryHint>,
    ) {
        self.ecdsa.extend(ecdsa::undivided_claim(self.len, key, message, signature, hint));
        self.len += 1;
    }

    /// Adds an Ed25519 signature. It is valid if `ed25519-dalek`'s `verify_strict` accepts it,
    /// which under an [`Ed25519Key`] implies a nonce of prime order.
    pub fn add_ed25519(&mut self, key: &Ed25519Key, message: &[u8], signature: &[u8; 64]) {
        self.ed25519.extend(ed25519::claim(self.len, key, message, signature));
        self.len += 1;
    }

    /// Whether each signature is valid, in the order they were added.
    ///
    /// # Panics
    ///
    /// If the operating system has no randomness to give.
    #[must_use]
    pub fn verify_vartime(self) -> Vec<bool> {
        self.verify_by_vartime(Method::Fastest)
    }

    /// The verdicts of [`Self::verify_vartime`], reached by the given method.
    ///
    /// # Panics
    ///
    /// If the operating system has no randomness to give.
    #[must_use]
    pub fn verify_by_vartime(self, method: Method) -> Vec<bool> {
        let mut verdicts = vec![false; self.len];
        let (ecdsa, ed25519) = self.into_claims();
        for position in method.find_valid(&ecdsa).into_iter().chain(method.find_valid(&ed25519)) {
            verdicts[position] = true;
        }
        verdicts
    }

    pub(crate) fn into_claims(self) -> (Vec<Claim<P256>>, Vec<Claim<Ed25519>>) {
        let (mut ecdsa, mut inverses): (Vec<_>, Vec<_>) = self.ecdsa.into_iter().unzip();
        serial_batch_inversion_and_mul(&mut inverses, &P256Scalar::ONE);
        for (claim, inverse) in ecdsa.iter_mut().zip(inverses) {
            claim.u *= inverse;
            claim.v *= inverse;
        }
        (ecdsa, self.ed25519)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}
