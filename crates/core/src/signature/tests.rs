use ::rsa::{Pss, pkcs1v15::Pkcs1v15Sign};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use curve25519_dalek::{EdwardsPoint, Scalar};
use ed25519_dalek::{Signer, Verifier};
use num_bigint::BigUint;
use sha1::Sha1;
use sha2::digest::{Digest, FixedOutputReset};
use sha2::{Sha224, Sha256, Sha384, Sha512};

use super::*;
use crate::Algorithm::{self, *};
use crate::ErrorKind::*;
use crate::key::KeyMaterial;
use crate::testing::*;

const MESSAGE: &[u8] = b"first line\nsecond line";

fn verify(key: &PublicKey, message: &[u8], signature: &[u8]) -> Result<Algorithm, Error> {
    key.verify_signature(message, &Signature::parse(signature)?, None)
}

fn checked(key: &PublicKey, message: &[u8], signature: &[u8]) -> CheckedSignature {
    check(key, message, &Signature::parse(signature).unwrap(), None).unwrap()
}

fn pkcs1<D: Digest + der::oid::AssociatedOid>(key: &::rsa::PrivateKey, message: &[u8]) -> Vec<u8> {
    key.sign_with_rng(&mut Seeded::new(0), Pkcs1v15Sign::new::<D>(), &D::digest(message)).unwrap()
}

fn pss<D: Digest + FixedOutputReset>(key: &::rsa::PrivateKey, salt: usize) -> Vec<u8> {
    let scheme = Pss::<D>::new_with_salt(salt);
    key.sign_with_rng(&mut Seeded::new(0), scheme, &D::digest(MESSAGE)).unwrap()
}

fn ecdsa(message: &[u8]) -> p256::ecdsa::Signature {
    p256_pair(0).0.sign(message)
}

fn samples() -> [(PublicKey, Vec<u8>, Algorithm); 5] {
    [
        (rsa_public(&RSA), pkcs1::<Sha256>(&RSA, MESSAGE), Rs256),
        (rsa_public(&RSA), pss::<Sha384>(&RSA, 48), Ps384),
        (p256_pair(0).1, ecdsa(MESSAGE).to_vec(), Es256),
        (p256_pair(0).1, ecdsa(MESSAGE).to_der().as_bytes().to_vec(), Es256),
        (ed25519_pair(0).1, ed25519_pair(0).0.sign(MESSAGE).to_bytes().to_vec(), EdDsa),
    ]
}

#[test]
fn every_encoding_verifies_however_it_is_saved() {
    for (key, signature, algorithm) in samples() {
        assert_eq!(verify(&key, MESSAGE, &signature).unwrap(), algorithm);
        let split = |width, encode: fn(&[u8]) -> String, separator| {
            signature.chunks(width).map(encode).collect::<Vec<_>>().join(separator)
        };
        for text in [
            split(30, |line| hex::encode(line), "\n"),
            split(1, |byte| hex::encode(byte), ":"),
            split(57, |line| STANDARD.encode(line), "\n"),
            format!("RSA-SHA2-256(file)= {}", hex::encode(&signature)),
            format!("0x{}", hex::encode_upper(&signature)),
            format!("\"{}\"", URL_SAFE_NO_PAD.encode(&signature)),
        ] {
            for saved in saved_forms(&text) {
                assert_eq!(verify(&key, MESSAGE, &saved).unwrap(), algorithm, "{text}");
            }
        }
    }
}

#[test]
fn a_changed_byte_or_length_or_message_is_rejected() {
    for (key, signature, _) in samples() {
        for at in 0..signature.len() {
            let mut damaged = signature.clone();
            damaged[at] ^= 1 << (at % 8);
            assert!(verify(&key, MESSAGE, &damaged).unwrap_err().is_rejection());
        }
        let (length, longer) = (signature.len(), [&signature[..], &[0]].concat());
        for damaged in [&signature[..length - 1], &longer, &vec![0; length], &vec![0xff; length]] {
            assert!(verify(&key, MESSAGE, damaged).unwrap_err().is_rejection());
        }
        assert_fails(verify(&key, b"other", &signature), SignatureRejected, "exactly this message");
    }
}

