//! Eight field elements at a time, with AVX-512's 52-bit multiplier.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use ark_ff::BigInt;

use crate::Field256;
use crate::x86_64::{from_vectors, to_vectors};

const MASK: u64 = (1 << 52) - 1;

/// One value for each of the eight lanes, written out so that no closure hides it from inlining.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => { lanes!($lane, $value, 0 1 2 3 4 5 6 7) };
    ($lane:ident, $value:expr, $($i:literal)*) => { [$({ let $lane: usize = $i; $value }),*] };
}
pub(crate) use lanes;

/// Repeats a statement for each of the five digits, which keeps them all in registers.
macro_rules! digits {
    (|$digit:ident| $body:expr) => { digits!($digit, $body, 0 1 2 3 4) };
    ($digit:ident, $body:expr, $($i:literal)*) => { $({ let $digit: usize = $i; $body; })* };
}

/// Each of `bases` to one power, with four-bit windows.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(crate) fn powers<F: Field256>(bases: &[F], exponent: BigInt<4>) -> Vec<F> {
    // `mul` divides by 16 more than the field does, so all values are kept 16 times too large.
    let [one, sixteen, square] = [1u64, 16, 256].map(F::from);
    let (one, sixteen, square) =
        (Lanes::of([&one; 8]), Lanes::of([&sixteen; 8]), Lanes::of([&square; 8]));
    let mut results = Vec::with_capacity(bases.len().next_multiple_of(8));
    for group in bases.chunks(8) {
        let base = Lanes::of(lanes!(|i| &group[i.min(group.len() - 1)])).mul(&square);
        let mut table = [sixteen; 16];
        for i in 1..16 {
            table[i] = table[i - 1].mul(&base);
        }
        // Operands below 2p give products below 1.25p, so nothing needs reducing on the way.
        let mut result = sixteen;
        for window in (0..64).rev() {
            for _ in 0..4 {
                result = result.mul(&result);
            }
            let digit = (exponent.0[window / 16] >> (window % 16 * 4)) % 16;
            if digit != 0 {
                result = result.mul(&table[digit as usize]);
            }
        }
        results.extend(result.mul(&one).canonical().store());
    }
    results.truncate(bases.len());
    results
}

/// Eight integers in base 2^52. After `add` and `sub`, digits are signed and may be a few bits
/// too long, until `carry`.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<F>([__m512i; 5], PhantomData<F>);

impl<F: Field256> Lanes<F> {
    const MODULUS: [u64; 5] = {
        let [a, b, c, d] = F::MODULUS.0;
        [a, a >> 52 | b << 12, b >> 40 | c << 24, c >> 28 | d << 36, d >> 16]
    };

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn modulus() -> Self {
        let mut p = [splat(0); 5];
        digits!(|i| p[i] = splat(Self::MODULUS[i] & MASK));
        Self(p, PhantomData)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn of(values: [&F; 8]) -> Self {
        let rows = to_vectors(lanes!(|i| values[i].montgomery_limbs()));
        let [a, b, c, d] = deinterleave(deinterleave(rows));
        let digits = [
            low_bits(a),
            low_bits(_mm512_or_si512(_mm512_srli_epi64::<52>(a), _mm512_slli_epi64::<12>(b))),
            low_bits(_mm512_or_si512(_mm512_srli_epi64::<40>(b), _mm512_slli_epi64::<24>(c))),
            low_bits(_mm512_or_si512(_mm512_srli_epi64::<28>(c), _mm512_slli_epi64::<36>(d))),
            _mm512_srli_epi64::<16>(d),
        ];
        Self(digits, PhantomData)
    }

    /// The inverse of `of`, for canonical values.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn store(&self) -> [F; 8] {
        let [a, b, c, d, e] = self.0;
        let limbs = [
            _mm512_or_si512(a, _mm512_slli_epi64::<52>(b)),
            _mm512_or_si512(_mm512_srli_epi64::<12>(b), _mm512_slli_epi64::<40>(c)),
            _mm512_or_si512(_mm512_srli_epi64::<24>(c), _mm512_slli_epi64::<28>(d)),
            _mm512_or_si512(_mm512_srli_epi64::<36>(d), _mm512_slli_epi64::<16>(e)),
        ];
        let rows = from_vectors(interleave(interleave(limbs)));
        lanes!(|i| F::from_reduced_limbs(rows[i]))
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn add(mut self, other: &Self) -> Self {
        digits!(|i| self.0[i] = _mm512_add_epi64(self.0[i], other.0[i]));
        self
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn sub(mut self, other: &Self) -> Self {
        digits!(|i| self.0[i] = _mm512_sub_epi64(self.0[i], other.0[i]));
        self
    }

    /// Brings the first four digits into `0..2^52`. The last then has the value's sign.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn carry(mut self) -> Self {
        for i in 0..4 {
            self.0[i + 1] = _mm512_add_epi64(self.0[i + 1], _mm512_srai_epi64::<52>(self.0[i]));
            self.0[i] = low_bits(self.0[i]);
        }
        self
    }

    /// Reduces a value in `0..4p`.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(crate) fn canonical(self) -> Self {
        let p = Self::modulus();
        self.carry().sub_if_fits(&p.add(&p)).sub_if_fits(&p)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn sub_if_fits(mut self, other: &Self) -> Self {
        let difference = self.sub(other).carry();
        let fits = _mm512_cmpge_epi64_mask(difference.0[4], splat(0));
        digits!(|i| self.0[i] = _mm512_mask_mov_epi64(self.0[i], fits, difference.0[i]));
        self
    }

    /// A value congruent to `self·other / 2^260` and below that plus p, from carried operands in
    /// `0..2^260`. A column gains at most twenty 52-bit terms and a carry, so none overflows.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub(crate) fn mul(&self, other: &Self) -> Self {
        let p = Self::modulus();
        let mut columns = [splat(0); 10];
        macro_rules! add_row {
            ($i:ident, $word:expr, $row:expr) => {
                digits!(|j| {
                    columns[$i + j] = _mm512_madd52lo_epu64(columns[$i + j], $word, $row[j]);
                    columns[$i + j + 1] =
                        _mm512_madd52hi_epu64(columns[$i + j + 1], $word, $row[j]);
                })
            };
        }
        digits!(|i| {
            add_row!(i, self.0[i], other.0);
            let multiple = _mm512_madd52lo_epu64(splat(0), columns[i], splat(F::MONTGOMERY_INV));
            add_row!(i, multiple, p.0);
            columns[i + 1] = _mm512_add_epi64(columns[i + 1], _mm512_srli_epi64::<52>(columns[i]));
        });
        let [_, _, _, _, _, high @ ..] = columns;
        Self(high, PhantomData).carry()
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn splat(value: u64) -> __m512i {
    _mm512_set1_epi64(value as i64)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn low_bits(value: __m512i) -> __m512i {
    _mm512_and_si512(value, splat(MASK))
}

/// Of 32 words, puts those at even places first. Done twice, it turns eight rows into four columns.
#[inline]
#[target_feature(enable = "avx512f")]
fn deinterleave([a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
    let even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
    let odd = _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15);
    let pick = _mm512_permutex2var_epi64;
    [pick(a, even, b), pick(c, even, d), pick(a, odd, b), pick(c, odd, d)]
}

/// The inverse of [`deinterleave`].
#[inline]
#[target_feature(enable = "avx512f")]
fn interleave([a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
    let low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    let high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    let pick = _mm512_permutex2var_epi64;
    [pick(a, low, c), pick(a, high, c), pick(b, low, d), pick(b, high, d)]
}
