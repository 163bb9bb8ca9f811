//! Finding the signed parts in a `DeviceResponse`, a `Document` or an `IssuerSigned`.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_circuits::HashFunction;
use heirloom_claims::cbor::Item;
use heirloom_claims::date::Date;
use heirloom_claims::{Among, Form, Room, Witness};
use heirloom_core::text::quote;
use heirloom_core::{PublicKey, Signature};
use zeroize::Zeroizing;

use super::cose::{Sign1, signed_bytes};
use super::plan::{DIGESTS, names};
use super::witness::Finder;
use super::*;
use crate::formats::{Candidate, missing};
use crate::status::Reference;
use crate::{Format, Path, Step, Value};

/// Each identifier's `IssuerSignedItemBytes`, or `None` if it has several.
type Items = HashMap<String, Option<Zeroizing<Vec<u8>>>>;

/// One document.
pub(crate) struct Mdoc {
    namespaces: HashMap<String, Result<Items, Error>>,
    /// Its `DeviceSigned`, if it has one.
    device_signed: Option<Zeroizing<Vec<u8>>>,
    /// The issuer's `Sig_structure`.
    pub(super) signed: Zeroizing<Vec<u8>>,
    signature: Zeroizing<Vec<u8>>,
    algorithm: &'static str,
    key_id: Option<String>,
    chain: Vec<Vec<u8>>,
}

/// Takes CBOR out of hex or base64. CBOR that starts with a container is never ASCII.
pub(super) fn decode(bytes: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let mut text = Zeroizing::new(bytes.to_vec());
    if !bytes.is_ascii() {
        return Some(text);
    }
    text.retain(|&c| !c.is_ascii_whitespace() && c != b'=');
    for c in text.iter_mut() {
        *c = match *c {
            b'+' => b'-',
            b'/' => b'_',
            other => other,
        };
    }
    base16ct::mixed::decode_vec(&text)
        .ok()
        .or_else(|| URL_SAFE_NO_PAD.decode(&text).ok())
        .map(Zeroizing::new)
}

/// `doc_type` chooses among several documents.
pub(super) fn parse(cbor: &[u8], doc_type: Option<&str>) -> Result<Box<dyn Document>, Error> {
    let root = Item::parse(cbor)?;
    let document = match root.get("documents").map(Item::as_array) {
        Some(Some([only])) => only,
        Some(Some(documents @ [_, ..])) => of_type(documents, doc_type)?,
        None if root.get("status").is_none() => &root,
        _ => return Err(Error::unreadable("the DeviceResponse holds no document")),
    };
    Ok(Box::new(Mdoc::read(document)?))
}

fn of_type<'i, 'a>(
    documents: &'i [Item<'a>],
    doc_type: Option<&str>,
) -> Result<&'i Item<'a>, Error> {
    let several = "the DeviceResponse holds several documents";
    let doc_type = doc_type.ok_or_else(|| {
        Error::unsupported(format!("{several}; parse it for a request, which picks one"))
    })?;
    let is_it =
        |document: &&Item<'_>| document.get(DOC_TYPE).and_then(Item::as_text) == Some(doc_type);
    let none = || {
        Error::request_not_met(format!("{several}, but none of the doc_type {}", quote(doc_type)))
    };
    documents.iter().find(is_it).ok_or_else(none)
}

fn items(list: &Item<'_>) -> Result<Items, Error> {
    let mut items = Items::new();
    for item in list.as_array().unwrap_or_default() {
        if let Some(identifier) = item.embedded()?.get(IDENTIFIER).and_then(Item::as_text) {
            let entry = items.entry(identifier.to_owned()).and_modify(|own| *own = None);
            entry.or_insert_with(|| Some(item.encoded.to_vec().into()));
        }
    }
    Ok(items)
}

