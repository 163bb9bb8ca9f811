//! P-256 outside the circuit: the values that the prover derives.

use ark_ff::{Field, PrimeField};
pub(crate) use heirloom_curves::P256;
use heirloom_curves::fields::{P256Base, P256Scalar};
use heirloom_curves::{Affine, Curve as _};
use num_bigint::BigUint;

use crate::curve::Curve;

impl Curve for P256 {
    type F = P256Base;
}

pub(super) fn order() -> BigUint {
    P256Scalar::MODULUS.into()
}

pub(crate) const LADDER_LABEL: &[u8] = b"heirloom ECDSA ladder start";

/// A point whose logarithm nobody knows: the first whose `x` is at least the label, times the
/// cofactor.
pub(crate) fn ladder_start<C: Curve>() -> Affine<C> {
    let mut x = C::F::from_be_bytes_mod_order(LADDER_LABEL);
    loop {
        if let Some(point) = Affine::lift_vartime(x) {
            return point.times_cofactor();
        }
        x += C::F::ONE;
    }
}

/// `[w, v]`, both below `2^bits`, with `v/w = ±ratio` modulo an order below `2^(2·bits)`.
///
/// Euclid's algorithm on `(order, ratio)` keeps `|cofactor|·previous remainder ≤ order`, so the
/// first remainder below `2^bits` has a cofactor below `2^bits` too.
pub(crate) fn short_ratio_vartime(ratio: BigUint, order: &BigUint, bits: usize) -> [BigUint; 2] {
    let mut previous = [BigUint::ZERO, order.clone()];
    let mut current = [BigUint::from(1u8), ratio];
    while current[1].bits() > bits as u64 {
        let times = &previous[1] / &current[1];
        // Cofactors alternate in sign, so their magnitudes add.
        previous[0] += &times * &current[0];
        previous[1] -= &times * &current[1];
        std::mem::swap(&mut previous, &mut current);
    }
    current
}

/// The short `[w, v]` with `v/w = ±s/r`, for big-endian `r` and `s`. `v` is zero if either is.
pub(crate) fn signature_factors_vartime(r: &[u8], s: &[u8], order: &BigUint) -> [BigUint; 2] {
    // The circuit never sees `s`. Reducing one that is out of range would repair the signature.
    let s = Some(BigUint::from_bytes_be(s)).filter(|s| s < order).unwrap_or_default();
    let inverse = BigUint::from_bytes_be(r).modinv(order).unwrap_or_default();
    short_ratio_vartime(s * inverse % order, order, order.bits().div_ceil(2) as usize)
}

/// The `R` with `v·R = −w·(h/r·G + Q)`, whatever its `x`.
pub(crate) fn nonce_point_vartime(
    key: Affine<P256>,
    [h, r, w, v]: [P256Scalar; 4],
) -> Affine<P256> {
    let factor = -w * (v * r).inverse().unwrap_or_default();
    (P256::BASE_POINT * (factor * h) + key * (factor * r)).affine()
}
