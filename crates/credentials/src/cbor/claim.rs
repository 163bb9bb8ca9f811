//! Proving a query about the value at a proved offset, and the advice that this takes.
//!
//! Any item may have one tag, which stays hidden, as do the widths of heads and the order of keys.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::parser::LONG_STRING;
use super::plain::{FALSE, NULL, float_heads, integer_head};
use super::{Item, Major, Parser, Source};
use crate::advice::Advice;
use crate::context::Test;
use crate::gadgets::{enforce_at_most, enforce_one_of};
use crate::time::DATE_TIME_PATTERN;
use crate::{Error, Hidden, HiddenText, Kind, Predicate, Value};

/// The advice for the offset of a key inside a public value.
const MEMBER: &str = "member";
/// The advice for the offset of the element that `contains` finds.
const ELEMENT: &str = "element";

impl<F: PrimeField> Parser<'_, F> {
    /// **Relation.** The item at `at` passes `test`.
    pub(crate) fn test(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        test: Test<'_>,
    ) {
        match test {
            Test::Equals(value) => _ = self.equals(b, source, at, value),
            Test::Contains(value) => {
                let array = self.skip_tag(b, source, at);
                let element = self.element(b, source, &array, ELEMENT);
                self.equals(b, source, &element, value);
            }
            Test::Hidden(kind, predicate) => {
                let at = self.skip_tag(b, source, at);
                let hidden = self.hidden(b, source, &at, kind, predicate);
                hidden.enforce(b, &mut self.cx.selector, predicate);
            }
        }
    }

    /// The offset after the tag at `at`, or `at` if no tag is there.
    pub(crate) fn skip_tag(&mut self, b: &mut Builder<F>, source: &Source<F>, at: &Lc<F>) -> Lc<F> {
        let head = self.head(b, source, at);
        at + b.product("tag", Size::Small(4), head.width() + 1, head.is_tag)
    }

    fn hidden(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        kind: Kind,
        predicate: &Predicate,
    ) -> Hidden<F> {
        match kind {
            Kind::Boolean => {
                let head = self.head(b, source, at);
                let is_true = head.info - i64::from(FALSE);
                b.enforce_equal("type", head.major, Major::Simple as i64);
                b.enforce("type", &is_true, &is_true, &is_true);
                Hidden::Boolean(is_true)
            }
            Kind::Integer => {
                let token = self.token(b, source, at, 0);
                let is_negative = &token.head.major;
                b.enforce("type", is_negative, is_negative, is_negative);
                let flip = b.product("sign", Size::Full, &token.argument * 2 + 1, is_negative);
                Hidden::Integer(token.argument - flip)
            }
            Kind::Text => {
                let capacity = text_window(predicate, source.message.bytes().len());
                let token = self.token(b, source, at, capacity);
                token.require(b, Major::Text);
                enforce_at_most(b, "length fits", &token.argument, capacity as i64, 16);
                Hidden::Text(HiddenText::new(token.bytes, token.argument))
            }
        }
    }

    /// **Relation.** The item at `at` is `value`. The result is the offset after it.
    fn equals(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        value: &Value,
    ) -> Lc<F> {
        let at = self.skip_tag(b, source, at);
        let token = self.token(b, source, &at, content(value).len());
        let counted = |major, count: usize| vec![token.gaps((major, count as u64), content(value))];
        let simple = |(info, argument): (u8, u64)| {
            let mut gaps = token.gaps((Major::Simple, argument), &[]);
            gaps.push(&token.head.info - i64::from(info));
            gaps
        };
        let named = |info: u8| vec![simple((info, info.into()))];
        let encodings = match value {
            Value::Null => named(NULL),
            Value::Boolean(boolean) => named(FALSE + u8::from(*boolean)),
            Value::Integer(_) | Value::Decimal(_) => {
                let literal = value.to_string();
                let integer = integer_head(&literal).map(|head| token.gaps(head, &[]));
                float_heads(&literal).into_iter().map(simple).chain(integer).collect()
            }
            Value::Text(text) => counted(Major::Text, text.len()),
            Value::Bytes(bytes) => counted(Major::Bytes, bytes.len()),
            Value::Array(elements) => counted(Major::Array, elements.len()),
            Value::Object(members) => counted(Major::Map, members.len()),
        };
        enforce_one_of(b, "equals", encodings);
        let end = match value {
            Value::Array(elements) => {
                elements.iter().fold(token.end, |at, element| self.equals(b, source, &at, element))
            }
            Value::Object(members) => self.has_members(b, source, &token.end, members),
            _ => token.end,
        };
        // One variable keeps the offsets of a long array short.
        b.product("end", Size::Small(20), end, 1).into()
    }

    /// **Relation.** From `first` on come `members` in some order. The result is their end.
    ///
    /// Each starts at `first` or where another ends, and ends after it starts, so all are in one
    /// row from `first` on. Their keys differ, so no two are the same.
    fn has_members(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        first: &Lc<F>,
        members: &BTreeMap<String, Value>,
    ) -> Lc<F> {
        let (mut starts, mut ends) = (Vec::new(), vec![first.clone()]);
        for (name, value) in members {
            let start = self.cx.advice.number(b, MEMBER);
            let key = self.token(b, source, &start, name.len());
            let text = key.gaps((Major::Text, name.len() as u64), name.as_bytes());
            let integer = integer_head(name).map(|head| key.gaps(head, &[]));
            enforce_one_of(b, "is the key", [text].into_iter().chain(integer).collect());
            ends.push(self.equals(b, source, &key.end, value));
            starts.push(start);
        }
        for start in &starts {
            enforce_one_of(
                b,
                "follows a member",
                ends.iter().map(|end| vec![start - end]).collect(),
            );
        }
        ends.into_iter().sum::<Lc<F>>() - starts.into_iter().sum::<Lc<F>>()
    }
}

