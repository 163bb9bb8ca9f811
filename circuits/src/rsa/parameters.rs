//! What an RSA circuit depends on.

use std::ops::RangeInclusive;

use crate::HashFunction;

const MODULUS_BITS: RangeInclusive<usize> = 1024..=4096;

/// Why an RSA key does not suit a circuit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RsaError {
    /// The modulus is too short or too long.
    #[error("an RSA modulus must have 1,024 to 4,096 bits, not {0}")]
    ModulusBits(usize),
    /// The modulus is even.
    #[error("an RSA modulus must be odd")]
    EvenModulus,
    /// The exponent is even, or 1.
    #[error("an RSA exponent must be odd and at least 3, not {0}")]
    Exponent(u32),
    /// The circuit was built for a modulus of another length.
    #[error("the circuit is for an RSA modulus of {expected} bits, not {found}")]
    OtherModulus {
        /// The length in the circuit's parameters.
        expected: usize,
        /// The length of the modulus given.
        found: usize,
    },
}

/// How a digest becomes the number that is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RsaPadding {
    /// EMSA-PKCS1-v1_5.
    Pkcs1,
    /// EMSA-PSS, with MGF1 over the message's own hash function.
    Pss {
        /// The length of the salt in bytes, which is public. The salt is not.
        salt_len: usize,
    },
    /// As `Pss`, with a salt of hidden length, which costs the hashing of the longest.
    PssHiddenSalt {
        /// The fewest bytes that it may have.
        least: usize,
    },
}

/// The public facts that shape an RSA circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RsaParameters {
    modulus_bits: usize,
    exponent: u32,
    padding: RsaPadding,
}

impl RsaParameters {
    /// Accepts a modulus of 1,024 to 4,096 bits and an odd exponent of at least 3.
    pub fn new(modulus_bits: usize, exponent: u32, padding: RsaPadding) -> Result<Self, RsaError> {
        if !MODULUS_BITS.contains(&modulus_bits) {
            return Err(RsaError::ModulusBits(modulus_bits));
        }
        if exponent < 3 || exponent.is_multiple_of(2) {
            return Err(RsaError::Exponent(exponent));
        }
        Ok(Self { modulus_bits, exponent, padding })
    }

    /// The exact length of the modulus.
    pub(crate) fn modulus_bits(self) -> usize {
        self.modulus_bits
    }

    /// The public exponent.
    pub(crate) fn exponent(self) -> u32 {
        self.exponent
    }

    /// The padding.
    pub fn padding(self) -> RsaPadding {
        self.padding
    }

    /// The longest PSS salt that fits beside a digest. A longer one fails the build.
    pub fn max_salt_len(self, function: HashFunction) -> usize {
        self.masked_len(function) - 1
    }

    /// The blocks that checking the padding hashes, for [`Hasher::expecting_blocks`].
    ///
    /// [`Hasher::expecting_blocks`]: crate::Hasher::expecting_blocks
    pub fn padding_blocks(self, function: HashFunction) -> usize {
        let salt_len = match self.padding {
            RsaPadding::Pkcs1 => return 0,
            RsaPadding::Pss { salt_len } => salt_len,
            RsaPadding::PssHiddenSalt { .. } => usize::MAX,
        };
        let digest = function.digest_bytes();
        let salted = 8 + digest + salt_len.min(self.max_salt_len(function));
        self.masked_len(function).div_ceil(digest) + function.blocks(salted)
    }

    /// The bytes of a PSS encoding that come before its hash and its trailer.
    pub(super) fn masked_len(self, function: HashFunction) -> usize {
        (self.modulus_bits - 1).div_ceil(8) - function.digest_bytes() - 1
    }
}
