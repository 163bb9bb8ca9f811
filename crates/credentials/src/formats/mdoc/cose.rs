//! Signed bytes, algorithms and keys as COSE (RFC 9052 and 9053) writes them.

use heirloom_claims::cbor::{EMBEDDED, Item, Major, write_head, write_string};
use heirloom_engine::Curve;

use super::malformed;
use crate::{Error, Request};

/// How a `Sig_structure` for one signer begins: an array of four, and its context.
pub(super) const SIGNED_PREFIX: &[u8] = b"\x84\x6aSignature1";
/// `DeviceNameSpacesBytes` when the device signs no elements of its own.
pub(super) const NO_DEVICE_ELEMENTS: &[u8] = b"\xd8\x18\x41\xa0";

/// A parameter of a `COSE_Key`: the name of its input, and its label.
pub(super) type Parameter = (&'static str, i128);
pub(super) const KEY_TYPE: Parameter = ("key type", 1);
pub(super) const CURVE: Parameter = ("curve", -1);
pub(super) const COORDINATE_BYTES: usize = 32;

/// How COSE writes the keys and signatures of one kind of holder.
pub(super) struct KeyForm {
    pub(super) key_type: i128,
    pub(super) curve: i128,
    pub(super) coordinates: &'static [Parameter],
    /// The protected header of its signatures.
    pub(super) protected: &'static [u8],
}

impl KeyForm {
    pub(super) fn of(kind: Curve) -> Self {
        let (key_type, curve, coordinates, protected): (_, _, &[_], _) = match kind {
            Curve::P256 => (2, 1, &[("x", -2), ("y", -3)], b"\xa1\x01\x26"),
            Curve::Ed25519 => (1, 6, &[("x", -2)], b"\xa1\x01\x27"),
        };
        Self { key_type, curve, coordinates, protected }
    }
}

pub(super) fn curve_name(curve: Option<i128>) -> &'static str {
    match curve {
        Some(1) => "on P-256",
        Some(2) => "on P-384",
        Some(3) => "on P-521",
        Some(4) => "on X25519",
        Some(5) => "on X448",
        Some(6) => "on Ed25519",
        Some(7) => "on Ed448",
        Some(8) => "on secp256k1",
        Some(256..=259) => "on a Brainpool curve",
        _ => "of another type",
    }
}

/// The parts of a `COSE_Sign1`.
pub(super) struct Sign1<'i, 'a> {
    pub(super) protected: &'a [u8],
    pub(super) unprotected: &'i Item<'a>,
    /// Absent if it is detached.
    pub(super) payload: Option<&'a [u8]>,
    pub(super) signature: &'a [u8],
}

impl<'i, 'a> Sign1<'i, 'a> {
    pub(super) fn read(item: &'i Item<'a>) -> Option<Self> {
        let [protected, unprotected, payload, signature] = item.untagged().as_array()? else {
            return None;
        };
        let (protected, signature) = (protected.as_bytes()?, signature.as_bytes()?);
        Some(Self { protected, unprotected, payload: payload.as_bytes(), signature })
    }

    /// The JOSE name of the algorithm.
    pub(super) fn algorithm(&self) -> Result<&'static str, Error> {
        let header = Item::parse(self.protected).ok();
        let algorithm = header.and_then(|header| header.get(1)?.as_integer());
        Ok(match algorithm.ok_or_else(|| malformed("signature algorithm"))? {
            -7 | -9 => "ES256",
            -8 | -19 => "EdDSA",
            -35 | -51 => "ES384",
            -36 | -52 => "ES512",
            -37 => "PS256",
            -38 => "PS384",
            -39 => "PS512",
            -47 => "ES256K",
            -53 => "Ed448",
            -257 => "RS256",
            -258 => "RS384",
            -259 => "RS512",
            other => {
                return Err(Error::unsupported(format!("COSE algorithm {other} is not supported")));
            }
        })
    }
}

/// The `Sig_structure` that a `COSE_Sign1` signs.
pub(super) fn signed_bytes(protected: &[u8], payload: &[u8]) -> Vec<u8> {
    // Room for three heads, so that growing leaves no copy behind.
    let mut out = Vec::with_capacity(SIGNED_PREFIX.len() + protected.len() + payload.len() + 27);
    out.extend(SIGNED_PREFIX);
    [protected, &[], payload].iter().for_each(|part| write_string(&mut out, Major::Bytes, part));
    out
}

/// Refuses what is no `SessionTranscript` of ISO/IEC 18013-5, or has nothing from a session in it.
pub(crate) fn validate_transcript(transcript: &[u8]) -> Result<(), Error> {
    let outer = Item::parse(transcript)?;
    let inner = outer.embedded().ok();
    let is_null = |item: &Item<'_>| item.encoded == [0xf6];
    let is_optional_bytes = |item: &Item<'_>| is_null(item) || item.untagged().as_bytes().is_some();
    match inner.as_ref().unwrap_or(&outer).as_array() {
        Some(parts @ [engagement, reader_key, _])
            if is_optional_bytes(engagement)
                && is_optional_bytes(reader_key)
                && !parts.iter().all(is_null) =>
        {
            Ok(())
        }
        _ => Err(Error::unreadable(
            "expected an array of the device engagement, the reader's key and the handover, not all null",
        )),
    }
}

/// What the device signs: ISO's `DeviceAuthentication` if the request has a session transcript.
pub(super) fn holder_message(request: &Request, kind: Curve) -> Vec<u8> {
    let Some(transcript) = request.session_transcript() else { return request.holder_message() };
    // A transcript is often kept as `SessionTranscriptBytes`, under tag 24.
    let embedded = Item::parse(transcript).and_then(|item| item.embedded());
    let transcript = embedded.map_or(transcript, |item| item.encoded);

    let mut authentication = Vec::new();
    write_head(&mut authentication, Major::Array, 4);
    write_string(&mut authentication, Major::Text, b"DeviceAuthentication");
    authentication.extend(transcript);
    write_string(&mut authentication, Major::Text, request.doc_type().as_bytes());
    authentication.extend(NO_DEVICE_ELEMENTS);

    let mut payload = Vec::new();
    write_head(&mut payload, Major::Tag, EMBEDDED);
    write_string(&mut payload, Major::Bytes, &authentication);
    signed_bytes(KeyForm::of(kind).protected, &payload)
}
