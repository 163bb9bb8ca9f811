//! The circuit of a JWT or an SD-JWT.
//!
//! **Relation.** The hidden message is a header, a dot and a payload. The header has no `crit`, and
//! an SD-JWT's has a `typ` with its suffix. In the payload, with the slots' disclosures put in their
//! places, every check holds, and no key on the way to one is repeated before a `null` in its path.
//! The period has the whole seconds from `nbf` on and before `exp`, for those that are there.

use ark_ff::PrimeField;
use heirloom_circuits::HashFunction;
use heirloom_claims::Context;
use heirloom_claims::gadgets::{Buffer, enforce_at_most, enforce_bytes};
use heirloom_claims::json::{Base64, Container, Edge, Place, Reader, Scanner, window};
use heirloom_r1cs::{Builder, Lc};

use super::arrays::{Shifts, left_out};
use super::places::Check;
use super::slots::Slot;
use super::{DIGEST_NAMES, FOREVER, Places, Sizes, TYPE_BYTES, TYPE_SUFFIX, input};
use crate::Error;
use crate::formats::{Asked, SignedDocument};
use crate::holder::nonce::enforce_commits;
use crate::status::ReferenceWires;

const OFFSET_BITS: usize = 17;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    Asked { layout, guards, holder_key }: Asked<'_, F>,
) -> Result<SignedDocument<F>, Error> {
    let places = Places::new(layout)?;
    let sizes = Sizes::new(layout, &places);
    let slots = sizes
        .slots
        .iter()
        .map(|&size| b.scope("slot", |b| Slot::new(b, cx, &places, (size, layout.digest))));
    let slots = Vec::from_iter(slots);
    let disclosed = |place: Place| slots.iter().map(|slot| &slot.own[place.0]).sum::<Lc<F>>();
    let disclosed: Vec<_> = places.plan.iter().map(|(place, _)| disclosed(place)).collect();
    let (mut scanner, mut base64) =
        (Scanner::new(b, &places.plan, disclosed.clone()), Base64::padded());
    let shifts = Shifts::new(b, &mut cx.witness, &places, &mut scanner);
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
        let name =
            DIGEST_NAMES.into_iter().find(|&(_, own)| own == layout.digest).map_or("", |own| own.0);
        let written = reader.raw(b, &algorithm.offset, name.len());
        let is_named = if name == DIGEST_NAMES[0].0 { algorithm.count.clone() } else { 1.into() };
        b.enforce_equal("names its digests", &algorithm.count, &is_named);
        enforce_bytes(b, "digest algorithm", &is_named, &written, name.as_bytes());
    }
    for slot in &slots {
        b.scope("slot", |b| slot.enforce_anchored(b, &places, reader));
    }
    shifts.enforce(b, &places, reader, &disclosed);

    let mut claims = Vec::new();
    for &(place, check) in &places.checks {
        b.scope("claim", |b| {
            let (tally, wanted) = (reader.tally(place), &places.plan[place]);
            let guard =
                if let Check::Scalar { read, .. } = check { guards.get(read) } else { None };
            let guard = &guard.cloned().unwrap_or(1.into());
            if wanted.counted {
                b.enforce("is there", tally.count - 1, guard, 0);
            }
            match check {
                Check::Scalar { room, .. } => {
                    let mut offset = tally.offset;
                    if !wanted.counted {
                        offset = cx.witness.number(b, input::ELEMENT_OFFSET);
                        b.enforce("idle read points nowhere", &offset, -guard + 1, 0);
                        let tag = reader.tag(b, wanted.layer, &offset);
                        b.enforce("is an element", tag - place.tag(), guard, 0);
                    }
                    claims.push(reader.scalar(b, guard, &offset, sizes.capacity(room)));
                }
                Check::Equals(value) => {
                    reader.enforce_equal(b, &tally.offset, value, sizes.window(check))?
                }
                Check::Size(entries) => {
                    let written = written_entries(&places, reader, &disclosed, place, entries);
                    b.enforce_equal("has no other entry", tally.size, written + 1);
                }
            }
            Ok::<_, Error>(())
        })?;
    }

    let period = b.scope("validity", |b| read_period(b, &places, reader));
    if let Some((holder, key_places)) = layout.holder.zip(places.holder_key.as_ref()) {
        let (key, tools) = ((holder.key, holder_key), (&mut cx.witness, reader, &mut base64));
        if let Some(nonce) =
            b.scope("holder key", |b| key_places.enforce(b, tools, layout.class, key))
        {
            b.scope("nonce", |b| enforce_commits(b, cx.hasher(HashFunction::Sha256), &nonce, key));
        }
    }
    let status = layout
        .status
        .and_then(|_| Some(ReferenceWires { uri: claims.pop(), entry: claims.pop()? }));
    Ok(SignedDocument { message, claims, period, signed_at: None, status })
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

/// How many entries are written in a container with this many claims. Every stand-in is
/// written, and a disclosed member leaves nothing but a digest under `_sd`.
fn written_entries<F: PrimeField>(
    places: &Places<'_>,
    reader: &Reader<'_, F>,
    disclosed: &[Lc<F>],
    container: Place,
    claims: usize,
) -> Lc<F> {
    // Other places may name members here. Taking them off would reach the size of what is no array.
    if places.plan[container].sized == Some(Container::Array) {
        return left_out(places, reader, disclosed, container) + claims as i64;
    }
    let members =
        places.plan.iter().filter(|(_, w)| w.parent == container && matches!(w.edge, Edge::Key(_)));
    let digests = places.digests_of(container).map(|place| reader.tally(place).count);
    digests.unwrap_or_default() + claims as i64
        - members.map(|(place, _)| &disclosed[place.0]).sum::<Lc<F>>()
}

/// The scanner counts these members, so the prover has no say in whether they are there.
fn read_period<F: PrimeField>(
    b: &mut Builder<F>,
    places: &Places<'_>,
    reader: &mut Reader<'_, F>,
) -> [Lc<F>; 2] {
    let [not_before, expiry] = [places.not_before, places.expiry].map(|place| reader.tally(place));
    let [start, end] = [&not_before, &expiry].map(|own| {
        let [floor, has_fraction] = reader.decimal(b, &own.count, &own.offset);
        floor + has_fraction
    });
    [start, end - &expiry.count + (-expiry.count + 1) * FOREVER]
}
