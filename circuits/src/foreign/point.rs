//! Points whose coordinates are limbs.

use ark_ec::short_weierstrass::Affine;
use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Values};

use super::field::{Foreign, residue};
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
        Affine::new_unchecked(residue(values, &self.x), residue(values, self.y.clone()))
    }
}
