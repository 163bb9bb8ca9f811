mod openssh;
mod openssl;
mod rsa;
mod tools;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use p256::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};

use super::*;
use crate::ErrorKind::*;
use crate::testing::{assert_fails, ed25519_pair, p256_pair, saved_forms};

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", STANDARD.encode(der))
}

fn ed25519_pkcs8(seed: u8) -> Vec<u8> {
    [hex::decode("302e020100300506032b657004220420").unwrap(), vec![seed; 32]].concat()
}

#[track_caller]
fn assert_signs(key: &PrivateKey, public: &PublicKey) {
    assert_eq!(key.public_key(), public);
    public.verify_signature(b"message", &key.sign(b"message").unwrap(), None).unwrap();
}

#[test]
fn every_private_form_signs_for_its_public_key() {
    let (secret, p256) = p256_pair(1);
    let secret = p256::SecretKey::from(secret);
    let (seed, ed25519) = ed25519_pair(1);
    let [x, d] =
        [seed.verifying_key().to_bytes(), seed.to_bytes()].map(|b| URL_SAFE_NO_PAD.encode(b));
    for (text, public) in [
        (secret.to_pkcs8_pem(LineEnding::LF).unwrap().to_string(), &p256),
        (secret.to_sec1_pem(LineEnding::LF).unwrap().to_string(), &p256),
        (pem("PRIVATE KEY", &ed25519_pkcs8(1)), &ed25519),
        (format!(r#"{{"kty": "OKP", "crv": "Ed25519", "x": "{x}", "d": "{d}"}}"#), &ed25519),
    ] {
        for bytes in saved_forms(&text) {
            assert_signs(&PrivateKey::parse(&bytes).unwrap(), public);
        }
    }
    assert_signs(&PrivateKey::parse(secret.to_pkcs8_der().unwrap().as_bytes()).unwrap(), &p256);
    assert_signs(&PrivateKey::parse(&ed25519_pkcs8(1)).unwrap(), &ed25519);
}

#[test]
fn keys_that_cannot_sign_are_refused_by_name() {
    let public = p256_pair(1).0.verifying_key().to_public_key_pem(LineEnding::LF).unwrap();
    assert_fails(PrivateKey::parse(public.as_bytes()), Unreadable, "this is a public key");
    let two = pem("PRIVATE KEY", &ed25519_pkcs8(1)) + &pem("PRIVATE KEY", &ed25519_pkcs8(2));
    assert_fails(PrivateKey::parse(two.as_bytes()), InvalidOptions, "several private keys");
    let x = URL_SAFE_NO_PAD.encode(ed25519_pair(1).0.verifying_key());
    let mismatched = format!(r#"{{"kty": "OKP", "crv": "Ed25519", "x": "{x}", "d": "{x}"}}"#);
    assert_fails(PrivateKey::parse(mismatched.as_bytes()), Unreadable, "do not belong together");
    assert_fails(PrivateKey::parse(b""), Unreadable, "empty");
}

#[test]
fn signing_twice_takes_two_nonces() {
    let p256 = PrivateKey::from_halves(p256_pair(1).1, &p256_pair(1).0.to_bytes()).unwrap();
    for key in [p256, PrivateKey::parse(&ed25519_pkcs8(1)).unwrap()] {
        // Both kinds of signature are 64 bytes, and start with the nonce.
        let [first, second] =
            [(); 2].map(|()| *key.sign(b"message").unwrap().as_ed25519().unwrap());
        assert_ne!(first[..32], second[..32]);
        assert_eq!(format!("{key:?}"), "PrivateKey { .. }");
    }
}
