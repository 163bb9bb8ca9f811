//! Recognises the form of a key file, and says what the file is when it holds no key.

use super::{PublicKey, asn1, jwk, material, openssh, pem};
use crate::{Error, text};

/// Formats that hold a key but need converting first: how each is recognised, and the remedy.
const FOREIGN_FORMATS: [(&str, &str); 3] = [
    (
        "BEGIN SSH2 PUBLIC KEY",
        "RFC 4716 key files are not supported; convert it with `ssh-keygen -i -f FILE`",
    ),
    (
        "PuTTY-User-Key-File",
        "PuTTY key files are not supported; convert it with `puttygen FILE -L`",
    ),
    ("KEY BLOCK-----", "OpenPGP keys are not supported; pass the key as PEM, JWK or OpenSSH"),
];

pub(super) fn read(bytes: &[u8], kid: Option<&str>) -> Result<PublicKey, Error> {
    if bytes.len() > PublicKey::MAX_INPUT_BYTES {
        return Err(Error::over_limit(format!(
            "the key file is over the limit of {} KiB; pass a file with only the signer's key",
            PublicKey::MAX_INPUT_BYTES / 1024
        )));
    }
    // Binary comes first: a certificate's fields can hold text that looks like another key.
    if let Some(key) = read_binary(bytes) {
        return key;
    }
    let text = text::decode(bytes);
    let text = text::unfence(&text);
    if text.is_empty() {
        return Err(Error::unreadable("the key file is empty"));
    }
    if is_json(text) {
        return jwk::read(text, kid);
    }
    if let Some((_, message)) = FOREIGN_FORMATS.iter().find(|(mark, _)| text.contains(mark)) {
        return Err(Error::unsupported(*message));
    }
    let mut keys = pem::read_all(text);
    keys.extend(openssh::read_lines(text));
    if let Some(key) = only_key(keys, "keep only the signer's key or certificate") {
        return key;
    }
    match text::decode_hex_or_base64(text) {
        Some(decoded) => read_binary(&decoded).unwrap_or_else(|| Err(explain_binary(&decoded))),
        None if text::is_compact_token(text) => Err(Error::unreadable(
            "this is a signed token (JWS or JWT), not a key; pass its issuer's public key",
        )),
        None if text::is_printable(text) => Err(unrecognised()),
        None => Err(explain_binary(bytes)),
    }
}

/// Text before a PEM block or an OpenSSH key can open with a bracket too, as `[host]:22` does.
fn is_json(text: &str) -> bool {
    let (has_jwk, has_pem) = (text.contains("\"kty\""), text.contains(pem::BEGIN));
    (has_jwk && text.starts_with(['{', '['])) || (!has_pem && (has_jwk || text.starts_with('{')))
}

fn read_binary(bytes: &[u8]) -> Option<Result<PublicKey, Error>> {
    match (bytes.first(), bytes.len()) {
        (Some(2 | 3), 33) | (Some(4), 65) => Some(PublicKey::from_p256(bytes)),
        (Some(4), 97) => Some(Err(material::unsupported_type("P-384"))),
        (Some(4), 133) => Some(Err(material::unsupported_type("P-521"))),
        _ => asn1::read(bytes, None),
    }
}

/// The one key among `keys`, which may repeat it, or `None` if there are none.
///
/// A key that cannot be used still counts: it may be the one that the user meant.
pub(super) fn only_key(
    keys: Vec<Result<PublicKey, Error>>,
    remedy: &str,
) -> Option<Result<PublicKey, Error>> {
    let usable = keys.iter().find_map(|key| key.as_ref().ok());
    if keys.iter().all(|key| key.as_ref().ok() == usable) {
        return keys.into_iter().next();
    }
    let unusable = keys.iter().find_map(|key| key.as_ref().err());
    let note = unusable.map(|cause| format!(" (one cannot be used: {cause})")).unwrap_or_default();
    Some(Err(Error::invalid_options(format!("the file holds several keys{note}; {remedy}"))))
}

fn explain_binary(bytes: &[u8]) -> Error {
    match bytes.len() {
        _ if asn1::is_ecdsa_signature(bytes) => signature_as_key(),
        // Guessing could publish a secret as if it were a public key.
        32 => Error::unreadable(
            "32 bare bytes could be a public key or a secret one; pass the key as PEM, JWK or OpenSSH",
        ),
        _ if matches!(bytes, [0x30, 0x81 | 0x82, ..] | [0x30, _, 0x30 | 0x02, ..]) => {
            material::damaged("its DER is cut short, followed by other data or not a key")
        }
        64 | 256..=512 => signature_as_key(),
        _ => unrecognised(),
    }
}

pub(super) fn signature_as_key() -> Error {
    Error::unreadable("this looks like a signature, not a key; pass the signer's public key")
}

fn unrecognised() -> Error {
    Error::unreadable(
        "no key found; expected PEM or DER, a certificate, a JWK or JWKS, or an OpenSSH line",
    )
}
