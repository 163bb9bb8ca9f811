//! Scalars as a sign and a magnitude, and their signed digits.

use ark_ff::{BigInt, BigInteger};
use zeroize::{DefaultIsZeroes, Zeroizing};

use crate::Field256;

/// A scalar and the index of the base it multiplies.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub(super) index: usize,
    pub(super) negative: bool,
    /// Below 2^255.
    pub(super) magnitude: BigInt<4>,
}

impl DefaultIsZeroes for Term {}

impl Term {
    /// Takes the representative nearest to zero, so that small negative values are short too.
    pub(super) fn new<F: Field256>(index: usize, scalar: &F) -> Self {
        let value = scalar.into_bigint();
        let mut opposite = F::MODULUS;
        opposite.sub_with_borrow(&value);
        Self { index, negative: opposite < value, magnitude: opposite.min(value) }
    }

    pub(super) fn small(index: usize, scalar: &i64) -> Self {
        Self { index, negative: *scalar < 0, magnitude: scalar.unsigned_abs().into() }
    }

    /// The terms of the non-zero scalars.
    pub(super) fn list<S: Default + PartialEq>(
        scalars: &[S],
        term: impl Fn(usize, &S) -> Self,
    ) -> Zeroizing<Vec<Self>> {
        let zero = S::default();
        let mut terms = Zeroizing::new(Vec::with_capacity(scalars.len()));
        terms.extend(
            scalars.iter().enumerate().filter(|(_, k)| **k != zero).map(|(i, k)| term(i, k)),
        );
        terms
    }

    /// A digit in `−2^(width−1)..=2^(width−1)`, such that `scalar = Σ digit·2^(width·window)`.
    ///
    /// This is Booth's recoding: a window's top bit counts negatively and is added to the next
    /// window, so each digit can be read on its own.
    #[inline(always)]
    pub(super) fn digit(&self, width: usize, window: usize) -> i32 {
        let limbs = &self.magnitude.0;
        let bits = match (width * window).checked_sub(1) {
            None => limbs[0] << 1,
            Some(below) => {
                let limb = |i: usize| u128::from(limbs.get(i).copied().unwrap_or(0));
                ((limb(below / 64) | limb(below / 64 + 1) << 64) >> (below % 64)) as u64
            }
        };
        let signed = (bits << (63 - width)) as i64 >> (63 - width);
        ((signed + 1) >> 1) as i32 * (1 - 2 * i32::from(self.negative))
    }
}

/// The digits needed for a magnitude of this many bits: one more bit takes the last carry.
pub(super) const fn window_count(bits: usize, width: usize) -> usize {
    (bits + 1).div_ceil(width)
}

/// The length of the largest magnitude.
pub(super) fn longest(terms: &[Term]) -> usize {
    terms.iter().fold(BigInt::zero(), |all, term| all | term.magnitude).num_bits() as usize
}
