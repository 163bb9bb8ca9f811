//! The public values, and the two linear relations between them.

use ark_ff::Field;
use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Affine, ConstantTimeGroup, Group, P256, Point, encode_scalar};
use heirloom_sigma::{Equation, Relation, SigmaTranscript, Transcript};
use zeroize::Zeroizing;

use super::Transform;
use crate::protocol::scalars::Reducer;
use crate::protocol::{CommitmentKey, KeyCommitment};

/// A statement whose nonce `R` is not the identity and has `r ≠ 0`.
pub(crate) struct Statement<'a> {
    commitment_key: &'a CommitmentKey,
    commitment: &'a KeyCommitment,
    digest: [u8; 32],
    nonce: Point<P256>,
    /// `E = C₁ + (h/r)·G`.
    shifted: Point<P256>,
}

/// `x(R) mod n`, which the identity does not have.
pub(crate) fn abscissa(nonce: &Affine<P256>) -> Option<P256Scalar> {
    P256::coordinates(nonce).map(|(x, _)| Reducer::new().reduce(&encode_scalar(&x)))
}

impl<'a> Statement<'a> {
    pub(crate) fn new(
        commitment_key: &'a CommitmentKey,
        commitment: &'a KeyCommitment,
        digest: [u8; 32],
        nonce: Affine<P256>,
    ) -> Option<Self> {
        let r_inverse = abscissa(&nonce)?.inverse()?;
        let h: P256Scalar = Reducer::new().reduce_big_endian(digest);
        // The scalar is public, but the generator's tables are the fastest way.
        let shifted = commitment.halves()[1] + P256::mul_generator_secret(&(h * r_inverse));
        Some(Self { commitment_key, commitment, digest, nonce: nonce.into(), shifted })
    }

    /// The relations absorb the nonce.
    pub(super) fn absorb(&self, transform: Transform, transcript: &mut Transcript) {
        transcript.append_message(b"protocol", b"heirloom committed key v1");
        transcript.append_u64(b"transform", transform as u64);
        transcript.append_message(b"commitment key", &self.commitment_key.to_bytes());
        transcript.append_affine::<P256>(b"key commitment", &self.commitment.halves);
        transcript.append_message(b"digest", &self.digest);
    }

    /// `O = u·C₀ + t·G` and `R = u·E + t·K`, for `u = r/s` and `t = −o·u`.
    pub(super) fn inverted(&self) -> Option<Relation<P256>> {
        let (first, key) = (self.commitment.halves()[0], self.commitment_key.point().into());
        Relation::new([
            Equation::new(P256::identity(), [(0, first), (1, P256::generator())]),
            Equation::new(self.nonce, [(0, self.shifted), (1, key)]),
        ])
        .ok()
    }

    /// The right sides of [`Self::inverted`] at `[u, t]`. With `C₀ = o·G` the first is one multiple
    /// of the generator, which has tables.
    pub(super) fn inverted_at(&self, scalars: &[P256Scalar], o: &P256Scalar) -> Vec<Point<P256>> {
        let logarithm = Zeroizing::new(scalars[0] * o + scalars[1]);
        let bases = [self.shifted, self.commitment_key.point().into()];
        vec![P256::mul_generator_secret(&logarithm), P256::msm_secret(&bases, scalars)]
    }

    /// `C₀ = o·G` and `E = o·K + z·R`, for `z = s/r`. It allows `z = 0`, but unlike
    /// [`Self::inverted`] it has unique responses even when false, as Fischlin's transform needs.
    pub(super) fn direct(&self) -> Option<Relation<P256>> {
        let (first, key) = (self.commitment.halves()[0], self.commitment_key.point().into());
        Relation::new([
            Equation::new(first, [(0, P256::generator())]),
            Equation::new(self.shifted, [(0, key), (1, self.nonce)]),
        ])
        .ok()
    }
}
