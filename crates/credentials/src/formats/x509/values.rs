//! One field's values inside the circuit.

use ark_ff::PrimeField;
use heirloom_claims::Scalar;
use heirloom_claims::der::{self, Entries, OFFSET_BITS, Reader, Span, tag};
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes};
use heirloom_r1cs::{Builder, Lc};

use super::field::MAX_VALUE_BYTES;
use super::plan::FieldRead;
use super::{Field, input};
use crate::Value;

/// **Relation.** If the flag `guard` is set, the field has the values that `read` names, and the
/// result is the one that it leaves open. `entries` are the subject's or the alternative names.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    entries: &Entries<'_, F>,
    read: &FieldRead,
) -> Option<Scalar<F>> {
    let enforce_count =
        |b: &mut Builder<F>, entries: &Entries<'_, F>, label: &[u8], count: usize| {
            if read.is_exhaustive {
                let own = entries.count(b, label);
                b.enforce("has no other value", own - count as i64, guard, 0);
            }
        };
    let label: &[u8] = match &read.field {
        Field::Attribute(label) | Field::Other(label) | Field::InDirectory(label) => label,
        Field::Name(tag, _) => tag,
    };
    let labels = [label];
    let directory = matches!(read.field, Field::InDirectory(_)).then(|| {
        enforce_count(b, entries, &[tag::DIRECTORY_NAME], 1);
        let mut content = enter(b, reader, guard, entries, tag::DIRECTORY_NAME);
        let mut name = reader.take_if(b, guard, &mut content, "directory name", tag::SEQUENCE);
        b.scope("directory name", |b| content.finish(b));
        // An idle walk is over nothing, after the byte where an idle read looks.
        [&mut name.start, &mut name.end].into_iter().for_each(|end| *end += -guard + 1);
        Entries::walk(b, reader, name, der::Layout::Typed, &labels)
    });
    let entries = directory.as_ref().unwrap_or(entries);
    enforce_count(b, entries, label, read.values.len());

    let (mut previous_end, mut scalar) = (None, None);
    for value in &read.values {
        let mut rest = match read.field {
            Field::Name(..) => entries.find_if(b, guard, reader, input::NAME, label),
            Field::Other(_) => other_name(b, reader, guard, entries, label),
            _ => {
                let entry = entries.find_if(b, guard, reader, input::ATTRIBUTE, label);
                Span { start: entry.start + guard * label.len() as i64, end: entry.end }
            }
        };
        if let Some(end) = previous_end {
            enforce_at_most(b, "follows the last value", end, &rest.start, OFFSET_BITS);
        }
        let (tag, content) = reader.any_if(b, guard, &mut rest);
        if let Field::Other(_) = read.field {
            b.scope("value", |b| rest.finish(b));
        }
        scalar = read_content(b, reader, guard, &read.field, (&tag, &content), value.as_ref());
        previous_end = Some(content.end);
    }
    scalar
}

/// The content of an alternative name with this tag.
fn enter<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    names: &Entries<'_, F>,
    tag: u8,
) -> Span<F> {
    let mut rest = names.find_if(b, guard, reader, input::NAME, &[tag]);
    reader.take_if(b, guard, &mut rest, "name", tag)
}

/// The content of the explicit tag around the value of an otherName of this type.
fn other_name<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    names: &Entries<'_, F>,
    label: &[u8],
) -> Span<F> {
    let mut content = enter(b, reader, guard, names, tag::OTHER_NAME);
    let written = reader.peek(b, &content.start, label.len());
    enforce_bytes(b, "has the type", guard, &written, label);
    content.start += guard * label.len() as i64;
    let wrapper = reader.take_if(b, guard, &mut content, "wrapper", tag::OTHER_NAME);
    b.scope("wrapper", |b| content.finish(b));
    wrapper
}

fn read_content<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    field: &Field,
    element @ (_, content): (&Lc<F>, &Span<F>),
    exact: Option<&Value>,
) -> Option<Scalar<F>> {
    /// The most bytes of any string for one of UTF-8.
    const WIDEST: usize = 4;
    let capacity = exact.map_or(MAX_VALUE_BYTES, |exact| exact.content().len());
    let text = if let Field::Name(..) = field {
        reader.cx.selector.text(b, &reader.buffer, &content.start, &content.length(), capacity)
    } else {
        reader.text(b, guard, element, MAX_VALUE_BYTES.min(WIDEST * capacity)).gather(b, capacity)
    };
    let Some(exact) = exact.map(Value::content) else {
        return Some(if field.is_binary() {
            Scalar::of_bytes(b, &text)
        } else {
            // A surrogate or an overlong form would differ from the text that it is taken for.
            let scalar = Scalar::of_text(b, &text);
            scalar.content().enforce_utf8(b);
            scalar
        });
    };
    b.enforce_equal("equals", text.length(), exact.len() as i64);
    enforce_bytes(b, "equals", &1.into(), text.bytes(), exact);
    None
}