#[test]
fn rsa_padding_hash_and_salt_length_are_found() {
    for secret in [&*RSA, &*ODD_RSA] {
        let found = |signature: Vec<u8>| {
            let checked = checked(&rsa_public(secret), MESSAGE, &signature);
            assert!(matches!(checked.material(), SignatureMaterial::Rsa(s) if **s == signature));
            (checked.algorithm(), checked.salt_length())
        };
        assert_eq!(found(pkcs1::<Sha256>(secret, MESSAGE)), (Rs256, None));
        assert_eq!(found(pkcs1::<Sha384>(secret, MESSAGE)), (Rs384, None));
        assert_eq!(found(pkcs1::<Sha512>(secret, MESSAGE)), (Rs512, None));
        for salt in [0, 20, 32, 64, 222] {
            assert_eq!(found(pss::<Sha256>(secret, salt)), (Ps256, Some(salt)));
        }
        assert_eq!(found(pss::<Sha384>(secret, 1)), (Ps384, Some(1)));
        assert_eq!(found(pss::<Sha512>(secret, 190)), (Ps512, Some(190)));
    }
}

#[test]
fn an_rsa_signature_may_lack_leading_zeros_but_not_exceed_the_modulus() {
    let key = rsa_public(&ODD_RSA);
    let full = (0..).map(|salt| pss::<Sha256>(&ODD_RSA, salt)).find(|s| s[0] == 0).unwrap();
    let checked = checked(&key, MESSAGE, &full[1..]);
    assert!(matches!(checked.material(), SignatureMaterial::Rsa(s) if **s == full));

    let KeyMaterial::Rsa { modulus, .. } = key.material() else { unreachable!() };
    let shifted = BigUint::from_bytes_be(&full) + BigUint::from_bytes_be(modulus);
    assert_fails(verify(&key, MESSAGE, &shifted.to_bytes_be()), SignatureRejected, "not verify");
}

#[test]
fn weak_hashes_are_refused_by_name() {
    let md5 = Pkcs1v15Sign {
        hash_len: Some(16),
        prefix: hex::decode("3020300c06082a864886f70d020505000410").unwrap().into(),
    };
    for (signature, words) in [
        (RSA.sign_with_rng(&mut Seeded::new(0), md5, &[1; 16]).unwrap(), "RSA with MD5"),
        (pkcs1::<Sha1>(&RSA, MESSAGE), "RSA with SHA-1"),
        (pkcs1::<Sha224>(&RSA, MESSAGE), "RSA with SHA-224"),
        (pss::<Sha1>(&RSA, 20), "RSA-PSS with SHA-1"),
        (pss::<Sha224>(&RSA, 0), "RSA-PSS with SHA-224"),
    ] {
        assert_fails(verify(&rsa_public(&RSA), MESSAGE, &signature), Unsupported, words);
    }
}

#[test]
fn a_pinned_algorithm_is_enforced_and_the_right_one_named() {
    let [(key, signature, _), ..] = samples();
    let signature = Signature::parse(&signature).unwrap();
    let pin = |algorithm| key.verify_signature(MESSAGE, &signature, Some(algorithm));
    assert_eq!(pin(Rs256).unwrap(), Rs256);
    assert_fails(pin(Ps256), SignatureRejected, "would as RS256");
    assert_fails(pin(Es256), InvalidOptions, "does not suit this RSA-2048 key");
}

#[test]
fn ecdsa_keeps_a_high_or_low_s_and_leading_zeros() {
    for index in [0, 32] {
        let mut messages = (0u32..).map(u32::to_be_bytes);
        let message = messages.find(|m| ecdsa(m).normalize_s().to_bytes()[index] == 0).unwrap();
        let low = ecdsa(&message).normalize_s();
        for signature in [low, p256::ecdsa::Signature::from_scalars(low.r(), -low.s()).unwrap()] {
            for bytes in [signature.to_der().as_bytes(), &signature.to_vec()] {
                let checked = checked(&p256_pair(0).1, &message, bytes);
                assert_eq!(*checked.material().to_bytes(), signature.to_vec());
            }
        }
    }
}

