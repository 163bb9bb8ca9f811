//! Signatures: reading them, and checking them in the clear.

mod check;
#[cfg(test)]
mod conformance;
mod ecdsa;
mod ed25519;
mod hash;
mod line_ends;
mod rsa;
mod search;
#[cfg(test)]
mod tests;

use std::fmt;

pub use check::{CheckedSignature, SignatureMaterial, check, holds};
pub(crate) use check::{verify, wide};
pub use ecdsa::likely_signers;
pub use search::{find_evenly, hash_in_vain};
use zeroize::Zeroizing;

use crate::{Error, ErrorKind, PublicKey, text};

/// Twice the longest supported signature, so that one for a larger RSA key is told its length.
const MAX_DECODED_BYTES: usize = 1024;

/// A signature, which is the secret that a proof hides.
///
/// It is zeroised on drop, and `Debug` shows nothing of it. The key that it is checked against
/// decides how its bytes are understood.
#[derive(Clone)]
pub struct Signature {
    bytes: Zeroizing<Vec<u8>>,
}

impl Signature {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = 64 * 1024;

    /// Takes the bytes of a signature as they are, where [`parse`](Self::parse) would recognise
    /// their form. They are judged when the signature is checked.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { bytes: Zeroizing::new(bytes.to_vec()) }
    }

    /// A FIDO security key's answer, for a ring that lists it as an `sk-` key. Its bytes are the
    /// `signature`, the flags and the big-endian counter, in OpenSSH's order.
    pub fn from_security_key(signature: &[u8], flags: u8, counter: u32) -> Self {
        Self { bytes: Zeroizing::new([signature, &[flags], &counter.to_be_bytes()].concat()) }
    }

    /// The bare signature of a security key, and its flags and counter.
    #[doc(hidden)]
    pub fn split_security_key(&self) -> Option<(Self, &[u8; 5])> {
        self.bytes.split_last_chunk().map(|(bare, status)| (Self::from_bytes(bare), status))
    }

    /// Reads a signature given as bytes, hex, base64 or base64url.
    ///
    /// ECDSA may be DER or `r‖s`, with a high or a low `s`.
    ///
    /// # Errors
    ///
    /// If the input is empty, too long, or recognisably something else, such as a key.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_INPUT_BYTES {
            return Err(Error::over_limit(format!(
                "the signature file is over the limit of {} KiB; is it the message?",
                Self::MAX_INPUT_BYTES / 1024
            )));
        }
        // Every other error from the key reader is about a key that it recognised.
        if !PublicKey::parse(bytes).is_err_and(|error| error.kind() == ErrorKind::Unreadable) {
            return Err(Error::unreadable(
                "this is a key or a certificate, not a signature; pass the signature that it made",
            ));
        }
        let text = text::decode(bytes);
        // NUL is dropped from text, but a run of it is a binary signature, if a worthless one.
        let is_text = text::is_printable(&text) && !bytes.windows(3).any(|run| run == [0; 3]);
        let bytes = if is_text {
            // `openssl dgst -hex` prints `RSA-SHA2-256(file)= ` first.
            let unlabelled = text.split_once(")= ").map_or(text.as_str(), |(_, digits)| digits);
            text::decode_hex_or_base64(unlabelled).ok_or_else(|| explain_text(&text))?
        } else {
            Zeroizing::new(bytes.to_vec())
        };
        match bytes.len() {
            0 => Err(Error::unreadable("the signature file is empty")),
            1..=MAX_DECODED_BYTES => Ok(Self { bytes }),
            _ => Err(Error::unreadable(
                "these bytes are too many for a signature; pass the bare signature, without the \
                 message or a container such as CMS",
            )),
        }
    }

    /// `r‖s`, if the bytes can be a P-256 signature. Of two readings, this is the first.
    pub fn as_ecdsa(&self) -> Option<Zeroizing<[u8; 64]>> {
        let readings = ecdsa::readings(crate::key::EcCurve::P256, &self.bytes);
        readings.first()?[..].try_into().ok().map(Zeroizing::new)
    }

    pub fn as_ed25519(&self) -> Option<&[u8; 64]> {
        self.bytes.as_slice().try_into().ok()
    }
}

fn explain_text(text: &str) -> Error {
    if text.contains("-----BEGIN ") {
        Error::unsupported(
            "this is an armoured container (SSHSIG, OpenPGP, CMS or PEM); pass the bare signature, \
             with the bytes that it signs as the message",
        )
    } else if text::is_compact_token(text) {
        Error::unreadable(
            "this is a whole token (JWS or JWT); its signature is the part after the second dot, \
             and its message the part before that dot",
        )
    } else {
        Error::unreadable(
            "the signature is text, but not complete hex, base64 or base64url; pass the signature \
             alone, with no label around it",
        )
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signature").finish_non_exhaustive()
    }
}
