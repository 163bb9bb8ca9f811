//! Multiples of points that are not known when the circuit is built.
//!
//! A bit `k` stands for the digit `2k − 1`, so every step doubles and adds, and none meets the
//! identity.

use ark_ec::short_weierstrass::Affine;
use heirloom_r1cs::{Bit, Builder, Lc, Size};

use super::point::Distinct;
use super::{Curve, Point};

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
    [(j, p), (k, q)]: [(&[Bit<C::F>; N], &Point<C>); 2],
) -> Point<C> {
    b.scope("joint ladder", |b| {
        let (sum, difference) = b.scope("table", |b| (p.add(b, q), p.add(b, &q.negated())));
        let start = Point::trusted(Lc::constant(start.x), Lc::constant(start.y));
        let mut total = b.scope("start", |b| sum.add(b, &start));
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

fn xor<F: ark_ff::PrimeField>(b: &mut Builder<F>, left: Bit<F>, right: Bit<F>) -> Bit<F> {
    let xor = Bit::pinned(b.witness("opposite digits", Size::Bit));
    b.enforce("opposite digits", left * 2, right, left + right - xor);
    b.hint(move |frame| frame.set_bit(xor, frame.bit(left) != frame.bit(right)));
    xor
}
