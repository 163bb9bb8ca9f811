//! Published keys, each compared with the same key in another form.

use sha2::{Digest, Sha256};

use crate::testing::{assert_fails, vector};
use crate::{ErrorKind, PublicKey, text};

fn key(path: &str) -> PublicKey {
    PublicKey::parse(&vector(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn published_keys_match_their_spki_and_its_hash() {
    for (path, case) in [
        ("oidc/oidc-core/jwks.json", "oidc-core-rs256"),
        ("rfc7515/a2-rs256.jwk.json", "rfc7515-a2-rs256"),
        ("rfc7515/a3-es256.jwk.json", "rfc7515-a3-es256"),
        ("rfc7520/4.1-rs256.jwk.json", "rfc7520-4_1-rs256"),
        ("rfc7520/4.2-ps384.jwk.json", "rfc7520-4_2-ps384"),
        ("rfc8037/a4-eddsa.jwk.json", "rfc8037-a4-eddsa"),
        ("sd-jwt/issuer.jwk.json", "sdjwt-5_1-issued"),
        ("mdoc/annex-d/ds-cert.pem", "mdoc-annex-d-issuer-auth"),
        ("sshsig/openssh/ecdsa.pub", "sshsig-openssh-ecdsa"),
        ("sshsig/openssh/ecdsa_sk_webauthn.pub", "sshsig-openssh-ecdsa-sk-webauthn"),
        ("sshsig/openssh/ed25519.pub", "sshsig-openssh-ed25519"),
        ("sshsig/openssh/rsa.pub", "sshsig-openssh-rsa"),
        ("x509/amazon-rsa2048-leaf/issuer.pem", "x509-amazon-rsa2048-leaf"),
        ("x509/amazon-rsa4096-intermediate/issuer.pem", "x509-amazon-rsa4096-intermediate"),
        ("x509/amazon-p256-intermediate/issuer.pem", "x509-amazon-p256-intermediate"),
        ("x509/ed25519-test-leaf/issuer.pem", "x509-ed25519-test-leaf"),
        ("x509/rfc8410-ed25519/issuer-key.pem", "x509-rfc8410-ed25519"),
    ] {
        let spki_path = format!("cases/{case}/key.pem");
        assert_eq!(key(path), key(&spki_path), "{path}");
        let pem = String::from_utf8(vector(&spki_path)).unwrap();
        let der = text::decode_base64(pem.split("-----").nth(2).unwrap()).unwrap();
        assert_eq!(key(path).fingerprint()[..], Sha256::digest(&der)[..], "{path}");
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn security_key_lines_are_read() {
    assert_eq!(key("sshsig/openssh/ecdsa_sk.pub").description(), "P-256");
    assert_eq!(key("sshsig/openssh/ed25519_sk.pub").description(), "Ed25519");
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn published_files_without_a_usable_key_are_named() {
    for (path, kind, words) in [
        ("rfc7515/a4-es512.jwk.json", ErrorKind::Unsupported, "P-521"),
        ("x509/rfc8410-ed25519/cert.pem", ErrorKind::Unsupported, "X25519"),
        ("sshsig/openssh/rsa.sig", ErrorKind::Unreadable, "a signature"),
        ("rfc7515/a2-rs256.jws", ErrorKind::Unreadable, "token"),
    ] {
        assert_fails(PublicKey::parse(&vector(path)), kind, words);
    }
}
