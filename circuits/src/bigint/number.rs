//! An integer as limbs with known bounds.

use std::ops::{Add, Mul, Neg, Sub};

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Size, Value, Values};
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::interval::Interval;
use super::{Expression, Layout, NumberInput};

/// A combination that the constraints make congruent to an integer within `bounds`.
#[derive(Clone, Default)]
pub(super) struct Limb<F> {
    pub(super) value: Lc<F>,
    pub(super) bounds: Interval,
}

impl<F: PrimeField> Limb<F> {
    pub(super) fn constant(value: BigInt) -> Self {
        Self { value: Value::from_bigint(&value).into(), bounds: Interval::point(value) }
    }

    pub(super) fn size(&self) -> Size {
        Size::of_bits(self.bounds.magnitude().bits() as usize)
    }
}

/// The integer `Σ limb_i · 2^(i · limb_bits)`. Limbs may be negative or overflow their width.
///
/// `+`, `-` and `* i64` on references give numbers, for free; `*` gives an [`Expression`].
#[derive(Clone)]
pub struct Number<F> {
    pub(super) limbs: Vec<Limb<F>>,
    pub(super) layout: Layout,
    /// Whether limbs of different widths were combined, which fails the build on first use.
    pub(super) mixed: bool,
}

impl<F: PrimeField> Number<F> {
    pub(super) fn new(layout: Layout, limbs: Vec<Limb<F>>) -> Self {
        Self { limbs, layout, mixed: false }
    }

    /// A constant, of either sign.
    pub fn constant(layout: Layout, value: impl Into<BigInt>) -> Self {
        let (sign, magnitude) = value.into().into_parts();
        let mask = (BigUint::from(1u8) << layout.limb_bits()) - 1u8;
        let offsets = (0..magnitude.bits()).step_by(layout.limb_bits());
        let limb = |offset| BigInt::from_biguint(sign, (&magnitude >> offset) & &mask);
        Self::new(layout, offsets.map(limb).map(Limb::constant).collect())
    }

    /// The number that `bits` spell, least significant first. No rows.
    pub fn from_bits(layout: Layout, bits: &[Bit<F>]) -> Self {
        let limbs = bits.chunks(layout.limb_bits()).map(|bits| Lc::from_bits(bits).merged());
        Self::pinned(layout, limbs.collect(), bits.len())
    }

    /// Treats `limbs` as those of a number below `2^bits`. The caller must have constraints that
    /// keep each within its width. Limbs beyond `bits` are dropped.
    pub fn pinned(layout: Layout, limbs: Vec<Lc<F>>, bits: usize) -> Self {
        let limb = |(value, bits)| Limb { value, bounds: Interval::of_bits(bits) };
        Self::new(layout, limbs.into_iter().zip(layout.limbs(bits)).map(limb).collect())
    }

    /// A number that `hint` computes. It is proved to lie in `0..2^bits`, and nothing more.
    pub(crate) fn hinted(
        b: &mut Builder<F>,
        name: &'static str,
        layout: Layout,
        bits: usize,
        hint: impl Fn(&Values<F>) -> BigInt + Send + Sync + 'static,
    ) -> Self {
        let input = NumberInput::unchecked(layout, bits, |size| b.witness(name, size));
        input.digits.range_check(b, name, 0);
        let number = input.number();
        b.hint(move |frame| input.digits.set(frame, hint(frame)));
        number
    }

    /// How the number is cut into limbs.
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    /// The limbs, least significant first.
    pub fn limbs(&self) -> Vec<Lc<F>> {
        self.limbs.iter().map(|limb| limb.value.clone()).collect()
    }

    /// The integer, for a hint.
    pub fn value(&self, values: &Values<F>) -> BigInt {
        self.limbs.iter().rev().fold(BigInt::ZERO, |sum, limb| {
            (sum << self.layout.limb_bits()) + values.eval(&limb.value).to_bigint()
        })
    }

    /// `if_set` or `if_clear`, as `bit` says. One row for each limb that is not constant in both.
    pub(crate) fn select(
        b: &mut Builder<F>,
        name: &'static str,
        bit: Bit<F>,
        if_set: &Self,
        if_clear: &Self,
    ) -> Self {
        if_set.zip_with(if_clear, |set, clear| {
            let difference = (&set.value - &clear.value).merged();
            let mut limb =
                Limb { value: clear.value.clone(), bounds: set.bounds.hull(&clear.bounds) };
            if let Some(step) = difference.as_constant() {
                bit.add_to(&mut limb.value, step);
                return limb;
            }
            let chosen = b.witness(name, limb.size());
            b.enforce(name, difference, bit, chosen - &clear.value);
            let options = [clear.value.clone(), set.value.clone()];
            b.hint(move |frame| {
                frame.set(chosen, frame.eval(&options[usize::from(frame.bit(bit))]));
            });
            Limb { value: chosen.into(), ..limb }
        })
    }

