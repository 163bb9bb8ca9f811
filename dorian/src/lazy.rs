//! Sums of field elements times machine integers, reduced once at the end. A term costs four word
//! multiplications, against some thirty for converting the integer and multiplying in the field.

use ark_ff::{BigInt, BigInteger};
use heirloom_curves::Field256;

/// A field element, times `2^64` and in Montgomery form, as four signed digits whose value is at
/// most `p/2` in magnitude.
#[derive(Clone, Copy)]
pub(crate) struct Weight([i64; 4]);

impl Weight {
    /// Each of `values` times `factor`.
    pub(crate) fn all<F: Field256>(values: &[F], factor: F) -> impl Iterator<Item = Self> {
        let factor = factor * Self::scale::<F>();
        values.iter().map(move |value| Self::of_scaled(value.times(&factor)))
    }

    pub(crate) fn scale<F: Field256>() -> F {
        F::from(1u128 << 64)
    }

    /// From the element times the [`scale`](Self::scale).
    #[inline(always)]
    pub(crate) fn of_scaled<F: Field256>(value: F) -> Self {
        // Four signed digits reach 2^255 − 2^191, which must cover p/2.
        const { assert!(F::MODULUS.0[3] < u64::MAX - 1) };
        // Half of the values are above p/2, so a branch would be mispredicted.
        let mut limbs = BigInt(value.montgomery_limbs());
        let above = { F::MODULUS_MINUS_ONE_DIV_TWO }.sub_with_borrow(&limbs);
        let mask = std::hint::select_unpredictable(above, u64::MAX, 0);
        let [a, b, c, d] = F::MODULUS.0;
        limbs.sub_with_borrow(&BigInt([a & mask, b & mask, c & mask, d & mask]));
        let (mut digits, mut carry) = ([0; 4], false);
        for (digit, limb) in digits.iter_mut().zip(limbs.0) {
            let (sum, wrapped) = limb.overflowing_add(u64::from(carry));
            *digit = sum as i64;
            carry = wrapped || *digit < 0;
        }
        Self(digits)
    }
}

/// `Σ weight · integer`. The magnitudes of the integers must add up to less than `2^63`, which
/// keeps each column below `2^126` and the whole below `2^62 · p`.
#[derive(Clone, Copy, Default)]
pub(crate) struct LazySum([i128; 4]);

impl LazySum {
    #[inline(always)]
    pub(crate) fn add(&mut self, weight: &Weight, integer: i64) {
        for (column, &digit) in self.0.iter_mut().zip(&weight.0) {
            *column += i128::from(digit) * i128::from(integer);
        }
    }

    /// One step of Montgomery reduction removes the weights' `2^64` and lands in `(−p/4, 5p/4)`.
    #[inline(always)]
    pub(crate) fn reduce<F: Field256>(&self) -> F {
        let quotient = (self.0[0] as u64).wrapping_mul(const { negated_inverse(F::MODULUS.0[0]) });
        let (mut words, mut carry) = ([0; 4], 0i128);
        for (k, word) in words.iter_mut().enumerate() {
            let multiple = u128::from(quotient) * u128::from(F::MODULUS.0[k]);
            let column = self.0[k] + i128::from(multiple as u64) + carry;
            *word = column as u64;
            carry = (column >> 64) + (multiple >> 64) as i128;
        }
        let mut limbs = BigInt([words[1], words[2], words[3], carry as u64]);
        if carry < 0 {
            limbs.add_with_carry(&F::MODULUS);
        } else if carry >> 64 > 0 {
            limbs.sub_with_borrow(&F::MODULUS);
        }
        F::from_montgomery_limbs(limbs.0)
    }
}

/// `−odd⁻¹ mod 2^64`; each Newton step doubles the correct bits.
const fn negated_inverse(odd: u64) -> u64 {
    let (mut inverse, mut steps) = (1u64, 0);
    while steps < 6 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        steps += 1;
    }
    inverse.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::{Ed25519Base, Ed25519Scalar, P256Base, P256Scalar};
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::*;

    fn agrees_with_the_field<F: Field256>() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let half = F::MODULUS_MINUS_ONE_DIV_TWO.0;
        let edges =
            [[0; 4], half, [u64::MAX, u64::MAX, u64::MAX, 0], [1 << 63, u64::MAX >> 1, 1 << 63, 0]];
        let edges = edges.map(|limbs| F::from_montgomery_limbs(limbs) / F::from(1u128 << 64));
        for case in 0..4000 {
            let edge = edges[case % 4];
            let values = [F::rand(&mut rng), if case % 8 < 4 { edge } else { -edge }];
            let integers = match case % 3 {
                0 => [0, if case % 5 < 2 { i64::MAX } else { -i64::MAX }],
                _ => [0; 2].map(|_| rng.next_u64() as i64 >> (2 + case % 60)),
            };
            let mut sum = LazySum::default();
            Weight::all(&values, F::ONE).zip(integers).for_each(|(weight, n)| sum.add(&weight, n));
            let plain = values[0] * F::from(integers[0]) + values[1] * F::from(integers[1]);
            assert_eq!(sum.reduce::<F>(), plain);
        }
    }

    #[test]
    fn lazy_sums_equal_field_sums_up_to_the_bound() {
        agrees_with_the_field::<P256Base>();
        agrees_with_the_field::<P256Scalar>();
        agrees_with_the_field::<Ed25519Base>();
        agrees_with_the_field::<Ed25519Scalar>();
    }
}
