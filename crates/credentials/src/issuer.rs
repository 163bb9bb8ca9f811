//! The issuer's public key, with the algorithm that it signs with.

use std::fmt;

use heirloom_circuits::HashFunction;
use heirloom_circuits::rsa::{RsaPadding, RsaParameters};

use crate::encoding::Writer;
use crate::{Error, Request};

/// An issuer's key and algorithm. The caller has checked that the key is valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issuer(pub(crate) Key);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Rsa { modulus: Vec<u8>, parameters: RsaParameters, hash: HashFunction },
    P256 { x: [u8; 32], y: [u8; 32] },
    Ed25519([u8; 32]),
}

impl Issuer {
    /// An RSA key with a big-endian modulus.
    ///
    /// # Errors
    ///
    /// If the modulus, the exponent or the salt's length is outside what the circuit takes.
    pub fn rsa(
        modulus: &[u8],
        exponent: u32,
        hash: HashFunction,
        padding: RsaPadding,
    ) -> Result<Self, Error> {
        let bits =
            (8 * modulus.len()) - modulus.first().map_or(0, |top| top.leading_zeros() as usize);
        let parameters = RsaParameters::new(bits, exponent, padding)
            .map_err(|error| Error::unsupported(error.to_string()))?;
        if matches!(padding, RsaPadding::Pss { salt_len } if salt_len > parameters.max_salt_len(hash))
        {
            return Err(Error::unsupported("the PSS salt is too long for the issuer's key"));
        }
        Ok(Self(Key::Rsa { modulus: modulus.to_vec(), parameters, hash }))
    }

    /// An ES256 key with big-endian coordinates.
    pub fn p256(x: [u8; 32], y: [u8; 32]) -> Self {
        Self(Key::P256 { x, y })
    }

    /// An Ed25519 key.
    pub fn ed25519(key: [u8; 32]) -> Self {
        Self(Key::Ed25519(key))
    }

    /// The type of holder key that shares this issuer's field, if the request needs one.
    pub(crate) fn holder(&self, request: &Request) -> Option<HolderKind> {
        request.holder_binding().then_some(match self.0 {
            Key::Rsa { .. } | Key::P256 { .. } => HolderKind::P256,
            Key::Ed25519(_) => HolderKind::Ed25519,
        })
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        match &self.0 {
            Key::Rsa { modulus, parameters, hash } => {
                let salt = match parameters.padding() {
                    RsaPadding::Pss { salt_len } => 1 + salt_len,
                    _ => 0,
                };
                out.number(0).bytes(modulus).bytes(parameters.exponent().to_be_bytes());
                out.number(hash.digest_bytes()).number(salt)
            }
            Key::P256 { x, y } => out.number(1).bytes(x).bytes(y),
            Key::Ed25519(key) => out.number(2).bytes(key),
        };
    }
}

/// The types of key that a credential can be bound to. It prints as the curve's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HolderKind {
    /// P-256, beside an RSA or ES256 issuer.
    P256,
    /// Ed25519, beside an Ed25519 issuer.
    Ed25519,
}

impl HolderKind {
    /// The refusal of a credential whose holder key is of the type `found` instead.
    pub(crate) fn refuse(self, found: &str) -> Error {
        let issuer = match self {
            Self::P256 => "an RSA or ES256",
            Self::Ed25519 => "an Ed25519",
        };
        Error::unsupported(format!(
            "holder binding with {issuer} issuer needs a holder key on {self}, but this \
             credential's is {found}"
        ))
    }
}

impl fmt::Display for HolderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::P256 => "P-256",
            Self::Ed25519 => "Ed25519",
        })
    }
}
