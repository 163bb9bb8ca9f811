//! Proving that the item at a proved offset is a public value, and the witness that this takes.
//!
//! Any item may have one tag, which stays hidden, as do the widths of heads and the order of keys.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::parser::LONG_STRING;
use super::plain::{FALSE, NULL, float_heads, integer_head};
use super::{Item, Major, Parser, Source};
use crate::gadgets::enforce_one_of;
use crate::{Error, Value, Witness};

/// The witness for the offset of a key inside a public value.
const MEMBER: &str = "member";

impl<F: PrimeField> Parser<'_, F> {
    /// The offset after the tag at `at`, or `at` if no tag is there.
    pub fn skip_tag(&mut self, b: &mut Builder<F>, source: &Source<F>, at: &Lc<F>) -> Lc<F> {
        let head = self.head(b, source, at);
        at + b.product("tag", Size::Small(4), head.width() + 1, head.is_tag)
    }

    /// **Relation.** The item at `at` is `value`. The result is the offset after it.
    pub fn equals(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        value: &Value,
    ) -> Lc<F> {
        let at = self.skip_tag(b, source, at);
        let token = self.token(b, source, &at, value.content().len());
        let counted =
            |major, count: usize| vec![token.gaps((major, count as u64), value.content())];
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
            let start = self.cx.witness.number(b, MEMBER);
            let key = self.token(b, source, &start, name.len());
            enforce_one_of(b, "is the key", key.named(name));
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

/// Gives what [`Parser::equals`] asks for, for an item that has the value.
pub fn give_offsets(witness: &mut Witness, item: &Item<'_>) -> Result<(), Error> {
    match item.major {
        Major::Map => item.named_members()?.into_values().try_for_each(|(key, value)| {
            witness.number(MEMBER, key.offset);
            give_offsets(witness, key)?;
            give_offsets(witness, value)
        }),
        Major::Bytes | Major::Text
            if item.content().len().min(item.content_offset()) > LONG_STRING =>
        {
            Err(Error::over_limit(format!(
                "a string of over {LONG_STRING} bytes must begin in its item's first {LONG_STRING}"
            )))
        }
        _ => item.children.iter().try_for_each(|child| give_offsets(witness, child)),
    }
}