/// The bytes that are read to test hidden text in a message of `capacity`.
pub(super) fn text_window(predicate: &Predicate, capacity: usize) -> usize {
    match predicate.order() {
        Some(_) => DATE_TIME_PATTERN.len(),
        None => capacity.min(LONG_STRING),
    }
}

pub(super) fn content(value: &Value) -> &[u8] {
    match value {
        Value::Text(text) => text.as_bytes(),
        Value::Bytes(bytes) => bytes,
        _ => &[],
    }
}

/// Gives what [`Parser::test`] asks for, for an item that passes `test`.
pub(crate) fn advise_query(
    advice: &mut Advice,
    item: &Item<'_>,
    test: Test<'_>,
) -> Result<(), Error> {
    let item = item.untagged();
    match test {
        Test::Equals(_) => advise_equals(advice, item),
        Test::Contains(value) => {
            let is_it = |element: &&Item<'_>| element.to_value().is_ok_and(|own| own == *value);
            let element = item.children.iter().find(is_it);
            advice.number(ELEMENT, element.map_or(0, |element| element.offset));
            Ok(())
        }
        Test::Hidden(..) if item.content().len() > LONG_STRING => Err(Error::over_limit(format!(
            "text that is tested while hidden is longer than the limit of {LONG_STRING} bytes"
        ))),
        Test::Hidden(..) => Ok(()),
    }
}

fn advise_equals(advice: &mut Advice, item: &Item<'_>) -> Result<(), Error> {
    match item.major {
        Major::Map => item.named_members()?.into_values().try_for_each(|(key, value)| {
            advice.number(MEMBER, key.offset);
            advise_equals(advice, key)?;
            advise_equals(advice, value)
        }),
        Major::Bytes | Major::Text
            if item.content().len().min(item.content_offset()) > LONG_STRING =>
        {
            Err(Error::over_limit(format!(
                "a string of over {LONG_STRING} bytes must begin in its item's first {LONG_STRING}"
            )))
        }
        _ => item.children.iter().try_for_each(|child| advise_equals(advice, child)),
    }
}
