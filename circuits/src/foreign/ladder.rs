//! Multiples of points that are not known when the circuit is built.

use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder};
use num_bigint::BigUint;

use super::addition::{Chord, Chords, Step, chain_sum, extend_chain, negated_chain};
use super::field::Curve;
use super::fixed_base::subtract_multiple;
use super::point::{LazyPoint, Point};
use crate::bigint::Number;

/// Proves `t·G = j·P + k·Q`, for any bits and any two points of the curve. `t` has as many bits as
/// the order, and `j` and `k` have the curve's `factor_bits`.
///
/// Every point on the way carries a multiple of the ladder's start `H`, and the two operands of an
/// addition never carry the same or opposite ones. So zero digits and `P = ±Q` are ordinary, and a
/// true equation lacks a witness only if `H` is a known combination of `G`, `P` and `Q`.
pub(super) fn enforce_combination<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    costs: &Costs,
    t: &[Bit<F>],
    factors: [&[Bit<F>]; 2],
    points: [&Point<F>; 2],
) {
    let total = b.scope("ladder", |b| joint_multiple(b, curve, factors, points));
    let rest = subtract_multiple(b, curve, costs, &total, t, &curve.numbers.generator);
    let offset = start_times(curve, (BigUint::from(3u8) << curve.factor_bits()) - 1u8);
    b.scope("equation", |b| {
        curve.prime().enforce_divides(b, "x", &(&rest.x - &offset.x));
        curve.prime().enforce_divides(b, "y", rest.y - &offset.y);
    });
}

/// `factor` is not a multiple of the order.
fn start_times<F: PrimeField>(curve: Curve, factor: BigUint) -> Point<F> {
    Point::constant(
        curve,
        &curve.numbers.sum_vartime(&[(&factor, &curve.start)]).unwrap_or_default(),
    )
}

/// `j·P + k·Q + (3·2^N − 1)·H` for factors of `N` bits: from `2H`, each step doubles and adds one of
/// `H`, `H + P`, `H + Q` and `H + P + Q`.
fn joint_multiple<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    [j, k]: [&[Bit<F>]; 2],
    [p, q]: [&Point<F>; 2],
) -> Point<F> {
    let neither = Point::constant(curve, &curve.start);
    let [only_p, only_q, both] = b.scope("table", |b| {
        let add = Step::<F, 4>::new(b, curve, "add", extend_chain);
        let chain =
            negated_chain(curve, &Point::constant(curve, &curve.numbers.negate(&curve.start)));
        let [with_p, with_q] = [p, q].map(|point| add.call(b, &chain, point));
        let with_both = add.call(b, &with_p, q);
        [with_p, with_q, with_both].map(|chain| chain_sum(&chain).settle(b, curve))
    });

    let step = Step::<F, 6>::new(b, curve, "double and add", double_and_add);
    let first = start_times(curve, 2u8.into());
    let mut rung = rung(Chord::level(curve, &first), Chord::level(curve, &first), &first);
    for (&j, &k) in j.iter().zip(k).rev() {
        let without_q = Point::select(b, j, &only_p, &neither);
        let with_q = Point::select(b, j, &both, &only_q);
        let term = Point::select(b, k, &with_q, &without_q);
        rung = step.call(b, &rung, &term);
    }
    rung_sum(&rung).settle(b, curve)
}

/// The two chords of a step `(S + T) + S`, and its term `T`.
type Rung<F> = [Number<F>; 6];

fn rung<F: PrimeField>(first: Chord<F>, second: Chord<F>, term: &Point<F>) -> Rung<F> {
    [first.slope, first.x, term.x.clone(), term.y.clone(), second.slope, second.x]
}

fn rung_sum<F: PrimeField>([chain @ .., slope, x]: &Rung<F>) -> LazyPoint<F> {
    Chord { slope: slope.clone(), x: x.clone() }.sum(&chain_sum(chain))
}

/// `(S + T) + S`, with no `y` range-checked.
fn double_and_add<F: PrimeField>(
    state: &Rung<F>,
    term: &Point<F>,
    chords: &mut Chords<'_, F>,
) -> Rung<F> {
    let sum = rung_sum(state);
    let first = chords([&term.x, &sum.x], sum.y - &term.y);
    // `S` and `−(S + T)` both lie on the first chord, which gives `y(S + T) − y(S)` in one product.
    let run = &(&(&term.x * 2) - &first.x) - &sum.x;
    let second = chords([&sum.x, &first.x], &first.slope * &run - &(&term.y * 2));
    rung(first, second, term)
}
