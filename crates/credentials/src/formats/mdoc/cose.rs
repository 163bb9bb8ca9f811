//! Signed bytes and algorithms as COSE (RFC 9052 and 9053) writes them.

use heirloom_claims::cbor::{Item, Major, write_string};

use super::malformed;
use crate::Error;

/// How a `Sig_structure` for one signer begins: an array of four, and its context.
pub(super) const SIGNED_PREFIX: &[u8] = b"\x84\x6aSignature1";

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

    pub(super) fn key_id(&self) -> Option<String> {
        String::from_utf8(self.unprotected.get(4)?.as_bytes()?.to_vec()).ok()
    }

    /// The certificates in either header's `x5chain`, which has a sole one bare.
    pub(super) fn chain(&self) -> Vec<Vec<u8>> {
        let protected = Item::parse(self.protected).ok();
        let chain = protected.iter().chain([self.unprotected]).find_map(|header| header.get(33));
        let all =
            chain.into_iter().flat_map(|own| own.as_array().unwrap_or(std::slice::from_ref(own)));
        all.filter_map(Item::as_bytes).map(Vec::from).collect()
    }

    /// The JOSE name of the algorithm.
    pub(super) fn algorithm(&self) -> Result<&'static str, Error> {
        let header = Item::parse(self.protected).ok();
        let algorithm = header.and_then(|header| header.get(1)?.as_integer());
        Ok(match algorithm.ok_or_else(|| malformed("signature algorithm"))? {
            -7 | -9 => "ES256",
            -8 | -19 => "EdDSA",
            -35 | -51 => "ES384",
            -36 => "ES512",
            -37 => "PS256",
            -38 => "PS384",
            -39 => "PS512",
            -47 => "ES256K",
            -52 => "ESP512",
            -53 => "Ed448",
            -257 => "RS256",
            -258 => "RS384",
            -259 => "RS512",
            -265 => "ESB256",
            -266 => "ESB320",
            -267 => "ESB384",
            -268 => "ESB512",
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
