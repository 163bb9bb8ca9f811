//! The group law.

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_r1cs::{Bit, Builder, Lc, Size, Values, Var};

use super::Curve;

/// A point on the curve other than the identity, if the constraints so far hold.
pub(crate) struct Point<C: Curve> {
    x: Lc<C::F>,
    y: Lc<C::F>,
}

/// What rules out equal `x` in an addition. Equal operands would leave the slope to the prover.
#[derive(Clone, Copy)]
pub(super) enum Distinct {
    /// A constraint, which costs one full-width value.
    Enforced,
    /// The caller's argument, which must hold for every witness.
    Argued,
}

impl<C: Curve> Point<C> {
    /// Proves that `(x, y)` is on the curve. Two full-width values.
    pub(crate) fn on_curve(b: &mut Builder<C::F>, x: Lc<C::F>, y: Lc<C::F>) -> Self {
        let xx = b.product("x squared", Size::Full, &x, &x);
        let yy = b.product("y squared", Size::Full, &y, &y);
        b.enforce("on the curve", &x, xx + Lc::constant(C::COEFF_A), yy - Lc::constant(C::COEFF_B));
        Self { x, y }
    }

    /// Takes `(x, y)` as a point. The caller answers for its being on the curve.
    pub(crate) fn trusted(x: impl Into<Lc<C::F>>, y: impl Into<Lc<C::F>>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// A point of the curve that is known when the circuit is built.
    pub(crate) fn constant(point: Affine<C>) -> Self {
        Self::trusted(Lc::constant(point.x()), Lc::constant(point.y()))
    }

    pub(crate) fn x(&self) -> &Lc<C::F> {
        &self.x
    }

    pub(crate) fn y(&self) -> &Lc<C::F> {
        &self.y
    }

    /// The value, for a hint. A dishonest one may be off the curve.
    pub(crate) fn reader(&self) -> impl Fn(&Values<C::F>) -> Affine<C> + Send + Sync + use<C> {
        let (x, y) = (self.x.clone(), self.y.clone());
        move |values| Affine::unchecked(values.eval(&x).to_field(), values.eval(&y).to_field())
    }

    pub(super) fn negated(&self) -> Self {
        Self::trusted(&self.x, -&self.y)
    }

    /// `self` if `positive` is set, and otherwise `−self`. One full-width value.
    pub(super) fn signed(&self, b: &mut Builder<C::F>, positive: Bit<C::F>) -> Self {
        Self::trusted(&self.x, b.product("signed y", Size::Full, &self.y, positive * 2 - 1))
    }

    /// `other` if `switch` is set, and otherwise `self`. Two full-width values.
    pub(crate) fn or(&self, b: &mut Builder<C::F>, switch: Bit<C::F>, other: &Self) -> Self {
        let dx = b.product("selected x", Size::Full, &other.x - &self.x, switch);
        let dy = b.product("selected y", Size::Full, &other.y - &self.y, switch);
        Self::trusted(&self.x + dx, &self.y + dy)
    }

    /// Proves `self = other`.
    pub(crate) fn enforce_equal(&self, b: &mut Builder<C::F>, other: &Self) {
        b.enforce_equal("same x", &self.x, &other.x);
        b.enforce_equal("same y", &self.y, &other.y);
    }

    /// `self + other`, proving `self ≠ ±other`. Four full-width values.
    pub(crate) fn add(&self, b: &mut Builder<C::F>, other: &Self) -> Self {
        self.add_with(b, other, Distinct::Enforced)
    }

    /// `self + other`. Three full-width values, besides the cost of `distinct`.
    pub(super) fn add_with(&self, b: &mut Builder<C::F>, other: &Self, distinct: Distinct) -> Self {
        b.scope("add", |b| {
            let slope = self.chord(b, other, distinct);
            self.along(b, slope.into(), &other.x)
        })
    }

    /// `2·self`. Four full-width values.
    ///
    /// The slope is never free: `y` and `3x² + a` do not vanish together on a smooth curve, so a
    /// point of order two leaves no witness.
    pub(crate) fn double(&self, b: &mut Builder<C::F>) -> Self {
        b.scope("double", |b| {
            let xx = b.product("x squared", Size::Full, &self.x, &self.x);
            let slope = quotient(b, "slope", xx * 3 + Lc::constant(C::COEFF_A), &self.y * 2);
            self.along(b, slope.into(), &self.x)
        })
    }

    /// `(self + other) + self` for `self` of odd order, skipping the `y` of the inner sum
    /// (Eisenträger, Lauter and Montgomery). Five full-width values, besides the cost of
    /// `distinct`, which concerns the inner sum.
    ///
    /// The outer sum checks itself: equal `x` would turn its slope's row into `0 = 2y`, and a point
    /// of odd order has `y ≠ 0`.
    pub(super) fn double_and_add(
        &self,
        b: &mut Builder<C::F>,
        other: &Self,
        distinct: Distinct,
    ) -> Self {
        b.scope("double and add", |b| {
            let inner = self.chord(b, other, distinct);
            let inner_x =
                product_less(b, "inner x", inner.into(), inner.into(), &self.x + &other.x);
            let slopes = quotient(b, "sum of slopes", &self.y * 2, &self.x - inner_x);
            self.along(b, slopes - inner, &inner_x.into())
        })
    }

    /// The slope of the line through both points.
    fn chord(&self, b: &mut Builder<C::F>, other: &Self, distinct: Distinct) -> Var<C::F> {
        let (rise, run) = (&other.y - &self.y, &other.x - &self.x);
        match distinct {
            Distinct::Argued => quotient(b, "slope", rise, run),
            Distinct::Enforced => {
                let inverse = quotient(b, "distinct x", 1.into(), run);
                b.product("slope", Size::Full, inverse, rise)
            }
        }
    }

    /// The sum of `self` and the point at `other_x` on the line of this `slope` through `self`.
    fn along(&self, b: &mut Builder<C::F>, slope: Lc<C::F>, other_x: &Lc<C::F>) -> Self {
        let x = product_less(b, "x", slope.clone(), slope.clone(), &self.x + other_x);
        let y = product_less(b, "y", slope, &self.x - x, self.y.clone());
        Self::trusted(x, y)
    }
}

/// `dividend / divisor`. It is pinned unless both are zero, which the caller must rule out.
pub(crate) fn quotient<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    dividend: Lc<F>,
    divisor: Lc<F>,
) -> Var<F> {
    let quotient = b.witness(name, Size::Full);
    b.enforce(name, quotient, &divisor, &dividend);
    b.hint(move |frame| {
        let inverse = frame.eval(&divisor).to_field().inverse().unwrap_or_default();
        let value = inverse * frame.eval(&dividend).to_field();
        frame.set_field(quotient, value);
    });
    quotient
}

/// `left · right − less`, as one variable, so that combinations stay short along a chain.
fn product_less<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    left: Lc<F>,
    right: Lc<F>,
    less: Lc<F>,
) -> Var<F> {
    let result = b.witness(name, Size::Full);
    b.enforce(name, &left, &right, result + &less);
    b.hint(move |frame| {
        frame.set(result, frame.eval(&left) * frame.eval(&right) - frame.eval(&less));
    });
    result
}
