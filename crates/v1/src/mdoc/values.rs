//! Proving a query about the value at a proved offset, and what that reads.

use crate::date::DATE_TIME_PATTERN;
use ark_ff::PrimeField;
use heirloom_claims::cbor::{
    LONG_STRING, Major, Parser, Source, exact_rows, head_rows, items_and_bytes, token_rows,
};
use heirloom_claims::gadgets::{Selector, enforce_at_most};
use heirloom_claims::{Hidden, HiddenText, Kind, Predicate};
use heirloom_r1cs::{Builder, Lc, Size};

use crate::predicates;
use crate::request::Test;

const FALSE: u8 = 20;

/// **Relation.** The item at `at` passes `test`.
pub(crate) fn test<F: PrimeField>(
    p: &mut Parser<'_, F>,
    b: &mut Builder<F>,
    source: &Source<F>,
    at: &Lc<F>,
    test: Test<'_>,
) {
    match test {
        Test::Equals(value) => _ = p.equals(b, source, at, value),
        Test::Contains(value) => {
            let array = p.skip_tag(b, source, at);
            let [element, _] = p.element(b, source, &array, "element");
            p.equals(b, source, &element, value);
        }
        Test::Hidden(kind, predicate) => {
            let at = p.skip_tag(b, source, at);
            let hidden = hidden(p, b, source, &at, kind, predicate);
            predicates::enforce(b, &mut p.cx.selector, &hidden, predicate);
        }
    }
}

fn hidden<F: PrimeField>(
    p: &mut Parser<'_, F>,
    b: &mut Builder<F>,
    source: &Source<F>,
    at: &Lc<F>,
    kind: Kind,
    predicate: &Predicate,
) -> Hidden<F> {
    match kind {
        Kind::Boolean => {
            let head = p.head(b, source, at);
            let is_true = head.info - i64::from(FALSE);
            b.enforce_equal("type", head.major, Major::Simple as i64);
            b.enforce("type", &is_true, &is_true, &is_true);
            Hidden::Boolean(is_true)
        }
        Kind::Integer => {
            let token = p.token(b, source, at, 0);
            let is_negative = &token.head.major;
            b.enforce("type", is_negative, is_negative, is_negative);
            let flip = b.product("sign", Size::Full, &token.argument * 2 + 1, is_negative);
            Hidden::Integer(token.argument - flip)
        }
        _ => {
            let capacity = text_window(predicate, source.message.bytes().len());
            let token = p.token(b, source, at, capacity);
            token.require(b, Major::Text);
            enforce_at_most(b, "length fits", &token.argument, capacity as i64, 16);
            Hidden::Text(HiddenText::new(token.bytes, token.argument))
        }
    }
}

/// The bytes that are read to test hidden text in a message of `capacity`.
fn text_window(predicate: &Predicate, capacity: usize) -> usize {
    match predicates::order(predicate) {
        Some(_) => DATE_TIME_PATTERN.len(),
        None => capacity.min(LONG_STRING),
    }
}

/// The items that `test` reads, and the fewest bytes that they take.
pub(crate) fn reads(test: Test<'_>) -> [usize; 2] {
    match test {
        Test::Equals(value) | Test::Contains(value) => items_and_bytes(value),
        Test::Hidden(..) => [1, 1],
    }
}

/// The selector's rows for all that `test` reads, and the rows that put its maps' members in order.
pub(crate) fn test_rows(capacity: usize, test: Test<'_>) -> usize {
    let past_tag = |count| head_rows(capacity) + token_rows(capacity, count);
    match test {
        Test::Equals(value) => exact_rows(capacity, value),
        Test::Contains(value) => past_tag(0) + exact_rows(capacity, value),
        Test::Hidden(Kind::Text, predicate) => {
            let window = text_window(predicate, capacity);
            let ending = match predicate {
                Predicate::EndsWith(ending) => Selector::rows(window, ending.len()),
                _ => 0,
            };
            past_tag(window) + ending
        }
        Test::Hidden(..) => past_tag(0),
    }
}
