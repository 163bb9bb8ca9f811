//! A claim's value inside the circuit, and the predicates over it.

use ark_ff::{Field, PrimeField};
use heirloom_r1cs::{Builder, Lc, Size};

use super::compare::gaps;
use super::date::read_date;
use super::{Buffer, INTEGER_BITS, Selector, enforce_at_most, enforce_bytes, enforce_one_of};
use crate::predicate::Order;
use crate::time::Date;
use crate::{Predicate, Value};

/// A value that the circuit has proved to be a claim's.
#[derive(Clone)]
#[non_exhaustive]
pub enum Hidden<F> {
    /// 0 or 1.
    Boolean(Lc<F>),
    /// An integer of either sign whose magnitude is below `2^100`.
    Integer(Lc<F>),
    /// UTF-8 text with its escapes decoded.
    Text(HiddenText<F>),
}

/// Bytes whose length is hidden within a public capacity.
#[derive(Clone)]
pub struct HiddenText<F> {
    bytes: Vec<Lc<F>>,
    length: Lc<F>,
}

impl<F: PrimeField> HiddenText<F> {
    /// The caller proves that each byte is below 256, and the length from 0 to their number.
    pub(crate) fn new(bytes: Vec<Lc<F>>, length: Lc<F>) -> Self {
        Self { bytes, length }
    }

    /// One value below 256 for each byte of capacity. Those past the length mean nothing.
    pub fn bytes(&self) -> &[Lc<F>] {
        &self.bytes
    }

    /// The length in bytes, from 0 to the capacity.
    pub fn length(&self) -> &Lc<F> {
        &self.length
    }
}

impl<F: PrimeField> Hidden<F> {
    /// **Relation.** This value is `value`.
    pub(crate) fn enforce_equal(&self, b: &mut Builder<F>, value: &Value) {
        self.gaps(value).into_iter().for_each(|gap| b.enforce_equal("equals", gap, 0));
    }

    /// **Relation.** This value meets `predicate`, whose [kind](Predicate::kind) it must have.
    pub(crate) fn enforce(
        &self,
        b: &mut Builder<F>,
        selector: &mut Selector,
        predicate: &Predicate,
    ) {
        match (predicate, predicate.order(), self) {
            (_, Some(order), _) => self.enforce_order(b, &order),
            (Predicate::Equal(value), ..) => self.enforce_equal(b, value),
            (Predicate::NotEqual(value), ..) => enforce_any_nonzero(b, self.gaps(value)),
            (Predicate::In(values), ..) => {
                enforce_one_of(b, "in the list", values.iter().map(|v| self.gaps(v)).collect());
            }
            (Predicate::EndsWith(ending), _, Self::Text(text)) => {
                let buffer = Buffer::new(b, &text.bytes, 1, text.length.clone());
                let start = &text.length - ending.len() as i64;
                let end = selector.peek(b, &buffer, &start, ending.len());
                enforce_bytes(b, "ends with", &1.into(), &end, ending.as_bytes());
            }
            (Predicate::Custom(custom), ..) => b.scope("custom", |b| custom.enforce(b, self)),
            _ => b.fail("the predicate does not apply to this type of value"),
        }
    }

    /// Combinations that are all zero exactly when this value is `value`.
    fn gaps(&self, value: &Value) -> Vec<Lc<F>> {
        match (self, value) {
            (Self::Boolean(own), Value::Boolean(other)) => vec![own - i64::from(*other)],
            (Self::Integer(own), Value::Integer(other)) => vec![own - *other],
            (Self::Text(own), Value::Text(other)) => {
                let mut gaps = gaps(&own.bytes, other.as_bytes());
                gaps.push(&own.length - other.len() as i64);
                gaps
            }
            _ => vec![1.into()],
        }
    }

    fn enforce_order(&self, b: &mut Builder<F>, order: &Order<'_>) {
        let excess = match (self, order.bound, order.bound.as_str().and_then(Date::parse)) {
            (Self::Integer(own), Value::Integer(bound), _) => own - *bound,
            (Self::Text(text), _, Some(bound)) => {
                let date = read_date(b, text);
                match bound.instant {
                    None => date.day - bound.day,
                    Some(instant) => {
                        b.enforce_equal("has a time of day", date.has_time, 1);
                        date.instant - instant
                    }
                }
            }
            _ => return b.fail("only integers and dates are ordered"),
        };
        enforce_at_most(b, "in order", order.gap, excess * order.sign, INTEGER_BITS);
    }
}

/// Some combination of `gaps` is 1, so they are not all zero.
fn enforce_any_nonzero<F: PrimeField>(b: &mut Builder<F>, gaps: Vec<Lc<F>>) {
    let factors: Vec<_> = gaps.iter().map(|_| b.witness("factor", Size::Full)).collect();
    let pairs: Vec<_> = factors.into_iter().zip(gaps).collect();
    let solved = pairs.clone();
    b.hint(move |frame| {
        let mut found = false;
        for (factor, gap) in &solved {
            let inverse = Field::inverse(&frame.eval(gap).to_field()).filter(|_| !found);
            found |= inverse.is_some();
            frame.set_field(*factor, inverse.unwrap_or_default());
        }
    });
    let terms = pairs.into_iter().map(|(factor, gap)| b.product("term", Size::Bit, gap, factor));
    let sum: Lc<F> = terms.sum();
    b.enforce_equal("differs", sum, 1);
}
