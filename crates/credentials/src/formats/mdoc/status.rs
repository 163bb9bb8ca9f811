//! The security object's status reference, in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::cbor::{Item, Map, Parser};
use heirloom_r1cs::Builder;

use super::witness::Finder;
use crate::Error;
use crate::status::{IDENTIFIER_BYTES, Kind, Reference, ReferenceWires};

const STATUS: &str = "status";
const URI: &str = "uri";

/// The keys of the reference to a list of this kind, and of its entry.
fn keys(kind: Kind) -> [&'static str; 2] {
    if kind == Kind::Index { ["status_list", "idx"] } else { ["identifier_list", "id"] }
}

/// **Relation.** The security `object` refers to a list of this kind, as the result says.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    object: &Map<'_, F>,
    kind: Kind,
    uri_bytes: usize,
) -> ReferenceWires<F> {
    let ([list, entry], status) = (keys(kind), p.member(b, object, STATUS, STATUS));
    let list = p.member(b, &status, list, list);
    let room = if kind == Kind::Index { 0 } else { IDENTIFIER_BYTES };
    let [uri, entry] = [(URI, uri_bytes), (entry, room)].map(|(key, capacity)| {
        let value = p.member(b, &list, key, key);
        b.scope(key, |b| p.scalar(b, value.source, &value.offset, capacity))
    });
    ReferenceWires { uri: Some(uri), entry }
}

/// The plain twin of [`read`].
pub(super) fn reference(object: &Item<'_>, kind: Kind) -> Result<Option<Reference>, Error> {
    let Ok([uri, entry]) = Finder::default().reference(object, kind) else { return Ok(None) };
    Reference::new(kind, &uri.to_value()?, &entry.to_value()?).map(Some)
}

impl Finder {
    pub(super) fn reference<'i, 'a>(
        &mut self,
        object: &'i Item<'a>,
        kind: Kind,
    ) -> Result<[&'i Item<'a>; 2], Error> {
        let ([list, entry], status) = (keys(kind), self.member(object, STATUS, STATUS)?);
        let list = self.member(status, list, list)?;
        Ok([self.member(list, URI, URI)?, self.member(list, entry, entry)?])
    }
}
