//! The one word that stands for a member in the ring's table.

use ark_ff::PrimeField;
use heirloom_core::PublicKey;
use heirloom_core::key::{KeyMaterial, bit_length};
use sha2::{Digest, Sha256};

use super::signed::{APPLICATION_BYTES, LABEL};
use crate::RingKeyType;

/// So many bytes stay below the modulus of either field.
pub(super) const NAME_BYTES: usize = 31;
pub(super) const LEAST_RSA_BYTES: usize = 256;

/// The start of a SHA-256 over a key's type, and then:
///
/// - for RSA, the exponent in four bytes and the modulus in its own length, both little-endian;
/// - on a curve, 1 for a security key or else 0, the first 32 bytes that it signs, and the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name(pub(super) [u8; NAME_BYTES]);

impl Name {
    /// `None` for a key that cannot be a member.
    pub(crate) fn of(key: &PublicKey) -> Option<Self> {
        match key.material() {
            KeyMaterial::P256 { x, y } => {
                Some(Self::on_curve(RingKeyType::P256, key.application(), &[*x, *y].concat()))
            }
            KeyMaterial::Ed25519(point) => {
                Some(Self::on_curve(RingKeyType::Ed25519, key.application(), point))
            }
            KeyMaterial::Rsa { modulus, exponent }
                if bit_length(modulus) >= 8 * LEAST_RSA_BYTES =>
            {
                let modulus = Vec::from_iter(modulus.iter().rev().copied());
                Some(Self::hash(&[&[RingKeyType::Rsa as u8], &exponent.to_le_bytes(), &modulus]))
            }
            KeyMaterial::Rsa { .. } | KeyMaterial::Ec { .. } => None,
        }
    }

    pub(crate) fn on_curve(kind: RingKeyType, application: Option<[u8; 32]>, point: &[u8]) -> Self {
        let start = application.as_ref().map_or(&LABEL[..APPLICATION_BYTES], |own| own);
        Self::hash(&[&[kind as u8, application.is_some().into()], start, point])
    }

    fn hash(parts: &[&[u8]]) -> Self {
        let digest = Sha256::digest(parts.concat());
        Self(std::array::from_fn(|at| digest[at]))
    }

    pub(super) fn to_field<F: PrimeField>(self) -> F {
        F::from_le_bytes_mod_order(&self.0)
    }
}
