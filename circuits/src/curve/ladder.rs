//! Multiples of points that are not known when the circuit is built.
//!
//! A bit `k` stands for the digit `2k − 1`, so every step doubles and adds, and none meets the
//! identity.

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_r1cs::{Bit, Builder, Size};

use super::point::Distinct;
use super::{Curve, Point};

/// Returns `(2^N + 2k + 1)·P` for any `N` bits `k`. Six full-width values a bit. The caller must
/// know that `P` has the generator's prime order.
///
/// Whatever the digits, step `i` starts from `m·P` with `2^i < m < 3·2^i` and adds `±P`. The first
/// step has `m = 2`. Later `m` is odd, so `m ± 1` is even, positive and below `2^(N + 1)`. That is
/// less than twice the order, which is odd, so the operands have different `x`.
pub(crate) fn shifted_multiple<C: Curve>(
    b: &mut Builder<C::F>,
    k: &[Bit<C::F>],
    point: &Point<C>,
) -> Point<C> {
    b.scope("ladder", |b| {
        if k.len() >= C::Exponent::MODULUS_BIT_SIZE as usize {
            b.fail("the scalar is long enough to make an addition exceptional");
        }
        let mut total = point.double(b);
        for &bit in k.iter().rev() {
            let term = point.signed(b, bit);
            total = total.double_and_add(b, &term, Distinct::Argued);
        }
        total
    })
}

/// Returns `j·P + k·Q + 2^(N − 1)·start` for `N`-bit scalars, on a curve of odd order, and proves
/// `P ≠ ±Q`. Nine full-width values a bit.
///
/// It rests on `k | 1 = 2^(N − 1) + Σ (2·k[i + 1] − 1)·2^i`, and corrects even scalars at the end.
///
/// The prover may choose both points, so every addition proves that its operands differ. That
/// stops an honest prover only if `start` is a known combination of `P` and `Q`.
pub(crate) fn joint_multiple<C: Curve, const N: usize>(
    b: &mut Builder<C::F>,
    start: Affine<C>,
    [j, k]: [&[Bit<C::F>; N]; 2],
    [p, q]: [&Point<C>; 2],
) -> Point<C> {
    b.scope("joint ladder", |b| {
        let (sum, difference) = b.scope("table", |b| (p.add(b, q), p.add(b, &q.negated())));
        let mut total = b.scope("start", |b| sum.add(b, &Point::constant(start)));
        for (&j, &k) in j.iter().zip(k).skip(1).rev() {
            let opposite = xor(b, j, k);
            let term = sum.or(b, opposite, &difference).signed(b, j);
            total = total.double_and_add(b, &term, Distinct::Enforced);
        }
        for (odd, point) in [(j[0], p), (k[0], q)] {
            total = b.scope("parity", |b| total.add(b, &point.negated()).or(b, odd, &total));
        }
        total
    })
}

pub(crate) fn xor<F: PrimeField>(b: &mut Builder<F>, left: Bit<F>, right: Bit<F>) -> Bit<F> {
    let xor = Bit::pinned(b.witness("opposite digits", Size::Bit));
    b.enforce("opposite digits", left * 2, right, left + right - xor);
    b.hint(move |frame| frame.set_bit(xor, frame.bit(left) != frame.bit(right)));
    xor
}
