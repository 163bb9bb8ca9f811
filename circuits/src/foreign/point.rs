//! Points whose coordinates are limbs.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Values};

use super::addition::Chord;
use super::field::{Curve, Xy, reduced};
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
    pub(super) fn constant(curve: Curve, [x, y]: &Xy) -> Self {
        Self { x: curve.constant(x), y: curve.constant(y) }
    }

    /// A point that a hint computes, proved to be on the curve.
    pub(super) fn hinted(
        b: &mut Builder<F>,
        curve: Curve,
        hint: impl Fn(&Values<F>) -> Xy + Clone + Send + Sync + 'static,
    ) -> Self {
        let [x, y] = [("x", 0), ("y", 1)].map(|(name, axis)| {
            let hint = hint.clone();
            Number::hinted(b, name, curve.layout, curve.bits(), move |values| {
                hint(values)[axis].clone().into()
            })
        });
        let point = Self { x, y };
        point.enforce_on_curve(b, curve);
        point
    }

    pub(super) fn enforce_on_curve(&self, b: &mut Builder<F>, curve: Curve) {
        let (Self { x, y }, prime) = (self, curve.prime());
        let factor = prime.reduce(b, "square", x * x + &curve.constant(&curve.numbers.a));
        prime.enforce_divides(
            b,
            "on the curve",
            y * y - x * &factor - &curve.constant(&curve.numbers.b),
        );
    }

    /// Twice the point. The curve is smooth, so `2y` and `3x² + a` are not both zero: the slope is
    /// pinned, and a point of order two has none.
    pub(super) fn double(&self, b: &mut Builder<F>, curve: Curve) -> Self {
        b.scope("double", |b| {
            let (Self { x, y }, prime) = (self, curve.prime());
            let slope = prime.divide(
                b,
                "tangent",
                x * &(x * 3) + &curve.constant(&curve.numbers.a),
                &(y * 2),
            );
            let x = prime.reduce(b, "third point", &slope * &slope - &(x * 2));
            Chord { slope, x }.sum(&self.lazy()).settle(b, curve)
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
    pub(super) fn settle(self, b: &mut Builder<F>, curve: Curve) -> Point<F> {
        Point { x: self.x, y: curve.prime().reduce(b, "y", self.y) }
    }

    /// The coordinates, for a hint.
    pub(super) fn value(&self, curve: Curve, values: &Values<F>) -> Xy {
        [self.x.value(values), self.y.value(values)].map(|it| reduced(it, &curve.numbers.prime))
    }
}
