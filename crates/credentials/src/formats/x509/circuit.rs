//! The circuit of a certificate.
//!
//! **Relation.** The hidden message is a TBSCertificate, read field by field from its first byte.
//! It is no authority's, and has no critical extension that is not recognised. Every read is of its
//! subject or of its one subjectAltName extension, and the holder's key is its subject's.
//!
//! No other object that an issuer signs, such as a CRL or an OCSP response, has an INTEGER, two
//! SEQUENCEs and a SEQUENCE of two times in these places.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_claims::der::{self, Entries, List, OFFSET_BITS, Reader, Span, read_time, tag};
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes, enforce_one_of, gaps};
use heirloom_claims::{Context, Scalar};
use heirloom_r1cs::{Builder, Lc};

use super::extensions::{ALT_NAME_ID, BASIC_CONSTRAINTS, FALSE, RECOGNISED};
use super::plan::{FieldRead, MAX_VALUE_BYTES};
use super::{Plan, input, key_layout};
use crate::formats::{Layout, SignedDocument};

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    layout: &Layout,
    plan: &Plan<'_>,
) -> SignedDocument<F> {
    let message = cx.witness.message(b, input::SIGNED, layout.class.0);
    let reader = &mut Reader::new(b, cx, message.clone());
    let whole = Span { start: Lc::zero(), end: message.length() };
    let mut fields = reader.last(b, whole, "signed part", tag::SEQUENCE);
    reader.optional(b, &1.into(), &mut fields, "version", tag::VERSION);
    reader.take(b, &mut fields, "serial number", tag::INTEGER);
    reader.take(b, &mut fields, "algorithm", tag::SEQUENCE);
    reader.take(b, &mut fields, "issuer name", tag::SEQUENCE);
    let mut times = reader.take(b, &mut fields, "validity", tag::SEQUENCE);
    let period = [(); 2].map(|()| b.scope("time", |b| read_time(b, reader, &mut times)));
    b.scope("validity", |b| times.finish(b));
    let subject = reader.take(b, &mut fields, "subject", tag::SEQUENCE);
    let key_offset = fields.start.clone();
    reader.take(b, &mut fields, "subject key", tag::SEQUENCE);

    // The prefix holds the length that was just proved to end within the message.
    let holder_key = layout.holder.map(key_layout).map(|(prefix, key_bytes)| {
        let mut bytes = reader.peek(b, &key_offset, prefix.len() + key_bytes);
        enforce_bytes(b, "type of holder key", &1.into(), &bytes, prefix);
        bytes.split_off(prefix.len())
    });

    let extensions = b.scope("extension", |b| walk_extensions(b, reader, fields));
    b.scope("constraints", |b| enforce_leaf(b, reader, &extensions));

    let mut claims = BTreeMap::new();
    for list in [List::Subject, List::AltNames] {
        let labels = plan.labels(list);
        if labels.is_empty() {
            continue;
        }
        let (span, form) = match list {
            List::Subject => (subject.clone(), der::Layout::Typed),
            List::AltNames => b.scope("extension", |b| {
                extensions.enforce_count(b, ALT_NAME_ID, 1);
                let names =
                    sequence_in(b, reader, &extensions, &1.into(), (input::ALT_NAMES, ALT_NAME_ID));
                (names, der::Layout::Flat)
            }),
        };
        let entries = Entries::walk(b, reader, span, form, &labels);
        for (position, read) in
            plan.reads.iter().enumerate().filter(|(_, read)| read.field.list == list)
        {
            let claim = b.scope("claim", |b| read_field(b, reader, &entries, read));
            claims.extend(claim.map(|claim| (position, claim)));
        }
    }
    SignedDocument {
        message,
        claims: claims.into_values().collect(),
        period,
        signed_at: None,
        holder_key,
    }
}

/// **Relation.** `fields` end with the extensions, if there are any, and the result has those that
/// are recognised. No other is critical.
fn walk_extensions<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    mut fields: Span<F>,
) -> Entries<'static, F> {
    for tag in tag::UNIQUE_IDS {
        reader.optional(b, &1.into(), &mut fields, "unique identifier", tag);
    }
    let (has_any, mut wrapper) =
        reader.optional(b, &1.into(), &mut fields, "extensions", tag::EXTENSIONS);
    b.scope("extensions", |b| fields.finish(b));
    let list = reader.take_if(b, &has_any, &mut wrapper, "list", tag::SEQUENCE);
    b.scope("list", |b| wrapper.finish(b));
    Entries::walk(b, reader, list, der::Layout::Extensions, &RECOGNISED)
}

/// **Relation.** There are no basic constraints, or one set that does not begin with a true `cA`.
fn enforce_leaf<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    extensions: &Entries<'_, F>,
) {
    let count = extensions.count(b, BASIC_CONSTRAINTS);
    b.enforce("occurs at most once", &count, &count, &count);
    let content =
        sequence_in(b, reader, extensions, &count, (input::CONSTRAINTS, BASIC_CONSTRAINTS));
    let first = reader.peek(b, &content.start, FALSE.len());
    let options = vec![vec![content.length()], gaps(&first, &[tag::INTEGER]), gaps(&first, FALSE)];
    enforce_one_of(b, "is no authority", options);
}

/// **Relation.** If the flag `guard` is set, an extension with this identifier has a SEQUENCE for
/// its value, and the result is that one's content. If not, it is empty.
fn sequence_in<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    extensions: &Entries<'_, F>,
    guard: &Lc<F>,
    (name, id): (&'static str, &[u8]),
) -> Span<F> {
    let mut rest = extensions.find_if(b, guard, reader, name, id);
    rest.start += id.len() as i64;
    reader.optional(b, guard, &mut rest, "critical", tag::BOOLEAN);
    let mut value = reader.take_if(b, guard, &mut rest, "value", tag::OCTET_STRING);
    let content = reader.take_if(b, guard, &mut value, "content", tag::SEQUENCE);
    b.scope("content", |b| value.finish(b));
    content
}

fn read_field<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    entries: &Entries<'_, F>,
    read: &FieldRead<'_>,
) -> Option<Scalar<F>> {
    let (list, label) = (read.field.list, &read.field.label);
    if read.is_exhaustive {
        entries.enforce_count(b, label, read.values.len());
    }
    let (mut previous_end, mut scalar) = (None, None);
    for value in &read.values {
        let mut rest = entries.find(b, reader, input::value(list), label);
        if let Some(end) = previous_end {
            enforce_at_most(b, "follows the last value", end, &rest.start, OFFSET_BITS);
        }
        if list == List::Subject {
            rest.start += label.len() as i64;
        }
        let (tag, content) = reader.any(b, &mut rest);
        if list == List::Subject {
            enforce_one_of(b, "is text", tag::TEXTS.map(|own| vec![&tag - i64::from(own)]).into());
        }
        let capacity = value.map_or(MAX_VALUE_BYTES, str::len);
        let text =
            reader.cx.selector.text(b, &reader.buffer, &content.start, &content.length(), capacity);
        match value {
            Some(exact) => {
                b.enforce_equal("equals", text.length(), exact.len() as i64);
                enforce_bytes(b, "equals", &1.into(), text.bytes(), exact.as_bytes());
            }
            None => scalar = Some(Scalar::of_text(b, &text)),
        }
        previous_end = Some(content.end);
    }
    scalar
}
