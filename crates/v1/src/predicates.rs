//! Predicates whose operands are constants of the circuit.

use crate::date::{Date, read_date};
use ark_ff::PrimeField;
use heirloom_claims::gadgets::{
    Buffer, INTEGER_BITS, Selector, enforce_any_nonzero, enforce_at_most, enforce_bytes,
    enforce_one_of, gaps,
};
use heirloom_claims::{Condition, Hidden, Predicate, Step, Value};
use heirloom_r1cs::{Builder, Lc};

/// An ordered test's bound, with the `sign` and the `gap` of `sign · (claim − bound) ≥ gap`.
pub(crate) fn order(predicate: &Predicate) -> Option<(&Value, [i64; 2])> {
    match predicate {
        Predicate::Below(bound) => Some((bound, [-1, 1])),
        Predicate::AtMost(bound) => Some((bound, [-1, 0])),
        Predicate::Above(bound) => Some((bound, [1, 1])),
        Predicate::AtLeast(bound) => Some((bound, [1, 0])),
        _ => None,
    }
}

/// **Relation.** `claim` meets `predicate`, whose kind it must have.
pub(crate) fn enforce<F: PrimeField>(
    b: &mut Builder<F>,
    selector: &mut Selector,
    claim: &Hidden<F>,
    predicate: &Predicate,
) {
    match (predicate, order(predicate), claim) {
        (_, Some(order), _) => enforce_order(b, claim, order),
        (Predicate::Equal(value), ..) => {
            differences(claim, value).into_iter().for_each(|gap| b.enforce_equal("equals", gap, 0));
        }
        (Predicate::NotEqual(value), ..) => {
            enforce_any_nonzero(b, &1.into(), differences(claim, value))
        }
        (Predicate::In(values), ..) => {
            enforce_one_of(
                b,
                "in the list",
                values.iter().map(|v| differences(claim, v)).collect(),
            );
        }
        (Predicate::EndsWith(ending), _, Hidden::Text(text)) => {
            let buffer = Buffer::new(b, text.bytes(), 1, text.length().clone());
            let end =
                selector.peek(b, &buffer, &(text.length() - ending.len() as i64), ending.len());
            enforce_bytes(b, "ends with", &1.into(), &end, ending.as_bytes());
        }
        (Predicate::Custom(custom), ..) => b.scope("custom", |b| custom.enforce(b, claim)),
        _ => b.fail("version 1 has no such predicate"),
    }
}

/// Combinations that are all zero exactly when `claim` is `value`.
fn differences<F: PrimeField>(claim: &Hidden<F>, value: &Value) -> Vec<Lc<F>> {
    match (claim, value) {
        (Hidden::Boolean(own), Value::Boolean(other)) => vec![own - i64::from(*other)],
        (Hidden::Integer(own), Value::Integer(other)) => vec![own - *other],
        (Hidden::Text(own), Value::Text(other)) => {
            let mut gaps = gaps(own.bytes(), other.as_bytes());
            gaps.push(own.length() - other.len() as i64);
            gaps
        }
        _ => vec![1.into()],
    }
}

fn enforce_order<F: PrimeField>(
    b: &mut Builder<F>,
    claim: &Hidden<F>,
    (bound, [sign, gap]): (&Value, [i64; 2]),
) {
    let excess = match (claim, bound, bound.as_str().and_then(Date::parse)) {
        (Hidden::Integer(own), Value::Integer(bound), _) => own - *bound,
        (Hidden::Text(text), _, Some(bound)) => {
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
    enforce_at_most(b, "in order", gap, excess * sign, INTEGER_BITS);
}

/// Whether a request of version 1 could have this condition.
pub fn knows(condition: &Condition) -> bool {
    let predicate = condition.predicate();
    let bound = order(predicate).and_then(|(bound, _)| bound.as_str());
    !matches!(predicate, Predicate::NotIn(_) | Predicate::StartsWith(_) | Predicate::Any(_))
        && bound.is_none_or(|date| Date::parse(date).is_some())
        && !condition.ignores_case()
        && !condition.path().steps().contains(&Step::Any)
}
