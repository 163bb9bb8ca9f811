//! The constraints of every predicate. Operands are public inputs, so they shape nothing.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Var};

use super::Order;
use crate::gadgets::{
    Buffer, INTEGER_BITS, Selector, Type, enforce_any_nonzero, enforce_at_most, enforce_one_of,
    pack, read_date,
};
use crate::{Custom, Scalar, Value};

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
    Differs,
    Ordered(Order, Scale),
    EndsWith,
    Custom(Custom),
}

/// The number that a claim is ordered by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scale {
    Integer,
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

    /// **Relation.** `claim` has the operands' type, and meets the predicate.
    ///
    /// **Left to the verifier.** The next public inputs must be the result's
    /// [`inputs`](Operands::inputs).
    pub fn enforce<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        selector: &mut Selector,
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
                    .for_each(|gap| b.enforce_equal("equals", gap, 0));
                operand
            }
            &Op::OneOf(count) => {
                let list = Operands::new(b, "choice", count, 0..words.len());
                enforce_one_of(
                    b,
                    "in the list",
                    (0..count).map(|n| list.gaps(n, &words)).collect(),
                );
                list
            }
            Op::Differs => {
                let excluded = Operands::new(b, "excluded", 1, 0..words.len());
                let mut gaps = excluded.gaps(0, &words);
                b.enforce_equal("has the type", gaps.remove(Scalar::<F>::TYPE), 0);
                enforce_any_nonzero(b, gaps);
                excluded
            }
            &Op::Ordered(order, scale) => {
                let number = Scalar::<F>::NUMBER;
                let bound = Operands::new(b, "bound", 1, number..number + 1);
                let excess = position(b, &claim, scale) - bound.each[0][0];
                enforce_at_most(b, "in order", order.gap, excess * order.sign, INTEGER_BITS);
                bound
            }
            Op::EndsWith => {
                claim.require(b, Type::Text);
                let ending = Operands::new(b, "operand", 1, Scalar::<F>::LENGTH..words.len());
                let (text, length) = (&claim.text, Lc::from(ending.each[0][0]));
                // Zeros follow both the text's end and the operand.
                let buffer = Buffer::new(b, text.bytes(), 1, text.length().clone());
                let end = selector.peek(b, &buffer, &(text.length() - &length), text.bytes().len());
                let gaps = ending.gaps(0, &[vec![length], pack(&end)].concat());
                gaps.into_iter().skip(1).for_each(|gap| b.enforce_equal("ends with", gap, 0));
                ending
            }
            Op::Custom(custom) => {
                let hidden = claim.into_hidden(b, custom.kind());
                b.scope("custom", |b| custom.enforce(b, &hidden));
                Operands { first: 0, each: Vec::new() }
            }
        }
    }
}

/// **Relation.** `claim` is on `scale`, at the result.
fn position<F: PrimeField>(b: &mut Builder<F>, claim: &Scalar<F>, scale: Scale) -> Lc<F> {
    if scale == Scale::Integer {
        claim.require(b, Type::Integer);
        return claim.number.clone();
    }
    claim.require(b, Type::Text);
    let date = read_date(b, &claim.text);
    if scale == Scale::Day {
        return date.day;
    }
    b.enforce_equal("has a time of day", date.has_time, 1);
    date.instant
}
