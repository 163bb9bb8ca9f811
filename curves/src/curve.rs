//! Points on a short Weierstrass curve `y² = x³ + ax + b`, on which every group here computes.
//!
//! Projective formulas are named as in the Explicit-Formulas Database. Their exceptional cases
//! (the identity, equal and opposite points) are branched on, so all of this is variable-time.

use std::fmt::{self, Debug};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use ark_ff::{AdditiveGroup, Field};

use crate::Field256;

/// The description of a group. Only this crate can name what an implementor needs.
pub trait Curve: Copy + Debug + Eq + Send + Sync + 'static {
    /// The field of coordinates.
    type Base: Field256;
    /// The integers modulo the group's order.
    type Exponent: Field256;
    /// The group's name, which also separates its hashes from other groups'.
    const CURVE_NAME: &'static str;
    /// The length of an encoding.
    const BYTES: usize;
    /// The coefficient `a`.
    const COEFF_A: Self::Base;
    /// The coefficient `b`, never zero.
    const COEFF_B: Self::Base;
    /// Whether `a = −3`, which makes doubling cheaper.
    const A_IS_MINUS_THREE: bool;
    /// Two points are the same group element if this many doublings kill their difference.
    const TORSION_DOUBLINGS: u32;
    /// This many doublings turn any point of the curve into a group element. Ristretto's
    /// representatives are the doubles, and doubling permutes T-25519.
    const CLEARING_DOUBLINGS: u32 = (Self::TORSION_DOUBLINGS > 0) as u32;
    /// The conventional generator.
    const BASE_POINT: Affine<Self>;

    /// Appends the encoding of the element that `point` stands for.
    fn compress(point: &Affine<Self>, out: &mut Vec<u8>);
    /// The inverse of `compress`, refusing everything that it cannot produce.
    fn decompress(bytes: &[u8]) -> Option<Affine<Self>>;
    /// `decompress` of every encoding, unless one is refused.
    fn decompress_all(encodings: &[&[u8]]) -> Option<Vec<Affine<Self>>> {
        encodings.iter().map(|bytes| Self::decompress(bytes)).collect()
    }
}

/// A group element in affine coordinates: the form for storing, encoding and bulk addition.
#[derive(Clone, Copy)]
pub struct Affine<C: Curve> {
    pub(crate) x: C::Base,
    pub(crate) y: C::Base,
}

/// A group element in Jacobian coordinates `(x/z², y/z³)`: the form for arithmetic.
#[derive(Clone, Copy)]
pub struct Point<C: Curve> {
    x: C::Base,
    y: C::Base,
    z: C::Base,
}

#[inline(always)]
pub(crate) fn is_zero<F: Field256>(value: &F) -> bool {
    let [a, b, c, d] = value.montgomery_limbs();
    a | b | c | d == 0
}

impl<C: Curve> Affine<C> {
    /// The point at infinity is stored as (0, 0), which is off the curve as `b ≠ 0`.
    #[doc(hidden)]
    pub const INFINITY: Self = Self { x: C::Base::ZERO, y: C::Base::ZERO };

    #[inline(always)]
    #[doc(hidden)]
    pub fn is_infinity(&self) -> bool {
        is_zero(&self.x) && is_zero(&self.y)
    }

    /// The right-hand side of the curve's equation.
    pub(crate) fn y_squared(x: C::Base) -> C::Base {
        (x.square() + C::COEFF_A) * x + C::COEFF_B
    }
}

impl<C: Curve> Point<C> {
    #[doc(hidden)]
    pub const INFINITY: Self = Self { x: C::Base::ONE, y: C::Base::ONE, z: C::Base::ZERO };

    fn is_infinity(&self) -> bool {
        is_zero(&self.z)
    }

    /// dbl-1998-cmo-2: 4M + 6S, or 4M + 4S when `a = −3`. Infinity and order two give `z = 0`.
    #[doc(hidden)]
    pub fn double(&self) -> Self {
        let zz = self.z.squared();
        let two_yy = self.y.squared().double();
        let slope = if C::A_IS_MINUS_THREE {
            let third = (self.x - zz).times(&(self.x + zz));
            third.double() + third
        } else {
            let xx = self.x.squared();
            xx.double() + xx + zz.squared().times(&C::COEFF_A)
        };
        let s = two_yy.times(&self.x).double();
        let z = self.y.times(&self.z).double();
        let x = slope.squared() - s.double();
        Self { x, y: (s - x).times(&slope) - two_yy.squared().double(), z }
    }