impl Mdoc {
    /// Its offsets count from the start of the signed bytes.
    pub(super) fn security_object(&self) -> Result<Item<'_>, Error> {
        let signed = Item::parse(&self.signed)?;
        let object = signed.children[3].wrapped().and_then(|payload| payload.embedded());
        object.map_err(|error| error.about("the mdoc's security object"))
    }

    /// The `IssuerSignedItemBytes` at `path`.
    pub(super) fn item(&self, path: &Path) -> Result<&[u8], Error> {
        let ((namespace, identifier), _) = names(path)?;
        let items = self.namespaces.get(namespace).ok_or_else(|| missing(path))?;
        let item =
            items.as_ref().map_err(Error::clone)?.get(identifier).ok_or_else(|| missing(path))?;
        let twice = || Error::unreadable(format!("the mdoc has {path} twice"));
        item.as_ref().map(|own| &own[..]).ok_or_else(twice)
    }

    fn with_value<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&Item<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let item = Item::parse(self.item(path)?)?.embedded()?;
        item.get(ELEMENT_VALUE)
            .ok_or_else(|| malformed(ELEMENT_VALUE))
            .and_then(read)
            .map_err(|error| error.about(path))
    }

    fn instant(&self, key: &str) -> Result<Date, Error> {
        Date::parse(self.text(&[VALIDITY_INFO, key])?)
            .filter(|date| date.instant.is_some())
            .ok_or_else(|| {
                Error::unsupported(format!(
                    "the mdoc's {key} is not an instant such as YYYY-MM-DDThh:mm:ssZ"
                ))
            })
    }

    /// The text, perhaps under a tag, that `keys` lead to in the security object.
    fn text(&self, keys: &[&str]) -> Result<&str, Error> {
        let object = self.security_object()?;
        let found = keys
            .iter()
            .try_fold(&object, |map, &key| map.get(key).ok_or_else(|| malformed(key)))?;
        found.untagged().as_text().ok_or_else(|| malformed(&keys.join(".")))
    }

    fn read(document: &Item<'_>) -> Result<Self, Error> {
        let copy = |item: &Item<'_>| Zeroizing::new(item.encoded.to_vec());
        let issuer_signed = document.get("issuerSigned").unwrap_or(document);
        let issuer_auth = issuer_signed.get("issuerAuth").and_then(Sign1::read);
        let issuer_auth = issuer_auth.ok_or_else(|| malformed("issuerAuth"))?;
        let payload = issuer_auth.payload.ok_or_else(|| malformed("security object"))?;
        let namespaces = issuer_signed.get("nameSpaces").into_iter().flat_map(Item::members);
        let namespaces =
            namespaces.filter_map(|(name, list)| Some((name.as_text()?.to_owned(), items(list))));
        Ok(Self {
            namespaces: namespaces.collect(),
            device_signed: document.get("deviceSigned").map(copy),
            signed: signed_bytes(issuer_auth.protected, payload).into(),
            signature: issuer_auth.signature.to_vec().into(),
            algorithm: issuer_auth.algorithm()?,
            key_id: issuer_auth.key_id(),
            chain: issuer_auth.chain(),
        })
    }
}

impl Document for Mdoc {
    fn format(&self) -> Format {
        Format::Mdoc
    }

    fn algorithm(&self) -> &str {
        self.algorithm
    }

    fn key_id(&self) -> Option<&str> {
        self.key_id.as_deref()
    }

    fn signed_bytes(&self) -> &[u8] {
        &self.signed
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn chain(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(self.chain.clone())
    }

    fn status(&self, kind: Kind) -> Result<Option<Reference>, Error> {
        status::reference(&self.security_object()?, kind)
    }

    fn require_usable(&self, request: &Request) -> Result<(), Error> {
        if self.text(&[DOC_TYPE])? == request.doc_type() {
            return Ok(());
        }
        let wanted = quote(request.doc_type());
        Err(Error::request_not_met(format!("the mdoc's type is not the doc_type {wanted}")))
    }

    fn digest(&self) -> Result<HashFunction, Error> {
        let own = self.text(&[DIGEST_ALGORITHM])?;
        DIGESTS.into_iter().find(|&(name, _)| name == own).map(|(_, hash)| hash).ok_or_else(|| {
            Error::unsupported(format!("the digest algorithm {} is not supported", quote(own)))
        })
    }

    fn period(&self) -> Result<[i128; 2], Error> {
        let ticks = |key| self.instant(key).map(|date| date.ticks().unwrap_or_default());
        Ok([ticks(VALID_FROM)?, ticks(VALID_UNTIL)?])
    }

    fn signed_at(&self) -> Result<Time, Error> {
        let [second, _] = self.instant(SIGNED_AT)?.instant.unwrap_or_default();
        Time::from_unix(second.try_into().unwrap_or(u64::MAX))
    }

    fn holder_key(&self) -> Result<Option<PublicKey>, Error> {
        Finder::default().device_key(&self.security_object()?).map(Some)
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        self.candidates(path, Room::Revealed)?.pop().ok_or_else(|| missing(path))?.value
    }

    fn candidates(&self, path: &Path, room: Room) -> Result<Vec<Candidate>, Error> {
        let ((_, identifier), steps) = names(path)?;
        let readable = |value: Result<Value, Error>| match value {
            Ok(Value::Decimal(_)) if room != Room::Revealed => {
                Err(Error::unsupported("a float, or an integer beyond 64 bits, cannot be tested"))
            }
            other => other,
        };
        let found: Vec<_> = self.with_value(path, |whole| {
            let routes = value::routes(whole, steps)?;
            let is_date = birth_date::is_read(identifier, steps, &Form::Scalar(Among::Only, room));
            let value = |route: &value::Route<'_, '_>| match is_date {
                true => birth_date::value_of(whole, room).map(|(_, date)| date),
                false => route.end.to_value(),
            };
            Ok(routes
                .iter()
                .map(|route| readable(value(route)).map_err(|it| it.about(path)))
                .map(|value| Candidate { value, hashed_bytes: 0 })
                .collect())
        })?;
        if found.is_empty() && !steps.contains(&Step::Any) { Err(missing(path)) } else { Ok(found) }
    }

    fn witness(&self, layout: &Layout, choices: &[Option<usize>]) -> Result<Witness, Error> {
        witness::gather(self, layout, choices)
    }

    fn device_signature(&self) -> Result<Option<Signature>, Error> {
        self.device_signed
            .as_ref()
            .map(|bytes| device_signature(bytes, &self.signature))
            .transpose()
    }
}
