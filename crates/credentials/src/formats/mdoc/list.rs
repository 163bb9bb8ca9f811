//! A Token Status List or an identifier list as a CWT.

use heirloom_claims::cbor::Item;

use super::cose::{Sign1, signed_bytes};
use super::document::decode;
use crate::Error;
use crate::status::{Content, Kind, Served, lacks};

const TYPE: i128 = 16;
const CRITICAL: i128 = 2;
const STATUS_LIST: (&str, i128) = ("application/statuslist+cwt", 65533);
const IDENTIFIER_LIST: (&str, i128) = ("application/identifierlist+cwt", 65530);

pub(in crate::formats) fn parse(bytes: &[u8]) -> Option<Result<Vec<Served>, Error>> {
    // An array of four, or one of the tags around it.
    let cbor = decode(bytes)
        .filter(|cbor| matches!(cbor[..], [0x84 | 0xd1 | 0xd2, ..] | [0xd8, 61, ..]))?;
    Some(read(&cbor).map(|own| vec![own]))
}

fn read(cbor: &[u8]) -> Result<Served, Error> {
    let root = Item::parse(cbor)?;
    let sign1 = Sign1::read(root.untagged()).ok_or_else(|| lacks("COSE_Sign1"))?;
    let payload = sign1.payload.ok_or_else(|| lacks("payload"))?;
    let (header, claims) = (Item::parse(sign1.protected)?, Item::parse(payload)?);
    if header.get(CRITICAL).is_some() {
        return Err(Error::unsupported("the list's header has critical extensions"));
    }
    let uri = claims
        .get(2)
        .and_then(|own| own.untagged().as_text())
        .ok_or_else(|| lacks("sub"))?
        .to_owned();
    let member = |(name, label): (&str, i128), key| {
        claims
            .get(label)
            .and_then(|list| list.get(key))
            .ok_or_else(|| lacks(&format!("{key} for {name}")))
    };
    let content = match header.get(TYPE).and_then(Item::as_text) {
        Some(name) if name == STATUS_LIST.0 => {
            let compressed = member(STATUS_LIST, "lst")?.as_bytes().ok_or_else(|| lacks("lst"))?;
            Content::packed(uri, member(STATUS_LIST, "bits")?.as_integer(), compressed)?
        }
        Some(name) if name == IDENTIFIER_LIST.0 => {
            let listed = member(IDENTIFIER_LIST, "identifiers")?;
            let is_string = |key: &Item<'_>| key.as_bytes().is_some() || key.as_text().is_some();
            if !listed.is_map() || !listed.members().all(|(key, _)| is_string(key)) {
                return Err(lacks("identifiers"));
            }
            Content::listed(
                Kind::Identifier,
                uri,
                listed.members().map(|(key, _)| key.content()).collect(),
            )?
        }
        _ => {
            return Err(Error::unreadable(format!(
                "the token is no list: its type is neither {} nor {}",
                STATUS_LIST.0, IDENTIFIER_LIST.0
            )));
        }
    };
    let time = |label: i128, name| {
        claims
            .get(label)
            .map(|own| own.untagged().as_integer().ok_or_else(|| lacks(name)))
            .transpose()
    };
    Ok(Served {
        content,
        issued_at: time(6, "iat")?.ok_or_else(|| lacks("iat"))?,
        not_before: time(5, "nbf")?,
        expiry: time(4, "exp")?,
        signed: signed_bytes(sign1.protected, payload),
        signature: sign1.signature.to_vec(),
        algorithm: sign1.algorithm()?.parse()?,
        key_id: sign1.key_id(),
        chain: sign1.chain(),
    })
}
