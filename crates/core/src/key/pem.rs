//! PEM blocks, at any line width.

use der::Decode;
use der::asn1::{AnyRef, ObjectIdentifier};

use super::material::{damaged, encrypted};
use super::{PublicKey, asn1, file};
use crate::Error;
use crate::text::{decode_base64, escape};

pub(super) const BEGIN: &str = "-----BEGIN ";
pub(super) const END: &str = "-----END ";
const DASHES: &str = "-----";

pub(super) struct Block<'a> {
    pub(super) label: &'a str,
    pub(super) body: &'a str,
}

impl<'a> Block<'a> {
    /// The block that `text` begins with, and its length.
    pub(super) fn split(text: &'a str) -> Result<(Self, usize), Error> {
        let split = || {
            let (label, rest) = text.strip_prefix(BEGIN)?.split_once(DASHES)?;
            let (body, rest) = rest.split_once(END).filter(|(body, _)| !body.contains(BEGIN))?;
            let rest = rest.strip_prefix(label)?.strip_prefix(DASHES)?;
            Some((Self { label, body }, text.len() - rest.len()))
        };
        split().ok_or_else(|| damaged("a PEM block has no matching END line"))
    }

    pub(super) fn holds_key(&self) -> bool {
        ["KEY", "CERTIFICATE", "CERTIFICATE REQUEST"].iter().any(|end| self.label.ends_with(end))
    }

    pub(super) fn key(&self, curve: Option<ObjectIdentifier>) -> Result<PublicKey, Error> {
        let Self { label, body } = *self;
        if body.contains("4,ENCRYPTED") {
            return Err(encrypted(asn1::OPENSSL_PUBLIC_HALF));
        }
        let fault = |cause| damaged(&format!("its PEM block \"{}\" {cause}", escape(label)));
        let bytes = decode_base64(body).ok_or_else(|| fault("is not valid base64"))?;
        if label == "OPENSSH PRIVATE KEY" {
            #[cfg(feature = "openssh")]
            return super::openssh::read_private(&bytes);
            #[cfg(not(feature = "openssh"))]
            return super::needs_openssh();
        }
        // OpenSSL appends its trust settings to the certificate under this label.
        let settings = match AnyRef::from_der_partial(&bytes) {
            Ok((_, rest)) if label == "TRUSTED CERTIFICATE" => rest.len(),
            _ => 0,
        };
        let der = &bytes[..bytes.len() - settings];
        // The content decides, since PKCS#1 under the label of SPKI and the reverse are common.
        asn1::read(der, curve).unwrap_or_else(|| Err(fault("is incomplete or malformed")))
    }
}

pub(super) fn not_a_key(label: &str) -> Error {
    if label.ends_with("SIGNATURE") {
        return file::signature_as_key();
    }
    Error::unreadable(format!(
        "the PEM block \"{}\" is damaged or holds no key; pass a PUBLIC KEY or a CERTIFICATE",
        escape(label)
    ))
}

/// The content of every block with this label, wherever it stands. So a comment can add one, and
/// the caller must trust none for being there.
pub fn decoded_blocks(text: &str, label: &str) -> Result<Vec<Vec<u8>>, Error> {
    let decode = |(start, _)| {
        let bytes = decode_base64(Block::split(&text[start..])?.0.body);
        let fault = || Error::unreadable(format!("a PEM block \"{label}\" is not valid base64"));
        bytes.map(|bytes| bytes.to_vec()).ok_or_else(fault)
    };
    text.match_indices(&format!("{BEGIN}{label}{DASHES}")).map(decode).collect()
}
