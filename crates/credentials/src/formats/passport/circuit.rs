//! The circuit of a passport.
//!
//! **Relation.** The hidden message is a SET of attributes, of which the `messageDigest` is that of a
//! security object. That is an INTEGER, a SEQUENCE and a list of entries, and the entry of group 1 has the
//! digest of the zone. Each read is of that zone.
//!
//! Each digest fills its OCTET STRING, so its length names its function. The content type is not
//! looked at: countries use several, and nothing else that a document signer signs has this structure.

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::Context;
use heirloom_claims::der::{Reader, Span, tag};
use heirloom_claims::gadgets::{enforce_bytes, enforce_same};
use heirloom_r1cs::{Builder, Lc};

use super::cms::MESSAGE_DIGEST;
use super::zone::{CARD_BYTES, HiddenZone};
use super::*;

/// The INTEGER 1.
pub(super) const FIRST_GROUP: &[u8] = b"\x02\x01\x01";

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    Asked { layout, guards, .. }: Asked<'_, F>,
) -> SignedDocument<F> {
    let [attributes, object] = capacities(layout.class);
    let message = cx.witness.message(b, ATTRIBUTES, attributes);
    let object = cx.witness.message(b, OBJECT, object);
    let group = cx.witness.message(b, GROUP, CARD_BYTES);

    b.scope("attributes", |b| {
        let (reader, hash) =
            (&mut Reader::new(b, cx, message.clone()), HASHES[usize::from(layout.variant)]);
        let list =
            reader.last(b, Span { start: Lc::zero(), end: message.length() }, "list", tag::SET);
        let length = hash.digest_bytes() as u8;
        let label = [MESSAGE_DIGEST, &[tag::SET, length + 2]].concat();
        enforce_entry(b, reader, (list, SKIPPED[0]), &label, (hash, &object));
    });
    b.scope("object", |b| {
        let reader = &mut Reader::new(b, cx, object.clone());
        let mut fields = reader.take(
            b,
            &mut Span { start: Lc::zero(), end: object.length() },
            "whole",
            tag::SEQUENCE,
        );
        reader.take(b, &mut fields, "version", tag::INTEGER);
        reader.take(b, &mut fields, "algorithm", tag::SEQUENCE);
        let list = reader.take(b, &mut fields, "list", tag::SEQUENCE);
        enforce_entry(b, reader, (list, SKIPPED[1]), FIRST_GROUP, (layout.digest, &group));
    });

    let zone = b.scope("zone", |b| HiddenZone::new(b, &mut cx.witness, &group));
    let read = |(read, guard): (&heirloom_claims::Read, _)| {
        b.scope("claim", |b| zone.read(b, cx, guard, Field::of(&read.path)))
    };
    let claims = layout.reads.iter().zip(guards).map(read).collect();
    SignedDocument { message, claims, period: zone.period, signed_at: None, status: None }
}

/// **Relation.** After at most so many SEQUENCEs of `list` comes one that holds `label`, and then the
/// digest of `part` as an OCTET STRING.
fn enforce_entry<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    (mut list, most): (Span<F>, usize),
    label: &[u8],
    (hash, part): (HashFunction, &Message<F>),
) {
    let one = Lc::from(1);
    (0..most).fold(one.clone(), |allowed, _| {
        reader.optional(b, &allowed, &mut list, "skipped", tag::SEQUENCE).0
    });
    let entry = reader.take(b, &mut list, "entry", tag::SEQUENCE);
    let label = [label, &[tag::OCTET_STRING, hash.digest_bytes() as u8]].concat();
    b.enforce_equal("is filled", entry.length(), (label.len() + hash.digest_bytes()) as i64);
    let written = reader.peek(b, &entry.start, label.len() + hash.digest_bytes());
    enforce_bytes(b, "is the entry", &one, &written, &label);
    let digest = reader.cx.hasher(hash).digest(b, part);
    let digest = Vec::from_iter(digest.bytes().iter().map(|bits| Lc::from_bits(bits)));
    enforce_same(b, "is the digest", &one, [&written[label.len()..], &digest]);
}
