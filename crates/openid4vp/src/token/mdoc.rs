//! A `DeviceResponse` with `ZkDocument`s.

use std::collections::BTreeMap;

use heirloom_claims::Value;
use heirloom_claims::cbor::{EMBEDDED, Item};

use super::Token;
use crate::Error;
use crate::cbor::{self, array, bytes, map, tagged, text};
use crate::request::require_few;

const IDENTIFIER: &str = "elementIdentifier";
const VALUE: &str = "elementValue";

pub(crate) fn write(tokens: &[&Token]) -> Vec<u8> {
    let documents = array(&Vec::from_iter(tokens.iter().map(|own| write_document(own))));
    map(&[("version", text("1.1")), ("zkDocuments", documents), ("status", cbor::integer(0))])
}

fn write_document(token: &Token) -> Vec<u8> {
    let item =
        |(name, value): (&str, _)| map(&[(IDENTIFIER, text(name)), (VALUE, cbor::value(value))]);
    let namespaces = members(&token.attributes).map(|(namespace, elements)| {
        (namespace, array(&Vec::from_iter(members(elements).map(item))))
    });
    let namespaces = Vec::from_iter(namespaces);
    let mut data = vec![
        ("docType", text(token.credential_type.as_deref().unwrap_or_default())),
        ("zkSystemId", text(&token.system_id)),
        ("timestamp", tagged(0, &text(&token.time.to_string()))),
    ];
    data.extend((!namespaces.is_empty()).then(|| ("issuerSigned", map(&namespaces))));
    match &Vec::from_iter(token.chain.iter().map(|own| bytes(own)))[..] {
        [] => {}
        [only] => data.push(("msoX5chain", only.clone())),
        all => data.push(("msoX5chain", array(all))),
    }
    map(&[("documentData", tagged(EMBEDDED, &bytes(&map(&data)))), ("proof", bytes(&token.proof))])
}

pub(super) fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = if let Value::Object(members) = value { Some(members) } else { None };
    members.into_iter().flatten().map(|(key, own)| (&key[..], own))
}

pub(crate) fn read(cbor: &[u8]) -> Result<Vec<Token>, Error> {
    let root = Item::parse(cbor)?;
    if root.get("documents").is_some_and(|own| !own.children.is_empty()) {
        return Err(Error::unsupported(
            "the DeviceResponse has ordinary documents, which Heirloom does not check",
        ));
    }
    if root.get("status").and_then(Item::as_integer) != Some(0) {
        return Err(Error::request_not_met("the DeviceResponse's status is not 0"));
    }
    let documents = root.get("zkDocuments").and_then(Item::as_array).unwrap_or_default();
    require_few(documents.len())?;
    documents.iter().map(read_document).collect()
}

fn read_document(document: &Item<'_>) -> Result<Token, Error> {
    let data = document.get("documentData").ok_or_else(|| lacks("documentData"))?.embedded()?;
    let text =
        |key| data.get(key).and_then(|own| own.untagged().as_text()).ok_or_else(|| lacks(key));
    let is_filled =
        |(_, elements): (_, &Item<'_>)| elements.as_array().is_none_or(|own| !own.is_empty());
    if data.get("deviceSigned").is_some_and(|own| !own.is_map() || own.members().any(is_filled)) {
        return Err(Error::unsupported("elements that the device signed are not supported"));
    }
    let chain = data
        .get("msoX5chain")
        .into_iter()
        .flat_map(|own| own.as_array().unwrap_or(std::slice::from_ref(own)));
    let chain = chain.map(|own| own.as_bytes().map(Vec::from)).collect::<Option<_>>();
    Ok(Token {
        credential_type: Some(text("docType")?.into()),
        system_id: text("zkSystemId")?.into(),
        time: text("timestamp")?.parse()?,
        attributes: elements(data.get("issuerSigned")).ok_or_else(|| lacks("issuerSigned"))?,
        chain: chain.ok_or_else(|| lacks("msoX5chain"))?,
        proof: document.get("proof").and_then(Item::as_bytes).ok_or_else(|| lacks("proof"))?.into(),
    })
}

/// `None` if one is malformed or there twice.
fn elements(namespaces: Option<&Item<'_>>) -> Option<Value> {
    namespaces.is_none_or(Item::is_map).then_some(())?;
    let mut all = BTreeMap::new();
    for (namespace, items) in namespaces.into_iter().flat_map(Item::members) {
        let element = |own: &Item<'_>| {
            Some((own.get(IDENTIFIER)?.as_text()?.into(), own.get(VALUE)?.to_value().ok()?))
        };
        let own: BTreeMap<_, _> = items.as_array()?.iter().map(element).collect::<Option<_>>()?;
        (own.len() == items.children.len()).then_some(())?;
        all.insert(namespace.as_text()?.into(), Value::Object(own)).is_none().then_some(())?;
    }
    Some(Value::Object(all))
}

fn lacks(member: &str) -> Error {
    Error::unreadable(format!("a ZkDocument's {member} is missing or malformed"))
}
