//! Multiples of points that are not known when the circuit is built.

use ark_ff::{Field, PrimeField};
use heirloom_curves::Affine;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder};

use super::addition::{Chord, Chords, Step, chain_sum, extend_chain, negated_chain};
use super::field::Foreign;
use super::fixed_base::subtract_multiple;
use super::point::{LazyPoint, Point};
use crate::bigint::Number;
use crate::ecdsa::native::ladder_start;

/// Half a scalar.
pub(super) const FACTOR_BITS: usize = 128;

/// The bits of a factor in the ladder, least significant first.
pub(super) type Factor<F> = [Bit<F>; FACTOR_BITS];

/// Proves `t·G = j·P + k·Q`, for any bits and any two points of the curve. `t` has as many bits as
/// the order.
///
/// Every point on the way carries a multiple of the ladder's start `H`, and the two operands of an
/// addition never carry the same or opposite ones. So zero digits and `P = ±Q` are ordinary, and a
/// true equation lacks a witness only if `H` is a known combination of `G`, `P` and `Q`.
pub(super) fn enforce_combination<C: Foreign, F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    t: &[Bit<F>],
    factors: [&Factor<F>; 2],
    points: [&Point<F>; 2],
) {
    let start = ladder_start::<C>();
    let total = b.scope("ladder", |b| joint_multiple(b, start, factors, points));
    let rest = subtract_multiple(b, costs, &total, t, C::BASE_POINT);
    let [one, two, three] = [1u8, 2, 3].map(C::Exponent::from);
    let offset = (start * (three * two.pow([FACTOR_BITS as u64]) - one)).affine();
    b.scope("equation", |b| {
        C::prime().enforce_divides(b, "x", &(&rest.x - &C::constant(offset.x())));
        C::prime().enforce_divides(b, "y", rest.y - &C::constant(offset.y()));
    });
}

/// `j·P + k·Q + (3·2^128 − 1)·H`: from `2H`, each step doubles and adds one of `H`, `H + P`, `H + Q`
/// and `H + P + Q`.
fn joint_multiple<C: Foreign, F: PrimeField>(
    b: &mut Builder<F>,
    start: Affine<C>,
    [j, k]: [&Factor<F>; 2],
    [p, q]: [&Point<F>; 2],
) -> Point<F> {
    let neither = Point::constant(start);
    let [only_p, only_q, both] = b.scope("table", |b| {
        let add = Step::<C, F, 4>::new(b, "add", extend_chain);
        let chain = negated_chain::<C, F>(&Point::constant(-start));
        let [with_p, with_q] = [p, q].map(|point| add.call(b, &chain, point));
        let with_both = add.call(b, &with_p, q);
        [with_p, with_q, with_both].map(|chain| chain_sum(&chain).settle::<C>(b))
    });

    let step = Step::<C, F, 6>::new(b, "double and add", double_and_add);
    let first = Point::constant(heirloom_curves::Point::from(start).double().affine());
    let mut rung = rung(Chord::level::<C>(&first), Chord::level::<C>(&first), &first);
    for (&j, &k) in j.iter().zip(k).rev() {
        let without_q = Point::select(b, j, &only_p, &neither);
        let with_q = Point::select(b, j, &both, &only_q);
        let term = Point::select(b, k, &with_q, &without_q);
        rung = step.call(b, &rung, &term);
    }
    rung_sum(&rung).settle::<C>(b)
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
