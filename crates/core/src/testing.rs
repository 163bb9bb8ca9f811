//! Seeded keys and helpers for the tests of Heirloom's crates.

#![allow(
    missing_docs,
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "test code"
)]

use std::convert::Infallible;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::LazyLock;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rsa::rand_core::{TryCryptoRng, TryRng};
use rsa::traits::PublicKeyParts;

use crate::{Error, ErrorKind, PublicKey};

/// A seeded generator under the traits that the `rsa` crate asks for.
pub struct Seeded(ChaCha8Rng);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }
}

impl TryRng for Seeded {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.next_u32())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Seeded {}

/// RSA-2048 with the usual exponent.
pub static RSA: LazyLock<rsa::PrivateKey> =
    LazyLock::new(|| rsa::PrivateKey::new(&mut Seeded::new(1), 2048).unwrap());

/// An exponent of 3, and 2,049 bits, where the PSS encoding is a byte shorter than the modulus.
pub static ODD_RSA: LazyLock<rsa::PrivateKey> = LazyLock::new(|| {
    rsa::PrivateKey::new_with_exp(&mut Seeded::new(2), 2049, 3u32.into()).unwrap()
});

pub fn rsa_public(secret: &rsa::PrivateKey) -> PublicKey {
    PublicKey::from_rsa(&secret.n().to_be_bytes(), &secret.e().to_be_bytes()).unwrap()
}

pub fn p256_pair(seed: u16) -> (p256::ecdsa::SigningKey, PublicKey) {
    let mut scalar = [7; 32];
    scalar[30..].copy_from_slice(&seed.to_be_bytes());
    let secret = p256::ecdsa::SigningKey::from_slice(&scalar).unwrap();
    let public = PublicKey::from_p256(&secret.verifying_key().to_sec1_bytes()).unwrap();
    (secret, public)
}

pub fn ed25519_pair(seed: u8) -> (ed25519_dalek::SigningKey, PublicKey) {
    let secret = ed25519_dalek::SigningKey::from_bytes(&[seed; 32]);
    let public = PublicKey::from_ed25519(secret.verifying_key().as_bytes()).unwrap();
    (secret, public)
}

/// `text` as editors and shells save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        format!("\n\n  {}\n\n", text.replace('\n', " \n\n\t")).into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

/// A path under the public test files.
pub fn vector_path(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").expect("HEIRLOOM_VECTORS is set")).join(path)
}

pub fn vector(path: &str) -> Vec<u8> {
    std::fs::read(vector_path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}
