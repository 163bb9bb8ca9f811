//! The circuit of a certificate.
//!
//! **Relation.** The hidden message is a TBSCertificate, read field by field from its first byte.
//! It is valid at the request's time, every goal holds of its subject or of its one
//! subjectAltName extension, and the holder's key is its subject's.
//!
//! No other object that an issuer signs, such as a CRL or an OCSP response, has an INTEGER, two
//! SEQUENCEs and a SEQUENCE of two times in these places.

use ark_ff::PrimeField;
use heirloom_claims::der::{
    Entries, Layout, OFFSET, OFFSET_BITS, PRESENT, Reader, Span, read_time, tag,
};
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes, enforce_one_of};
use heirloom_claims::{Context, Hidden, Predicate};
use heirloom_core::Error;
use heirloom_r1cs::{Builder, Lc};

use super::field::List;
use super::plan::{Check, Goal, MAX_VALUE_BYTES, Plan};
use super::{ALT_NAME_ID, capacity, key_layout};
use crate::predicates;
use crate::statement::{Parsed, Statement};

/// Enough for any `YYYYMMDDhhmmss`.
const INSTANT_BITS: usize = 47;

pub(crate) fn build<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    statement: &Statement,
    time: &Lc<F>,
) -> Result<Parsed<F>, Error> {
    let capacity = capacity(&statement.summary.sizes())?;
    let plan = Plan::new(statement, capacity)?;

    let message = cx.witness.message(b, "certificate", capacity);
    let reader = &mut Reader::new(b, cx, message);
    let message = Span { start: Lc::zero(), end: reader.message.length() };
    let mut fields = reader.last(b, message, "signed part", tag::SEQUENCE);
    skip(reader, b, &mut fields, "version", tag::VERSION);
    reader.take(b, &mut fields, "serial number", tag::INTEGER);
    reader.take(b, &mut fields, "algorithm", tag::SEQUENCE);
    reader.take(b, &mut fields, "issuer name", tag::SEQUENCE);
    let mut period = reader.take(b, &mut fields, "validity", tag::SEQUENCE);
    let [first, last] = [(); 2].map(|()| read_time(b, reader, &mut period));
    period.finish(b);
    enforce_at_most(b, "has begun", first, time, INSTANT_BITS);
    enforce_at_most(b, "has not expired", time, last, INSTANT_BITS);
    let subject = reader.take(b, &mut fields, "subject", tag::SEQUENCE);
    let key_offset = fields.start.clone();
    reader.take(b, &mut fields, "subject key", tag::SEQUENCE);

    // The prefix holds the length that was just proved to end within the message.
    let holder_key = statement.holder().map(key_layout).map(|(prefix, key_bytes)| {
        let mut bytes = reader.peek(b, &key_offset, prefix.len() + key_bytes);
        enforce_bytes(b, "type of holder key", &1.into(), &bytes, prefix);
        bytes.split_off(prefix.len())
    });

    for list in [List::Subject, List::AltNames] {
        let labels = plan.labels(list);
        if labels.is_empty() {
            continue;
        }
        let (span, layout) = match list {
            List::Subject => (subject.clone(), Layout::Typed),
            List::AltNames => {
                (b.scope("extension", |b| alt_names(b, reader, fields.clone())), Layout::Flat)
            }
        };
        let entries = Entries::walk(b, reader, span, layout, &labels);
        for goal in plan.goals.iter().filter(|goal| goal.field.list == list) {
            b.scope("claim", |b| enforce_goal(b, reader, &entries, goal));
        }
    }
    Ok((reader.message.clone(), holder_key))
}

/// **Relation.** The fields after the subject's key hold exactly one subjectAltName extension, and
/// the result is its list of names.
fn alt_names<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    mut fields: Span<F>,
) -> Span<F> {
    for tag in tag::UNIQUE_IDS {
        skip(reader, b, &mut fields, "unique identifier", tag);
    }
    let wrapper = reader.last(b, fields, "extensions", tag::EXTENSIONS);
    let list = reader.last(b, wrapper, "list", tag::SEQUENCE);
    let entries = Entries::walk(b, reader, list, Layout::Typed, &[ALT_NAME_ID]);
    entries.enforce_count(b, ALT_NAME_ID, 1);
    let mut rest = entries.find(b, reader, "extension", ALT_NAME_ID);
    rest.start += ALT_NAME_ID.len() as i64;
    skip(reader, b, &mut rest, "critical", tag::BOOLEAN);
    let value = reader.take(b, &mut rest, "value", tag::OCTET_STRING);
    reader.last(b, value, "names", tag::SEQUENCE)
}

fn enforce_goal<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    entries: &Entries<'_, F>,
    goal: &Goal<'_>,
) {
    let (list, label) = (goal.field.list, &goal.field.label);
    if goal.is_exhaustive {
        entries.enforce_count(b, label, goal.checks.len());
    }
    let mut previous_end: Option<Lc<F>> = None;
    for &check in &goal.checks {
        let mut rest = entries.find(b, reader, "value offset", label);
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
        let capacity = if let Check::Equals(text) = check { text.len() } else { MAX_VALUE_BYTES };
        let selector = &mut reader.cx.selector;
        let text = selector.text(b, &reader.buffer, &content.start, &content.length(), capacity);
        let predicate = match check {
            Check::Equals(value) => &Predicate::Equal(value.into()),
            Check::Meets(predicate) => predicate,
        };
        predicates::enforce(b, selector, &Hidden::Text(text), predicate);
        previous_end = Some(content.end);
    }
}

/// **Relation.** `rest` stays as it is, or moves past an element that has this tag.
///
/// **Left to the caller.** To require another tag next, which leaves the prover no choice.
fn skip<F: PrimeField>(
    reader: &mut Reader<'_, F>,
    b: &mut Builder<F>,
    rest: &mut Span<F>,
    name: &'static str,
    tag: u8,
) {
    b.scope(name, |b| {
        let is_present = reader.cx.witness.number(b, PRESENT);
        b.enforce("is a flag", &is_present, &is_present, &is_present);
        let (own, content) = reader.any(b, &mut rest.clone());
        b.enforce("tag", own - i64::from(tag), &is_present, 0);
        let size = content.end - &rest.start;
        rest.start += b.product("skipped", OFFSET, size, is_present);
    });
}
