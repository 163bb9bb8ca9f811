use std::ops::Not;

use ark_ff::PrimeField;

use crate::{Lc, Value, Var};

/// A value that the constraints confine to 0 or 1: a variable, its negation or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bit<F> {
    pub(crate) var: Var<F>,
    pub(crate) negated: bool,
}

impl<F: PrimeField> Bit<F> {
    /// A constant bit.
    pub const fn constant(value: bool) -> Self {
        Self { var: Var::ONE, negated: !value }
    }

    /// Treats `var` as a bit. The caller must have constraints that leave it no other value.
    pub const fn pinned(var: Var<F>) -> Self {
        Self { var, negated: false }
    }

    /// The value, if this bit is a constant.
    pub(crate) fn as_constant(self) -> Option<bool> {
        (self.var == Var::ONE).then_some(!self.negated)
    }

    /// Adds `weight · self` to `sum`.
    pub fn add_to(self, sum: &mut Lc<F>, weight: impl Into<Value<F>>) {
        let weight = weight.into();
        match (self.as_constant(), self.negated) {
            (Some(false), _) => {}
            (_, false) => sum.push(self.var, weight),
            (_, true) => {
                sum.push(Var::ONE, weight);
                sum.push(self.var, -weight);
            }
        }
    }
}

impl<F> Not for Bit<F> {
    type Output = Self;
    fn not(self) -> Self {
        Self { var: self.var, negated: !self.negated }
    }
}
