//! Points whose coordinates are limbs.

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_r1cs::{Bit, Builder, Values};

use super::addition::Chord;
use super::field::{Foreign, integer, residue};
use crate::bigint::{Expression, Number};

/// A point of the curve with short coordinates, which need not be reduced.
#[derive(Clone)]
pub(super) struct Point<F> {
    pub(super) x: Number<F>,
    pub(super) y: Number<F>,
}

/// A point of the curve with a short `x`, whose `y` is left as a sum of products. The next addition
/// can use it as it is, which saves a third of the range checks.
#[derive(Clone)]
pub(super) struct LazyPoint<F> {
    pub(super) x: Number<F>,
    pub(super) y: Expression<F>,
}

impl<F: PrimeField> Point<F> {
    pub(super) fn constant<C: Foreign>(point: Affine<C>) -> Self {
        Self { x: C::constant(point.x()), y: C::constant(point.y()) }
    }

    /// A point that a hint computes, proved to be on the curve.
    pub(super) fn hinted<C: Foreign>(
        b: &mut Builder<F>,
        hint: impl Fn(&Values<F>) -> Affine<C> + Clone + Send + Sync + 'static,
    ) -> Self {
        let again = hint.clone();
        let x = Number::hinted(b, "x", C::LAYOUT, C::BITS, move |values| integer(hint(values).x()));
        let y =
            Number::hinted(b, "y", C::LAYOUT, C::BITS, move |values| integer(again(values).y()));
        let point = Self { x, y };
        point.enforce_on_curve::<C>(b);
        point
    }

    pub(super) fn enforce_on_curve<C: Foreign>(&self, b: &mut Builder<F>) {
        let (Self { x, y }, prime) = (self, C::prime());
        let factor = prime.reduce(b, "square", x * x + &C::constant(C::COEFF_A));
        prime.enforce_divides(b, "on the curve", y * y - x * &factor - &C::constant(C::COEFF_B));
    }

    /// Twice the point. The curve is smooth, so `2y` and `3x² + a` are not both zero: the slope is
    /// pinned, and a point of order two has none.
    pub(super) fn double<C: Foreign>(&self, b: &mut Builder<F>) -> Self {
        b.scope("double", |b| {
            let (Self { x, y }, prime) = (self, C::prime());
            let slope =
                prime.divide(b, "tangent", x * &(x * 3) + &C::constant(C::COEFF_A), &(y * 2));
            let x = prime.reduce(b, "third point", &slope * &slope - &(x * 2));
            Chord { slope, x }.sum(&self.lazy()).settle::<C>(b)
        })
    }

    pub(super) fn select(b: &mut Builder<F>, bit: Bit<F>, if_set: &Self, if_clear: &Self) -> Self {
        let x = Number::select(b, "select", bit, &if_set.x, &if_clear.x);
        Self { x, y: Number::select(b, "select", bit, &if_set.y, &if_clear.y) }
    }

    pub(super) fn lazy(&self) -> LazyPoint<F> {
        LazyPoint { x: self.x.clone(), y: (&self.y).into() }
    }
}

impl<F: PrimeField> LazyPoint<F> {
    pub(super) fn settle<C: Foreign>(self, b: &mut Builder<F>) -> Point<F> {
        Point { x: self.x, y: C::prime().reduce(b, "y", self.y) }
    }

    /// The coordinates, for a hint.
    pub(super) fn value<C: Foreign>(&self, values: &Values<F>) -> Affine<C> {
        Affine::unchecked(residue(values, &self.x), residue(values, self.y.clone()))
    }
}
