//! The variables behind a number, and how an integer is written into them.

use ark_ff::PrimeField;
use heirloom_lookups::Lookups;
use heirloom_r1cs::{Builder, Frame, Inputs, Lc, Size, Value, Var};
use num_bigint::{BigInt, BigUint};

use super::{Layout, Number};

/// Variables with their widths, least significant first.
#[derive(Clone)]
pub(super) struct Digits<F>(pub(super) Vec<(Var<F>, usize)>);

impl<F: PrimeField> Digits<F> {
    pub(super) fn allocate(
        widths: impl Iterator<Item = usize>,
        mut allocate: impl FnMut(Size) -> Var<F>,
    ) -> Self {
        Self(widths.map(|bits| (allocate(Size::of_bits(bits)), bits)).collect())
    }

    /// Proves each digit within its width, and the top one within `slack` bits more.
    pub(super) fn range_check(&self, b: &mut Builder<F>, name: &'static str, slack: usize) {
        for (position, &(digit, bits)) in self.0.iter().enumerate() {
            let slack = if position + 1 == self.0.len() { slack } else { 0 };
            b.range_check_flexible(name, digit, bits..=bits + slack);
        }
    }

    pub(super) fn sum(&self) -> Lc<F> {
        let (mut sum, mut offset) = (Lc::zero(), 0);
        for &(digit, bits) in &self.0 {
            sum.push(digit, Value::power_of_two(offset));
            offset += bits;
        }
        sum
    }

    /// The value of each digit. The top one takes all that is left, so that an integer which does
    /// not fit fails a range check instead of being cut down to one that does.
    pub(super) fn spell(&self, mut rest: BigInt) -> impl Iterator<Item = (Var<F>, Value<F>)> {
        self.0.iter().enumerate().map(move |(position, &(digit, bits))| {
            let above = if position + 1 == self.0.len() { BigInt::ZERO } else { &rest >> bits };
            let value = Value::from_bigint(&(&rest - (&above << bits)));
            rest = above;
            (digit, value)
        })
    }

    pub(super) fn set(&self, frame: &mut Frame<'_, F>, value: BigInt) {
        self.spell(value).for_each(|(digit, value)| frame.set(digit, value));
    }
}

/// A non-negative number whose value comes from outside the circuit.
#[derive(Clone)]
pub struct NumberInput<F> {
    pub(super) digits: Digits<F>,
    number: Number<F>,
}

impl<F: PrimeField> NumberInput<F> {
    /// A secret, proved below `2^bits`.
    pub fn secret(b: &mut Builder<F>, name: &'static str, layout: Layout, bits: usize) -> Self {
        let input = Self::unchecked(layout, bits, |size| b.secret(name, size));
        input.digits.range_check(b, name, 0);
        input
    }

    /// A public number, one input a limb. No constraint bounds the limbs: the verifier must take
    /// them from [`public_inputs`](Self::public_inputs), for a value below `2^bits`.
    pub fn public(b: &mut Builder<F>, name: &'static str, layout: Layout, bits: usize) -> Self {
        let digits = Digits::allocate(layout.limbs(bits), |_| b.public(name));
        let limbs = digits.0.iter().map(|&(limb, _)| limb.into()).collect();
        Self { digits, number: Number::pinned(layout, limbs, bits) }
    }

    /// Digits that the caller must range-check.
    pub(crate) fn unchecked(
        layout: Layout,
        bits: usize,
        mut allocate: impl FnMut(Size) -> Var<F>,
    ) -> Self {
        let limb = |bits| Digits::allocate(layout.digits(bits), &mut allocate);
        let limbs: Vec<Digits<F>> = layout.limbs(bits).map(limb).collect();
        let number = Number::pinned(layout, limbs.iter().map(Digits::sum).collect(), bits);
        Self { digits: Digits(limbs.into_iter().flat_map(|limb| limb.0).collect()), number }
    }

    /// Proves each digit of an [`unchecked`](Self::unchecked) number within its width.
    pub(crate) fn range_check(&self, b: &mut Builder<F>, name: &'static str) {
        self.digits.range_check(b, name, 0);
    }

    /// Gives the number its value from a hint.
    pub(crate) fn set(&self, frame: &mut Frame<'_, F>, value: BigInt) {
        self.digits.set(frame, value);
    }

    /// The number, for use in constraints.
    pub fn number(&self) -> Number<F> {
        self.number.clone()
    }

    /// Gives the number its value. A secret that does not fit fails its range check.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, value: &BigUint) {
        // A far larger value could wrap around the field, to a top digit that is in range.
        let value = value.clone().min(BigUint::from(1u8) << self.bits());
        self.digits.spell(value.into()).for_each(|(digit, value)| inputs.set(digit, value));
    }

    /// What a [`public`](Self::public) number adds to the public inputs, or `None` if `value` has
    /// too many bits.
    pub fn public_inputs(&self, value: &BigUint) -> Option<Vec<F>> {
        let limbs = self.digits.spell(value.clone().into()).map(|(_, limb)| limb.to_field());
        (value.bits() <= self.bits() as u64).then(|| limbs.collect())
    }

    fn bits(&self) -> usize {
        self.digits.0.iter().map(|&(_, bits)| bits).sum()
    }
}
