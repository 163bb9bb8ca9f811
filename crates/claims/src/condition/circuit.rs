//! The constraints of every predicate. Operands are public inputs, so they shape nothing.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Var};

use super::predicate::Order;
use crate::date::TICKS;
use crate::gadgets::{
    Buffer, INTEGER_BITS, Selector, Type, enforce_any_nonzero, enforce_at_most, one_of_if, pack,
    read_date,
};
use crate::{Custom, HiddenText, Scalar, Value};

/// A predicate without its operands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test {
    pub(super) op: Op,
    /// The operands are then in lower case.
    pub(super) ignores_case: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Op {
    OneOf(usize),
    NoneOf(usize),
    Ordered(Order, Scale),
    StartsWith,
    EndsWith,
    Custom(Custom),
}

/// The number that a claim is ordered by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scale {
    Number,
    Day,
    Instant,
}

/// The public inputs of a test: for each operand, its words from `first` on.
pub struct Operands<F> {
    first: usize,
    each: Vec<Vec<Var<F>>>,
}

impl<F: PrimeField> Operands<F> {
    fn new(
        b: &mut Builder<F>,
        name: &'static str,
        count: usize,
        words: std::ops::Range<usize>,
    ) -> Self {
        let each = (0..count).map(|_| words.clone().map(|_| b.public(name)).collect());
        Self { first: words.start, each: each.collect() }
    }

    /// Each input with its value, in order. Text beyond the claim's capacity is cut off, but keeps
    /// its length, so it equals no claim.
    pub fn inputs(&self, operands: &[Value]) -> Vec<(Var<F>, F)> {
        let inputs = |(vars, operand): (&Vec<Var<F>>, &Value)| {
            let words = Scalar::words_of(operand).into_iter().chain(std::iter::repeat(F::ZERO));
            Vec::from_iter(vars.iter().copied().zip(words.skip(self.first)))
        };
        self.each.iter().zip(operands).flat_map(inputs).collect()
    }

    fn gaps(&self, operand: usize, words: &[Lc<F>]) -> Vec<Lc<F>> {
        words.iter().zip(&self.each[operand]).map(|(own, &public)| own - public).collect()
    }
}

impl Test {
    /// Whether equal tests always have equal constraints, which nobody can say of a user's code.
    pub fn decides_its_circuit(&self) -> bool {
        !matches!(self.op, Op::Custom(_))
    }

    /// **Relation.** If the flag `guard` is set, `claim` has the operands' type, and meets the
    /// predicate. A custom predicate holds either way.
    ///
    /// **Left to the verifier.** The next public inputs must be the result's
    /// [`inputs`](Operands::inputs).
    pub fn enforce<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        selector: &mut Selector,
        guard: &Lc<F>,
        mut claim: Scalar<F>,
    ) -> Operands<F> {
        if self.ignores_case {
            claim.text = claim.text.to_lowercase(b);
        }
        let words = claim.words();
        match &self.op {
            Op::OneOf(1) => {
                let operand = Operands::new(b, "operand", 1, 0..words.len());
                operand
                    .gaps(0, &words)
                    .into_iter()
                    .for_each(|gap| b.enforce("equals", gap, guard, 0));
                operand
            }
            &Op::OneOf(count) => {
                let list = Operands::new(b, "choice", count, 0..words.len());
                one_of_if(
                    b,
                    "in the list",
                    guard,
                    (0..count).map(|n| list.gaps(n, &words)).collect(),
                );
                list
            }
            &Op::NoneOf(count) => {
                let list = Operands::new(b, "excluded", count, 0..words.len());
                for mut gaps in (0..count).map(|n| list.gaps(n, &words)) {
                    b.enforce("has the type", gaps.remove(Scalar::<F>::TYPE), guard, 0);
                    enforce_any_nonzero(b, guard, gaps);
                }
                list
            }
            &Op::Ordered(order, scale) => {
                let (number, parts) =
                    (Scalar::<F>::NUMBER, 1 + usize::from(scale == Scale::Instant));
                let bounds = Operands::new(b, "bound", parts, number..number + 1);
                let bound = bounds.each.iter().fold(Lc::zero(), |high, low| high * TICKS + low[0]);
                let excess =
                    (position(b, guard, &claim, order, scale) - bound) * order.sign - order.gap;
                let excess = b.product("excess", Size::Full, excess, guard);
                enforce_at_most(b, "in order", 0, excess, INTEGER_BITS);
                bounds
            }
            Op::StartsWith | Op::EndsWith => {
                claim.require(b, guard, Type::Text);
                let affix = Operands::new(b, "operand", 1, Scalar::<F>::LENGTH..words.len());
                let length =
                    Lc::from(b.product("affix length", Size::Small(11), affix.each[0][0], guard));
                let (text, rest) = (&claim.text, claim.text.length() - &length);
                // Zeros follow both these bytes and the operand.
                let (name, bytes) = if self.op == Op::StartsWith {
                    enforce_at_most(b, "is long enough", 0, rest, 16);
                    let start =
                        HiddenText::new(text.bytes().to_vec(), length.clone()).zero_padded(b);
                    ("starts with", start.bytes().to_vec())
                } else {
                    let buffer = Buffer::new(b, text.bytes(), 1, text.length().clone());
                    ("ends with", selector.peek(b, &buffer, &rest, text.bytes().len()))
                };
                let gaps = affix.gaps(0, &[vec![length], pack(&bytes)].concat());
                gaps.into_iter().skip(1).for_each(|gap| b.enforce(name, gap, guard, 0));
                affix
            }
            Op::Custom(custom) => {
                let hidden = claim.into_hidden(b, custom.kind());
                b.scope("custom", |b| custom.enforce(b, &hidden));
                Operands { first: 0, each: Vec::new() }
            }
        }
    }
}

/// **Relation.** If the flag `guard` is set, `claim` is on `scale`, and is in `order` if the result is.
fn position<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    claim: &Scalar<F>,
    order: Order,
    scale: Scale,
) -> Lc<F> {
    if scale == Scale::Number {
        let types = [Type::Integer, Type::Fraction].map(|own| vec![&claim.code - own as i64]);
        let is_fraction = one_of_if(b, "has the type", guard, types.into())[1];
        return &claim.number + is_fraction * i64::from(order.rounds_up());
    }
    claim.require(b, guard, Type::Text);
    let date = read_date(b, guard, &claim.text);
    if scale == Scale::Day {
        return date.days[order.worst_day()].clone();
    }
    b.enforce_equal("has a time of day", date.has_time, guard);
    date.ticks
}
