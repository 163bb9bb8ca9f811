//! The circuit of a JWT or an SD-JWT.
//!
//! **Relation.** The hidden message is a header, a dot and a payload. In the payload, with the
//! slots' disclosures put in their places, every goal holds, no key on the way to one is repeated,
//! and `nbf ≤ time < exp` for those of the two that are there. The header is not read, except for
//! an SD-JWT's [type](super::media_type).

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::gadgets::{INTEGER_BITS, enforce_at_most, enforce_bytes};
use heirloom_claims::json::{
    Base64, CHUNK_BYTES, Container, Edge, Place, QUOTED_CHARS, Reader, Scanner,
};
use heirloom_core::Error;
use heirloom_engine::Curve;
use heirloom_r1cs::{Builder, Lc, Size};

use super::base64::Decoder;
use super::goals::{Goal, coordinates};
use super::sizes::Sizes;
use super::slots::Slot;
use super::windows::Windows;
use super::{Goals, SHA_256, media_type};
use crate::statement::{Parsed, Statement};
use crate::{Format, predicates};

pub(crate) fn build<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    statement: &Statement,
    time: Lc<F>,
) -> Result<Parsed<F>, Error> {
    let format = statement.summary.format;
    let sizes = statement.summary.sizes();
    let sizes = Sizes::read(format, &sizes)?;
    let goals = Goals::new(
        format,
        &statement.request.queries(&statement.summary)?,
        statement.holder().map(coordinates),
    )?;
    if sizes.slots.len() != goals.slots {
        return Err(Error::damaged_presentation("it has the wrong number of disclosure slots"));
    }
    let windows = Windows { longest_string: sizes.string };
    require_within_limits(&goals, &sizes, windows)?;

    let slots: Vec<_> = sizes
        .slots
        .iter()
        .map(|&size| b.scope("slot", |b| Slot::new(b, cx, &goals, size)))
        .collect();
    let disclosed = |place: Place| slots.iter().map(|slot| &slot.own[place.0]).sum::<Lc<F>>();
    let disclosed: Vec<_> = goals.plan.iter().map(|(place, _)| disclosed(place)).collect();
    let mut scanner = Scanner::new(b, &goals.plan, disclosed.clone());
    let (decoder, mut base64) = (Decoder::new(b), Base64::default());
    let message = cx.witness.message(b, "signed", sizes.signed);
    let padding = cx.witness.number(b, "padding");
    let (header_chars, payload) = decoder.payload(b, &message, padding);
    if format == Format::SdJwt {
        b.scope("type", |b| media_type::enforce_suffix(b, cx, &message, header_chars));
    }
    scanner.document(b, payload);
    for slot in &slots {
        let text = decoder.whole(b, &slot.disclosure);
        scanner.fragment(b, text, &slot.own);
    }

    let mut reader = Reader::new(scanner.finish(b), &mut cx.selector);
    for (place, _) in goals.plan.iter().filter(|(_, wanted)| wanted.counted) {
        let count = reader.tally(place).count;
        b.enforce("occurs at most once", &count, &count, &count);
    }
    b.enforce_nonzero("the payload is an object", reader.tally(Place::ROOT).size);
    for slot in &slots {
        b.scope("slot", |b| slot.enforce_anchored(b, &goals, &mut reader, &mut base64));
    }
    b.scope("validity", |b| enforce_validity(b, &goals, &mut reader, time));

    for &(place, goal) in &goals.goals {
        b.scope("claim", |b| {
            let tally = reader.tally(place);
            b.enforce_equal("is there", tally.count, 1);
            match goal {
                Goal::Equals(value) => {
                    windows.enforce_equal(b, &mut reader, &tally.offset, value)?
                }
                Goal::Hidden(kind, predicate) => {
                    let claim = windows.hidden(b, &mut reader, &tally.offset, kind);
                    predicates::enforce(b, reader.selector(), &claim, predicate);
                }
                Goal::Contains(elements, value) => {
                    let offset = cx.witness.number(b, "element offset");
                    let tag = reader.tag(b, 0, &offset);
                    b.enforce_equal("is an element", tag, elements.tag());
                    windows.enforce_equal(b, &mut reader, &offset, value)?;
                }
                Goal::Size(entries) => {
                    let written = written_entries(&goals, &reader, &disclosed, place, entries);
                    b.enforce_equal("has no other entry", tally.size, written + 1);
                }
            }
            Ok::<_, Error>(())
        })?;
    }

    let holder_key = statement.holder().zip(goals.holder_key.as_ref()).map(|(kind, places)| {
        b.scope("holder key", |b| read_holder_key(b, &mut reader, &mut base64, kind, places))
    });
    Ok((message, holder_key))
}

