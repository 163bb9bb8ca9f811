//! The constraints of an mdoc.
//!
//! **Relation.** The signed message is a `Sig_structure` whose payload is a security object of the
//! request's type, valid at its time. For each element that the request names there is an item
//! with that identifier, whose value passes the tests and whose digest the security object holds
//! under that namespace and the item's own digest ID.
//!
//! **Left to the caller.** The issuer's signature on the message, and the holder's with the key.

use crate::date::DATE_TIME_PATTERN;
use ark_ff::PrimeField;
use heirloom_circuits::HashFunction;
use heirloom_claims::Context;
use heirloom_claims::cbor::{EMBEDDED, Major, Map, Parser, Source};
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes, enforce_same, read_digits};
use heirloom_core::Error;
use heirloom_engine::Curve;
use heirloom_r1cs::{Builder, Lc};

use super::plan::{Element, Sizes};
use super::{DIGEST_ID, ELEMENT_VALUE, IDENTIFIER, values};
use crate::statement::{Parsed, Statement};

const SIGNED_PREFIX: &[u8] = b"\x84\x6aSignature1";

/// The deepest keys are a digest's ID and a key's parameter.
const LEVELS: usize = 3;
/// Fourteen decimal digits fit.
const INSTANT_BITS: usize = 47;

pub(crate) fn build<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    statement: &Statement,
    time: &Lc<F>,
) -> Result<Parsed<F>, Error> {
    let sizes = Sizes::read(&statement.summary.sizes())?;
    let elements = Element::all(&statement.request.queries(&statement.summary)?)?;
    sizes.check(&elements)?;

    b.scope("mdoc", |b| {
        let message = cx.witness.message(b, "signed bytes", sizes.signed);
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

        let constants =
            [("docType", statement.request.doc_type()), ("digestAlgorithm", sizes.digest.0)];
        for (key, text) in constants {
            let value = p.member(b, &object, key, key);
            b.scope(key, |b| p.constant(b, &source, &value.offset, text));
        }
        validity(b, p, &object, time);
        let holder_key = statement.holder().map(|kind| device_key(b, p, &object, kind));
        let digests = p.member(b, &object, "valueDigests", "valueDigests");
        for (element, &capacity) in elements.iter().zip(&sizes.items) {
            b.scope("element", |b| item(b, p, &digests, (sizes.digest.1, capacity), element));
        }
        Ok((message, holder_key))
    })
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

fn validity<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    object: &Map<'_, F>,
    time: &Lc<F>,
) {
    let info = p.member(b, object, "validityInfo", "validityInfo");
    let [from, until] = ["validFrom", "validUntil"].map(|key| {
        let value = p.member(b, &info, key, key);
        b.scope(key, |b| {
            let at = p.skip_tag(b, value.source, &value.offset);
            let text = p.string(b, value.source, &at, (Major::Text, DATE_TIME_PATTERN.len()));
            read_digits(b, &1.into(), &text, DATE_TIME_PATTERN)
        })
    });
    enforce_at_most(b, "already valid", from, time, INSTANT_BITS);
    enforce_at_most(b, "still valid", time, until, INSTANT_BITS);
}

fn device_key<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    object: &Map<'_, F>,
    kind: Curve,
) -> Vec<Lc<F>> {
    let info = p.member(b, object, "deviceKeyInfo", "deviceKeyInfo");
    let key = p.member(b, &info, "deviceKey", "deviceKey");
    let (key_type, curve, coordinates): (i128, i128, &[(_, i128)]) = match kind {
        Curve::P256 => (2, 1, &[("x", -2), ("y", -3)]),
        Curve::Ed25519 => (1, 6, &[("x", -2)]),
    };
    for (name, label, wanted) in [("key type", 1, key_type), ("curve", -1, curve)] {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| p.constant(b, key.source, &value.offset, wanted));
    }
    let coordinate = |&(name, label)| {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| p.string(b, key.source, &value.offset, (Major::Bytes, 32)))
    };
    coordinates.iter().flat_map(coordinate).collect()
}

/// The item is the prover's until its digest is found, and then it is the issuer's.
fn item<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    digests: &Map<'_, F>,
    (hash, capacity): (HashFunction, usize),
    element: &Element<'_>,
) {
    let message = p.cx.witness.message(b, "item", capacity);
    let source = Source::new(b, &message);
    let item = embedded_map(b, p, &source, &Lc::zero(), 1);
    let [identifier, id, value] =
        [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE].map(|key| p.member(b, &item, key, key).offset);
    b.scope(IDENTIFIER, |b| p.constant(b, &source, &identifier, element.identifier));
    for &test in &element.tests {
        b.scope("value", |b| values::test(p, b, &source, &value, test));
    }

    let own = p.cx.hasher(hash).digest(b, &message);
    let own: Vec<_> = own.bytes().iter().map(|bits| Lc::from_bits(bits)).collect();
    let namespace = p.member(b, digests, "namespace", element.namespace);
    b.scope("digest", |b| {
        let id = p.token(b, &source, &id, 0);
        let (key, value) = p.any_member(b, &namespace, "digest", 0);
        [&id, &key].iter().for_each(|token| token.require(b, Major::Unsigned));
        b.enforce_equal("is the key", key.argument, id.argument);
        let signed = p.string(b, value.source, &value.offset, (Major::Bytes, own.len()));
        enforce_same(b, "is the item's", &1.into(), [&signed, &own]);
    });
}
