//! Congruences, proved as `expression = quotient · modulus` over the integers.

use ark_ff::PrimeField;
use heirloom_r1cs::Builder;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use super::fold::fold;
use super::interval::Interval;
use super::{Expression, Layout, Number};

/// A positive modulus: constant, public or hidden.
///
/// Results are *short*, below `2^bits`, but only `enforce_canonical` proves one
/// below the modulus. A dishonest prover can add the modulus to any other where it fits.
#[derive(Clone)]
pub struct Modulus<F> {
    number: Number<F>,
    bits: usize,
    /// A lower bound on the honest modulus, which sizes the quotients.
    least: BigInt,
    /// Whether the modulus is `least`, and expressions are folded by it first.
    folds: bool,
}

impl<F: PrimeField> Modulus<F> {
    /// A modulus that is part of the circuit, so that multiplying by it costs no row.
    pub fn constant(layout: Layout, value: &BigUint) -> Self {
        let least = BigInt::from(value.clone()).max(BigInt::one());
        Self {
            number: Number::constant(layout, value.clone()),
            bits: value.bits() as usize,
            least,
            folds: false,
        }
    }

    /// A constant modulus by which products are folded first. That shortens quotients to about a
    /// limb if the powers of the limbs' base have residues with small digits, as they do for a
    /// Solinas or Crandall prime in the right layout.
    pub(crate) fn folding(layout: Layout, value: &BigUint) -> Self {
        Self { folds: true, ..Self::constant(layout, value) }
    }

    /// A public or hidden modulus of exactly `bits` bits. Congruences are sound for whatever value
    /// `number` has, but a shorter one may leave an honest prover without a witness. That a hidden
    /// modulus is the intended one, and not 1 for instance, is for the caller to prove.
    pub(crate) fn variable(number: Number<F>, bits: usize) -> Self {
        Self { number, bits, least: BigInt::one() << bits.saturating_sub(1), folds: false }
    }

    /// As [`variable`](Self::variable), for a modulus of `least_bits` to `bits` bits.
    pub(crate) fn between(number: Number<F>, least_bits: usize, bits: usize) -> Self {
        Self { bits, ..Self::variable(number, least_bits) }
    }

    /// The modulus itself.
    pub fn number(&self) -> &Number<F> {
        &self.number
    }

    /// Its length.
    pub(crate) fn bits(&self) -> usize {
        self.bits
    }

    /// A constant in the layout of the modulus.
    pub fn number_of(&self, value: impl Into<BigInt>) -> Number<F> {
        Number::constant(self.number.layout, value)
    }

    /// Proves `expression ≡ 0`.
    pub fn enforce_divides(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        expression: impl Into<Expression<F>>,
    ) {
        let mut expression = expression.into();
        if self.folds {
            expression = (&fold(&b.scope(name, |b| expression.expand(b)), &self.least)).into();
        }
        let Interval { min, max } = expression.bounds();
        // Both round towards zero, which loses no exact quotient.
        let range =
            Interval { min: min / &self.least, max: max / &self.least }.hull(&Interval::default());
        let (dividend, divisor, least) =
            (expression.clone(), self.number.clone(), range.min.clone());
        let excess = b.scope(name, |b| {
            Number::hinted(b, "quotient", self.number.layout, range.span_bits(), move |values| {
                dividend.value(values).checked_div(&divisor.value(values)).unwrap_or_default()
                    - &least
            })
        });
        let quotient = &excess + &self.number_of(range.min);
        (expression - &quotient * &self.number).enforce_zero(b, name);
    }

    /// A short number congruent to `expression`.
    pub(crate) fn reduce(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        expression: impl Into<Expression<F>>,
    ) -> Number<F> {
        let expression = expression.into();
        let (dividend, divisor) = (expression.clone(), self.number.clone());
        let remainder = b.scope(name, |b| {
            Number::hinted(b, "remainder", self.number.layout, self.bits, move |values| {
                residue(&dividend.value(values), &divisor.value(values))
            })
        });
        self.enforce_divides(b, name, expression - &remainder);
        remainder
    }

    /// The one number in `0..modulus` that is congruent to `expression`.
    #[cfg(test)]
    pub(crate) fn canonical(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        expression: impl Into<Expression<F>>,
    ) -> Number<F> {
        let remainder = self.reduce(b, name, expression);
        b.scope(name, |b| self.enforce_canonical(b, "canonical", &remainder));
        remainder
    }

    /// Proves `0 ≤ number < modulus`. Fails the build if the bounds of `number` allow a negative.
    pub(crate) fn enforce_canonical(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        number: &Number<F>,
    ) {
        if number.may_be_negative() {
            b.scope(name, |b| b.fail("the number may be negative, so it must be reduced first"));
        }
        number.enforce_below(b, name, &self.number);
    }

    /// A short `ratio` with `ratio · denominator ≡ numerator`. It is unique only if the denominator
    /// is invertible, which is for the caller to prove: `0 / 0` allows any ratio.
    pub(crate) fn divide(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        numerator: impl Into<Expression<F>>,
        denominator: &Number<F>,
    ) -> Number<F> {
        let numerator = numerator.into();
        let (above, below, modulus) = (numerator.clone(), denominator.clone(), self.number.clone());
        let ratio = b.scope(name, |b| {
            Number::hinted(b, "ratio", self.number.layout, self.bits, move |values| {
                let modulus = modulus.value(values).max(BigInt::one());
                let inverse = residue(&below.value(values), &modulus).modinv(&modulus);
                residue(&(above.value(values) * inverse.unwrap_or_default()), &modulus)
            })
        });
        self.enforce_divides(b, name, &ratio * denominator - numerator);
        ratio
    }
}

/// The representative in `0..modulus`, or zero for a modulus that is not positive.
pub(crate) fn residue(value: &BigInt, modulus: &BigInt) -> BigInt {
    if !modulus.is_positive() {
        return BigInt::ZERO;
    }
    let remainder = value % modulus;
    if remainder.is_negative() { remainder + modulus } else { remainder }
}
