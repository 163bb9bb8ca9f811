use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use p256::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use pkcs8::pkcs5::pbes2::{Kdf, Parameters, ScryptParams};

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
fn encrypted_pkcs8_needs_its_passphrase() {
    let plain = ed25519_pkcs8(1);
    let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(10, &[1; 16], [2; 16]).unwrap();
    let info = pkcs8::PrivateKeyInfoRef::try_from(&plain[..]).unwrap();
    let encrypted = info.encrypt_with_params(parameters, "open sesame").unwrap();
    let file = pem("ENCRYPTED PRIVATE KEY", encrypted.as_bytes()).into_bytes();
    assert_fails(PrivateKey::parse(&file), PassphraseNeeded, "is encrypted");
    assert_fails(PrivateKey::parse_with_passphrase(&file, b"sesame"), PassphraseNeeded, "is wrong");
    let key = PrivateKey::parse_with_passphrase(&file, b"open sesame").unwrap();
    assert_signs(&key, &ed25519_pair(1).1);
}

#[test]
fn an_impossible_scrypt_cost_is_refused() {
    for (cost, kind) in [(0, Unreadable), (1 << 31, OverLimit), (2, PassphraseNeeded)] {
        let mut parameters =
            Parameters::generate_pbkdf2_sha256_aes256cbc(10, &[1; 16], [2; 16]).unwrap();
        parameters.kdf = Kdf::Scrypt(ScryptParams {
            salt: parameters.kdf.pbkdf2().unwrap().salt,
            cost_parameter: cost,
            block_size: 8,
            parallelization: 1,
            key_length: None,
        });
        let key = pkcs8::EncryptedPrivateKeyInfoRef {
            encryption_algorithm: parameters.into(),
            encrypted_data: der::asn1::OctetStringRef::new(&[0; 64]).unwrap(),
        };
        let file = der::Encode::to_der(&key).unwrap();
        assert_fails(PrivateKey::parse_with_passphrase(&file, b"sesame"), kind, "");
    }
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

#[test]
fn a_cost_of_minutes_is_refused_before_a_passphrase_is_asked_for() {
    for (count, kind) in [(10_000_000, PassphraseNeeded), (10_000_001, OverLimit)] {
        let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(count, &[1; 16], [2; 16]);
        let key = pkcs8::EncryptedPrivateKeyInfoRef {
            encryption_algorithm: parameters.unwrap().into(),
            encrypted_data: der::asn1::OctetStringRef::new(&[0; 64]).unwrap(),
        };
        assert_fails(PrivateKey::parse(&der::Encode::to_der(&key).unwrap()), kind, "");
    }
    let framed = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let public = [framed(b"ssh-ed25519"), framed(ed25519_pair(1).0.verifying_key().as_bytes())];
    for (rounds, kind) in [(1024u32, PassphraseNeeded), (1025, OverLimit)] {
        let cost = [framed(&[1; 16]), rounds.to_be_bytes().into()].concat();
        let cipher = [&b"aes256-ctr"[..], b"bcrypt", &cost].map(framed).concat();
        let keys = [vec![0, 0, 0, 1], framed(&public.concat()), framed(&[0; 144])].concat();
        let file = pem("OPENSSH PRIVATE KEY", &[&b"openssh-key-v1\0"[..], &cipher, &keys].concat());
        assert_fails(PrivateKey::parse(file.as_bytes()), kind, "");
    }
}
