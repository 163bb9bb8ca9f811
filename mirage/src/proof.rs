//! The two schemes, and their proofs as bytes.

use ark_bls12_381::{G1Affine, G2Affine, g1, g2};

use crate::VerifyError;
use crate::group::Curve;

const G1_LEN: usize = g1::Config::LEN;
const G2_LEN: usize = g2::Config::LEN;

/// Which argument a pair of keys is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Groth16 and a commitment to round zero, for any circuit.
    Mirage,
    /// Plain Groth16, for circuits without challenges. See [`VerifyingKey::to_groth16`].
    ///
    /// [`VerifyingKey::to_groth16`]: crate::VerifyingKey::to_groth16
    Groth16,
}

impl Variant {
    /// The length in bytes of every proof: 240 for Mirage and 192 for Groth16.
    pub const fn proof_len(self) -> usize {
        match self {
            Self::Mirage => 3 * G1_LEN + G2_LEN,
            Self::Groth16 => 2 * G1_LEN + G2_LEN,
        }
    }
}

/// `A ‖ B ‖ C`, then `D` in Mirage, each compressed as Zcash and arkworks do.
#[derive(Clone, Copy)]
pub(crate) struct Proof {
    pub(crate) a: G1Affine,
    pub(crate) b: G2Affine,
    pub(crate) c: G1Affine,
    pub(crate) d: Option<G1Affine>,
}

impl Proof {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Variant::Mirage.proof_len());
        Curve::compress(&self.a, &mut bytes);
        Curve::compress(&self.b, &mut bytes);
        std::iter::once(&self.c)
            .chain(&self.d)
            .for_each(|point| Curve::compress(point, &mut bytes));
        bytes
    }

    /// Every point of the result is in its prime-order subgroup, and none is the identity.
    pub(crate) fn decode(bytes: &[u8], scheme: Variant) -> Result<Self, VerifyError> {
        let (expected, found) = (scheme.proof_len(), bytes.len());
        if expected != found {
            return Err(VerifyError::Length { expected, found });
        }
        let (a, rest) = bytes.split_at(G1_LEN);
        let (b, rest) = rest.split_at(G2_LEN);
        let (c, d) = rest.split_at(G1_LEN);
        let in_g1 = |bytes| Curve::decompress_member(bytes).ok_or(VerifyError::Encoding);
        Ok(Self {
            a: in_g1(a)?,
            b: Curve::decompress_member(b).ok_or(VerifyError::Encoding)?,
            c: in_g1(c)?,
            d: (scheme == Variant::Mirage).then(|| in_g1(d)).transpose()?,
        })
    }
}
