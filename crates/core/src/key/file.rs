//! Lists the entries of a key file in memory, and says what the file is when it holds no key.

use super::entry::{Entry, Form};
use super::scanner::{Remainder, scan};
use super::{KeySet, LeftOut, MAX_KEY_BYTES, PublicKey, asn1, material, pem};
use crate::{Error, text};

type Entries = (Vec<Entry>, LeftOut);

/// One entry or more, and those that were left out undecoded.
pub fn entries(bytes: &[u8]) -> Result<Entries, Error> {
    if bytes.len() > PublicKey::MAX_INPUT_BYTES {
        return Err(Error::over_limit("the key file is over the limit of 32 MiB; check the path"));
    }
    if bytes.len() > MAX_KEY_BYTES {
        return list(bytes, unrecognised);
    }
    // Binary comes first: a certificate's fields can hold text that looks like another key.
    let bare = |bytes: &[u8]| {
        asn1::read_binary(bytes)
            .map(|_| (vec![Entry::new(1, Form::Bare(bytes.to_vec().into()))], LeftOut::default()))
    };
    if let Some(entries) = bare(bytes) {
        return Ok(entries);
    }
    let mut text = text::decode(bytes);
    if text::unfence(&text).is_empty() {
        return Err(Error::unreadable("the key file is empty"));
    }
    // PEM and OpenSSH lines can pass for base64url too, so bytes that are no key decide nothing.
    let decoded = text::decode_hex_or_base64(&text);
    if let Some(entries) = decoded.as_ref().and_then(|decoded| bare(decoded)) {
        return Ok(entries);
    }
    let is_printable = text::is_printable(&text);
    if !is_printable
        && (is_der(bytes)
            || text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace() && c != '\x1b'))
    {
        return Err(explain_binary(bytes));
    }
    let listed = list(bytes, || match &decoded {
        Some(decoded) => explain_binary(decoded),
        None if text::is_compact_token(text::unfence(&text)) => Error::unreadable(
            "this is a signed token (JWS or JWT), not a key; pass its issuer's public key",
        ),
        None if is_printable => unrecognised(),
        None => explain_binary(bytes),
    });
    if listed.is_ok() || text.contains('\n') {
        return listed;
    }
    // Carriage returns may end all lines, where that cannot let a comment add a second key.
    text = text.replace('\r', "\n").into();
    let is_one_key = |(entries, _): &Entries| {
        let first = entries[0].key().ok();
        entries.iter().all(|entry| entry.key().ok() == first)
    };
    list(text.as_bytes(), unrecognised).ok().filter(is_one_key).map_or(listed, Ok)
}

fn list(mut bytes: &[u8], explain: impl FnOnce() -> Error) -> Result<Entries, Error> {
    let mut entries = Vec::new();
    let remainder = scan(&mut bytes, &mut |entry| {
        if entries.len() == KeySet::MAX_KEYS {
            return Err(Error::over_limit(
                "the file has more than 65,536 keys, which is the limit",
            ));
        }
        entries.push(entry);
        Ok(())
    })?;
    match remainder {
        _ if !entries.is_empty() => Ok((entries, remainder.left_out)),
        Remainder { other_label: Some(label), .. } => Err(pem::not_a_key(&label)),
        Remainder { has_json: true, .. } => Err(Error::unsupported(
            "the JSON holds no signing key (keys marked for encryption are passed over)",
        )),
        _ => Err(explain()),
    }
}

fn is_der(bytes: &[u8]) -> bool {
    matches!(bytes, [0x30, 0x81 | 0x82, ..] | [0x30, _, 0x30 | 0x02, ..])
}

fn explain_binary(bytes: &[u8]) -> Error {
    match bytes.len() {
        _ if asn1::is_ecdsa_signature(bytes) => signature_as_key(),
        // Guessing could publish a secret as if it were a public key.
        32 => Error::unreadable(
            "32 bare bytes could be a public key or a secret one; pass the key as PEM, JWK or OpenSSH",
        ),
        _ if is_der(bytes) => {
            material::damaged("its DER is cut short, followed by other data or not a key")
        }
        64 | 256..=512 => signature_as_key(),
        _ => unrecognised(),
    }
}

pub(super) fn signature_as_key() -> Error {
    Error::unreadable("this looks like a signature, not a key; pass the signer's public key")
}

pub fn unrecognised() -> Error {
    Error::unreadable(
        "no key found; expected PEM or DER, a certificate, a JWK or JWKS, or an OpenSSH line",
    )
}