#[test]
fn ed25519_faults_are_rejected_by_name() {
    let (secret, key) = ed25519_pair(0);
    let sign_with = |nonce: EdwardsPoint, log: Scalar| {
        let nonce = nonce.compress().0;
        let hash = Sha512::digest([&nonce, secret.verifying_key().as_bytes(), MESSAGE].concat());
        let s = log + Scalar::from_bytes_mod_order_wide(&hash.into()) * secret.to_scalar();
        [nonce, s.to_bytes()].concat()
    };
    let honest = sign_with(ED25519_BASEPOINT_POINT, Scalar::ONE);
    let checked = checked(&key, MESSAGE, &honest);
    assert!(matches!(checked.material(), SignatureMaterial::Ed25519(s) if s[..] == honest));

    let mixed = sign_with(ED25519_BASEPOINT_POINT + EIGHT_TORSION[1], Scalar::ONE);
    assert_fails(verify(&key, MESSAGE, &mixed), SignatureRejected, "prime-order subgroup");

    let identity = sign_with(EIGHT_TORSION[0], Scalar::ZERO);
    let lenient = secret.verifying_key().verify(MESSAGE, &identity[..].try_into().unwrap());
    assert!(lenient.is_ok());
    assert_fails(verify(&key, MESSAGE, &identity), SignatureRejected, "identity");

    let order = BigUint::from_bytes_le((-Scalar::ONE).as_bytes()) + 1u8;
    let unreduced = (BigUint::from_bytes_le(&honest[32..]) + order).to_bytes_le();
    let unreduced = [&honest[..32], &unreduced].concat();
    assert_fails(verify(&key, MESSAGE, &unreduced), SignatureRejected, "group's order");
}

#[test]
fn changed_line_ends_are_rejected_and_explained() {
    for (signed, given, words) in [
        ("a\nb", "a\nb\n", "trailing newline removed"),
        ("a\nb", "a\nb\r\n", "trailing newline removed"),
        ("a\n", "a", "trailing newline (LF) added"),
        ("a\r\n", "a", "trailing newline (CRLF) added"),
        ("a\nb\n", "a\r\nb\r\n", "with LF line ends in"),
        ("a\r\nb\r\n", "a\nb\r\n", "with CRLF line ends in"),
        ("a\nb", "a\r\nb\r\n", "LF line ends and the message's trailing newline removed"),
    ] {
        let signature = ecdsa(signed.as_bytes()).to_vec();
        let result = verify(&p256_pair(0).1, given.as_bytes(), &signature);
        assert_fails(result, SignatureRejected, words);
    }
}

#[test]
fn bytes_that_open_like_utf16_stay_bytes() {
    for mark in [&[0xff, 0xfe][..], &[0xfe, 0xff]] {
        let bytes = [mark, &vec![0x65; 64 - mark.len()]].concat();
        assert_eq!(*Signature::parse(&bytes).unwrap().bytes, bytes);
    }
}

#[test]
fn other_files_are_named() {
    let point = hex::encode(p256_pair(0).0.verifying_key().to_sec1_bytes());
    for (file, kind, words) in [
        (point.as_str(), Unreadable, "this is a key"),
        (r#"{"kty": "EC", "crv": "P-521"}"#, Unreadable, "this is a key"),
        ("eyJhbGciOiJFUzI1NiJ9.e30.AAAA\n", Unreadable, "whole token"),
        ("-----BEGIN SSH SIGNATURE-----\n", Unsupported, "SSHSIG"),
        ("Dear reader, hello.", Unreadable, "not complete hex"),
        ("\r\n", Unreadable, "empty"),
        (&"ab".repeat(1025), Unreadable, "too many"),
        (&"a".repeat(Signature::MAX_INPUT_BYTES + 1), OverLimit, "64 KiB"),
    ] {
        assert_fails(Signature::parse(file.as_bytes()), kind, words);
    }
}

#[test]
fn debug_shows_nothing_of_a_signature() {
    assert_eq!(format!("{:?}", Signature::parse(&[0x99; 64]).unwrap()), "Signature { .. }");
}
