//! The self-shrinking Grain generator from which Poseidon's authors draw their constants.
//!
//! ark-crypto-primitives has one, but needs ark-ec and its dependencies, which a wallet can do without.

use ark_ff::{BigInteger, PrimeField};

const STATE_BITS: u32 = 80;
const TAPS: [u32; 6] = [0, 13, 23, 38, 51, 62];
/// Steps taken at once. The highest tap reads no new bit for 18 steps.
const STRIDE: u32 = 16;
const DISCARDED_STEPS: u32 = 160;

pub(super) struct Grain {
    /// The oldest bit is the least significant.
    state: u128,
    /// Output not yet taken, oldest first likewise.
    pending: u32,
    pending_len: u32,
}

impl Grain {
    /// The generator for a permutation over `F` whose S-box is a positive power.
    pub(super) fn new<F: PrimeField>(width: usize, full: usize, partial: usize) -> Self {
        let (prime_field, power_s_box, padding) = ((1, 2), (0, 4), ((1 << 30) - 1, 30));
        let sizes = [(F::MODULUS_BIT_SIZE as usize, 12), (width, 12), (full, 10), (partial, 10)];
        let fields = [prime_field, power_s_box].into_iter().chain(sizes).chain([padding]);
        let seed = fields.fold(0u128, |seed, (value, bits)| seed << bits | value as u128);
        let state = seed.reverse_bits() >> (u128::BITS - STATE_BITS);
        let mut grain = Self { state, pending: 0, pending_len: 0 };
        for _ in 0..DISCARDED_STEPS / STRIDE {
            grain.step();
        }
        grain
    }

    /// An element by rejection sampling, as round constants are drawn.
    pub(super) fn uniform<F: PrimeField>(&mut self) -> F {
        loop {
            if let Some(element) = F::from_bigint(self.integer::<F>()) {
                return element;
            }
        }
    }

    /// An element by reduction, as the matrix is drawn.
    pub(super) fn reduced<F: PrimeField>(&mut self) -> F {
        F::from_le_bytes_mod_order(&self.integer::<F>().to_bytes_le())
    }

    fn integer<F: PrimeField>(&mut self) -> F::BigInt {
        let mut integer = F::BigInt::default();
        for position in (0..F::MODULUS_BIT_SIZE as usize).rev() {
            integer.as_mut()[position / 64] |= u64::from(self.bit()) << (position % 64);
        }
        integer
    }

    /// The second bit of the next pair whose first bit is set.
    fn bit(&mut self) -> u32 {
        while self.pending_len == 0 {
            let fresh = self.step();
            for pair in (0..STRIDE).step_by(2).map(|position| fresh >> position) {
                self.pending |= (pair >> 1 & pair & 1) << self.pending_len;
                self.pending_len += pair & 1;
            }
        }
        let bit = self.pending & 1;
        (self.pending, self.pending_len) = (self.pending >> 1, self.pending_len - 1);
        bit
    }

    fn step(&mut self) -> u32 {
        let fresh = TAPS.iter().fold(0, |sum, tap| sum ^ self.state >> tap) % (1 << STRIDE);
        self.state = self.state >> STRIDE | fresh << (STATE_BITS - STRIDE);
        fresh as u32
    }
}
