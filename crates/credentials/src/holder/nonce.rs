//! A holder's key in the `nonce` of an OpenID Connect ID token.
//!
//! The nonce is the base64url of a salt and of SHA-256 over a label, the key's type, that salt and
//! the key's bytes.

use ark_ff::PrimeField;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_core::PublicKey;
use heirloom_r1cs::{Builder, Lc};
use sha2::{Digest, Sha256};

use super::KeyType;
use super::key::bytes_of;
use crate::Error;

const LABEL: &[u8] = b"heirloom key commitment 1\0";
const SALT_BYTES: usize = 16;
pub(crate) const NONCE_BYTES: usize = SALT_BYTES + 32;

/// A fresh `nonce` for an OpenID Connect login, which binds the ID token to `holder`.
///
/// The issuer learns nothing of a key that it has not seen. To present the token, pass that key as
/// the holder's, under a request that requires `aud` or `azp` to be your client.
///
/// # Errors
///
/// If the operating system gives no randomness.
pub fn id_token_nonce(holder: &PublicKey) -> Result<String, Error> {
    let mut salt = [0; SALT_BYTES];
    getrandom::fill(&mut salt)
        .map_err(|cause| Error::internal(format!("no randomness: {cause}")))?;
    Ok(spelt(&salt, holder))
}

pub(crate) fn commits_to(nonce: &str, key: &PublicKey) -> bool {
    let bytes = URL_SAFE_NO_PAD.decode(nonce).unwrap_or_default();
    bytes.first_chunk().is_some_and(|salt| spelt(salt, key) == nonce)
}

fn spelt(salt: &[u8; SALT_BYTES], key: &PublicKey) -> String {
    let digest = Sha256::digest([&prefix(KeyType::of(key)), &salt[..], &bytes_of(key)].concat());
    URL_SAFE_NO_PAD.encode([salt, &digest[..]].concat())
}

fn prefix(key: KeyType) -> Vec<u8> {
    let mut prefix = LABEL.to_vec();
    key.write(&mut prefix);
    prefix
}

/// **Relation.** The [`NONCE_BYTES`] of `nonce` commit to the key with these bytes.
pub(crate) fn enforce_commits<F: PrimeField>(
    b: &mut Builder<F>,
    sha_256: &mut Hasher<F>,
    nonce: &[Lc<F>],
    (kind, key): (KeyType, &[Lc<F>]),
) {
    if sha_256.function() != HashFunction::Sha256 {
        b.fail("a nonce commits with SHA-256");
    }
    let (salt, written) = nonce.split_at(SALT_BYTES);
    let prefix = Vec::from_iter(prefix(kind).into_iter().map(|byte| i64::from(byte).into()));
    let digest = sha_256.digest(b, &Message::fixed([&prefix, salt, key].concat()));
    for (own, written) in digest.bytes().iter().zip(written) {
        b.enforce_equal("commits to the key", Lc::from_bits(own), written);
    }
}
