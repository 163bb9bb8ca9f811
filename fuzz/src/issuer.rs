//! An issuer who signs anything, so that an input gets past its signature and its digests.
//!
//! In each part, `@1` stands for the digest of the part after the first, and so on up to `@9`.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signer, SigningKey};
use heirloom::PublicKey;
use sha2::{Digest, Sha256};

use crate::split;

pub(crate) static SECRET: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::from_bytes(&[7; 32]));

/// The key that every credential from [`issue`] is signed under.
pub static KEY: LazyLock<PublicKey> = LazyLock::new(|| {
    let x = base64(SECRET.verifying_key().as_bytes());
    PublicKey::parse(format!(r#"{{"kty":"OKP","crv":"Ed25519","x":"{x}"}}"#).as_bytes()).unwrap()
});

/// Signs a JSON payload with its disclosures, a security object with its items, or a
/// TBSCertificate.
pub fn issue(parts: &[&[u8]]) -> Option<Vec<u8>> {
    match parts.first()?.first()? {
        0x30 => Some(certificate(parts[0])),
        0xa0..=0xbf => Some(mdoc(parts)),
        _ => Some(token(parts)),
    }
}

fn token(parts: &[&[u8]]) -> Vec<u8> {
    let parts = link(parts, |json| base64(json).into(), |digest| base64(digest).into());
    let signed = [base64(br#"{"alg":"EdDSA"}"#).as_bytes(), b".", &parts[0]].concat();
    let mut token = [&signed[..], b".", base64(&sign(&signed)).as_bytes()].concat();
    if parts.len() > 1 {
        token.extend([b"~", &parts[1..].join(&b'~')[..], b"~"].concat());
    }
    token
}

fn mdoc(parts: &[&[u8]]) -> Vec<u8> {
    const PROTECTED: &[u8] = b"\x43\xa1\x01\x27";
    let head = |major: u8, count: usize| match count {
        0..24 => vec![major << 5 | count as u8],
        24..256 => vec![major << 5 | 24, count as u8],
        _ => [&[major << 5 | 25][..], &(count as u16).to_be_bytes()].concat(),
    };
    let string = |bytes: &[u8]| [&head(2, bytes.len()), bytes].concat();
    let parts = link(parts, |cbor| [b"\xd8\x18", &string(cbor)[..]].concat(), <[u8]>::to_vec);
    let payload = string(&parts[0]);
    let signature = sign(&[b"\x84\x6aSignature1", PROTECTED, b"\x40", &payload].concat());
    let items = [head(4, parts.len() - 1), parts[1..].concat()].concat();
    let sign1 = [b"\x84", PROTECTED, b"\xa0", &payload, &string(&signature)].concat();
    [&b"\xa2\x6anameSpaces\xa1\x62ns"[..], &items, b"\x6aissuerAuth", &sign1].concat()
}

fn certificate(signed: &[u8]) -> Vec<u8> {
    let body = [signed, b"\x30\x05\x06\x03\x2b\x65\x70\x03\x41\0", &sign(signed)].concat();
    [&b"\x30\x82"[..], &(body.len() as u16).to_be_bytes(), &body].concat()
}

/// Encodes each part, with the digests of the later ones in place.
fn link(
    parts: &[&[u8]],
    encode: impl Fn(&[u8]) -> Vec<u8>,
    spell: fn(&[u8]) -> Vec<u8>,
) -> Vec<Vec<u8>> {
    let mut encoded = vec![Vec::new(); parts.len()];
    for index in (0..parts.len()).rev() {
        let mut part = parts[index].to_vec();
        for (later, bytes) in encoded.iter().enumerate().take(10).skip(index + 1) {
            part =
                split(&part, &[b'@', b'0' + later as u8]).join(&spell(&Sha256::digest(bytes))[..]);
        }
        encoded[index] = encode(&part);
    }
    encoded
}

pub(crate) fn sign(message: &[u8]) -> [u8; 64] {
    SECRET.sign(message).to_bytes()
}

fn base64(bytes: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}
