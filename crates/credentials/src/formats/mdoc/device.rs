//! What an mdoc's device signs, and its signature as a phone sends it.

use heirloom_claims::cbor::{EMBEDDED, Item, Major, write_head, write_string};
use heirloom_core::Signature;
use heirloom_core::key::EcCurve;

use super::cose::{Sign1, signed_bytes};
use super::document::decode;
use crate::holder::KeyType;
use crate::{Error, Request};

/// The heads of a map of no members, and with one added to the last byte of one: as short as it can
/// be, and as encoders write it that leave room for a count.
const MAP_HEADS: [&[u8]; 3] = [b"\xa0", b"\xb8\x00", b"\xb9\x00\x00"];
const HMAC_256: i128 = 5;

/// A key's COSE algorithms, each as its `−1 − n`. The second is the fully specified one.
fn algorithms(key: KeyType) -> &'static [u64] {
    match key {
        KeyType::Ec(EcCurve::P256) => &[6, 8],
        KeyType::Ec(EcCurve::P384) => &[34, 50],
        KeyType::Ec(EcCurve::BrainpoolP256) => &[6, 264],
        KeyType::Ec(EcCurve::BrainpoolP384) => &[34, 266],
        KeyType::Ec(EcCurve::Secp256k1) => &[46],
        KeyType::Ed25519 => &[7, 18],
        KeyType::Rsa { .. } => &[256],
    }
}

/// With a session transcript, each spelling of ISO's `DeviceAuthentication` that devices sign.
pub(super) fn messages(request: &Request, key: KeyType) -> Vec<Vec<u8>> {
    let Some(transcript) = request.session_transcript() else {
        return vec![request.holder_message()];
    };
    // A transcript is often kept as `SessionTranscriptBytes`, under tag 24.
    let embedded = Item::parse(transcript).and_then(|item| item.embedded());
    let transcript = embedded.map_or(transcript, |item| item.encoded);

    let payloads = MAP_HEADS.map(|no_elements| {
        let mut authentication = Vec::new();
        write_head(&mut authentication, Major::Array, 4);
        write_string(&mut authentication, Major::Text, b"DeviceAuthentication");
        authentication.extend(transcript);
        write_string(&mut authentication, Major::Text, request.doc_type().as_bytes());
        authentication.extend(embed(no_elements));
        embed(&authentication)
    });
    let mut messages = Vec::new();
    for (&algorithm, head) in
        algorithms(key).iter().flat_map(|own| MAP_HEADS.map(|head| (own, head)))
    {
        let mut protected = head.to_vec();
        protected[head.len() - 1] += 1;
        write_head(&mut protected, Major::Unsigned, 1);
        write_head(&mut protected, Major::Negative, algorithm);
        messages.extend(payloads.iter().map(|payload| signed_bytes(&protected, payload)));
    }
    messages
}

fn embed(cbor: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    write_head(&mut out, Major::Tag, EMBEDDED);
    write_string(&mut out, Major::Bytes, cbor);
    out
}

/// Reads a `DeviceSignature`, bare or inside anything up to a `DeviceResponse`, as CBOR, hex or
/// base64. Of several documents it takes the one that has `issuer_signature`.
pub(crate) fn device_signature(bytes: &[u8], issuer_signature: &[u8]) -> Result<Signature, Error> {
    let unreadable = || Error::unreadable("this is not a DeviceSignature: expected a COSE_Sign1");
    let cbor = decode(bytes).ok_or_else(unreadable)?;
    let root = Item::parse(&cbor)?;
    let is_own = |document: &&Item<'_>| {
        let auth = document.get("issuerSigned").and_then(|own| Sign1::read(own.get("issuerAuth")?));
        auth.is_some_and(|auth| auth.signature == issuer_signature)
    };
    let document = match root.get("documents").and_then(Item::as_array) {
        Some([only]) => only,
        Some(all) => all.iter().find(is_own).ok_or_else(|| {
            Error::unreadable("none of the DeviceResponse's documents is this credential")
        })?,
        None => &root,
    };
    let signed = document.get("deviceSigned").unwrap_or(document);
    let is_empty =
        |elements: &Item<'_>| elements.embedded().is_ok_and(|it| MAP_HEADS.contains(&it.encoded));
    if !signed.get("nameSpaces").is_none_or(is_empty) {
        return Err(Error::unsupported("elements that the device signed are not supported"));
    }
    let auth = signed.get("deviceAuth").unwrap_or(signed);
    let sign1 = Sign1::read(auth.get("deviceSignature").unwrap_or(auth));
    let header = sign1.as_ref().and_then(|own| Item::parse(own.protected).ok());
    let algorithm = header.as_ref().and_then(|own| own.get(1)?.as_integer());
    if auth.get("deviceMac").is_some() || algorithm == Some(HMAC_256) {
        return Err(Error::unsupported(
            "a device MAC is not supported, as only its reader can check it; the device must sign",
        ));
    }
    let sign1 = sign1.ok_or_else(unreadable)?;
    if algorithm.is_none() || header.is_some_and(|own| own.members().count() > 1) {
        return Err(Error::unsupported(
            "a DeviceSignature's protected header must hold only the algorithm",
        ));
    }
    sign1.algorithm().map(|_| Signature::from_bytes(sign1.signature))
}
