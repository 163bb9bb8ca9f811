//! Fixed powers of many elements at once.
//!
//! Each is an addition chain with a dozen multiplications or so beside its squarings. The elements
//! advance together, so that the processor overlaps work that one chain would have to wait for.

use ark_ff::{FftField, Field};

use super::{Ed25519Base, P256Base, radix51};
use crate::Field256;

trait Chained: Field256 {
    /// Each value to the power `2^shift`.
    fn shifted(values: &[Self], shift: usize) -> Vec<Self> {
        square_repeatedly(values, shift)
    }
}

impl Chained for P256Base {}

impl Chained for Ed25519Base {
    fn shifted(values: &[Self], shift: usize) -> Vec<Self> {
        if shift < 8 {
            square_repeatedly(values, shift)
        } else {
            radix51::square_repeatedly(values, shift)
        }
    }
}

/// `high^(2^shift) · low`, element by element: the two exponents, side by side.
fn append<F: Chained>(high: &[F], shift: usize, low: &[F]) -> Vec<F> {
    let mut powers = F::shifted(high, shift);
    powers.iter_mut().zip(low).for_each(|(power, low)| *power = power.times(low));
    powers
}

fn square_repeatedly<F: Field256>(values: &[F], count: usize) -> Vec<F> {
    let mut powers = values.to_vec();
    for _ in 0..count {
        powers.iter_mut().for_each(|power| *power = power.squared());
    }
    powers
}

/// Each value to the power `2^count − 1`.
fn ones<F: Chained>(values: &[F], count: usize) -> Vec<F> {
    match count {
        0 | 1 => values.to_vec(),
        _ if count % 2 == 1 => append(&ones(values, count - 1), 1, values),
        _ => {
            let half = ones(values, count / 2);
            append(&half, count / 2, &half)
        }
    }
}

/// A square root of each value that has one.
pub(crate) fn p256_roots(values: &[P256Base]) -> Vec<Option<P256Base>> {
    // (p + 1)/4 = (((2^32 − 1)·2^32 + 1)·2^96 + 1)·2^94.
    let roots = P256Base::shifted(&append(&append(&ones(values, 32), 32, values), 96, values), 94);
    roots
        .into_iter()
        .zip(values)
        .map(|(root, value)| (root.squared() == *value).then_some(root))
        .collect()
}

/// Each value to the power `(p − 5)/8 = (2^250 − 1)·4 + 1`.
fn eighth_powers(values: &[Ed25519Base]) -> Vec<Ed25519Base> {
    append(&ones(values, 250), 2, values)
}

/// A square root of each value that has one.
pub(crate) fn ed25519_roots(values: &[Ed25519Base]) -> Vec<Option<Ed25519Base>> {
    let root = |(power, value): (Ed25519Base, &Ed25519Base)| {
        // The square of value^((p + 3)/8) is the value times a fourth root of unity.
        let guess = power * value;
        [guess, guess * Ed25519Base::TWO_ADIC_ROOT_OF_UNITY]
            .into_iter()
            .find(|root| root.squared() == *value)
    };
    eighth_powers(values).into_iter().zip(values).map(root).collect()
}

/// Whether each value is the fourth power of something other than zero.
pub(crate) fn ed25519_fourth_powers(values: &[Ed25519Base]) -> Vec<bool> {
    let characters = append(&eighth_powers(values), 1, values);
    characters.iter().map(|character| *character == Ed25519Base::ONE).collect()
}
