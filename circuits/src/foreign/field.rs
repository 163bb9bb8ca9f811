//! A curve's two fields, as limbs.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Size, Value, Values};
use num_bigint::{BigInt, BigUint};

use crate::bigint::{Expression, Layout, Modulus, Number};
use crate::curve::Curve;
use crate::ecdsa::native::P256;
use crate::ed25519::model::Wei25519;

/// The bits of an encoded scalar.
pub(super) const SCALAR_BITS: usize = 256;

/// A curve whose coordinates are *short* numbers: below `2^BITS`, with every limb within its width.
pub(super) trait Foreign: Curve {
    /// The layout of coordinates and scalars, in whose base `B` the prime has small digits.
    const LAYOUT: Layout;
    /// The length of the prime.
    const BITS: usize = Self::F::MODULUS_BIT_SIZE as usize;
    /// The limbs of a coordinate.
    const LIMBS: usize = Self::BITS.div_ceil(Self::LAYOUT.limb_bits());

    fn prime<F: PrimeField>() -> Modulus<F> {
        Modulus::folding(Self::LAYOUT, &Self::F::MODULUS.into())
    }

    fn order<F: PrimeField>() -> Modulus<F> {
        Modulus::constant(Self::LAYOUT, &Self::Exponent::MODULUS.into())
    }

    fn constant<F: PrimeField>(value: Self::F) -> Number<F> {
        Number::constant(Self::LAYOUT, integer(value))
    }

    /// The values of the limbs of a coordinate.
    fn limbs<F: PrimeField>(value: Self::F) -> Vec<F> {
        let (value, width): (BigUint, _) = (value.into(), Self::LAYOUT.limb_bits());
        let mask = (BigUint::from(1u8) << width) - 1u8;
        (0..Self::LIMBS).map(|limb| F::from((&value >> (limb * width)) & &mask)).collect()
    }

    /// As many bits as the order has, which a hint computes.
    fn hinted_scalar<F: PrimeField>(
        b: &mut Builder<F>,
        name: &'static str,
        hint: impl Fn(&Values<F>) -> Self::Exponent + Send + Sync + 'static,
    ) -> Vec<Bit<F>> {
        let bits = b.bits(name, Self::Exponent::MODULUS_BIT_SIZE as usize);
        let targets = bits.clone();
        b.hint(move |frame| frame.set_biguint(&targets, &hint(frame).into()));
        bits
    }
}

impl Foreign for P256 {
    /// The prime is `B⁸ − B⁷ + B⁶ + B³ − 1`.
    const LAYOUT: Layout = Layout::new(32);
}

impl Foreign for Wei25519 {
    /// The prime is `B⁵ − 19`.
    const LAYOUT: Layout = Layout::new(51);
}

/// The least non-negative integer that stands for `value`.
pub(super) fn integer(value: impl PrimeField) -> BigInt {
    Into::<BigUint>::into(value).into()
}

/// An expression as an element of the field `E`, for a hint.
pub(super) fn residue<E: PrimeField, F: PrimeField>(
    values: &Values<F>,
    expression: impl Into<Expression<F>>,
) -> E {
    Value::from_bigint(&expression.into().value(values)).to_field()
}

/// Proves that two short numbers differ modulo the prime `p`. Three rows.
///
/// Both are below `2p`, so if they are congruent their difference `d` is 0 or `±p`, and then
/// `d·(d² − p²)` has no inverse in any field. This also refuses the dozen or so other differences
/// that the circuit's own field cannot tell from those three.
pub(super) fn enforce_distinct<C: Foreign, F: PrimeField>(
    b: &mut Builder<F>,
    left: &Number<F>,
    right: &Number<F>,
) {
    let base = Value::power_of_two(C::LAYOUT.limb_bits());
    let limbs = (left - right).limbs().into_iter().rev();
    let difference = limbs.fold(Lc::zero(), |sum, limb| sum * base + limb);
    let prime = Value::Field(F::from(Into::<BigUint>::into(C::F::MODULUS)));
    let square = b.product("squared gap", Size::Full, &difference, &difference);
    let cubic = b.product("cubed gap", Size::Full, difference, square - prime * prime);
    b.enforce_nonzero("operands differ", cubic);
}