    /// Adds a point whose coordinates `(u, s)` are over the same denominator as `self`'s.
    fn add_aligned(&self, u: C::Base, s: C::Base) -> Self {
        let (run, rise) = (u - self.x, s - self.y);
        if is_zero(&run) {
            return if is_zero(&rise) { self.double() } else { Self::INFINITY };
        }
        let run_squared = run.squared();
        let z = run.times(&self.z);
        let run_cubed = run_squared.times(&run);
        let v = run_squared.times(&self.x);
        let x = rise.squared() - run_cubed - v.double();
        Self { x, y: (v - x).times(&rise) - run_cubed.times(&self.y), z }
    }

    /// madd-2004-hmv: 8M + 3S.
    pub(crate) fn add_affine(&self, other: &Affine<C>) -> Self {
        if other.is_infinity() {
            return *self;
        }
        if self.is_infinity() {
            return (*other).into();
        }
        let (u, s) = scale(other.x, other.y, self.z);
        self.add_aligned(u, s)
    }

    /// Converts to affine coordinates with one inversion for all.
    #[doc(hidden)]
    pub fn normalize(points: &[Self]) -> Vec<Affine<C>> {
        let mut affine = vec![Affine::INFINITY; points.len()];
        let mut product = C::Base::ONE;
        for (point, slot) in points.iter().zip(&mut affine).filter(|(p, _)| !p.is_infinity()) {
            slot.x = product;
            product *= point.z;
        }
        // A product of non-zero factors has an inverse.
        let mut inverse = product.inverse().unwrap_or_default();
        for (point, slot) in points.iter().zip(&mut affine).rev().filter(|(p, _)| !p.is_infinity())
        {
            (slot.x, slot.y) = scale(point.x, point.y, inverse * slot.x);
            inverse *= point.z;
        }
        affine
    }
}

/// `(x·z², y·z³)`.
#[inline(always)]
fn scale<F: Field256>(x: F, y: F, z: F) -> (F, F) {
    let (zz, yz) = (z.squared(), y.times(&z));
    (x.times(&zz), yz.times(&zz))
}

impl<C: Curve> Add for Point<C> {
    type Output = Self;

    /// add-1998-cmo-2: 12M + 4S.
    fn add(self, other: Self) -> Self {
        if other.is_infinity() {
            return self;
        }
        if self.is_infinity() {
            return other;
        }
        let (x, y) = scale(self.x, self.y, other.z);
        let (u, s) = scale(other.x, other.y, self.z);
        Self { x, y, z: self.z.times(&other.z) }.add_aligned(u, s)
    }
}

impl<C: Curve> Neg for Point<C> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { y: -self.y, ..self }
    }
}

impl<C: Curve> Neg for Affine<C> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: self.x, y: -self.y }
    }
}

impl<C: Curve> Sub for Point<C> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl<C: Curve> AddAssign for Point<C> {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<C: Curve> SubAssign for Point<C> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<C: Curve> Sum for Point<C> {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::INFINITY, Add::add)
    }
}

impl<C: Curve> From<Affine<C>> for Point<C> {
    fn from(point: Affine<C>) -> Self {
        if point.is_infinity() {
            Self::INFINITY
        } else {
            Self { x: point.x, y: point.y, z: C::Base::ONE }
        }
    }
}

impl<C: Curve> PartialEq for Point<C> {
    fn eq(&self, other: &Self) -> bool {
        (0..C::TORSION_DOUBLINGS).fold(*self - *other, |point, _| point.double()).is_infinity()
    }
}

impl<C: Curve> PartialEq for Affine<C> {
    fn eq(&self, other: &Self) -> bool {
        (self.x, self.y) == (other.x, other.y)
            || C::TORSION_DOUBLINGS > 0 && Point::from(*self) == Point::from(*other)
    }
}

impl<C: Curve> Eq for Point<C> {}

impl<C: Curve> Eq for Affine<C> {}

impl<C: Curve> Debug for Affine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        C::compress(self, &mut bytes);
        write!(f, "{}:", C::CURVE_NAME)?;
        bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl<C: Curve> Debug for Point<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::normalize(&[*self])[0].fmt(f)
    }
}

impl<C: Curve> zeroize::Zeroize for Affine<C> {
    fn zeroize(&mut self) {
        [&mut self.x, &mut self.y].into_iter().for_each(zeroize::Zeroize::zeroize);
    }
}

impl<C: Curve> zeroize::Zeroize for Point<C> {
    fn zeroize(&mut self) {
        [&mut self.x, &mut self.y, &mut self.z].into_iter().for_each(zeroize::Zeroize::zeroize);
    }
}
