//! The chord law, and templates that repeat it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Template};

use super::field::{Curve, inverse, reduced};
use super::point::{LazyPoint, Point};
use crate::bigint::{Expression, Number, NumberInput};

/// The line through two points with different `x`, and the `x` of their sum. Both are short.
#[derive(Clone)]
pub(super) struct Chord<F> {
    pub(super) slope: Number<F>,
    pub(super) x: Number<F>,
}

impl<F: PrimeField> Chord<F> {
    /// The sum of the two points, given either of them.
    pub(super) fn sum(&self, operand: &LazyPoint<F>) -> LazyPoint<F> {
        let y = &self.slope * &(&operand.x - &self.x) - operand.y.clone();
        LazyPoint { x: self.x.clone(), y }
    }

    /// A level line, whose [`sum`](Self::sum) with `point` is `−point`. It starts a chain.
    pub(super) fn level(curve: Curve, point: &Point<F>) -> Self {
        Self { slope: Number::constant(curve.layout, 0), x: point.x.clone() }
    }

    /// With the operands apart, the first congruence pins the slope and the second pins `x`.
    fn enforce(
        &self,
        b: &mut Builder<F>,
        curve: Curve,
        [from, to]: Ends<'_, F>,
        rise: Expression<F>,
    ) {
        let (Self { slope, x }, prime) = (self, curve.prime());
        curve.enforce_distinct(b, from, to);
        prime.enforce_divides(b, "chord", slope * &(to - from) - rise);
        prime.enforce_divides(b, "third point", slope * slope - from - to - x);
    }
}

/// The `x` of two points.
type Ends<'a, F> = [&'a Number<F>; 2];

/// Gives a formula the chord through two points, from their `x` and the second `y` less the first.
pub(super) type Chords<'a, F> = dyn FnMut(Ends<'_, F>, Expression<F>) -> Chord<F> + 'a;

/// Takes a state of `N` short numbers and a point to the next state.
pub(super) type Formula<F, const N: usize> =
    fn(&[Number<F>; N], &Point<F>, &mut Chords<'_, F>) -> [Number<F>; N];

/// A formula whose constraints are stored once.
///
/// The formula runs once in the template, where each chord is an input that is range-checked and
/// proved, and once for each call, where it is computed. Outputs would cost a row a limb.
pub(super) struct Step<F, const N: usize> {
    template: Template,
    formula: Formula<F, N>,
    curve: Curve,
}

impl<F: PrimeField, const N: usize> Step<F, N> {
    pub(super) fn new(
        b: &mut Builder<F>,
        curve: Curve,
        name: &'static str,
        formula: Formula<F, N>,
    ) -> Self {
        let port = |b: &mut Builder<F>, name| {
            NumberInput::unchecked(curve.layout, curve.bits(), |size| b.input(name, size))
        };
        let template = b.template(name, |b| {
            let state = std::array::from_fn(|_| port(b, "state").number());
            let term = Point { x: port(b, "term").number(), y: port(b, "term").number() };
            formula(&state, &term, &mut |ends, rise| {
                let [slope, x] = ["slope", "x"].map(|name| {
                    let input = port(b, name);
                    input.range_check(b, name);
                    input.number()
                });
                let chord = Chord { slope, x };
                chord.enforce(b, curve, ends, rise);
                chord
            });
        });
        Self { template, formula, curve }
    }

    pub(super) fn call(
        &self,
        b: &mut Builder<F>,
        state: &[Number<F>; N],
        term: &Point<F>,
    ) -> [Number<F>; N] {
        let (mut inputs, curve) = (Vec::new(), self.curve);
        let mut pass = |number: &Number<F>| {
            let padded = number.limbs().into_iter().chain(std::iter::repeat(Lc::zero()));
            inputs.extend(padded.take(curve.limb_count()));
        };
        state.iter().chain([&term.x, &term.y]).for_each(&mut pass);
        let next = (self.formula)(state, term, &mut |ends, rise| {
            let chord = unchecked_chord(b, curve, ends, rise);
            pass(&chord.slope);
            pass(&chord.x);
            chord
        });
        b.call(self.template, &inputs);
        next
    }
}

/// Computes a chord, with no constraint.
fn unchecked_chord<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    ends: Ends<'_, F>,
    rise: Expression<F>,
) -> Chord<F> {
    let [slope, x] = ["slope", "sum x"].map(|name| {
        NumberInput::unchecked(curve.layout, curve.bits(), |size| b.witness(name, size))
    });
    let chord = Chord { slope: slope.number(), x: x.number() };
    let (ends, written) = (ends.map(Number::clone), slope.number());
    b.hint(move |frame| {
        let ([from, to], prime) =
            (ends.each_ref().map(|end| end.value(frame)), &curve.numbers.prime);
        slope.set(frame, reduced(rise.value(frame) * inverse(&to - &from, prime), prime).into());
        // Read back, so that a forged slope is followed through.
        x.set(frame, reduced(written.value(frame).pow(2) - from - to, prime).into());
    });
    chord
}

/// A running sum: the last chord, and the last point added.
pub(super) type Chain<F> = [Number<F>; 4];

/// The chain whose sum is `−point`.
pub(super) fn negated_chain<F: PrimeField>(curve: Curve, point: &Point<F>) -> Chain<F> {
    link(Chord::level(curve, point), point)
}

/// The point that a chain stands for.
pub(super) fn chain_sum<F: PrimeField>([slope, x, last_x, last_y]: &Chain<F>) -> LazyPoint<F> {
    let last = LazyPoint { x: last_x.clone(), y: last_y.into() };
    Chord { slope: slope.clone(), x: x.clone() }.sum(&last)
}

/// The [`Formula`] that adds `term` to a chain.
pub(super) fn extend_chain<F: PrimeField>(
    chain: &Chain<F>,
    term: &Point<F>,
    chords: &mut Chords<'_, F>,
) -> Chain<F> {
    let sum = chain_sum(chain);
    link(chords([&term.x, &sum.x], sum.y - &term.y), term)
}

fn link<F: PrimeField>(chord: Chord<F>, operand: &Point<F>) -> Chain<F> {
    [chord.slope, chord.x, operand.x.clone(), operand.y.clone()]
}
