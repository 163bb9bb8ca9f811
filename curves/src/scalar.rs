//! What generic code needs from a field: its limbs, its bytes and random elements.

use ark_ff::{BigInt, Fp256, MontBackend, MontConfig, PrimeField};
use zeroize::Zeroizing;

use crate::fields::portable;

/// A prime field of at most 256 bits whose elements are four limbs in Montgomery form.
pub trait Field256: PrimeField<BigInt = BigInt<4>> {
    /// The limbs of `self · 2^256 mod p`, least significant first.
    fn montgomery_limbs(&self) -> [u64; 4];

    /// The element `limbs / 2^256 mod p`. Any 256-bit value is accepted and reduced.
    fn from_montgomery_limbs(limbs: [u64; 4]) -> Self;

    /// `self · other`, always inlined. Behind arkworks' operator the compiler often makes a call,
    /// and copying its result stalls the processor.
    fn times(self, other: &Self) -> Self;

    /// `self²`, always inlined.
    fn squared(self) -> Self;

    /// `−1/p mod 2^64`.
    #[doc(hidden)]
    const MONTGOMERY_INV: u64;

    /// The element with these Montgomery limbs, which must be below the modulus.
    #[doc(hidden)]
    fn from_reduced_limbs(limbs: [u64; 4]) -> Self;
}

impl<C: MontConfig<4>> Field256 for Fp256<MontBackend<C, 4>> {
    const MONTGOMERY_INV: u64 = C::INV;

    #[inline(always)]
    fn from_reduced_limbs(limbs: [u64; 4]) -> Self {
        debug_assert!(BigInt(limbs) < C::MODULUS);
        Self::new_unchecked(BigInt(limbs))
    }

    #[inline(always)]
    fn times(mut self, other: &Self) -> Self {
        C::mul_assign(&mut self, other);
        self
    }

    #[inline(always)]
    fn squared(mut self) -> Self {
        C::square_in_place(&mut self);
        self
    }

    #[inline(always)]
    fn montgomery_limbs(&self) -> [u64; 4] {
        self.0.0
    }

    #[inline(always)]
    fn from_montgomery_limbs(mut limbs: [u64; 4]) -> Self {
        // With s spare bits, limbs < 2^(s+1)·p; subtracting 2^k·p where it fits halves the bound.
        for shift in (0..=C::MODULUS.0[3].leading_zeros()).rev() {
            let multiple = if shift == 0 { C::MODULUS } else { C::MODULUS << shift };
            limbs = portable::reduce_once(limbs, false, &multiple.0);
        }
        Self::new_unchecked(BigInt(limbs))
    }
}

/// The canonical little-endian bytes of `x`.
pub fn encode_scalar<F: Field256>(x: &F) -> [u8; 32] {
    bytes_of(&x.into_bigint().0)
}

/// Reads little-endian bytes, rejecting any value at or above the modulus.
pub fn decode_scalar<F: Field256>(bytes: &[u8; 32]) -> Option<F> {
    F::from_bigint(limbs_of(bytes))
}

/// Uniform field elements from the operating system's generator.
///
/// # Panics
///
/// If the operating system has no randomness to give.
pub fn random_scalars<F: Field256>(count: usize) -> Zeroizing<Vec<F>> {
    const MOST_PER_CALL: usize = 2048;
    // The capacity is final, so no reallocation leaves a copy behind.
    let mut scalars = Zeroizing::new(Vec::with_capacity(count));
    let mut buffer = Zeroizing::new(vec![0; 32 * count.min(MOST_PER_CALL)]);
    while scalars.len() < count {
        let bytes = &mut buffer[..32 * (count - scalars.len()).min(MOST_PER_CALL)];
        #[expect(clippy::expect_used, reason = "nothing may go on without it")]
        getrandom::fill(bytes).expect("the operating system gives no randomness");
        for chunk in bytes.as_chunks().0 {
            let mut candidate = limbs_of(chunk);
            candidate.0[3] &= u64::MAX >> F::MODULUS.0[3].leading_zeros();
            // Montgomery form is a bijection, so uniform limbs are a uniform element.
            if candidate < F::MODULUS {
                scalars.push(F::from_montgomery_limbs(candidate.0));
            }
        }
    }
    scalars
}

fn limbs_of(bytes: &[u8; 32]) -> BigInt<4> {
    let words = bytes.as_chunks().0;
    BigInt(std::array::from_fn(|i| u64::from_le_bytes(words[i])))
}

pub(crate) fn bytes_of(limbs: &[u64; 4]) -> [u8; 32] {
    let mut bytes = [0; 32];
    for (chunk, limb) in bytes.chunks_exact_mut(8).zip(limbs) {
        chunk.copy_from_slice(&limb.to_le_bytes());
    }
    bytes
}
