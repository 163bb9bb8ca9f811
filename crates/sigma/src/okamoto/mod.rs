//! A signature that stays unforgeable when part of the signer's state leaks.
//!
//! The secret key is `ℓ` scalars, the public key is `Σ key[i]·base[i]` over hashed bases, and a
//! signature is a [Fischlin proof](crate::fischlin) of knowing such scalars. Very many keys share
//! a public key and signatures do not tell them apart. A forger's hash queries give up one of
//! them, and unless it has learnt nearly all of the signer's, that is a different one and yields
//! a discrete logarithm between the bases.
//!
//! The bound is Theorem 3.2 of Dagdelen and Venturi, "A Second Look at Fischlin's Transformation".
//! It counts everything ever learnt about the key and the signer's randomness, over the key's life.
//!
//! ```
//! use heirloom_curves::Ristretto;
//! use heirloom_sigma::fischlin::Parameters;
//! use heirloom_sigma::okamoto::Okamoto;
//!
//! // Twelve scalars, 16 repetitions, and a forger who makes 2^64 hash queries.
//! let scheme = Okamoto::<Ristretto>::new(12, Parameters::new(16, 8)?, 64)?;
//! assert_eq!(scheme.leakage_bits(), 1594);
//!
//! let key = scheme.generate();
//! let signature = key.sign(b"message")?;
//! key.verifying_key().verify(b"message", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod keys;
#[cfg(test)]
mod tests;

use ark_ff::PrimeField;
use heirloom_curves::Group;
use thiserror::Error;

pub use self::keys::{SigningKey, VerifyingKey};
use crate::fischlin::{self, Parameters, Shape};

const MAX_KEY_SCALARS: usize = 1024;
/// The entropy that must remain in the key.
const SECURITY_BITS: i64 = 128;

/// Why a scheme or a key was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The proof's parameters are not sound.
    #[error(transparent)]
    Parameters(#[from] fischlin::Error),
    /// The key is too short for the theorem to allow any leakage.
    #[error("these parameters allow no leakage: use at least {needed} key scalars")]
    NoAllowance {
        /// The fewest scalars that allow some.
        needed: usize,
    },
    /// The key is longer than is supported.
    #[error("a key has at most {MAX_KEY_SCALARS} scalars")]
    KeyTooLong,
    /// The bytes are damaged, or were made under another scheme.
    #[error("the bytes are not a key of this scheme")]
    MalformedKey,
}

/// A group, a key length and the parameters of every signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Okamoto<G: Group> {
    bases: Vec<G::Affine>,
    parameters: Parameters,
    leakage_bits: u64,
}

impl<G: Group> Okamoto<G> {
    /// The scheme with keys of `key_scalars` scalars, if it allows any leakage against a forger
    /// who makes `2^query_bits` hash queries.
    ///
    /// The allowance is `(ℓ − 1)·log p − ρ·log(3·queries) − 128` bits, rounded down: the key's
    /// entropy given the public key, less what the choice of a forgery's queries can carry.
    pub fn new(key_scalars: usize, parameters: Parameters, query_bits: u8) -> Result<Self, Error> {
        parameters.check(Shape::logarithms(1, G::ENCODED_LEN)?)?;
        if key_scalars > MAX_KEY_SCALARS {
            return Err(Error::KeyTooLong);
        }
        let scalar_bits = i64::from(G::Scalar::MODULUS_BIT_SIZE - 1);
        // log₂ 3 < 1.585.
        let millibits = parameters.repetitions() * (1000 * usize::from(query_bits) + 1585);
        let spent = millibits.div_ceil(1000) as i64 + SECURITY_BITS;
        let allowance = (key_scalars as i64 - 1) * scalar_bits - spent;
        if allowance <= 0 {
            return Err(Error::NoAllowance { needed: (spent / scalar_bits + 2) as usize });
        }
        let base = |index| G::hash_to_group_vartime(b"heirloom Okamoto base v1", index);
        let bases = (0..key_scalars as u64).map(base).collect();
        Ok(Self { bases, parameters, leakage_bits: allowance as u64 })
    }

    /// How many bits about a key and its signatures' randomness may leak in all.
    pub fn leakage_bits(&self) -> u64 {
        self.leakage_bits
    }
}
