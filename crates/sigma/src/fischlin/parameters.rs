//! The number of repetitions and the difficulty of each.

use super::{Error, Shape};

const SECURITY_BITS: u32 = 128;
const MAX_REPETITIONS: u8 = 128;
const MAX_ZERO_BITS: u8 = 16;

/// `ρ` repetitions, each with a hash that starts with `b` zero bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    repetitions: u8,
    zero_bits: u8,
}

impl Parameters {
    /// Any pair within the caps, which bound a verifier's work. Whether it is sound depends on the
    /// statement, so proving and verifying check that.
    pub fn new(repetitions: u8, zero_bits: u8) -> Result<Self, Error> {
        let in_range = (1..=MAX_REPETITIONS).contains(&repetitions)
            && (1..=MAX_ZERO_BITS).contains(&zero_bits);
        in_range.then_some(Self { repetitions, zero_bits }).ok_or(Error::OutOfRange)
    }

    /// The sound pair with the least expected work `ρ·(repetition_cost + 2^b)`.
    ///
    /// `repetition_cost` is the time of one repetition's group operations, counted in attempts:
    /// the prover's commitment, plus the share of every verifier whose time matters. A larger cost
    /// gives fewer repetitions, so shorter proofs that verify faster.
    pub fn optimal(shape: Shape, repetition_cost: u32) -> Self {
        let fewest = |zero_bits: u8| {
            let margin = u32::from(zero_bits) - shape.lost_bits();
            Self { repetitions: SECURITY_BITS.div_ceil(margin) as u8, zero_bits }
        };
        let work = |candidate: &Self| {
            u64::from(candidate.repetitions)
                * (u64::from(repetition_cost) + (1 << candidate.zero_bits))
        };
        // The largest batch loses ten bits, so there is always a candidate.
        let candidates = (shape.lost_bits() as u8 + 1..=MAX_ZERO_BITS).map(fewest);
        candidates.min_by_key(work).unwrap_or_else(|| fewest(MAX_ZERO_BITS))
    }

    /// `ρ`.
    pub fn repetitions(self) -> usize {
        self.repetitions.into()
    }

    /// `b`.
    pub fn zero_bits(self) -> u32 {
        self.zero_bits.into()
    }

    /// Refuses parameters under which a hash query yields a proof without a witness with
    /// probability above `2^−128`.
    pub(crate) fn check(self, shape: Shape) -> Result<(), Error> {
        let bits = u32::from(self.repetitions) * self.zero_bits().saturating_sub(shape.lost_bits());
        (bits >= SECURITY_BITS).then_some(()).ok_or(Error::Unsound(bits))
    }

    /// Counted challenges stay below this `2^t`. A prover runs out of them and starts afresh with
    /// probability `ρ·exp(−2^(t − b)) < 2^−40`.
    pub(super) fn challenge_bound(self) -> u32 {
        1 << (self.zero_bits + if self.repetitions <= 64 { 5 } else { 6 })
    }

    pub(crate) fn to_bytes(self) -> [u8; 2] {
        [self.repetitions, self.zero_bits]
    }
}