/// Bounds what a presentation can make a verifier build, but for a few short reads of fixed size.
fn require_within_limits(
    goals: &Goals<'_>,
    sizes: &Sizes<'_>,
    windows: Windows,
) -> Result<(), Error> {
    const TAG: usize = 1;
    let chunks = sizes.slots.iter().chain([&sizes.signed]).map(|&size| Base64::chunks(size)).sum();
    goals.plan.require_within_limits(chunks, 1 << 19)?;
    let mut reads = [QUOTED_CHARS, TAG].repeat(goals.slots);
    for &(_, goal) in &goals.goals {
        match goal {
            Goal::Equals(value) => reads.push(windows.of_value(value)),
            Goal::Hidden(kind, _) => reads.push(windows.of_kind(kind)),
            Goal::Contains(_, value) => reads.extend([TAG, windows.of_value(value)]),
            Goal::Size(_) => {}
        }
    }
    Windows::require_within_limits(&reads, chunks * CHUNK_BYTES)
}

/// How many entries are written in a container with this many claims. A disclosed element leaves
/// its stand-in behind, and a disclosed member leaves nothing but a digest under `_sd`.
fn written_entries<F: PrimeField>(
    goals: &Goals<'_>,
    reader: &Reader<'_, F>,
    disclosed: &[Lc<F>],
    container: Place,
    claims: usize,
) -> Lc<F> {
    // Other goals may name members here. Taking them off would reach the size of what is no array.
    if goals.plan[container].sized == Some(Container::Array) {
        return (claims as i64).into();
    }
    let members =
        goals.plan.iter().filter(|(_, w)| w.parent == container && matches!(w.edge, Edge::Key(_)));
    let digests = goals.digests_of(container).map(|place| reader.tally(place).count);
    digests.unwrap_or_default() + claims as i64
        - members.map(|(place, _)| &disclosed[place.0]).sum::<Lc<F>>()
}

/// The scanner counts these members, so the prover has no say in whether they are there.
fn enforce_validity<F: PrimeField>(
    b: &mut Builder<F>,
    goals: &Goals<'_>,
    reader: &mut Reader<'_, F>,
    time: Lc<F>,
) {
    let expiry = reader.tally(goals.expiry);
    let [end, _] = reader.number(b, &expiry.count, &expiry.offset);
    let least_end = b.product("least expiry", Size::Small(40), &time + 1, expiry.count);
    enforce_at_most(b, "has not expired", least_end, end, INTEGER_BITS);

    let not_before = reader.tally(goals.not_before);
    let [start, has_fraction] = reader.number(b, &not_before.count, &not_before.offset);
    enforce_at_most(b, "has begun", start + has_fraction, time, INTEGER_BITS);

    if let Some(algorithm) = goals.digest_algorithm.map(|place| reader.tally(place)) {
        let name = reader.raw(b, &algorithm.offset, SHA_256.len());
        enforce_bytes(b, "digests are SHA-256", &algorithm.count, &name, SHA_256.as_bytes());
    }
}

fn read_holder_key<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    base64: &mut Base64,
    kind: Curve,
    (curve, coordinates): &(Place, Vec<Place>),
) -> Vec<Lc<F>> {
    let mut read = |b: &mut Builder<F>, place: Place, count: usize| {
        let tally = reader.tally(place);
        b.enforce_equal("is there", tally.count, 1);
        reader.raw(b, &tally.offset, count)
    };
    let expected = if kind == Curve::P256 { "\"P-256\"" } else { "\"Ed25519\"" };
    let name = read(b, *curve, expected.len());
    enforce_bytes(b, "curve", &1.into(), &name, expected.as_bytes());
    let mut key = Vec::new();
    for &coordinate in coordinates {
        let chars = read(b, coordinate, QUOTED_CHARS);
        key.extend(base64.quoted(b, &1.into(), &chars));
    }
    key
}
