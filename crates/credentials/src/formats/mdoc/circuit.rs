//! The constraints of an mdoc.
//!
//! **Relation.** The signed message is a `Sig_structure` whose payload is a security object of the
//! layout's type. For each element that the layout names there is an item with that identifier,
//! which holds the value read, and whose digest the security object holds under that namespace and
//! the item's own digest ID.

use ark_ff::PrimeField;
use heirloom_claims::cbor::{EMBEDDED, Major, Map, Parser, Source};
use heirloom_claims::date::DATE_TIME_PATTERN;
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes, enforce_same, read_digits};
use heirloom_claims::{Among, Form, Scalar};
use heirloom_r1cs::Lc;

use super::cose::{COORDINATE_BYTES, CURVE, KEY_TYPE, KeyForm, SIGNED_PREFIX};
use super::plan::DIGESTS;
use super::*;

/// The deepest keys are a digest's ID and a key's parameter.
const LEVELS: usize = 3;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    layout: &Layout,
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
    let period = [VALID_FROM, VALID_UNTIL].map(|key| instant(b, p, &info, key));
    let signed_at = layout.reads_signing_time.then(|| signing_time(b, p, &info));
    let holder_key = layout.holder.map(|curve| device_key(b, p, &object, curve));
    let digests = p.member(b, &object, VALUE_DIGESTS, VALUE_DIGESTS);
    let items = elements
        .iter()
        .flat_map(|element| b.scope("element", |b| item(b, p, &digests, layout, element)));
    let claims = std::collections::BTreeMap::from_iter(items).into_values().collect();
    SignedDocument { message, claims, period, signed_at, holder_key }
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
) -> Lc<F> {
    let value = p.member(b, info, key, key);
    b.scope(key, |b| {
        let at = p.skip_tag(b, value.source, &value.offset);
        let text = p.string(b, value.source, &at, (Major::Text, DATE_TIME_PATTERN.len()));
        read_digits(b, &1.into(), &text, DATE_TIME_PATTERN)
    })
}

fn signing_time<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    info: &Map<'_, F>,
) -> Lc<F> {
    let (value, digits) = (p.member(b, info, SIGNED_AT, SIGNED_AT), SIGNED_AT_PATTERN.len());
    b.scope(SIGNED_AT, |b| {
        let at = p.skip_tag(b, value.source, &value.offset);
        let token = p.token(b, value.source, &at, digits);
        token.require(b, Major::Text);
        enforce_at_most(b, "is long enough", digits as i64 + 1, &token.argument, 16);
        let last = p.byte(b, value.source, &(&token.end - 1));
        b.enforce_equal("has no offset", last, i64::from(b'Z'));
        read_digits(b, &1.into(), &token.bytes, SIGNED_AT_PATTERN)
    })
}

fn device_key<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    object: &Map<'_, F>,
    kind: Curve,
) -> Vec<Lc<F>> {
    let info = p.member(b, object, DEVICE_KEY_INFO, DEVICE_KEY_INFO);
    let key = p.member(b, &info, DEVICE_KEY, DEVICE_KEY);
    let form = KeyForm::of(kind);
    for ((name, label), wanted) in [(KEY_TYPE, form.key_type), (CURVE, form.curve)] {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| p.constant(b, key.source, &value.offset, wanted));
    }
    let coordinate = |&(name, label)| {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| p.string(b, key.source, &value.offset, (Major::Bytes, COORDINATE_BYTES)))
    };
    form.coordinates.iter().flat_map(coordinate).collect()
}

/// The item is the prover's until its digest is found, and then it is the issuer's.
fn item<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    digests: &Map<'_, F>,
    layout: &Layout,
    element: &Element<'_>,
) -> Vec<(usize, Scalar<F>)> {
    let message = p.cx.witness.message(b, ITEM, element.capacity);
    let source = Source::new(b, &message);
    let item = embedded_map(b, p, &source, &Lc::zero(), 1);
    let [identifier, id, value] =
        [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE].map(|key| p.member(b, &item, key, key).offset);
    b.scope(IDENTIFIER, |b| p.constant(b, &source, &identifier, element.identifier));
    let mut claims = Vec::new();
    for &(position, form) in &element.reads {
        b.scope("value", |b| match *form {
            Form::Exact(ref exact) => _ = p.equals(b, &source, &value, exact),
            Form::Scalar(among, room) => {
                let mut at = value.clone();
                if among == Among::Elements {
                    let array = p.skip_tag(b, &source, &at);
                    at = p.element(b, &source, &array, ELEMENT);
                }
                claims.push((position, p.scalar(b, &source, &at, room.bytes(layout.class.text()))));
            }
        });
    }

    let own = p.cx.hasher(layout.digest).digest(b, &message);
    let own: Vec<_> = own.bytes().iter().map(|bits| Lc::from_bits(bits)).collect();
    let namespace = p.member(b, digests, NAMESPACE, element.namespace);
    b.scope(DIGEST, |b| {
        let id = p.token(b, &source, &id, 0);
        let (key, value) = p.any_member(b, &namespace, DIGEST, 0);
        [&id, &key].iter().for_each(|token| token.require(b, Major::Unsigned));
        b.enforce_equal("is the key", key.argument, id.argument);
        let signed = p.string(b, value.source, &value.offset, (Major::Bytes, own.len()));
        enforce_same(b, "is the item's", &1.into(), [&signed, &own]);
    });
    claims
}
