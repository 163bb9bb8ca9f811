//! What the parser's reads take, known before any of them is built.

use super::claim::{content, text_window};
use super::head::MAX_WIDTH;
use super::parser::LONG_STRING;
use super::plain::integer_head;
use crate::context::Test;
use crate::gadgets::Selector;
use crate::{Kind, Predicate, Value};

/// The items that `test` reads, and the fewest bytes that they take.
pub(crate) fn reads(test: Test<'_>) -> [usize; 2] {
    fn of(value: &Value) -> [usize; 2] {
        let add = |[items, bytes]: [usize; 2], more: [usize; 2]| [items + more[0], bytes + more[1]];
        match value {
            Value::Array(elements) => elements.iter().map(of).fold([1, 1], add),
            Value::Object(members) => {
                // A key of up to 21 characters can be an integer of fewer bytes.
                let key = |name: &String| [1, 1 + integer_head(name).map_or(name.len(), |_| 0)];
                members.iter().map(|(name, value)| add(key(name), of(value))).fold([1, 1], add)
            }
            _ => [1, 1 + content(value).len()],
        }
    }
    match test {
        Test::Equals(value) | Test::Contains(value) => of(value),
        Test::Hidden(..) => [1, 1],
    }
}

/// The selector's rows for a head in a message of `capacity`.
pub(crate) fn head_rows(capacity: usize) -> usize {
    Selector::rows(MAX_WIDTH + capacity, 1)
}

/// The same for a head and the `count` bytes after it.
pub(crate) fn token_rows(capacity: usize, count: usize) -> usize {
    let reach = if count > LONG_STRING { LONG_STRING } else { MAX_WIDTH + capacity };
    head_rows(capacity) + Selector::rows(reach, MAX_WIDTH + count)
}

/// The same for all that `test` reads, and the rows that put its maps' members in order.
pub(crate) fn test_rows(capacity: usize, test: Test<'_>) -> usize {
    let past_tag = |count| head_rows(capacity) + token_rows(capacity, count);
    match test {
        Test::Equals(value) => value_rows(capacity, value),
        Test::Contains(value) => past_tag(0) + value_rows(capacity, value),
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

fn value_rows(capacity: usize, value: &Value) -> usize {
    let inner = match value {
        Value::Array(elements) => elements.iter().map(|own| value_rows(capacity, own)).sum(),
        Value::Object(members) => {
            // Each member may follow any other, or come first.
            let order = 2 * (members.len() + 1) + 1;
            let rows = |(name, own): (&String, _)| {
                order + token_rows(capacity, name.len()) + value_rows(capacity, own)
            };
            members.iter().map(rows).sum()
        }
        _ => 0,
    };
    head_rows(capacity) + token_rows(capacity, content(value).len()) + inner
}
