//! What signer and verifier agree on besides the keys and the message.

use std::fmt;
use std::str::FromStr;

use heirloom_core::key::KeyMaterial;
use heirloom_core::{Algorithm, Error, PublicKey, Time};

use super::p256_point;
use crate::protocol::CommitmentKey;

/// The type of a ring's keys. It parses from `p256`, `ed25519`, `rsa` or `mixed`, in any letter case.
///
/// A security key has the type of its curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RingKeyType {
    /// ECDSA on P-256, which OpenSSH calls `ecdsa-sha2-nistp256`.
    P256 = 1,
    /// Ed25519.
    Ed25519 = 2,
    /// RSA, of 2,048 to 4,096 bits.
    Rsa = 3,
    /// More than one of those. As a selection, it keeps every key that can be a member.
    Mixed = 4,
}

impl RingKeyType {
    pub(super) const ALL: [Self; 4] = [Self::P256, Self::Ed25519, Self::Rsa, Self::Mixed];

    pub(super) fn of(key: &PublicKey) -> Option<Self> {
        match key.material() {
            KeyMaterial::P256 { .. } => Some(Self::P256),
            KeyMaterial::Ed25519(_) => Some(Self::Ed25519),
            KeyMaterial::Rsa { .. } => Some(Self::Rsa),
            KeyMaterial::Ec { .. } => None,
        }
    }

    /// What a key signs with, whose type [`of`](Self::of) gave.
    pub(super) fn algorithm(self) -> Algorithm {
        match self {
            Self::P256 => Algorithm::Es256,
            Self::Ed25519 => Algorithm::EdDsa,
            Self::Rsa | Self::Mixed => Algorithm::Rs256,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::P256 => "P-256",
            Self::Ed25519 => "Ed25519",
            Self::Rsa => "RSA",
            Self::Mixed => "mixed",
        }
    }
}

impl fmt::Display for RingKeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RingKeyType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "p256" | "p-256" | "ecdsa" | "es256" | "ecdsa-sha2-nistp256" => Ok(Self::P256),
            "ed25519" | "eddsa" | "ssh-ed25519" => Ok(Self::Ed25519),
            "rsa" | "rs256" | "ssh-rsa" => Ok(Self::Rsa),
            "mixed" => Ok(Self::Mixed),
            _ => Err(Error::unsupported("a ring's keys must be p256, ed25519, rsa or mixed")),
        }
    }
}

/// Options for [`Ring::read`](super::Ring::read).
#[derive(Clone, Debug, Default)]
pub struct RingFileOptions {
    pub(super) key_type: Option<RingKeyType>,
    pub(super) now: Option<Time>,
}

impl RingFileOptions {
    /// Keys of every type, as they count by the clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the keys of this type.
    #[must_use]
    pub fn key_type(self, key_type: impl Into<Option<RingKeyType>>) -> Self {
        Self { key_type: key_type.into(), ..self }
    }

    /// Stands in for the clock, for archives and tests.
    #[must_use]
    pub fn now(self, time: impl Into<Option<Time>>) -> Self {
        Self { now: time.into(), ..self }
    }
}

/// Options for [`Ring::sign`](super::Ring::sign) and [`Ring::verify`](super::Ring::verify), which
/// must be given the same opener.
#[derive(Clone, Debug, Default)]
pub struct RingOptions {
    opener: Option<PublicKey>,
    hides_nonce: bool,
    pub(super) has_random_nonces: bool,
}

impl RingOptions {
    /// No opener: nobody can name the signer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets whoever has the private half of this P-256 key name the signer. For P-256 rings only.
    #[must_use]
    pub fn opener(mut self, key: PublicKey) -> Self {
        self.opener = Some(key);
        self
    }

    /// Makes the general kind of signature also for a ring of one curve. It is longer and publishes
    /// no nonce, so a deterministic signer or a security key can make it. It can have no opener.
    ///
    /// A verifier takes either kind, with this option or without.
    #[must_use]
    pub fn hide_nonce(mut self, hide: bool) -> Self {
        self.hides_nonce = hide;
        self
    }

    /// States that the key behind [`Ring::begin`](super::Ring::begin) picks its nonces at random, as
    /// WebCrypto and phones' key stores do for P-256. Only then can it make a short signature.
    #[must_use]
    pub fn random_nonces(mut self, are_random: bool) -> Self {
        self.has_random_nonces = are_random;
        self
    }

    pub(super) fn hides_nonce(&self) -> bool {
        self.hides_nonce
    }

    pub(super) fn has_opener(&self) -> bool {
        self.opener.is_some()
    }

    pub(super) fn opener_fingerprint(&self) -> Option<[u8; 32]> {
        self.opener.as_ref().map(PublicKey::fingerprint)
    }

    pub(super) fn commitment_key(&self, key_type: RingKeyType) -> Result<CommitmentKey, Error> {
        match (key_type, self.opener.as_ref().map(PublicKey::material)) {
            (_, None) => Ok(CommitmentKey::default()),
            _ if self.hides_nonce => Err(Error::invalid_options(
                "a signature with an opener publishes its nonce; drop the opener or the option \
                 hide_nonce",
            )),
            (RingKeyType::P256, Some(KeyMaterial::P256 { x, y })) => {
                CommitmentKey::opener(p256_point(x, y)?)
                    .ok_or_else(|| Error::bug("a checked key is the identity"))
            }
            _ => Err(Error::invalid_options("an opener must be a P-256 key, for a P-256 ring")),
        }
    }
}
