//! The parameters of the SHA-2 functions, from FIPS 180-4.

use num_bigint::BigUint;

/// A member of the SHA-2 family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HashFunction {
    /// SHA-256.
    Sha256,
    /// SHA-384.
    Sha384,
    /// SHA-512.
    Sha512,
}

impl HashFunction {
    /// The length of a digest in bytes.
    pub const fn digest_bytes(self) -> usize {
        match self {
            Self::Sha256 => 32,
            Self::Sha384 => 48,
            Self::Sha512 => 64,
        }
    }

    /// The number of blocks that a message of `length` bytes fills once it is padded.
    pub const fn blocks(self, length: usize) -> usize {
        (length + self.shape().length_bytes()) / self.shape().block_bytes() + 1
    }

    pub(super) const fn shape(self) -> &'static Shape {
        match self {
            Self::Sha256 => &NARROW,
            Self::Sha384 | Self::Sha512 => &WIDE,
        }
    }

    pub(super) fn initial_state(self) -> impl Iterator<Item = u64> {
        let skipped = if self == Self::Sha384 { 8 } else { 0 };
        primes().skip(skipped).take(8).map(move |prime| self.shape().root_fraction(prime, 2))
    }
}

/// A move of a word's bits towards its low end.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Rotate(u32),
    Shift(u32),
}

impl Move {
    pub(super) fn distance(self) -> u32 {
        let (Self::Rotate(distance) | Self::Shift(distance)) = self;
        distance
    }

    /// Where the bit at `position` goes, unless it is dropped.
    pub(super) fn target(self, position: u32, word_bits: u32) -> Option<u32> {
        match self {
            Self::Rotate(distance) => Some((position + word_bits - distance) % word_bits),
            Self::Shift(distance) => position.checked_sub(distance),
        }
    }

    /// The moved word, with stray bits above `word_bits`.
    pub(super) fn apply(self, word: u64, word_bits: u32) -> u64 {
        match self {
            Self::Rotate(distance) => word >> distance | word << (word_bits - distance),
            Self::Shift(distance) => word >> distance,
        }
    }
}

/// The exclusive or of three moves of one word.
pub(super) type Sigma = [Move; 3];

/// What distinguishes one compression function from another.
pub(super) struct Shape {
    pub(super) word_bits: u32,
    pub(super) rounds: usize,
    /// `Σ0` and `Σ1`, of the rounds.
    pub(super) big_sigma: [Sigma; 2],
    /// `σ0` and `σ1`, of the schedule.
    pub(super) small_sigma: [Sigma; 2],
}

const fn rotations(first: u32, second: u32, third: u32) -> Sigma {
    [Move::Rotate(first), Move::Rotate(second), Move::Rotate(third)]
}

const fn rotations_and_shift(first: u32, second: u32, shift: u32) -> Sigma {
    [Move::Rotate(first), Move::Rotate(second), Move::Shift(shift)]
}

const NARROW: Shape = Shape {
    word_bits: 32,
    rounds: 64,
    big_sigma: [rotations(2, 13, 22), rotations(6, 11, 25)],
    small_sigma: [rotations_and_shift(7, 18, 3), rotations_and_shift(17, 19, 10)],
};

const WIDE: Shape = Shape {
    word_bits: 64,
    rounds: 80,
    big_sigma: [rotations(28, 34, 39), rotations(14, 18, 41)],
    small_sigma: [rotations_and_shift(1, 8, 7), rotations_and_shift(19, 61, 6)],
};

impl Shape {
    pub(super) const fn word_bytes(&self) -> usize {
        self.word_bits as usize / 8
    }

    pub(super) const fn block_bytes(&self) -> usize {
        16 * self.word_bytes()
    }

    /// The size of the length field that ends the padding.
    pub(super) const fn length_bytes(&self) -> usize {
        2 * self.word_bytes()
    }

    pub(super) fn round_constants(&self) -> impl Iterator<Item = u64> {
        primes().take(self.rounds).map(|prime| self.root_fraction(prime, 3))
    }

    /// The first word of the fractional part of a root of `prime`.
    fn root_fraction(&self, prime: u32, degree: u32) -> u64 {
        let root = (BigUint::from(prime) << (degree * self.word_bits)).nth_root(degree);
        root.iter_u64_digits().next().unwrap_or(0) & low_bits(self.word_bits)
    }
}

/// `2^count − 1`, for a count from 1 to 64.
pub(super) const fn low_bits(count: u32) -> u64 {
    u64::MAX >> (u64::BITS - count)
}

/// The value of a sigma function.
pub(super) fn sigma_of(sigma: Sigma, word: u64, word_bits: u32) -> u64 {
    sigma.iter().fold(0, |xor, moved| xor ^ moved.apply(word, word_bits)) & low_bits(word_bits)
}

/// The bitwise majority of three words.
pub(super) fn majority_of([a, b, c]: [u64; 3]) -> u64 {
    a & b | c & (a | b)
}

fn primes() -> impl Iterator<Item = u32> {
    (2..).filter(|&n| (2..).take_while(|factor| factor * factor <= n).all(|factor| n % factor != 0))
}