    /// Proves that the number lies in `0..2^count` and returns its bits, least significant first.
    pub fn to_bits(&self, b: &mut Builder<F>, name: &'static str, count: usize) -> Vec<Bit<F>> {
        b.scope(name, |b| {
            let bits = b.bits("bit", count);
            let (number, targets) = (self.clone(), bits.clone());
            b.hint(move |frame| frame.set_biguint(&targets, number.value(frame).magnitude()));
            self.enforce_equal(b, "sum", &Self::from_bits(self.layout, &bits));
            bits
        })
    }

    /// Proves that the two are the same integer.
    pub fn enforce_equal(&self, b: &mut Builder<F>, name: &'static str, other: &Self) {
        Expression::from(&(self - other)).enforce_zero(b, name);
    }

    /// Proves `self < limit`, by a range-checked `gap` with `self + gap + 1 = limit`.
    pub(crate) fn enforce_below(&self, b: &mut Builder<F>, name: &'static str, limit: &Self) {
        let room = &(limit - self) - &Self::constant(self.layout, 1);
        let bits = room.bounds().max.max(1.into()).bits() as usize;
        b.scope(name, |b| {
            let honest = room.clone();
            let gap = Self::hinted(b, "gap", self.layout, bits, move |values| honest.value(values));
            room.enforce_equal(b, "sum", &gap);
        });
    }

    pub(super) fn bounds(&self) -> Interval {
        let width = self.layout.limb_bits();
        self.limbs
            .iter()
            .rev()
            .fold(Interval::default(), |sum, limb| (&sum << width) + &limb.bounds)
    }

    pub(super) fn is_constant(&self) -> bool {
        self.limbs.iter().all(|limb| limb.bounds.min == limb.bounds.max)
    }

    pub(super) fn may_be_negative(&self) -> bool {
        self.bounds().min.is_negative()
    }

    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        self.mixed || other.mixed || self.layout.limb_bits() != other.layout.limb_bits()
    }

    /// The product with a number that [`is_constant`](Self::is_constant), which is linear.
    pub(super) fn times_constant(&self, constant: &Self) -> Self {
        let length = (self.limbs.len() + constant.limbs.len()).saturating_sub(1);
        let mut limbs = vec![Limb::<F>::default(); length];
        for (shift, factor) in constant.limbs.iter().enumerate() {
            let coefficient = Value::from_bigint(&factor.bounds.min);
            for (sum, limb) in limbs[shift..].iter_mut().zip(&self.limbs) {
                sum.value += &limb.value * coefficient;
                sum.bounds = &limb.bounds * &factor.bounds + &sum.bounds;
            }
        }
        Self { limbs, layout: self.layout, mixed: self.clashes_with(constant) }
    }

    /// Combines limbs of equal weight, taking missing ones as zero.
    pub(super) fn zip_with(
        &self,
        other: &Self,
        mut combine: impl FnMut(&Limb<F>, &Limb<F>) -> Limb<F>,
    ) -> Self {
        let zero = Limb::default();
        let limbs = (0..self.limbs.len().max(other.limbs.len())).map(|position| {
            let [own, others] = [self, other].map(|of| of.limbs.get(position).unwrap_or(&zero));
            combine(own, others)
        });
        Self { limbs: limbs.collect(), layout: self.layout, mixed: self.clashes_with(other) }
    }
}

impl<F: PrimeField> Add for &Number<F> {
    type Output = Number<F>;
    fn add(self, other: Self) -> Number<F> {
        self.zip_with(other, |left, right| Limb {
            value: (&left.value + &right.value).merged(),
            bounds: left.bounds.clone() + &right.bounds,
        })
    }
}

impl<F: PrimeField> Sub for &Number<F> {
    type Output = Number<F>;
    fn sub(self, other: Self) -> Number<F> {
        self + &-other
    }
}

impl<F: PrimeField> Neg for &Number<F> {
    type Output = Number<F>;
    fn neg(self) -> Number<F> {
        self * -1
    }
}

impl<F: PrimeField> Mul<i64> for &Number<F> {
    type Output = Number<F>;
    fn mul(self, factor: i64) -> Number<F> {
        self.times_constant(&Number::new(self.layout, vec![Limb::constant(factor.into())]))
    }
}
