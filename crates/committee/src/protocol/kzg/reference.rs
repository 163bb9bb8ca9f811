//! The powers of a secret `τ` that KZG commitments are made from.

use ark_bls12_381::{Fr, G1Affine, G1Projective, G2Affine, G2Projective};
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_serialize::CanonicalDeserialize;
use heirloom_curves::{encode_scalar, random_scalars};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::group::{self, G1_LEN, is_multiple, msm_vartime, mul_secret};
use crate::protocol::scheme::powers;
use crate::protocol::{Error, Quorum};

const MAGIC: &[u8] = b"HLMKZG\x00\x01";

/// `τ⁰, τ¹, …` in both groups.
///
/// Whoever knows `τ` can deal shares that lie on no polynomial. Degree proofs also rest on there
/// being no higher power of this `τ` anywhere, so a longer string must never be cut down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReferenceString {
    pub(super) g1: Vec<G1Affine>,
    pub(super) g2: Vec<G2Affine>,
}

impl ReferenceString {
    /// A string for thresholds up to `max_threshold`, from a fresh `τ` that is then wiped. Every
    /// party must trust whoever runs this.
    pub fn generate(max_threshold: u32) -> Result<Self, Error> {
        Quorum::new(max_threshold, Quorum::MAX_PARTIES)?;
        let mut exponents = Zeroizing::new(Vec::with_capacity(max_threshold.max(2) as usize));
        exponents.extend(powers(random_scalars::<Fr>(1)[0]).take(max_threshold.max(2) as usize));
        let g1: Vec<_> =
            exponents.par_iter().map(|power| mul_secret(&G1Affine::generator(), power)).collect();
        let g2 = exponents.par_iter().map(g2_multiple).collect::<Option<_>>();
        // Only τ = 0 fails.
        let g2 = g2.ok_or(Error::Malformed("reference string"))?;
        Ok(Self { g1: G1Projective::normalize_batch(&g1), g2 })
    }

    /// A magic and a version, the powers in `G1` and those in `G2`, all compressed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        group::write(&self.g1, &mut bytes);
        group::write(&self.g2, &mut bytes);
        bytes
    }

    /// Reads a string, and checks that it holds the successive powers of one non-zero `τ`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = || {
            let mut rest = bytes.strip_prefix(MAGIC)?;
            let count = rest.len() / (3 * G1_LEN);
            (2..=Quorum::MAX_PARTIES as usize).contains(&count).then_some(())?;
            let g1 = (0..count).map(|_| group::read(&mut rest)).collect::<Option<_>>()?;
            let g2 = (0..count).map(|_| group::read(&mut rest)).collect::<Option<_>>()?;
            Some(Self { g1, g2 }).filter(|string| rest.is_empty() && string.is_consistent())
        };
        read().ok_or(Error::Malformed("reference string"))
    }

    /// Under random weights, each power in `G1` is `τ` times the last, and `G2` has the same ones.
    fn is_consistent(&self) -> bool {
        let weights = random_scalars::<Fr>(self.g1.len());
        let lower = msm_vartime(&self.g1, &weights[1..]).into_affine();
        let in_g2 = G2Projective::msm_unchecked(&self.g2, &weights).into_affine();
        self.g1[0] == G1Affine::generator()
            && !self.g1[1].is_zero()
            && is_multiple(msm_vartime(&self.g1[1..], &weights[1..]), lower, self.g2[1])
            && is_multiple(msm_vartime(&self.g1, &weights), self.g1[0], in_g2)
    }
}

/// blst offers its constant-time multiplication in `G2` as the derivation of a public key.
fn g2_multiple(scalar: &Fr) -> Option<G2Affine> {
    let mut bytes = Zeroizing::new(encode_scalar(scalar));
    bytes.reverse();
    let point = blst::min_sig::SecretKey::from_bytes(&*bytes).ok()?.sk_to_pk();
    G2Affine::deserialize_uncompressed_unchecked(&point.serialize()[..]).ok()
}
