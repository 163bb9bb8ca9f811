use std::iter::Sum;
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use ark_ff::PrimeField;

use crate::{Bit, Value};

/// A variable of one block: the root, or a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var<F> {
    pub(crate) block: u32,
    pub(crate) slot: u32,
    field: PhantomData<fn() -> F>,
}

impl<F> Var<F> {
    /// The constant one, which every block keeps in its first slot.
    pub const ONE: Self = Self::new(0, 0);

    pub(crate) const fn new(block: u32, slot: u32) -> Self {
        Self { block, slot, field: PhantomData }
    }
}

/// A linear combination of variables. Building one costs no constraint.
#[derive(Clone, Default)]
pub struct Lc<F> {
    pub(crate) terms: Vec<(Var<F>, Value<F>)>,
}

impl<F: PrimeField> Lc<F> {
    /// The empty combination.
    pub fn zero() -> Self {
        Self { terms: Vec::new() }
    }

    /// A constant.
    pub fn constant(value: F) -> Self {
        Value::Field(value).into()
    }

    /// `Σ 2^i · bits[i]`.
    pub fn from_bits(bits: &[Bit<F>]) -> Self {
        let mut sum = Self::zero();
        let mut weight = Value::Int(1);
        for bit in bits {
            bit.add_to(&mut sum, weight);
            weight = weight + weight;
        }
        sum
    }

    /// Multiplies by a field constant.
    pub fn scale(self, factor: F) -> Self {
        self * Value::Field(factor)
    }

    /// Adds `coefficient · var`.
    pub fn push(&mut self, var: Var<F>, coefficient: impl Into<Value<F>>) {
        self.terms.push((var, coefficient.into()));
    }

    /// The terms, in which a variable may repeat until the combination is [`merged`](Self::merged).
    pub fn terms(&self) -> &[(Var<F>, Value<F>)] {
        &self.terms
    }

    /// The same combination with one term a variable and no zero coefficient. Loops that feed a
    /// combination back into itself need this to keep it short.
    pub fn merged(mut self) -> Self {
        self.terms.sort_unstable_by_key(|(var, _)| (var.slot, var.block));
        self.terms.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = kept.1 + later.1;
            }
            same
        });
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self
    }

    /// The value, if no variable but the constant one appears.
    pub fn as_constant(&self) -> Option<Value<F>> {
        let add = |sum, &(var, coefficient): &(Var<F>, Value<F>)| {
            (var == Var::ONE).then(|| sum + coefficient)
        };
        self.terms.iter().try_fold(Value::Int(0), add)
    }
}

impl<F: PrimeField> From<Var<F>> for Lc<F> {
    fn from(var: Var<F>) -> Self {
        Self { terms: vec![(var, Value::Int(1))] }
    }
}

impl<F: PrimeField> From<Bit<F>> for Lc<F> {
    fn from(bit: Bit<F>) -> Self {
        Self::from_bits(&[bit])
    }
}

impl<F: PrimeField> From<Value<F>> for Lc<F> {
    fn from(constant: Value<F>) -> Self {
        Self { terms: if constant.is_zero() { Vec::new() } else { vec![(Var::ONE, constant)] } }
    }
}

impl<F: PrimeField> From<i64> for Lc<F> {
    fn from(constant: i64) -> Self {
        Value::Int(constant).into()
    }
}

impl<F: PrimeField> From<&Lc<F>> for Lc<F> {
    fn from(lc: &Self) -> Self {
        lc.clone()
    }
}

impl<F: PrimeField, T: Into<Lc<F>>> AddAssign<T> for Lc<F> {
    fn add_assign(&mut self, other: T) {
        self.terms.append(&mut other.into().terms);
    }
}

impl<F: PrimeField, T: Into<Lc<F>>> SubAssign<T> for Lc<F> {
    fn sub_assign(&mut self, other: T) {
        let negated = other.into().terms.into_iter().map(|(var, factor)| (var, -factor));
        self.terms.extend(negated);
    }
}

impl<F: PrimeField, T: Into<Lc<F>>> Sum<T> for Lc<F> {
    fn sum<I: Iterator<Item = T>>(items: I) -> Self {
        items.fold(Self::zero(), Add::add)
    }
}

macro_rules! linear_operators {
    ($($operand:ty),*) => {$(
        impl<F: PrimeField, T: Into<Lc<F>>> Add<T> for $operand {
            type Output = Lc<F>;
            fn add(self, other: T) -> Lc<F> {
                let mut sum = Lc::from(self);
                sum += other;
                sum
            }
        }

        impl<F: PrimeField, T: Into<Lc<F>>> Sub<T> for $operand {
            type Output = Lc<F>;
            fn sub(self, other: T) -> Lc<F> {
                let mut difference = Lc::from(self);
                difference -= other;
                difference
            }
        }

        impl<F: PrimeField, T: Into<Value<F>>> Mul<T> for $operand {
            type Output = Lc<F>;
            fn mul(self, factor: T) -> Lc<F> {
                let (mut product, factor) = (Lc::from(self), factor.into());
                product.terms.iter_mut().for_each(|term| term.1 = term.1 * factor);
                product
            }
        }

        impl<F: PrimeField> Neg for $operand {
            type Output = Lc<F>;
            fn neg(self) -> Lc<F> {
                self * -1
            }
        }
    )*};
}

linear_operators!(Lc<F>, &Lc<F>, Var<F>, Bit<F>);
