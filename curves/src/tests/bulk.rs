//! The routines that work on many points at once, against those that take one.

use ark_ff::{AdditiveGroup, Field, UniformRand};
use curve25519_dalek::constants::EIGHT_TORSION;
use curve25519_dalek::{EdwardsPoint, Scalar};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::fields::{Ed25519Base, P256Base, P256Scalar, radix51};
use crate::{Affine, Ed25519, Group, P256, encode_scalar, msm_rows_vartime};

fn assert_decodes_as_singly(encodings: &[[u8; 32]], members: usize) {
    let singly: Vec<_> = encodings.iter().map(|bytes| Ed25519::decode(bytes)).collect();
    assert_eq!(Ed25519::decode_many(encodings), singly);
    let (points, valid): (Vec<_>, Vec<_>) =
        singly.iter().zip(encodings).filter_map(|(point, bytes)| Some(((*point)?, *bytes))).unzip();
    assert_eq!(points.len(), members);
    assert_eq!(Ed25519::encode_many(&points), valid);
}

#[test]
fn squaring_in_51_bit_digits_agrees_with_the_field() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let powers = (0..256).map(|bit| Ed25519Base::from(2).pow([bit]));
    let mut values: Vec<_> =
        powers.flat_map(|power| [power, power - Ed25519Base::ONE, -power]).collect();
    values.extend((0..100).map(|_| Ed25519Base::rand(&mut rng)));
    for count in [0, 1, 2, 63] {
        let plain: Vec<_> = values.iter().map(|value| value.pow([1 << count])).collect();
        assert_eq!(radix51::square_repeatedly(&values, count), plain);
    }
}

#[test]
fn halving_admits_one_coset_of_the_eight() {
    let multiples = (0..24u64).map(|k| EdwardsPoint::mul_base(&Scalar::from(k)));
    let cosets = multiples.flat_map(|point| EIGHT_TORSION.map(|torsion| point + torsion));
    assert_decodes_as_singly(&cosets.map(|point| point.compress().0).collect::<Vec<_>>(), 24);
}

#[test]
fn random_and_non_canonical_bytes_decode_as_they_do_singly() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut random = vec![[0; 32]; 200];
    rng.fill_bytes(random.as_flattened_mut());
    let members = random.iter().filter_map(|bytes| Ed25519::decode(bytes)).count();
    assert!(members > 0);
    assert_decodes_as_singly(&random, members);

    // Every y from p − 1 up, and the identity with a sign.
    let mut odd = vec![[0; 32]];
    (odd[0][0], odd[0][31]) = (1, 0x80);
    for (low, high) in (0xec..=0xff).flat_map(|low| [(low, 0x7f), (low, 0xff)]) {
        let mut bytes = [0xff; 32];
        (bytes[0], bytes[31]) = (low, high);
        odd.push(bytes);
    }
    assert_decodes_as_singly(&odd, 0);
}

#[test]
fn lifting_agrees_with_sec1_decompression() {
    let abscissas: Vec<_> = (-20..20).map(|x| (P256Base::from(x / 2), x % 2 == 0)).collect();
    let decompress = |(x, odd): &(P256Base, bool)| {
        let tag = std::iter::once(2 + u8::from(*odd));
        P256::decode(&tag.chain(encode_scalar(x).into_iter().rev()).collect::<Vec<_>>())
    };
    let expected: Vec<_> = abscissas.iter().map(decompress).collect();
    assert!(expected.contains(&None) && expected.iter().any(Option::is_some));
    assert_eq!(P256::lift_many(&abscissas), expected);
}

#[test]
fn rows_and_pairs_agree_with_plain_arithmetic() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut random = || P256Scalar::rand(&mut rng);
    let [p, q] = [0, 1].map(|i| P256::hash_to_group_vartime(b"rows", i));
    let bases = [p, q, -p, Affine::INFINITY];
    let k = random();
    let rows = [
        vec![],
        vec![(0, P256Scalar::ZERO)],
        vec![(1, P256Scalar::from(-16))],
        vec![(0, k), (0, k)],
        vec![(0, k), (2, k)],
        (0..13).map(|i| (i % 4, random())).collect(),
    ];
    for (row, sum) in rows.iter().zip(msm_rows_vartime::<P256>(&bases, &rows)) {
        assert_eq!(sum, row.iter().map(|(i, k)| P256::mul_vartime(&bases[*i].into(), k)).sum());
    }

    let pairs: Vec<_> = bases.iter().flat_map(|&a| bases.map(|b| [a, b])).collect();
    let plain: Vec<_> = pairs.iter().map(|&[a, b]| crate::Point::from(a) + b).collect();
    assert_eq!(Affine::add_pairs(pairs), P256::normalize(&plain));
}
