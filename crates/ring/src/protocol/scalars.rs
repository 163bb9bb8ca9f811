//! Integers from signatures and hashes as scalars, without branching on them.

use ark_ff::{BigInt, BigInteger};
use heirloom_curves::Field256;

/// Reduces little-endian integers. The field's own conversions are slow and branch on zero.
pub(crate) struct Reducer<F> {
    /// `2^256`.
    radix: F,
}

impl<F: Field256> Reducer<F> {
    pub(crate) fn new() -> Self {
        Self { radix: F::from(1u128 << 64).square().square() }
    }

    /// `bytes` must be a whole number of 32-byte digits.
    pub(crate) fn reduce(&self, bytes: &[u8]) -> F {
        bytes.as_chunks::<32>().0.iter().rev().fold(F::ZERO, |high, digit| {
            let words = digit.as_chunks().0;
            let limbs = std::array::from_fn(|i| u64::from_le_bytes(words[i]));
            // Limbs read as Montgomery form are the digit divided by the radix.
            (high + F::from_montgomery_limbs(limbs)) * self.radix
        })
    }

    pub(crate) fn reduce_big_endian(&self, mut bytes: [u8; 32]) -> F {
        bytes.reverse();
        self.reduce(&bytes)
    }
}

/// `1/value`, or zero for zero, by Fermat's little theorem: the steps depend only on the modulus.
pub(crate) fn invert_secret<F: Field256>(value: &F) -> F {
    let mut exponent = F::MODULUS;
    exponent.sub_with_borrow(&BigInt::from(2u8));
    value.pow(exponent)
}
