//! Field operations for the hottest loops.

use ark_ff::{BigInt, Fp256, MontBackend, MontConfig};

use crate::Field256;

/// The operators' arithmetic, always inlined. Behind arkworks' operators the compiler often makes
/// a call, and copying its result stalls the processor.
pub trait Inlined: Field256 {
    /// `−1/p mod 2^64`.
    const MONTGOMERY_INV: u64;
    /// The element with these Montgomery limbs, which must be below the modulus.
    fn from_reduced_limbs(limbs: [u64; 4]) -> Self;
    /// `self · other`.
    fn times(self, other: &Self) -> Self;
    /// `self²`.
    fn squared(self) -> Self;
}

impl<C: MontConfig<4>> Inlined for Fp256<MontBackend<C, 4>> {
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
}
