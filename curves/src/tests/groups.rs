use std::collections::BTreeSet;

use ark_ff::{Field, PrimeField};
use num_bigint::BigUint;
use rand_chacha::rand_core::RngCore;

use super::{edge_values, encoded, plain_mul, rng, seeded};
use crate::{Affine, Ed25519, Group, P256, Ristretto, T256, T25519};

super::suite!(groups: [
    addition_obeys_the_group_laws,
    order_is_the_scalar_modulus,
    multiplication_matches_double_and_add,
    encodings_round_trip_and_tell_elements_apart,
    whatever_decodes_is_a_member_and_encodes_back,
    coordinates_at_or_above_the_modulus_are_refused,
    hashing_is_repeatable_and_separates_its_inputs,
]);

/// Distinct elements, among them the identity and an opposite pair.
fn samples<G: Group>() -> Vec<G::Point> {
    let g = G::generator();
    let hashed = (0..6).map(|i| G::hash_to_group_vartime(b"samples", i).into());
    [g, G::identity(), -g, g + g].into_iter().chain(hashed).collect()
}

fn assert_member<G: Group>(point: G::Point) {
    let affine = G::curve_points(&G::normalize(&[point]))[0];
    assert!(affine.is_infinity() || affine.y.square() == Affine::<G>::y_squared(affine.x));
    assert_eq!(plain_mul::<G>(point, &-G::Scalar::ONE) + point, G::identity());
}

fn addition_obeys_the_group_laws<G: Group>() {
    let points = samples::<G>();
    for &a in &points {
        assert_eq!(a + G::identity(), a);
        assert_eq!(a + -a, G::identity());
        for &b in &points {
            assert_eq!(a + b, b + a);
            assert_eq!(a + b - b, a);
            for &c in &points {
                assert_eq!((a + b) + c, a + (b + c));
                assert_eq!([a, b, c].into_iter().sum::<G::Point>(), a + b + c);
            }
        }
    }
}

fn order_is_the_scalar_modulus<G: Group>() {
    assert_ne!(G::generator(), G::identity());
    samples::<G>().into_iter().for_each(assert_member::<G>);
}

fn multiplication_matches_double_and_add<G: Group>() {
    for point in &samples::<G>()[..5] {
        for k in edge_values() {
            assert_eq!(G::mul_vartime(point, &k), plain_mul::<G>(*point, &k));
        }
    }
    let [a, b] = seeded::<G::Scalar>(2)[..] else { unreachable!() };
    let times = |k| G::mul_vartime(&G::generator(), &k);
    assert_eq!(times(a) + times(b), times(a + b));
    assert_eq!(G::mul_vartime(&times(a), &b), times(a * b));
}

fn encodings_round_trip_and_tell_elements_apart<G: Group>() {
    let points = samples::<G>();
    let affine = G::normalize(&points);
    for (i, &point) in points.iter().enumerate() {
        let bytes = encoded::<G>(point);
        assert_eq!(bytes.len(), G::ENCODED_LEN);
        assert_eq!(G::decode(&bytes), Some(affine[i]));
        assert_eq!(G::Point::from(-affine[i]), -point);
        assert_eq!(G::decode(&bytes[1..]), None);
        assert_eq!(G::decode(&[&bytes[..], &[0]].concat()), None);
        for j in 0..points.len() {
            assert_eq!(point == points[j], i == j);
            assert_eq!(affine[i] == affine[j], i == j);
        }
    }
    let mut identity = vec![0; G::ENCODED_LEN];
    identity[0] = u8::from(G::NAME == Ed25519::NAME);
    assert_eq!(encoded::<G>(G::identity()), identity);
    assert_eq!(G::decode(&[]), None);
}

fn whatever_decodes_is_a_member_and_encodes_back<G: Group>() {
    let (mut rng, mut accepted) = (rng(), 0);
    for i in 0..1000 {
        let mut bytes = vec![0; G::ENCODED_LEN];
        // A quarter are zero after the first byte, to probe the identity's neighbours.
        if i >= 256 {
            rng.fill_bytes(&mut bytes);
        }
        bytes[0] = if i < 256 { i } else { i % 5 } as u8;
        if let Some(point) = G::decode(&bytes) {
            assert_eq!(encoded::<G>(point.into()), bytes);
            assert_member::<G>(point.into());
            accepted += 1;
        }
    }
    assert!((50..600).contains(&accepted));
}

fn coordinates_at_or_above_the_modulus_are_refused<G: Group>() {
    let decodes = |value: BigUint| {
        let mut bytes = value.to_bytes_le();
        bytes.resize(32, 0);
        if G::ENCODED_LEN == 33 {
            bytes.push(2);
            bytes.reverse();
        }
        G::decode(&bytes).is_some()
    };
    let p: BigUint = G::Base::MODULUS.into();
    assert!((1..50u8).any(|small| decodes(small.into())));
    // From 2^255 on, Ed25519 reads a sign and a small coordinate.
    let reach = if G::NAME == Ed25519::NAME { 19 } else { 50u8 };
    assert!(!(0..reach).any(|small| decodes(&p + small)));
}

fn hashing_is_repeatable_and_separates_its_inputs<G: Group>() {
    let mut seen = BTreeSet::from([encoded::<G>(G::identity())]);
    for label in [&b""[..], b"a", b"a\0", b"b"] {
        for index in (0..20).chain([1 << 32, u64::MAX]) {
            let point = G::hash_to_group_vartime(label, index);
            assert_eq!(point, G::hash_to_group_vartime(label, index));
            assert_member::<G>(point.into());
            assert!(seen.insert(encoded::<G>(point.into())));
        }
    }
}
