//! The carries that turn equations between limbs in the field into one between integers.
//!
//! Adding up `d_j + c_(j−1) ≡ B·c_j` over a group of `g` coefficients, with weights `B^i`, cancels
//! the carries inside it:
//!
//! ```text
//! c_in + Σ d_(start+i)·B^i − B^g·c_out ≡ 0
//! ```
//!
//! Only the carries between groups are range-checked. Each group is as long as keeps the left side
//! strictly between `−p` and `p` for every value that the checks allow, so it is zero over the
//! integers, and the groups telescope to `d(B) = 0`.

use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Frame, Lc, Size, Value};
use num_bigint::{BigInt, BigUint};

use super::Layout;
use super::digits::Digits;
use super::expression::evaluate;
use super::interval::Interval;

/// The most extra bits offered to the planner: enough to round a carry up to whole lookups.
const MAX_SLACK: usize = 12;

/// Coefficients that share one carry out.
struct Group {
    coefficients: Range<usize>,
    /// How many bits more than its honest span that carry may be allowed.
    slack: usize,
}

/// `least + digits`.
#[derive(Clone)]
struct Carry<F> {
    least: Value<F>,
    digits: Digits<F>,
}

/// The carry out of each coefficient. The last is zero.
#[derive(Clone)]
pub(super) struct Carries<F> {
    carries: Vec<Carry<F>>,
    groups: Vec<Range<usize>>,
    base: Value<F>,
    inverse_base: F,
}

impl<F: PrimeField> Carries<F> {
    /// Allocates and range-checks the carries between groups, and with `inner` allocates the others
    /// too. Returns `None` if a coefficient within `bounds` could wrap even in a group of its own.
    pub(super) fn allocate(
        b: &mut Builder<F>,
        layout: Layout,
        bounds: &[Interval],
        inner: bool,
    ) -> Option<Self> {
        let honest = honest_carries(bounds, layout.limb_bits());
        let order: BigUint = F::MODULUS.into();
        let groups = group(bounds, &honest, layout.limb_bits(), &order.into())?;

        let mut carries = Vec::with_capacity(bounds.len());
        for Group { coefficients, slack } in &groups {
            for position in coefficients.clone() {
                let bits = honest[position].span_bits();
                let mut digits = Digits(Vec::new());
                if position + 1 == coefficients.end {
                    digits = Digits::allocate(layout.digits(bits), |size| b.witness("carry", size));
                    digits.range_check(b, "carry", *slack);
                } else if inner {
                    digits.0.push((b.witness("inner carry", Size::of_bits(bits)), bits));
                }
                carries.push(Carry { least: Value::from_bigint(&honest[position].min), digits });
            }
        }
        let base = Value::<F>::power_of_two(layout.limb_bits());
        let groups = groups.into_iter().map(|group| group.coefficients).collect();
        Some(Self { carries, groups, base, inverse_base: base.to_field().inverse()? })
    }

    pub(super) fn values(&self) -> Vec<Lc<F>> {
        self.carries.iter().map(|carry| carry.digits.sum() + carry.least).collect()
    }

    /// One row a group, for coefficients that are linear.
    pub(super) fn enforce_groups(&self, b: &mut Builder<F>, coefficients: &[Lc<F>]) {
        let (carries, mut carry_in) = (self.values(), Lc::zero());
        for group in &self.groups {
            let carry_out = &carries[group.end - 1];
            let terms = [&coefficients[group.clone()], &[-carry_out]].concat();
            b.enforce_equal("limbs", evaluate(&terms, self.base) + carry_in, 0);
            carry_in = carry_out.clone();
        }
    }

    /// Divides in the field, which is the best that a cheat can do: an equation that holds only
    /// modulo `p` then breaks nothing but the range checks.
    pub(super) fn solve(&self, frame: &mut Frame<'_, F>, coefficients: &[F]) {
        let mut value = F::ZERO;
        for (carry, coefficient) in self.carries.iter().zip(coefficients) {
            value = (value + coefficient) * self.inverse_base;
            let excess = Value::Field(value) - carry.least;
            match carry.digits.0[..] {
                [] => {}
                [(digit, _)] => frame.set(digit, excess),
                _ => carry.digits.set(frame, excess.to_bigint()),
            }
        }
    }
}

/// Where each carry lies when the equation is true.
fn honest_carries(bounds: &[Interval], limb_bits: usize) -> Vec<Interval> {
    let mut carry = Interval::default();
    let mut carries = Vec::with_capacity(bounds.len());
    for coefficient in bounds.iter().rev().skip(1).rev() {
        carry = (carry + coefficient).exact_quotients(limb_bits);
        carries.push(carry.clone());
    }
    carries.push(Interval::default());
    carries
}

/// Cuts the coefficients into the longest groups that cannot wrap around `order`.
fn group(
    bounds: &[Interval],
    honest: &[Interval],
    limb_bits: usize,
    order: &BigInt,
) -> Option<Vec<Group>> {
    // What the range check of a carry proves. One with a single honest value is a constant.
    let proved = |position: usize, slack: usize| match honest[position].span_bits() {
        0 => honest[position].clone(),
        bits => Interval::of_bits(bits + slack) + &Interval::point(honest[position].min.clone()),
    };
    let (mut groups, mut start, mut carry_in) = (Vec::new(), 0, Interval::default());
    while start < bounds.len() {
        let (mut sum, mut longest) = (carry_in, None);
        for (length, last) in (1..).zip(start..bounds.len()) {
            sum = sum + &(&bounds[last] << ((length - 1) * limb_bits));
            if sum.magnitude() >= *order {
                break;
            }
            let fits = |&slack: &usize| {
                (-(&proved(last, slack) << (length * limb_bits)) + &sum).magnitude() < *order
            };
            if let Some(slack) = (0..=MAX_SLACK).rev().find(fits) {
                longest = Some(Group { coefficients: start..last + 1, slack });
            }
        }
        let group = longest?;
        start = group.coefficients.end;
        carry_in = proved(start - 1, group.slack);
        groups.push(group);
    }
    Some(groups)
}
