//! A private key held in this process.

use std::fmt;

use ed25519_dalek::hazmat::{ExpandedSecretKey, raw_sign};
use p256::ecdsa::signature::RandomizedSigner;
use sha2::{Digest, Sha256, Sha512};
use zeroize::Zeroizing;

use super::{Nonces, Signer, file};
use crate::key::KeyMaterial;
use crate::{Error, PublicKey, Signature};

/// An RSA, P-256 or Ed25519 private key. It is zeroised on drop, and `Debug` shows nothing of it.
///
/// Its nonces mix fresh randomness with the key and the message. Such signatures verify like any
/// others, and a failing random generator does not give the key away. An RSA key signs with RS256,
/// which has no nonce, and blinds each exponentiation with fresh randomness.
pub struct PrivateKey {
    public: PublicKey,
    pub(super) secret: Secret,
}

/// Boxed, so that moving the key leaves no copy behind.
pub(super) enum Secret {
    P256(Box<p256::ecdsa::SigningKey>),
    Ed25519(Box<ed25519_dalek::SigningKey>),
    Rsa(Box<rsa::PrivateKey>),
}

/// The private half, as a file states it.
pub(super) struct Parts<'a> {
    /// The scalar, the seed or the private exponent.
    pub(super) secret: &'a [u8],
    pub(super) primes: Vec<&'a [u8]>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(secret: &'a [u8]) -> Self {
        Self { secret, primes: Vec::new() }
    }
}

impl PrivateKey {
    /// Reads PKCS#8, PKCS#1 or SEC1 in PEM or DER, an OpenSSH private key, or a JWK.
    ///
    /// # Errors
    ///
    /// If the input is damaged, public or of another type. If it is encrypted, the kind is
    /// [`PassphraseNeeded`](crate::ErrorKind::PassphraseNeeded).
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        file::read(bytes, None)
    }

    /// Reads a key as [`parse`](Self::parse) does, decrypting it if it is encrypted.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse). A wrong passphrase has the same kind as a missing one.
    pub fn parse_with_passphrase(bytes: &[u8], passphrase: &[u8]) -> Result<Self, Error> {
        file::read(bytes, Some(passphrase))
    }

    /// Joins `public` with its scalar, seed or private exponent. `None` if they do not belong
    /// together.
    #[doc(hidden)]
    pub fn from_halves(public: PublicKey, secret: &[u8]) -> Option<Self> {
        Self::from_parts(public, &Parts::of(secret))
    }

    /// A fresh Ed25519 key, or else a P-256 key, that signs nothing of value.
    #[doc(hidden)]
    pub fn throwaway(is_ed25519: bool) -> Result<Self, Error> {
        let mut seed = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *seed).map_err(no_randomness)?;
        if is_ed25519 {
            let key = Box::new(ed25519_dalek::SigningKey::from_bytes(&seed));
            let public = PublicKey::from_ed25519(key.verifying_key().as_bytes())?;
            return Ok(Self { public, secret: Secret::Ed25519(key) });
        }
        // Below the group's order.
        seed[0] >>= 1;
        let key = Box::new(p256::ecdsa::SigningKey::from_slice(&*seed).map_err(Error::bug)?);
        let public = PublicKey::from_p256(&key.verifying_key().to_sec1_bytes())?;
        Ok(Self { public, secret: Secret::P256(key) })
    }

    pub(super) fn from_parts(public: PublicKey, parts: &Parts<'_>) -> Option<Self> {
        if let KeyMaterial::Rsa { modulus, exponent } = public.material() {
            let key = super::rsa::join(modulus, *exponent, parts)?;
            return Some(Self { public, secret: Secret::Rsa(key.into()) });
        }
        let secret = parts.secret;
        let (secret, derived) = if let KeyMaterial::Ed25519(_) = public.material() {
            let key = Box::new(ed25519_dalek::SigningKey::try_from(secret).ok()?);
            let derived = PublicKey::from_ed25519(key.verifying_key().as_bytes());
            (Secret::Ed25519(key), derived)
        } else {
            let key = Box::new(p256::ecdsa::SigningKey::from_slice(secret).ok()?);
            let derived = PublicKey::from_p256(&key.verifying_key().to_sec1_bytes());
            (Secret::P256(key), derived)
        };
        (derived.ok()? == public).then_some(Self { public, secret })
    }
}

impl Signer for PrivateKey {
    fn public_key(&self) -> &PublicKey {
        &self.public
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let bytes: Zeroizing<[u8; 64]> = Zeroizing::new(match &self.secret {
            Secret::Rsa(key) => return super::rsa::sign(key, message),
            Secret::P256(key) => {
                let signature: p256::ecdsa::Signature = key
                    .try_sign_with_rng(&mut getrandom::SysRng, message)
                    .map_err(no_randomness)?;
                signature.to_bytes().into()
            }
            Secret::Ed25519(key) => {
                let mut fresh = Zeroizing::new([0; 32]);
                getrandom::fill(&mut *fresh).map_err(no_randomness)?;
                // The nonce is a hash of this prefix and the message.
                let mut expanded = ExpandedSecretKey::from(key.as_bytes());
                let mixed = Sha256::new().chain_update(expanded.hash_prefix).chain_update(*fresh);
                expanded.hash_prefix = mixed.finalize().into();
                raw_sign::<Sha512>(&expanded, message, &key.verifying_key()).to_bytes()
            }
        });
        Ok(Signature::from_bytes(&*bytes))
    }

    fn nonces(&self) -> Nonces {
        match self.secret {
            Secret::P256(_) | Secret::Ed25519(_) => Nonces::Random,
            Secret::Rsa(_) => Nonces::Deterministic,
        }
    }

    fn private_key(&self) -> Option<&PrivateKey> {
        Some(self)
    }
}

pub(super) fn no_randomness(cause: impl fmt::Display) -> Error {
    Error::internal(format!("the operating system gave no randomness: {cause}"))
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey").finish_non_exhaustive()
    }
}
