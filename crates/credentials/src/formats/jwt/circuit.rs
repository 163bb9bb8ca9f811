//! The circuit of a JWT or an SD-JWT.
//!
//! **Relation.** The hidden message is a header, a dot and a payload. The header has no `crit`, and
//! an SD-JWT's has a `typ` with its suffix. In the payload, with the slots' disclosures put in their
//! places, every check holds and no key on the way to one is repeated. The period runs from `nbf`
//! up to the second before `exp`, for those of the two that are there.

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::gadgets::{Buffer, enforce_at_most, enforce_bytes};
use heirloom_claims::json::{
    Base64, Container, Edge, Place, QUOTED_CHARS, Reader, Scanner, window,
};
use heirloom_engine::Curve;
use heirloom_r1cs::{Builder, Lc};

use super::places::Check;
use super::slots::Slot;
use super::{FOREVER, Places, SHA_256, Sizes, TYPE_BYTES, TYPE_SUFFIX, input, jwk_form};
use crate::Error;
use crate::formats::{Layout, SignedDocument};

const OFFSET_BITS: usize = 17;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    layout: &Layout,
) -> Result<SignedDocument<F>, Error> {
    let places = Places::new(layout)?;
    let sizes = Sizes::new(layout, &places);
    let slots =
        sizes.slots.iter().map(|&size| b.scope("slot", |b| Slot::new(b, cx, &places, size)));
    let slots = Vec::from_iter(slots);
    let disclosed = |place: Place| slots.iter().map(|slot| &slot.own[place.0]).sum::<Lc<F>>();
    let disclosed: Vec<_> = places.plan.iter().map(|(place, _)| disclosed(place)).collect();
    let (mut scanner, mut base64) =
        (Scanner::new(b, &places.plan, disclosed.clone()), Base64::default());
    let message = cx.witness.message(b, input::SIGNED, layout.class.0);
    let (payload_start, text) = base64.dotted(b, &message);
    scanner.document(b, text);
    for slot in &slots {
        let text = base64.whole(b, &slot.disclosure);
        scanner.fragment(b, text, &slot.own);
    }

    let reader = &mut Reader::new(scanner.finish(b), &mut cx.selector);
    for (place, _) in places.plan.iter().filter(|(_, wanted)| wanted.counted) {
        let count = reader.tally(place).count;
        b.enforce("occurs at most once", &count, &count, &count);
    }
    let payload = reader.tally(Place::ROOT);
    b.enforce_nonzero("the payload is an object", payload.size);
    enforce_at_most(b, "the payload follows the dot", payload_start, payload.offset, OFFSET_BITS);
    b.scope("header", |b| enforce_header(b, &places, reader));
    if let Some(algorithm) = places.digest_algorithm.map(|place| reader.tally(place)) {
        let name = reader.raw(b, &algorithm.offset, SHA_256.len());
        enforce_bytes(b, "digests are SHA-256", &algorithm.count, &name, SHA_256.as_bytes());
    }
    for slot in &slots {
        b.scope("slot", |b| slot.enforce_anchored(b, &places, reader, &mut base64));
    }
    for &place in &places.stand_ins {
        b.enforce_equal("no earlier element is withheld", reader.tally(place).count, 0);
    }

    let mut claims = Vec::new();
    for &(place, check) in &places.checks {
        b.scope("claim", |b| {
            let tally = reader.tally(place);
            b.enforce_equal("is there", tally.count, 1);
            match check {
                Check::Scalar { room, elements, .. } => {
                    let offset = elements.map_or(tally.offset, |elements| {
                        let offset = cx.witness.number(b, input::ELEMENT_OFFSET);
                        let tag = reader.tag(b, &offset);
                        b.enforce_equal("is an element", tag, elements.tag());
                        offset
                    });
                    claims.push(reader.scalar(b, &offset, sizes.capacity(room)));
                }
                Check::Equals(value) => {
                    reader.enforce_equal(b, &tally.offset, value, sizes.window(check))?
                }
                Check::Size(entries) => {
                    let written = written_entries(&places, reader, &disclosed, place, entries);
                    b.enforce_equal("has no other entry", tally.size, written + 1);
                }
                Check::Occurs => {}
            }
            Ok::<_, Error>(())
        })?;
    }

    let period = b.scope("validity", |b| read_period(b, &places, reader));
    let holder_key = layout.holder.zip(places.holder_key.as_ref()).map(|(curve, members)| {
        b.scope("holder key", |b| read_holder_key(b, reader, &mut base64, curve, members))
    });
    Ok(SignedDocument { message, claims, period, signed_at: None, holder_key })
}

/// The type tells an SD-JWT from a plain JWT that has a member named `_sd`.
fn enforce_header<F: PrimeField>(
    b: &mut Builder<F>,
    places: &Places<'_>,
    reader: &mut Reader<'_, F>,
) {
    b.enforce_equal("has no critical extension", reader.tally(places.critical).count, 0);
    let Some(tally) = places.media_type.map(|place| reader.tally(place)) else { return };
    b.enforce_equal("has a type", tally.count, 1);
    let name = reader.text(b, &tally.offset, window(TYPE_BYTES));
    let buffer = Buffer::new(b, name.bytes(), 1, name.length().clone());
    let start = name.length() - TYPE_SUFFIX.len() as i64;
    let end = reader.selector().peek(b, &buffer, &start, TYPE_SUFFIX.len());
    enforce_bytes(b, "has the suffix", &1.into(), &end, TYPE_SUFFIX.as_bytes());
}

/// How many entries are written in a container with this many claims. A disclosed element leaves
/// its stand-in behind, and a disclosed member leaves nothing but a digest under `_sd`.
fn written_entries<F: PrimeField>(
    places: &Places<'_>,
    reader: &Reader<'_, F>,
    disclosed: &[Lc<F>],
    container: Place,
    claims: usize,
) -> Lc<F> {
    // Other places may name members here. Taking them off would reach the size of what is no array.
    if places.plan[container].sized == Some(Container::Array) {
        return (claims as i64).into();
    }
    let members =
        places.plan.iter().filter(|(_, w)| w.parent == container && matches!(w.edge, Edge::Key(_)));
    let digests = places.digests_of(container).map(|place| reader.tally(place).count);
    digests.unwrap_or_default() + claims as i64
        - members.map(|(place, _)| &disclosed[place.0]).sum::<Lc<F>>()
}

/// The scanner counts these members, so the prover has no say in whether they are there. A fraction
/// of a second counts against the holder.
fn read_period<F: PrimeField>(
    b: &mut Builder<F>,
    places: &Places<'_>,
    reader: &mut Reader<'_, F>,
) -> [Lc<F>; 2] {
    let [not_before, expiry] = [places.not_before, places.expiry].map(|place| reader.tally(place));
    let [start, has_fraction] = reader.number(b, &not_before.count, &not_before.offset);
    let [end, _] = reader.number(b, &expiry.count, &expiry.offset);
    [start + has_fraction, end - &expiry.count + (-expiry.count + 1) * FOREVER]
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
    let expected = jwk_form(kind).0;
    let name = read(b, *curve, expected.len());
    enforce_bytes(b, "curve", &1.into(), &name, expected.as_bytes());
    let mut key = Vec::new();
    for &coordinate in coordinates {
        let chars = read(b, coordinate, QUOTED_CHARS);
        key.extend(base64.quoted(b, &1.into(), &chars));
    }
    key
}
