//! X.509 certificates (RFC 5280).
//!
//! | Module | Its job |
//! |---|---|
//! | `element`, `certificate`, `algorithm`, `extensions` | The holder's decoder |
//! | `field`, `plan` | From paths and tests to what must be proved |
//! | `answer` | The same checks in the clear, and the prover's inputs |
//! | `header`, `walk` | DER in the circuit: one element at a hidden offset, and a whole list |
//! | `validity`, `circuit` | The relation |

mod algorithm;
mod answer;
mod certificate;
mod circuit;
mod element;
mod extensions;
mod field;
mod header;
mod plan;
#[cfg(test)]
mod tests;
mod validity;
mod walk;

pub(crate) use certificate::{parse, recognises};
pub(crate) use circuit::build;

use crate::limits::Ladder;
use crate::{Error, HolderKind, SizeClass};

/// The names of the prover's inputs.
mod advice {
    use super::field::List;

    pub(super) const SIGNED: &str = "certificate";
    /// Whether an optional element is there.
    pub(super) const PRESENT: &str = "is present";
    /// Where the subjectAltName's identifier begins.
    pub(super) const EXTENSION: &str = "extension offset";

    /// Where an attribute's type, or an alternative name, begins.
    pub(super) fn value(list: List) -> &'static str {
        match list {
            List::Subject => "attribute offset",
            List::AltNames => "name offset",
        }
    }
}

mod tag {
    pub(super) const BOOLEAN: u8 = 0x01;
    pub(super) const INTEGER: u8 = 0x02;
    pub(super) const BIT_STRING: u8 = 0x03;
    pub(super) const OCTET_STRING: u8 = 0x04;
    pub(super) const OID: u8 = 0x06;
    pub(super) const UTC_TIME: u8 = 0x17;
    pub(super) const GENERALIZED_TIME: u8 = 0x18;
    pub(super) const SEQUENCE: u8 = 0x30;
    pub(super) const SET: u8 = 0x31;
    /// UTF8String, PrintableString and IA5String, whose bytes are all UTF-8.
    pub(super) const TEXTS: [u8; 3] = [0x0c, 0x13, 0x16];

    pub(super) const VERSION: u8 = 0xa0;
    pub(super) const UNIQUE_IDS: [u8; 2] = [0x81, 0x82];
    pub(super) const EXTENSIONS: u8 = 0xa3;
    pub(super) const EMAIL: u8 = 0x81;
    pub(super) const DNS: u8 = 0x82;
}

/// The whole element that identifies the subjectAltName extension, 2.5.29.17.
const ALT_NAME_ID: &[u8] = b"\x06\x03\x55\x1d\x11";

/// The one way DER writes a SubjectPublicKeyInfo of this kind: a prefix, then so many bytes of key.
fn key_layout(kind: HolderKind) -> (&'static [u8], usize) {
    match kind {
        HolderKind::P256 => (
            b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
              \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00\x04",
            64,
        ),
        HolderKind::Ed25519 => (b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00", 32),
    }
}

/// The only public size: the capacity for the TBSCertificate.
fn capacity(sizes: &[usize]) -> Result<usize, Error> {
    let &[signed] = sizes else { return Err(crate::error::damaged("it states impossible sizes")) };
    Ladder::SIGNED.check(signed)
}

pub(crate) fn size_classes(sizes: &[usize]) -> Result<Vec<SizeClass>, Error> {
    Ok(vec![SizeClass { name: "signed part", bytes: capacity(sizes)?, hashed: true }])
}
