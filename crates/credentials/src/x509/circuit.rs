//! The circuit of a certificate.
//!
//! **Relation.** The hidden message is a TBSCertificate, read field by field from its first byte.
//! It is valid at the request's time, every goal holds of its subject or of its one
//! subjectAltName extension, and the holder's key is its subject's.
//!
//! No other object that an issuer signs, such as a CRL or an OCSP response, has an INTEGER, two
//! SEQUENCEs and a SEQUENCE of two times in these places.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc};

use super::field::List;
use super::header::{OFFSET_BITS, Reader, Span};
use super::plan::{Check, Goal, MAX_VALUE_BYTES, Plan};
use super::validity::enforce_validity;
use super::walk::{Census, Layout};
use super::{ALT_NAME_ID, advice, capacity, key_layout, tag};
use crate::context::{Context, Signed};
use crate::gadgets::{enforce_at_most, enforce_bytes, enforce_one_of};
use crate::{Error, Hidden, Statement};

pub(crate) fn build<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    statement: &Statement<'_>,
) -> Result<Signed<F>, Error> {
    statement.request.refuse_mdoc_members()?;
    let capacity = capacity(statement.summary.sizes())?;
    let plan = Plan::new(statement.request, statement.summary.claims(), capacity)?;

    let reader = &mut Reader::new(b, cx, capacity);
    let message = Span { start: Lc::zero(), end: reader.message.length() };
    let mut fields = reader.last(b, message, "signed part", tag::SEQUENCE);
    reader.skip(b, &mut fields, "version", tag::VERSION);
    reader.take(b, &mut fields, "serial number", tag::INTEGER);
    reader.take(b, &mut fields, "algorithm", tag::SEQUENCE);
    reader.take(b, &mut fields, "issuer name", tag::SEQUENCE);
    let period = reader.take(b, &mut fields, "validity", tag::SEQUENCE);
    b.scope("validity", |b| enforce_validity(b, reader, period));
    let subject = reader.take(b, &mut fields, "subject", tag::SEQUENCE);
    let key_offset = fields.start.clone();
    reader.take(b, &mut fields, "subject key", tag::SEQUENCE);

    // The prefix holds the length that was just proved to end within the message.
    let holder_key = reader.cx.holder.map(key_layout).map(|(prefix, key_bytes)| {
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
        let census = Census::take(b, reader, span, layout, &labels);
        for goal in plan.goals.iter().filter(|goal| goal.field.list == list) {
            b.scope("claim", |b| enforce_goal(b, reader, &census, goal));
        }
    }
    Ok(Signed { message: reader.message.clone(), holder_key })
}

/// **Relation.** The fields after the subject's key hold exactly one subjectAltName extension, and
/// the result is its list of names.
fn alt_names<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    mut fields: Span<F>,
) -> Span<F> {
    for tag in tag::UNIQUE_IDS {
        reader.skip(b, &mut fields, "unique identifier", tag);
    }
    let wrapper = reader.last(b, fields, "extensions", tag::EXTENSIONS);
    let list = reader.last(b, wrapper, "list", tag::SEQUENCE);
    let census = Census::take(b, reader, list, Layout::Typed, &[ALT_NAME_ID]);
    census.enforce_count(b, ALT_NAME_ID, 1);
    let mut rest = census.find(b, reader, advice::EXTENSION, ALT_NAME_ID);
    rest.start += ALT_NAME_ID.len() as i64;
    reader.skip(b, &mut rest, "critical", tag::BOOLEAN);
    let value = reader.take(b, &mut rest, "value", tag::OCTET_STRING);
    reader.last(b, value, "names", tag::SEQUENCE)
}

fn enforce_goal<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    census: &Census<'_, F>,
    goal: &Goal<'_>,
) {
    let (list, label) = (goal.field.list, &goal.field.label);
    if goal.is_exhaustive {
        census.enforce_count(b, label, goal.checks.len());
    }
    let mut previous_end: Option<Lc<F>> = None;
    for &check in &goal.checks {
        let mut rest = census.find(b, reader, advice::value(list), label);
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
        match check {
            Check::Equals(value) => Hidden::Text(text).enforce_equal(b, &value.into()),
            Check::Meets(predicate) => Hidden::Text(text).enforce(b, selector, predicate),
        }
        previous_end = Some(content.end);
    }
}
