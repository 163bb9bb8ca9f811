//! Ed25519: `u = s`, `v = −H(R ‖ A ‖ m)`, and the nonce is the encoding of the point.
//!
//! The key has prime order, so `u·G + v·A` is in the subgroup. Comparing its encoding with `R`
//! therefore needs no other test, while a weighted sum must test the subgroup of every `R`: a
//! weight would kill a torsion part as often as one time in two.

use std::sync::LazyLock;

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::traits::Identity;
use curve25519_dalek::{EdwardsPoint, Scalar};
use heirloom_curves::{Affine, Ed25519, FixedBaseTable, decode_scalar, encode_scalar};
use sha2::{Digest, Sha512};

use crate::protocol::claim::{Claim, Key, SignatureGroup};
use crate::protocol::exact;

/// An Ed25519 public key of prime order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ed25519Key(Key<Ed25519>);

impl Ed25519Key {
    /// Reads RFC 8032's encoding. It must be canonical, of a point in the prime-order subgroup, and
    /// not of the identity.
    pub fn from_bytes(bytes: &[u8; 32]) -> Option<Self> {
        let point = Ed25519::decode_many(&[*bytes]).pop()??;
        (!is_identity(bytes)).then_some(Self(Key { bytes: *bytes, point }))
    }
}

fn is_identity(encoding: &[u8; 32]) -> bool {
    *encoding == CompressedEdwardsY::identity().0
}

/// The claim, if `s` is reduced and `R` is not the identity.
pub(crate) fn claim(
    position: usize,
    key: &Ed25519Key,
    message: &[u8],
    signature: &[u8; 64],
) -> Option<Claim<Ed25519>> {
    let nonce = *signature.first_chunk().filter(|nonce| !is_identity(nonce))?;
    let u = decode_scalar(signature.last_chunk()?)?;
    let hash = Sha512::new().chain_update(nonce).chain_update(key.0.bytes).chain_update(message);
    let v =
        decode_scalar((-Scalar::from_bytes_mod_order_wide(&hash.finalize().into())).as_bytes())?;
    Some(Claim { position, key: key.0, u, v, nonce })
}

impl SignatureGroup for Ed25519 {
    type Nonce = [u8; 32];

    const SUM_BEATS_SINGLE: usize = 16;
    const TABLE_BEATS_SINGLE: usize = 24;

    fn table_beats_sum(claims: &[&Claim<Self>]) -> bool {
        claims.len() >= 96
    }

    fn generator_table() -> &'static FixedBaseTable<Self> {
        static TABLE: LazyLock<FixedBaseTable<Ed25519>> = LazyLock::new(exact::generator_table);
        &TABLE
    }

    fn nonces_match(claims: &[&Claim<Self>], points: &[Affine<Self>]) -> Vec<bool> {
        let encodings = Self::encode_many(points);
        claims.iter().zip(encodings).map(|(claim, encoding)| claim.nonce == encoding).collect()
    }

    fn nonce_points(claims: &[&Claim<Self>]) -> Vec<Option<Affine<Self>>> {
        Self::decode_many(&claims.iter().map(|claim| claim.nonce).collect::<Vec<_>>())
    }

    /// With no additions to share, Edwards coordinates are the faster ones.
    fn check_singly(claims: &[&Claim<Self>]) -> Vec<bool> {
        let check = |claim: &&Claim<Self>| {
            let [u, v] =
                [claim.u, claim.v].map(|k| Scalar::from_bytes_mod_order(encode_scalar(&k)));
            CompressedEdwardsY(claim.key.bytes).decompress().is_some_and(|key| {
                let point = EdwardsPoint::vartime_double_scalar_mul_basepoint(&v, &key, &u);
                point.compress().0 == claim.nonce
            })
        };
        claims.iter().map(check).collect()
    }
}
