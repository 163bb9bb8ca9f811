//! X.509 certificates.

mod circuit;
mod field;
mod plan;

use heirloom_core::Error;

pub(crate) use self::circuit::build;
use crate::SizeClass;
use crate::ladder::Ladder;

/// The whole element that identifies the subjectAltName extension, 2.5.29.17.
const ALT_NAME_ID: &[u8] = b"\x06\x03\x55\x1d\x11";

/// The one way DER writes a SubjectPublicKeyInfo of this kind: a prefix, then so many bytes of key.
fn key_layout(kind: heirloom_engine::Curve) -> (&'static [u8], usize) {
    match kind {
        heirloom_engine::Curve::P256 => (
            b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
              \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00\x04",
            64,
        ),
        heirloom_engine::Curve::Ed25519 => {
            (b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00", 32)
        }
    }
}

/// The only public size: the capacity for the TBSCertificate.
fn capacity(sizes: &[usize]) -> Result<usize, Error> {
    let &[signed] = sizes else {
        return Err(Error::damaged_presentation("it states impossible sizes"));
    };
    Ladder::SIGNED.check(signed)
}

pub(crate) fn size_classes(sizes: &[usize]) -> Result<Vec<SizeClass>, Error> {
    Ok(vec![SizeClass { name: "signed part", bytes: capacity(sizes)?, hashed: true }])
}
