//! A mail server and a state that sign anything.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use heirloom::{KeySet, PrivateKey, Signer};
use sha2::{Digest, Sha256};

use crate::fixture;
use crate::issuer::{SECRET, sign};

/// The record of the key that signs each [`mail`].
pub static RECORD: LazyLock<KeySet> = LazyLock::new(|| {
    let key = STANDARD.encode(SECRET.verifying_key());
    let record = format!(r#"s._domainkey.bank.example. IN TXT "v=DKIM1; k=ed25519; p={key}""#);
    KeySet::parse(record.as_bytes()).unwrap()
});

/// The key that signs each [`passport`].
pub static STATE: LazyLock<PrivateKey> =
    LazyLock::new(|| PrivateKey::parse(&fixture("p256.pem")).unwrap());

/// From the values of `From`, `To`, `Subject` and `Date`, further tags, and the body's one line.
pub fn mail(parts: &[&[u8]]) -> Option<Vec<u8>> {
    let [values @ .., tags, body] = <[_; 6]>::try_from(parts).ok()?;
    let header = |(name, value): (&str, &[u8])| [name.as_bytes(), b":", value, b"\r\n"].concat();
    let headers = ["From", "To", "Subject", "Date"].into_iter().zip(values).flat_map(header);
    let body = [body, b"\r\n"].concat();
    let rest =
        format!(" h=from:to:subject:date; bh={}; b=", STANDARD.encode(Sha256::digest(&body)));
    let first = b"DKIM-Signature: v=1; a=ed25519-sha256; d=bank.example; s=s;";
    let signed = [&Vec::from_iter(headers)[..], first, tags, rest.as_bytes()].concat();
    let signature = STANDARD.encode(sign(&Sha256::digest(&signed)));
    Some([&signed[..], signature.as_bytes(), b"\r\n\r\n", &body].concat())
}

/// EF.SOD and EF.DG1, from the latter and the security object, where `@1` stands for its digest.
pub fn passport(object: &[u8], group: &[u8]) -> Vec<u8> {
    const OBJECT: &[u8] = b"\x06\x06\x67\x81\x08\x01\x01\x01";
    const PKCS: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01";
    const SHA_256: &[u8] = b"\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01";
    const ES256: &[u8] = b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x02";
    const VERSION: &[u8] = b"\x02\x01\x03";
    let object = crate::split(object, b"@1").join(&Sha256::digest(group)[..]);
    let attribute = |name: u8, value: &[u8]| der(0x30, &[PKCS, &[9, name], &der(0x31, &[value])]);
    let attributes =
        [attribute(3, OBJECT), attribute(4, &der(4, &[&Sha256::digest(&object)]))].concat();
    let signature = STATE.sign(&der(0x31, &[&attributes])).unwrap().as_ecdsa().unwrap();
    let signer = [
        VERSION,
        b"\x80\x01\x01",
        SHA_256,
        &der(0xa0, &[&attributes]),
        ES256,
        &der(4, &[&signature[..]]),
    ];
    let content = der(0x30, &[OBJECT, &der(0xa0, &[&der(4, &[&object])])]);
    let data =
        der(0x30, &[VERSION, &der(0x31, &[SHA_256]), &content, &der(0x31, &[&der(0x30, &signer)])]);
    [&der(0x77, &[&der(0x30, &[PKCS, &[7, 2], &der(0xa0, &[&data])])]), group].concat()
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let length = match content.len() as u16 {
        short @ ..128 => vec![short as u8],
        medium @ ..256 => vec![0x81, medium as u8],
        long => [&[0x82][..], &long.to_be_bytes()].concat(),
    };
    [&[tag][..], &length, &content].concat()
}
