use std::ops::{Add, Mul, Neg, Sub};

use ark_ff::{BigInteger, PrimeField};
use num_bigint::{BigInt, BigUint, Sign};

/// A field element that stays a machine integer for as long as it fits one.
#[derive(Clone, Copy)]
pub enum Value<F> {
    /// A signed integer, standing for its residue.
    Int(i64),
    /// Any element, small ones included.
    Field(F),
}

impl<F: PrimeField> Value<F> {
    /// The residue of a signed integer.
    pub fn from_bigint(value: &BigInt) -> Self {
        if let Ok(small) = i64::try_from(value) {
            return Self::Int(small);
        }
        let magnitude = F::from(value.magnitude().clone());
        Self::Field(if value.sign() == Sign::Minus { -magnitude } else { magnitude })
    }

    /// `2^exponent`.
    pub fn power_of_two(exponent: usize) -> Self {
        if exponent < 63 {
            Self::Int(1 << exponent)
        } else {
            Self::Field(F::from(2u64).pow([exponent as u64]))
        }
    }

    /// The element itself.
    #[inline]
    pub fn to_field(self) -> F {
        match self {
            Self::Int(0) => F::ZERO,
            Self::Int(1) => F::ONE,
            Self::Int(value) => F::from(value),
            Self::Field(value) => value,
        }
    }

    /// The representative nearest to zero, if it fits an `i64`.
    #[inline]
    pub fn to_int(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Field(value) => below_2_63(value).or_else(|| below_2_63(-value).map(Neg::neg)),
        }
    }

    /// The representative in `0..p`.
    pub fn to_biguint(self) -> BigUint {
        match self {
            Self::Int(value) if value >= 0 => BigUint::from(value.unsigned_abs()),
            _ => self.to_field().into(),
        }
    }

    /// The representative nearest to zero.
    pub fn to_bigint(self) -> BigInt {
        match self {
            Self::Int(value) => value.into(),
            Self::Field(value) if value.into_bigint() > F::MODULUS_MINUS_ONE_DIV_TWO => {
                -BigInt::from(Into::<BigUint>::into(-value))
            }
            Self::Field(value) => BigInt::from(Into::<BigUint>::into(value)),
        }
    }

    /// Whether this is the zero element.
    pub fn is_zero(self) -> bool {
        match self {
            Self::Int(value) => value == 0,
            Self::Field(value) => value.is_zero(),
        }
    }

    /// The same element, as an integer whenever it can be one.
    pub(crate) fn narrowed(self) -> Self {
        self.to_int().map_or(self, Self::Int)
    }

    #[inline]
    fn combine(
        self,
        other: Self,
        on_ints: impl Fn(i64, i64) -> Option<i64>,
        on_fields: impl Fn(F, F) -> F,
    ) -> Self {
        if let (Self::Int(left), Self::Int(right)) = (self, other)
            && let Some(result) = on_ints(left, right)
        {
            return Self::Int(result);
        }
        Self::Field(on_fields(self.to_field(), other.to_field()))
    }
}

fn below_2_63<F: PrimeField>(value: F) -> Option<i64> {
    let digits = value.into_bigint();
    (digits.num_bits() < 64).then(|| digits.as_ref()[0] as i64)
}

impl<F> From<i64> for Value<F> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl<F: PrimeField> Add for Value<F> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.combine(other, i64::checked_add, F::add)
    }
}

impl<F: PrimeField> Sub for Value<F> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, i64::checked_sub, F::sub)
    }
}

impl<F: PrimeField> Mul for Value<F> {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        match (self, other) {
            (Self::Int(0), _) | (_, Self::Int(0)) => Self::Int(0),
            (Self::Int(1), value) | (value, Self::Int(1)) => value,
            (Self::Int(-1), value) | (value, Self::Int(-1)) => -value,
            _ => self.combine(other, i64::checked_mul, F::mul),
        }
    }
}

impl<F: PrimeField> Neg for Value<F> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::Int(0) - self
    }
}
