//! One suite for every field and one for every group, against slow and obvious models.

mod bulk;
mod fields;
mod groups;
mod msm;
mod runs;
mod standards;
mod vectors;

use ark_ff::{BigInteger, PrimeField};
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::{Field256, Group};

/// Runs each generic claim as a test of its own for each type.
macro_rules! suite {
    (groups: $claims:tt) => {
        super::suite!([
            t256: T256, p256: P256, ristretto: Ristretto, t25519: T25519, ed25519: Ed25519
        ] $claims);
    };
    ([$($module:ident: $subject:ty),*] $claims:tt) => {
        $(mod $module {
            use super::*;
            super::super::suite!(@each $subject, $claims);
        })*
    };
    (@each $subject:ty, [$($claim:ident),* $(,)?]) => {
        $(#[test]
        fn $claim() {
            super::$claim::<$subject>();
        })*
    };
}
use suite;

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

pub(crate) fn seeded<F: Field256>(count: usize) -> Vec<F> {
    let mut rng = rng();
    (0..count).map(|_| F::rand(&mut rng)).collect()
}

/// Values next to zero, the modulus, half of it and the limb boundaries, then random ones.
fn edge_values<F: Field256>() -> Vec<F> {
    let half: BigUint = F::MODULUS_MINUS_ONE_DIV_TWO.into();
    let powers = [0, 7, 32, 63, 64, 128, 192, 224, 255].map(|bit| BigUint::from(1u8) << bit);
    let centres = powers.into_iter().chain([half]).map(F::from);
    centres.flat_map(|x| [x - F::ONE, x, x + F::ONE, -x]).chain(seeded(8)).collect()
}

/// Edge values, and values whose Montgomery limbs are edges, as those stress the carries.
pub(crate) fn operands<F: Field256>() -> Vec<F> {
    let edges = edge_values::<F>();
    let as_limbs = edges.iter().map(|x| F::from_montgomery_limbs(x.into_bigint().0));
    let words = [0, 1 << 63, u64::MAX];
    let patterns = (0..81).map(|i| [1, 3, 9, 27].map(|place| words[i / place % 3]));
    as_limbs.chain(patterns.map(F::from_montgomery_limbs)).chain(edges.clone()).collect()
}

/// Double-and-add, the twin of every faster multiplication.
fn plain_mul<G: Group>(point: G::Point, scalar: &G::Scalar) -> G::Point {
    let bits = scalar.into_bigint().to_bits_be();
    bits.iter().fold(G::identity(), |sum, &bit| if bit { sum + sum + point } else { sum + sum })
}

fn encoded<G: Group>(point: G::Point) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::encode(&G::normalize(&[point])[0], &mut bytes);
    bytes
}
