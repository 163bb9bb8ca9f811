//! What the parser's reads take, known before any of them is built.

use super::head::MAX_WIDTH;
use super::parser::LONG_STRING;
use super::plain::integer_head;
use crate::Value;
use crate::gadgets::Selector;

/// The items in `value`, and the fewest bytes that they take.
pub fn items_and_bytes(value: &Value) -> [usize; 2] {
    let add = |[items, bytes]: [usize; 2], more: [usize; 2]| [items + more[0], bytes + more[1]];
    match value {
        Value::Array(elements) => elements.iter().map(items_and_bytes).fold([1, 1], add),
        Value::Object(members) => {
            // A key of up to 21 characters can be an integer of fewer bytes.
            let key = |name: &String| [1, 1 + integer_head(name).map_or(name.len(), |_| 0)];
            members
                .iter()
                .map(|(name, value)| add(key(name), items_and_bytes(value)))
                .fold([1, 1], add)
        }
        _ => [1, 1 + value.content().len()],
    }
}

/// The selector's rows for a head in a message of `capacity`.
pub fn head_rows(capacity: usize) -> usize {
    Selector::rows(MAX_WIDTH + capacity, 1)
}

/// The same for a head and the `count` bytes after it.
pub fn token_rows(capacity: usize, count: usize) -> usize {
    let reach = if count > LONG_STRING { LONG_STRING } else { MAX_WIDTH + capacity };
    head_rows(capacity) + Selector::rows(reach, MAX_WIDTH + count)
}

/// The same for proving `value`, with the rows that put its maps' members in order.
pub fn exact_rows(capacity: usize, value: &Value) -> usize {
    let inner = match value {
        Value::Array(elements) => elements.iter().map(|own| exact_rows(capacity, own)).sum(),
        Value::Object(members) => {
            // Each member may follow any other, or come first.
            let order = 2 * (members.len() + 1) + 1;
            let rows = |(name, own): (&String, _)| {
                order + token_rows(capacity, name.len()) + exact_rows(capacity, own)
            };
            members.iter().map(rows).sum()
        }
        _ => 0,
    };
    head_rows(capacity) + token_rows(capacity, value.content().len()) + inner
}
