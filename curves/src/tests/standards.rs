//! What is particular to one group: its definition, and agreement with other implementations.

use ark_ff::{AdditiveGroup, Field, PrimeField};
use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use curve25519_dalek::ristretto::CompressedRistretto;
use num_bigint::BigUint;

use super::{edge_values, encoded, plain_mul, seeded};
use crate::curve::Curve;
use crate::fields::vartime::{even_sqrt, is_square};
use crate::fields::{Ed25519Base, P256Base, T25519Base};
use crate::groups::{ristretto, t25519};
use crate::{
    Affine, ConstantTimeGroup, Ed25519, Group, P256, Point, Ristretto, T256, T25519, encode_scalar,
    msm_small_vartime,
};

// Points cross to `p256` and `curve25519-dalek` as bytes, so this also compares the encodings.
super::suite!([p256: P256, ristretto255: Ristretto, edwards25519: Ed25519] [
    constant_time_products_match_double_and_add,
]);

fn constant_time_products_match_double_and_add<G: ConstantTimeGroup>() {
    let (g, h) = (G::generator(), G::hash_to_group_vartime(b"secret", 0).into());
    for k in edge_values::<G::Scalar>() {
        assert_eq!(G::mul_generator_secret(&k), plain_mul::<G>(g, &k));
        assert_eq!(G::mul_secret(&h, &k), plain_mul::<G>(h, &k));
        assert_eq!(G::mul_secret(&G::identity(), &k), G::identity());
        assert_eq!(G::msm_secret(&[g, h], &[k, -k]), plain_mul::<G>(g - h, &k));
    }
    // 43 terms take a group of every size.
    let bases: Vec<_> = (0..43).map(|i| G::hash_to_group_vartime(b"secret", i)).collect();
    let (concealed, scalars) = (Vec::from_iter(bases.iter().map(G::conceal)), seeded(43));
    let sum = G::reveal(&G::combine(&concealed, &scalars));
    assert_eq!(sum, crate::msm_vartime::<G>(&bases, &scalars));
    assert_eq!(G::msm_secret(&[], &[]), G::identity());
}

#[test]
fn ristretto_accepts_the_same_bytes_as_dalek() {
    for s in [edge_values::<Ed25519Base>(), seeded(500)].concat() {
        let bytes = encode_scalar(&s);
        let expected = CompressedRistretto(bytes).decompress().is_some();
        assert_eq!(Ristretto::decode(&bytes).is_some(), expected);
    }
}

#[test]
fn ed25519_refuses_small_and_mixed_order_and_a_negative_zero() {
    let base = ED25519_BASEPOINT_POINT;
    assert_eq!(encoded::<Ed25519>(Ed25519::generator()), base.compress().0);
    for torsion in &EIGHT_TORSION[1..] {
        assert_eq!(Ed25519::decode(&torsion.compress().0), None);
        assert_eq!(Ed25519::decode(&(base + torsion).compress().0), None);
    }
    let mut identity = EIGHT_TORSION[0].compress().0;
    assert_eq!(Ed25519::decode(&identity).map(Into::into), Some(Ed25519::identity()));
    identity[31] |= 0x80;
    assert_eq!(Ed25519::decode(&identity), None);
}

#[test]
fn p256_coordinates_round_trip_and_must_be_on_the_curve() {
    let points = P256::normalize(&[P256::generator(), P256::identity()]);
    let (x, y) = P256::coordinates(&points[0]).unwrap();
    assert_eq!(y.square(), x.square() * x - x.double() - x + P256::B);
    assert_eq!(P256::from_coordinates(x, y), Some(points[0]));
    assert_eq!(P256::from_coordinates(x, y + P256Base::ONE), None);
    assert_eq!(P256::from_coordinates(P256Base::ZERO, P256Base::ZERO), None);
    assert_eq!(P256::coordinates(&points[1]), None);
}

/// A point of prime order r shows that r divides the curve's order, and by Hasse's theorem that
/// order is within 2√p of p + 1, an interval too short for two multiples of r.
fn assert_curve_order<G: Group>(cofactor: u8) {
    let (p, r): (BigUint, BigUint) = (G::Base::MODULUS.into(), G::Scalar::MODULUS.into());
    let generator = G::curve_points(&G::normalize(&[G::generator()]))[0];
    assert!(!generator.is_infinity());
    let almost = G::normalize(&[plain_mul::<G>(G::generator(), &-G::Scalar::ONE)]);
    let almost = G::curve_points(&almost)[0];
    assert_eq!((almost.x, almost.y), (generator.x, -generator.y));

    let reach = (p.sqrt() + 1u8) * 2u8;
    assert!(r > &reach * 2u8);
    assert!((&p + 1u8 - &reach..&p + 1u8 + &reach).contains(&(r * cofactor)));
}

#[test]
fn each_curve_has_its_stated_number_of_points() {
    assert_curve_order::<T256>(1);
    assert_curve_order::<P256>(1);
    assert_curve_order::<T25519>(2);
    assert_curve_order::<Ristretto>(8);
    assert_curve_order::<Ed25519>(8);
}

#[test]
fn t25519_is_double_odd_and_isomorphic_to_the_curve_it_computes_on() {
    use t25519::{A, A_THIRD, B};
    assert!(!is_square(&B));
    assert!(!is_square(&(A.square() - B.double().double())));
    // Two cubics that agree at four places are the same.
    for x in seeded::<T25519Base>(4) {
        assert_eq!(Affine::<T25519>::y_squared(x + A_THIRD), x * (x.square() + A * x + B));
    }
}

/// Adding `torsion`, a point of the curve, must change neither equality nor bytes nor sums.
fn assert_invisible<C: Curve>(torsion: Affine<C>) {
    assert_eq!(torsion.y.square(), Affine::<C>::y_squared(torsion.x));
    let hashed = (0..20).map(|i| C::hash_to_group_vartime(b"torsion", i).into());
    for point in hashed.chain([Point::INFINITY]) {
        let moved = point.add_affine(&torsion);
        assert_eq!(moved, point);
        assert_eq!(C::normalize(&[moved]), C::normalize(&[point]));
        assert_eq!(encoded::<C>(moved), encoded::<C>(point));
    }
    assert_eq!(msm_small_vartime::<C>(&[torsion; 33], &[3; 33]), C::identity());
}

#[test]
fn all_representatives_of_an_element_behave_alike() {
    assert_invisible::<T25519>(Affine { x: t25519::A_THIRD, y: T25519Base::ZERO });
    assert_invisible::<Ristretto>(Affine { x: ristretto::A_THIRD, y: Ed25519Base::ZERO });
    let x = ristretto::A_THIRD + Ed25519Base::ONE;
    let order_four = Affine { x, y: even_sqrt(Affine::<Ristretto>::y_squared(x)).unwrap() };
    assert_invisible::<Ristretto>(order_four);
    assert_invisible::<Ristretto>(-order_four);
}
