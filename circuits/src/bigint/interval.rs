use std::ops::{Add, Mul, Neg, Shl};

use num_bigint::BigInt;
use num_traits::{One, Signed};

/// The integers from `min` to `max`, both included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) min: BigInt,
    pub(super) max: BigInt,
}

impl Interval {
    pub(super) fn point(value: BigInt) -> Self {
        Self { min: value.clone(), max: value }
    }

    /// `0..2^bits`.
    pub(super) fn of_bits(bits: usize) -> Self {
        Self { min: BigInt::ZERO, max: (BigInt::one() << bits) - 1 }
    }

    /// The bits that `max − min` takes.
    pub(super) fn span_bits(&self) -> usize {
        (&self.max - &self.min).bits() as usize
    }

    /// The largest absolute value.
    pub(super) fn magnitude(&self) -> BigInt {
        self.min.abs().max(self.max.abs())
    }

    pub(super) fn hull(&self, other: &Self) -> Self {
        Self { min: (&self.min).min(&other.min).clone(), max: (&self.max).max(&other.max).clone() }
    }

    /// What dividing by `2^bits` can give without a remainder. If nothing can, any point serves.
    pub(super) fn exact_quotients(&self, bits: usize) -> Self {
        let min = -(-&self.min >> bits);
        Self { max: (&self.max >> bits).max(min.clone()), min }
    }
}

impl Add<&Interval> for Interval {
    type Output = Self;
    fn add(self, other: &Self) -> Self {
        Self { min: self.min + &other.min, max: self.max + &other.max }
    }
}

impl Neg for Interval {
    type Output = Self;
    fn neg(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }
}

impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: Self) -> Interval {
        let scaled = |factor: &BigInt| {
            let (min, max) = (&self.min * factor, &self.max * factor);
            if factor.is_negative() {
                Interval { min: max, max: min }
            } else {
                Interval { min, max }
            }
        };
        scaled(&other.min).hull(&scaled(&other.max))
    }
}

impl Shl<usize> for &Interval {
    type Output = Interval;
    fn shl(self, bits: usize) -> Interval {
        Interval { min: &self.min << bits, max: &self.max << bits }
    }
}
