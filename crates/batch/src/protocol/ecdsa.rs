//! ECDSA on P-256: `u = H(m)/s`, `v = r/s`, and the nonce stands for any point with `x mod n = r`.

use std::sync::LazyLock;

use ark_ff::{BigInteger, PrimeField, Zero};
use heirloom_curves::fields::{P256Base, P256Scalar};
use heirloom_curves::{Affine, Field256, FixedBaseTable, Group, P256, decode_scalar};
use sha2::{Digest, Sha256};

use crate::protocol::claim::{Claim, Key, SignatureGroup};
use crate::protocol::{exact, signs};

/// A P-256 public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EcdsaKey(Key<P256>);

impl EcdsaKey {
    /// The key with these big-endian coordinates, if they are a point of the curve.
    pub fn from_coordinates(x: &[u8; 32], y: &[u8; 32]) -> Option<Self> {
        let point = P256::from_coordinates(decode_big_endian(x)?, decode_big_endian(y)?)?;
        Some(Self(Key { bytes: *x, point }))
    }
}

/// Which point an ECDSA signer's nonce was, of the up to four that `r` allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecoveryHint {
    y_is_odd: bool,
    x_was_reduced: bool,
}

impl RecoveryHint {
    /// Reads the usual recovery id, from 0 to 3: 1 if the nonce's y is odd, plus 2 if its x is
    /// `r + n`. Replacing `s` by `n − s` flips the low bit.
    pub fn from_id(id: u8) -> Option<Self> {
        (id < 4).then_some(Self { y_is_odd: id & 1 != 0, x_was_reduced: id & 2 != 0 })
    }
}

#[derive(Clone)]
pub(crate) struct Nonce {
    r: P256Scalar,
    hint: Option<RecoveryHint>,
}

impl Nonce {
    /// `r`, or `r + n` if that is a field element.
    fn x(&self, was_reduced: bool) -> Option<P256Base> {
        let mut x = self.r.into_bigint();
        let overflows = was_reduced && x.add_with_carry(&P256Scalar::MODULUS);
        P256Base::from_bigint(x).filter(|_| !overflows)
    }

    /// The hinted x and parity of y. With no hint, or an impossible one, x is taken to be `r`.
    fn guess(&self) -> (P256Base, bool) {
        let x = self.hint.and_then(|hint| self.x(hint.x_was_reduced)).or_else(|| self.x(false));
        // r < n < p, so there always is one.
        (x.unwrap_or_default(), self.hint.is_some_and(|hint| hint.y_is_odd))
    }
}

fn decode_big_endian<F: Field256>(bytes: &[u8]) -> Option<F> {
    let mut bytes: [u8; 32] = bytes.try_into().ok()?;
    bytes.reverse();
    decode_scalar(&bytes)
}

/// The claim with `u = H(m)` and `v = r`, and `s`, if `r` and `s` are both from 1 to `n − 1`.
pub(crate) fn undivided_claim(
    position: usize,
    key: &EcdsaKey,
    message: &[u8],
    signature: &[u8; 64],
    hint: Option<RecoveryHint>,
) -> Option<(Claim<P256>, P256Scalar)> {
    let scalar = |bytes| decode_big_endian::<P256Scalar>(bytes).filter(|k| !k.is_zero());
    let (r, s) = (scalar(&signature[..32])?, scalar(&signature[32..])?);
    let u = P256Scalar::from_be_bytes_mod_order(&Sha256::digest(message));
    Some((Claim { position, key: key.0, u, v: r, nonce: Nonce { r, hint } }, s))
}

impl SignatureGroup for P256 {
    type Nonce = Nonce;

    const SUM_BEATS_SINGLE: usize = 6;
    const TABLE_BEATS_SINGLE: usize = 12;

    fn table_beats_sum(claims: &[&Claim<Self>]) -> bool {
        // A hinted claim costs less in a sum than its additions from the tables would.
        let unhinted = claims.iter().filter(|claim| claim.nonce.hint.is_none()).count();
        unhinted >= 128 && 2 * unhinted >= claims.len()
    }

    fn generator_table() -> &'static FixedBaseTable<Self> {
        static TABLE: LazyLock<FixedBaseTable<P256>> = LazyLock::new(exact::generator_table);
        &TABLE
    }

    fn nonces_match(claims: &[&Claim<Self>], points: &[Affine<Self>]) -> Vec<bool> {
        let matches = |(claim, point): (&&Claim<Self>, _)| {
            let allowed = [false, true].map(|was_reduced| claim.nonce.x(was_reduced));
            Self::coordinates(point).is_some_and(|(x, _)| allowed.contains(&Some(x)))
        };
        claims.iter().zip(points).map(matches).collect()
    }

    fn nonce_points(claims: &[&Claim<Self>]) -> Vec<Option<Affine<Self>>> {
        let guesses: Vec<_> = claims.iter().map(|claim| claim.nonce.guess()).collect();
        let mut points = Self::lift_many(&guesses);
        let (places, unsigned): (Vec<_>, Vec<_>) = (0..claims.len())
            .filter(|&i| claims[i].nonce.hint.is_none())
            .filter_map(|i| Some((i, (claims[i], points[i]?))))
            .unzip();
        for (place, signed) in places.into_iter().zip(signs::search(&unsigned)) {
            points[place] = signed;
        }
        points
    }

    fn check_singly(claims: &[&Claim<Self>]) -> Vec<bool> {
        let singles: Vec<_> = claims.chunks(1).collect();
        Self::nonces_match(claims, &Self::normalize(&exact::group_sums(&singles)))
    }
}
