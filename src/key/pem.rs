//! PEM blocks, found anywhere in a text and at any line width.

use der::Decode;
use der::asn1::{AnyRef, ObjectIdentifier};

use super::material::{damaged, encrypted};
use super::{PublicKey, asn1, file, openssh};
use crate::Error;
use crate::text::{decode_base64, escape};

pub(super) const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";

/// Reads every block that holds a key. Blocks of other kinds are an error only on their own.
pub(super) fn read_all(text: &str) -> Vec<Result<PublicKey, Error>> {
    let mut keys = Vec::new();
    let mut curve = None;
    let mut other_label = None;
    for block in text.split(BEGIN).skip(1) {
        let Some((label, body)) = split_block(block) else {
            keys.push(Err(damaged("a PEM block has no matching END line")));
            continue;
        };
        if label == "EC PARAMETERS" {
            curve = decode_base64(body).and_then(|der| ObjectIdentifier::from_der(&der).ok());
        }
        if ["KEY", "CERTIFICATE", "CERTIFICATE REQUEST"].iter().any(|end| label.ends_with(end)) {
            keys.push(read_block(label, body, curve));
        } else {
            other_label = Some(label);
        }
    }
    if let (true, Some(label)) = (keys.is_empty(), other_label) {
        keys.push(Err(not_a_key(label)));
    }
    keys
}

/// The label and the body of each whole block.
pub(crate) fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(BEGIN).skip(1).filter_map(split_block)
}

/// Splits what follows `BEGIN` into its label and its body.
fn split_block(block: &str) -> Option<(&str, &str)> {
    let (label, rest) = block.split_once(DASHES)?;
    let (body, trailer) = rest.split_once(END)?;
    trailer.strip_prefix(label)?.starts_with(DASHES).then_some((label, body))
}

fn read_block(
    label: &str,
    body: &str,
    curve: Option<ObjectIdentifier>,
) -> Result<PublicKey, Error> {
    if body.contains("4,ENCRYPTED") {
        return Err(encrypted(asn1::OPENSSL_PUBLIC_HALF));
    }
    let fault = |cause| damaged(&format!("its PEM block \"{}\" {cause}", escape(label)));
    let bytes = decode_base64(body).ok_or_else(|| fault("is not valid base64"))?;
    if label == "OPENSSH PRIVATE KEY" {
        return openssh::read_private(&bytes);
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

fn not_a_key(label: &str) -> Error {
    if label.ends_with("SIGNATURE") {
        return file::signature_as_key();
    }
    Error::unreadable(format!(
        "the PEM block \"{}\" is not a supported key; pass a PUBLIC KEY or a CERTIFICATE",
        escape(label)
    ))
}
