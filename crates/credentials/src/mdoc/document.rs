//! Finding the signed parts in a `DeviceResponse`, a `Document` or an `IssuerSigned`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use zeroize::Zeroizing;

use super::cose::{Sign1, signed_bytes};
use super::{DOC_TYPE, VALIDITY_INFO, malformed};
use crate::cbor::Item;
use crate::error::quote;
use crate::format::{Answer, Document};
use crate::limits::{MAX_BYTES, require_at_most};
use crate::{Error, Format, HolderKind, Request, Time};

/// One document.
pub(super) struct Mdoc {
    /// Its `IssuerSigned`.
    pub(super) issuer_signed: Zeroizing<Vec<u8>>,
    /// Its `DeviceSigned`, if it has one.
    device_signed: Option<Zeroizing<Vec<u8>>>,
    /// The issuer's `Sig_structure`.
    pub(super) signed: Zeroizing<Vec<u8>>,
    signature: Zeroizing<Vec<u8>>,
    algorithm: &'static str,
    key_id: Option<String>,
}

/// Whether `bytes` begin as a CBOR map does, raw or in hex or base64.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    decode(bytes).is_some_and(|cbor| matches!(cbor.first(), Some(0xa0..=0xbf)))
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
pub(crate) fn parse(bytes: &[u8], doc_type: Option<&str>) -> Result<Box<dyn Document>, Error> {
    let cbor = decode(bytes).ok_or_else(|| malformed("encoding"))?;
    require_at_most("the size of the mdoc", cbor.len(), MAX_BYTES)?;
    let root = Item::parse(&cbor)?;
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

impl Mdoc {
    /// Its offsets count from the start of the signed bytes.
    pub(super) fn security_object(&self) -> Result<Item<'_>, Error> {
        let signed = Item::parse(&self.signed)?;
        let object = signed.children[3].wrapped().and_then(|payload| payload.embedded());
        object.map_err(|error| error.about("the mdoc's security object"))
    }

    fn read(document: &Item<'_>) -> Result<Self, Error> {
        let copy = |item: &Item<'_>| Zeroizing::new(item.encoded.to_vec());
        let issuer_signed = document.get("issuerSigned").unwrap_or(document);
        let issuer_auth = issuer_signed.get("issuerAuth").and_then(Sign1::read);
        let issuer_auth = issuer_auth.ok_or_else(|| malformed("issuerAuth"))?;
        let payload = issuer_auth.payload.ok_or_else(|| malformed("security object"))?;
        let key_id = issuer_auth.unprotected.get(4).and_then(Item::as_bytes);
        Ok(Self {
            issuer_signed: copy(issuer_signed),
            device_signed: document.get("deviceSigned").map(copy),
            signed: signed_bytes(issuer_auth.protected, payload).into(),
            signature: issuer_auth.signature.to_vec().into(),
            algorithm: issuer_auth.algorithm()?,
            key_id: key_id.and_then(|id| String::from_utf8(id.to_vec()).ok()),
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

    fn answer(&self, request: &Request, holder: Option<HolderKind>) -> Result<Answer, Error> {
        super::answer::answer(self, request, holder)
    }

    fn signed_at(&self) -> Option<Time> {
        let object = self.security_object().ok()?;
        object.get(VALIDITY_INFO)?.get("signed")?.untagged().as_text()?.parse().ok()
    }

    fn device_signed(&self) -> Option<&[u8]> {
        self.device_signed.as_deref().map(Vec::as_slice)
    }
}
