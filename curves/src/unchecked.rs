//! Points as a circuit's hints meet them: perhaps outside the group, or off the curve.

use std::ops::{Add, Mul};

use ark_ff::Field;

use crate::curve::{Affine, Curve, Point};
use crate::fields::vartime::even_sqrt;
use crate::msm::mul_vartime;

#[doc(hidden)]
impl<C: Curve> Affine<C> {
    pub const fn unchecked(x: C::Base, y: C::Base) -> Self {
        Self { x, y }
    }

    /// The point of the curve with this `x` and the smaller `y`.
    pub fn lift_vartime(x: C::Base) -> Option<Self> {
        even_sqrt(Self::y_squared(x)).map(|y| Self { x, y: y.min(-y) })
    }

    pub fn x(&self) -> C::Base {
        self.x
    }

    pub fn y(&self) -> C::Base {
        self.y
    }

    /// The identity is not.
    pub fn is_on_curve(&self) -> bool {
        self.y.square() == Self::y_squared(self.x)
    }

    pub fn times_cofactor(self) -> Self {
        (0..C::CLEARING_DOUBLINGS).fold(Point::from(self), |point, _| point.double()).affine()
    }

    /// Undoes [`times_cofactor`](Self::times_cofactor) within the group.
    pub fn over_cofactor(self) -> Self {
        let cofactor = C::Exponent::from(1u64 << C::CLEARING_DOUBLINGS);
        (self * cofactor.inverse().unwrap_or_default()).affine()
    }

    /// Whether this point of the curve has no part of small order, which the cofactor would remove.
    pub fn is_in_group(&self) -> bool {
        self.over_cofactor().times_cofactor() == *self
    }
}

#[doc(hidden)]
impl<C: Curve> Point<C> {
    pub fn affine(self) -> Affine<C> {
        Self::normalize(&[self])[0]
    }
}

/// In variable time.
impl<C: Curve> Mul<C::Exponent> for Affine<C> {
    type Output = Point<C>;

    fn mul(self, scalar: C::Exponent) -> Point<C> {
        mul_vartime(&self.into(), &scalar)
    }
}

impl<C: Curve> Add<Affine<C>> for Point<C> {
    type Output = Self;

    fn add(self, other: Affine<C>) -> Self {
        self.add_affine(&other)
    }
}
