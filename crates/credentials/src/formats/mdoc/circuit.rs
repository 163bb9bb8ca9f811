//! The constraints of an mdoc.
//!
//! **Relation.** The signed message is a `Sig_structure` whose payload is a security object of the
//! layout's type. For each element that the layout names there is an item with that identifier,
//! which holds the value read, and whose digest the security object holds under that namespace and
//! the item's own digest ID. An idle read has a public item of its own instead, and any digest.

use ark_ff::PrimeField;
use heirloom_claims::cbor::{EMBEDDED, Major, Map, Parser, Source};
use heirloom_claims::date::{DATE_BYTES, TICKS};
use heirloom_claims::gadgets::{HiddenDate, enforce_bytes, enforce_same, read_date};
use heirloom_claims::{Form, HiddenText, Scalar};
use heirloom_r1cs::Lc;

use super::cose::SIGNED_PREFIX;
use super::plan::{DIGESTS, ElementRead};
use super::*;

/// The deepest keys are a digest's ID and a key's parameter.
const LEVELS: usize = 3;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    asked @ Asked { layout, .. }: Asked<'_, F>,
    elements: &[Element<'_>],
) -> SignedDocument<F> {
    let message = cx.witness.message(b, SIGNED, layout.class.0);
    let source = Source::new(b, &message);
    let p = &mut Parser::new(cx);
    let object = b.scope("envelope", |b| {
        enforce_bytes(b, "context", &1.into(), message.bytes(), SIGNED_PREFIX);
        let mut at = Lc::from(SIGNED_PREFIX.len() as i64);
        for _protected_header_then_external_data in 0..2 {
            let string = p.token(b, &source, &at, 0);
            string.require(b, Major::Bytes);
            at = string.end;
        }
        let payload = p.enter(b, &source, &at, Major::Bytes);
        embedded_map(b, p, &source, &payload, LEVELS)
    });

    let digest_name =
        DIGESTS.iter().find(|(_, hash)| *hash == layout.digest).map_or("", |own| own.0);
    for (key, text) in [(DOC_TYPE, &*layout.doc_type), (DIGEST_ALGORITHM, digest_name)] {
        let value = p.member(b, &object, key, key);
        b.scope(key, |b| p.constant(b, &source, &value.offset, text));
    }
    let info = p.member(b, &object, VALIDITY_INFO, VALIDITY_INFO);
    let period = [VALID_FROM, VALID_UNTIL].map(|key| instant(b, p, &info, key).ticks);
    let signed_at =
        layout.reads_signing_time.then(|| instant(b, p, &info, SIGNED_AT).second * TICKS);
    if let Some(holder) = layout.holder {
        key::enforce(b, p, &object, (holder.key, asked.holder_key));
    }
    let status = layout.status.map(|kind| status::read(b, p, &object, kind, layout.uri_bytes));
    let digests = p.member(b, &object, VALUE_DIGESTS, VALUE_DIGESTS);
    let items = elements
        .iter()
        .flat_map(|element| b.scope("element", |b| item(b, p, &digests, asked, element)));
    let claims = std::collections::BTreeMap::from_iter(items).into_values().collect();
    SignedDocument { message, claims, period, signed_at, status }
}

/// The map in the byte string under the tag 24 at `at`, with which the message ends.
fn embedded_map<'s, F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    source: &'s Source<F>,
    at: &Lc<F>,
    levels: usize,
) -> Map<'s, F> {
    let tag = p.token(b, source, at, 0);
    tag.require_head(b, Major::Tag, EMBEDDED);
    let map = p.enter(b, source, &tag.end, Major::Bytes);
    p.map(b, source, &map, levels)
}

fn instant<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    info: &Map<'_, F>,
    key: &'static str,
) -> HiddenDate<F> {
    let value = p.member(b, info, key, key);
    b.scope(key, |b| {
        let at = p.skip_tag(b, value.source, &value.offset);
        let token = p.token(b, value.source, &at, DATE_BYTES);
        token.require(b, Major::Text);
        let date = read_date(b, &1.into(), &HiddenText::new(token.bytes, token.argument));
        b.enforce_equal("has a time of day", &date.has_time, 1);
        date
    })
}

/// The item is the prover's until its digest is found, and then it is the issuer's.
fn item<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    digests: &Map<'_, F>,
    Asked { layout, guards, .. }: Asked<'_, F>,
    element: &Element<'_>,
) -> Vec<(usize, Scalar<F>)> {
    let message = p.cx.witness.message(b, ITEM, element.capacity);
    let guard = &guards[element.reads[0].position];
    if let Some(placeholder) = element.placeholder() {
        let is_idle = -guard + 1;
        b.enforce("idle item", message.length() - placeholder.len() as i64, &is_idle, 0);
        enforce_bytes(b, "idle item", &is_idle, message.bytes(), &placeholder);
    }
    let source = Source::new(b, &message);
    let item = embedded_map(b, p, &source, &Lc::zero(), 1);
    let [identifier, id, value] =
        [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE].map(|key| p.member(b, &item, key, key).offset);
    b.scope(IDENTIFIER, |b| p.constant(b, &source, &identifier, element.identifier));
    let mut claims = Vec::new();
    for &ElementRead { position, steps, form } in &element.reads {
        b.scope("value", |b| match *form {
            Form::Exact(ref exact) => {
                let at = value::descend(b, p, guard, (&source, &value), steps);
                p.equals(b, &source, &at, exact);
            }
            Form::Scalar(_, room) => {
                let capacity = room.bytes(layout.class.text());
                let scalar = if birth_date::is_read(element.identifier, steps, form) {
                    birth_date::read(b, p, (&source, &value), !steps.is_empty(), (room, capacity))
                } else {
                    let at = value::descend(b, p, guard, (&source, &value), steps);
                    p.scalar(b, &source, &at, capacity)
                };
                claims.push((position, scalar));
            }
        });
    }

    let own = p.cx.hasher(layout.digest).digest(b, &message);
    let own: Vec<_> = own.bytes().iter().map(|bits| Lc::from_bits(bits)).collect();
    let namespace = b.scope(NAMESPACE, |b| {
        let name = element.namespace.as_bytes();
        let (key, value) = p.any_member(b, digests, NAMESPACE, name.len());
        let gaps = key.gaps((Major::Text, name.len() as u64), name);
        gaps.into_iter().for_each(|gap| b.enforce("is the key", gap, guard, 0));
        value
    });
    b.scope(DIGEST, |b| {
        let id = p.token(b, &source, &id, 0);
        let (key, value) = p.any_member(b, &namespace, DIGEST, 0);
        [&id, &key].iter().for_each(|token| token.require(b, Major::Unsigned));
        b.enforce("is the key", key.argument - id.argument, guard, 0);
        let signed = p.string(b, value.source, &value.offset, (Major::Bytes, own.len()));
        enforce_same(b, "is the item's", guard, [&signed, &own]);
    });
    claims
}
