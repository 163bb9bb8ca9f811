use ark_ff::{BigInt, Fp256, MontBackend, MontConfig};
use num_bigint::BigUint;

use super::{edge_values, operands, seeded};
use crate::fields::*;
use crate::scalar::bytes_of;
use crate::{Field256, decode_scalar, encode_scalar, random_scalars};

super::suite!(
    [
        p256_base: P256Base, p256_scalar: P256Scalar, t256_base: T256Base,
        ed25519_base: Ed25519Base, ed25519_scalar: Ed25519Scalar, t25519_base: T25519Base
    ]
    [
        arithmetic_matches_big_integers,
        portable_arithmetic_matches_the_native_path,
        inverses_and_roots_match_big_integers,
        any_limbs_are_reduced,
        only_canonical_bytes_decode,
        random_scalars_are_distinct_and_cover_the_range,
        modulus_is_prime_and_root_of_unity_has_full_order,
    ]
);

fn integer<F: Field256>(x: F) -> BigUint {
    assert!(BigInt(x.montgomery_limbs()) < F::MODULUS, "not fully reduced");
    x.into()
}

fn arithmetic_matches_big_integers<F: Field256>() {
    let p: BigUint = F::MODULUS.into();
    let values: Vec<_> = operands::<F>().into_iter().map(|x| (x, integer(x))).collect();
    for (a, x) in &values {
        assert_eq!(integer(-*a), (&p - x) % &p);
        assert_eq!(integer(a.double()), (x + x) % &p);
        assert_eq!(integer(a.square()), x * x % &p);
        for (b, y) in &values {
            assert_eq!(integer(*a + b), (x + y) % &p);
            assert_eq!(integer(*a - b), (x + &p - y) % &p);
            assert_eq!(integer(*a * b), x * y % &p);
            assert_eq!(integer(F::sum_of_products(&[*a, *b], &[*b, *b])), (x + y) * y % &p);
        }
    }
}

fn portable_arithmetic_matches_the_native_path<F: Field256>() {
    let p = F::MODULUS.0;
    let word = BigUint::from(1u8) << 64;
    let inv = u64::try_from(BigUint::from(p[0].wrapping_neg()).modinv(&word).unwrap()).unwrap();
    let values = [operands::<F>(), seeded(300)].concat();
    for a in &values {
        let x = a.montgomery_limbs();
        assert_eq!(portable::square(&x, &p, inv), a.square().montgomery_limbs());
        for b in &values {
            let y = b.montgomery_limbs();
            assert_eq!(portable::add(&x, &y, &p), (*a + b).montgomery_limbs());
            assert_eq!(portable::sub(&x, &y, &p), (*a - b).montgomery_limbs());
            assert_eq!(portable::mul(&x, &y, &p, inv), (*a * b).montgomery_limbs());
        }
    }
}

fn inverses_and_roots_match_big_integers<F: Field256>() {
    let p: BigUint = F::MODULUS.into();
    for a in [operands::<F>(), seeded(1000)].concat() {
        assert_eq!(a.inverse().map(integer), integer(a).modinv(&p));
        let is_square = integer(a).modpow(&(&p >> 1), &p) != &p - 1u8;
        assert_eq!(vartime::is_square(&a), is_square);
        assert_eq!(a.sqrt().map(|root| root.square()), is_square.then_some(a));
        let root = vartime::even_sqrt(a).map(|root| (root.square(), integer(root).bit(0)));
        assert_eq!(root, is_square.then_some((a, false)));
    }
}

fn any_limbs_are_reduced<F: Field256>() {
    let p: BigUint = F::MODULUS.into();
    let near_multiples = (1..17u8).flat_map(|k| [&p * k - 1u8, &p * k, &p * k + 1u8]);
    let fitting = near_multiples.filter_map(|value| BigInt::<4>::try_from(value).ok());
    for limbs in fitting.chain([BigInt([0; 4]), BigInt([u64::MAX; 4])]) {
        let reduced = BigInt(F::from_montgomery_limbs(limbs.0).montgomery_limbs());
        assert_eq!(BigUint::from(reduced), BigUint::from(limbs) % &p);
    }
}

fn only_canonical_bytes_decode<F: Field256>() {
    for a in edge_values::<F>() {
        assert_eq!(BigUint::from_bytes_le(&encode_scalar(&a)), integer(a));
        assert_eq!(decode_scalar(&encode_scalar(&a)), Some(a));
    }
    assert_eq!(decode_scalar::<F>(&bytes_of(&F::MODULUS.0)), None);
    assert_eq!(decode_scalar::<F>(&[0xff; 32]), None);
}

fn random_scalars_are_distinct_and_cover_the_range<F: Field256>() {
    assert!(random_scalars::<F>(0).is_empty());
    let limbs = random_scalars::<F>(5000).iter().map(|x| BigInt(x.montgomery_limbs())).collect();
    let distinct: std::collections::BTreeSet<BigInt<4>> = limbs;
    assert_eq!(distinct.len(), 5000);
    // The bounds are fourteen standard deviations from the mean.
    let upper = distinct.range(F::MODULUS_MINUS_ONE_DIV_TWO..).count();
    assert!((2000..3000).contains(&upper));
}

fn modulus_is_prime_and_root_of_unity_has_full_order<F: Field256>() {
    // Miller-Rabin on forty bases.
    for base in seeded::<F>(40) {
        let odd_power = base.pow(F::TRACE);
        let squares = std::iter::successors(Some(odd_power), |x| Some(x.square()));
        assert!(odd_power == F::ONE || squares.take(F::TWO_ADICITY as usize).any(|x| x == -F::ONE));
    }
    assert_eq!(F::GENERATOR.pow(F::TRACE), F::TWO_ADIC_ROOT_OF_UNITY);
    assert_eq!(F::TWO_ADIC_ROOT_OF_UNITY.pow([1 << (F::TWO_ADICITY - 1)]), -F::ONE);
}

#[test]
#[allow(unexpected_cfgs, reason = "the derive tests a feature of ark-ff in the calling crate")]
fn a_field_derived_by_arkworks_qualifies() {
    #[derive(MontConfig)]
    #[modulus = "52435875175126190479447740508185965837690552500527637822603658699938581184513"]
    #[generator = "7"]
    struct Bls12ScalarConfig;
    type Scalar = Fp256<MontBackend<Bls12ScalarConfig, 4>>;

    any_limbs_are_reduced::<Scalar>();
    only_canonical_bytes_decode::<Scalar>();
    random_scalars_are_distinct_and_cover_the_range::<Scalar>();
}
