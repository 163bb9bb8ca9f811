//! The proof and its bytes.

use heirloom_curves::{Group, decode_scalar, encode_scalar};
use merlin::Transcript;

use super::set::bit_count;
use crate::{Rejected, SigmaTranscript};

const SCALAR_LEN: usize = 32;

/// A one-out-of-many proof, without the points that the verifier can solve for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<G: Group> {
    /// `B`.
    pub(super) bits: G::Affine,
    /// For each equation, `G₁` to `Gₙ₋₁`: always one fewer than there are masked bits.
    pub(super) cancellers: Vec<Vec<G::Affine>>,
    /// `x`.
    pub(super) challenge: G::Scalar,
    /// The blinding of `x·B + A`.
    pub(super) blinding: G::Scalar,
    /// `z = w·xⁿ − Σ ρₖ·xᵏ`.
    pub(super) response: G::Scalar,
    /// `f = b·x + a`, lowest bit first.
    pub(super) masked_bits: Vec<G::Scalar>,
}

impl<G: Group> Proof<G> {
    /// The length in bytes of a proof about a set of this size and this many equations.
    pub fn encoded_len(members: usize, equations: usize) -> usize {
        let n = bit_count(members);
        (1 + equations * (n - 1)) * G::ENCODED_LEN + (3 + n) * SCALAR_LEN
    }

    /// The points and then the scalars.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for point in [&self.bits].into_iter().chain(self.cancellers.iter().flatten()) {
            G::encode(point, &mut bytes);
        }
        let scalars = [&self.challenge, &self.blinding, &self.response];
        bytes.extend(scalars.into_iter().chain(&self.masked_bits).flat_map(encode_scalar));
        bytes
    }

    /// Reads a proof of exactly [`Self::encoded_len`] bytes, all of them canonical.
    pub fn from_bytes(bytes: &[u8], members: usize, equations: usize) -> Result<Self, Rejected> {
        if bytes.len() != Self::encoded_len(members, equations) {
            return Err(Rejected);
        }
        let n = bit_count(members);
        let (points, scalars) = bytes.split_at(bytes.len() - (3 + n) * SCALAR_LEN);
        let points: Option<Vec<_>> = points.chunks(G::ENCODED_LEN).map(G::decode).collect();
        let scalars: Option<Vec<_>> = scalars.as_chunks().0.iter().map(decode_scalar).collect();
        let (Some(&[bits, ref sent @ ..]), Some(&[challenge, blinding, response, ref rest @ ..])) =
            (points.as_deref(), scalars.as_deref())
        else {
            return Err(Rejected);
        };
        let cancellers = (0..equations).map(|e| sent[e * (n - 1)..][..n - 1].to_vec()).collect();
        Ok(Self { bits, cancellers, challenge, blinding, response, masked_bits: rest.to_vec() })
    }

    pub(super) fn absorb_response(&self, transcript: &mut Transcript) {
        transcript.append_scalars(b"masked bits", &self.masked_bits);
        transcript.append_scalars(b"response", &[self.blinding, self.response]);
    }
}
