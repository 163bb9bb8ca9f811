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

/// A point whose logarithm nobody knows: the first whose `x` is at least this text, times the
/// cofactor.
pub(crate) fn ladder_start<C: Curve>() -> Affine<C> {
    let mut x = C::F::from_be_bytes_mod_order(b"heirloom ECDSA ladder start");
    loop {
        if let Some(point) = Affine::lift_vartime(x) {
            return point.times_cofactor();
        }
        x += C::F::ONE;
    }
}

/// `[w, v]`, both below `2^128`, with `v/w = ±s/r` modulo the order. `v` is zero if `r` or `s` is.
///
/// Euclid's algorithm on `(n, s/r)` keeps `|cofactor|·previous remainder ≤ n`, so the first
/// remainder below `2^128` has a cofactor below `2^128` too.
pub(crate) fn short_ratio_vartime<S: PrimeField>(r: S, s: S) -> [BigUint; 2] {
    let ratio: BigUint = (s * r.inverse().unwrap_or_default()).into();
    let mut previous = [BigUint::ZERO, S::MODULUS.into()];
    let mut current = [BigUint::from(1u8), ratio];
    while current[1].bits() > 128 {
        let times = &previous[1] / &current[1];
        // Cofactors alternate in sign, so their magnitudes add.
        previous[0] += &times * &current[0];
        previous[1] -= &times * &current[1];
        std::mem::swap(&mut previous, &mut current);
    }
    current
}

/// The short `[w, v]` that stand for a signature's big-endian `s`.
pub(crate) fn signature_factors_vartime(r: &[u8; 32], s: &[u8; 32]) -> [BigUint; 2] {
    // The circuit never sees `s`. Reducing one that is out of range would repair the signature.
    let s = BigUint::from_bytes_be(s);
    let s = if s < order() { P256Scalar::from(s) } else { P256Scalar::from(0) };
    short_ratio_vartime(P256Scalar::from_be_bytes_mod_order(r), s)
}

/// The `R` with `v·R = −w·(h/r·G + Q)`, whatever its `x`.
pub(crate) fn nonce_point_vartime(
    key: Affine<P256>,
    [h, r, w, v]: [P256Scalar; 4],
) -> Affine<P256> {
    let factor = -w * (v * r).inverse().unwrap_or_default();
    (P256::BASE_POINT * (factor * h) + key * (factor * r)).affine()
}
