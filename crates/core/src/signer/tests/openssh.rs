//! OpenSSH's private keys.

use ssh_key::{Cipher, Kdf};

use super::tools::*;
use super::*;

fn framed(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().flat_map(|bytes| [&(bytes.len() as u32).to_be_bytes(), *bytes].concat()).collect()
}

fn public_blob() -> Vec<u8> {
    framed(&[b"ssh-ed25519", ed25519_pair(1).0.verifying_key().as_bytes()])
}

fn container(cipher: &str, rounds: u32, private: &[u8]) -> Vec<u8> {
    let cost = [framed(&[&[1; 16]]), rounds.to_be_bytes().into()].concat();
    let scheme = framed(&[cipher.as_bytes(), b"bcrypt", &cost]);
    [b"openssh-key-v1\0", &scheme[..], &[0, 0, 0, 1], &framed(&[&public_blob(), private])].concat()
}

/// The private section is 144 bytes before its padding.
fn padded_with(padding: impl Iterator<Item = u8>) -> Vec<u8> {
    let rest = framed(&[&ed25519_pair(1).0.to_keypair_bytes(), b"thirteen byte"]);
    let mut private = [vec![7; 8], public_blob(), rest, padding.collect()].concat();
    let kdf = Kdf::Bcrypt { salt: vec![1; 16], rounds: 1 };
    let (key, iv) = kdf.derive_key_and_iv(Cipher::Aes256Ctr, "sesame").unwrap();
    Cipher::Aes256Ctr.encrypt(&key, &iv, &mut private).unwrap();
    container("aes256-ctr", 1, &private)
}

#[test]
fn every_cipher_opens() {
    let listed = std::process::Command::new("ssh").args(["-Q", "cipher"]).output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    assert!(listed.contains("aes256-ctr"));
    for cipher in listed.lines() {
        for key_type in ["ed25519", "ecdsa"] {
            let (file, public) = ssh_keygen(&format!("-t {key_type} -Z {cipher}"), "sesame");
            assert_opens(&file, &public, cipher);
        }
    }
}

#[test]
fn padding_may_be_whole_blocks() {
    for length in [0, 16, 32, 272] {
        let file = padded_with((1..=length).map(|position: u32| position as u8));
        assert_opens(&file, &ed25519_pkcs8(1), "padding");
    }
    assert_fails(open(&padded_with(2..18)), Unreadable, "malformed");
}

#[test]
fn what_cannot_open_is_refused_before_a_passphrase_is_asked_for() {
    for (cipher, rounds, length, kind, words) in [
        ("aes256-ctr", 1024, 144, PassphraseNeeded, "is encrypted"),
        ("aes256-ctr", 1025, 144, OverLimit, "bcrypt rounds"),
        ("aes256-ctr", u32::MAX, 144, OverLimit, "bcrypt rounds"),
        ("aes256-ctr", 0, 144, Unreadable, "parameters"),
        ("aes256-ctr", 1, 143, Unreadable, "cut short"),
        ("aes256-gcm@openssh.com", 1, 144, Unreadable, "cut short"),
        ("blowfish-cbc", 1, 144, Unsupported, "blowfish-cbc"),
    ] {
        assert_fails(PrivateKey::parse(&container(cipher, rounds, &vec![0; length])), kind, words);
    }
    let (p384, _) = ssh_keygen("-t ecdsa -b 384", "sesame");
    assert_fails(PrivateKey::parse(&p384), Unsupported, "P-384");
}

#[test]
fn damage_is_an_error() {
    let (file, public) = ssh_keygen("-t ecdsa", "");
    let text = String::from_utf8(file).unwrap();
    let body: String = text.lines().filter(|line| !line.starts_with('-')).collect();
    assert_survives_damage(&STANDARD.decode(body).unwrap(), &PublicKey::parse(&public).unwrap());
}
