use std::sync::LazyLock;

use ark_ff::Field;
use heirloom_curves::fields::P256Base;
use heirloom_curves::{Affine, Curve as _};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Bit, Builder};
use p256::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};

use super::*;
use crate::curve::assign_bits;
use crate::curve::tests::forge_number;
use crate::ecdsa::native::P256;
use crate::foreign::{EcPoint, EcdsaSignature, verify_ecdsa};

#[derive(Clone)]
struct Case {
    key: [[u8; 32]; 2],
    h: BigUint,
    r: BigUint,
    s: BigUint,
}

impl Case {
    fn signed(h: BigUint) -> Self {
        let signer = SigningKey::from_slice(&[7; 32]).unwrap();
        let signature: Signature = signer.sign_prehash(&big_endian(&h)).unwrap();
        let (r, s) = signature.split_bytes();
        let key = coordinates(signer.verifying_key().as_affine().into());
        Self { key, h, r: BigUint::from_bytes_be(&r), s: BigUint::from_bytes_be(&s) }
    }

    fn ordinary() -> Self {
        Self::signed(modulus::<P256Base>() / 5u8)
    }

    /// A signature with this nonce point, under the key that makes `s·R = h·G + r·Q`.
    fn recovered(nonce: Affine<P256>, r: BigUint, s: P256Scalar, h: P256Scalar) -> Self {
        let inverse = P256Scalar::from(r.clone()).inverse().unwrap();
        let key = ((nonce * s - P256::BASE_POINT * h).affine() * inverse).affine();
        Self { key: [key.x(), key.y()].map(|c| big_endian(&c.into())), h: h.into(), r, s: s.into() }
    }

    fn is_valid(&self) -> bool {
        let key = VerifyingKey::from_sec1_bytes(&[&[4][..], &self.key.concat()].concat()).unwrap();
        Signature::from_scalars(big_endian(&self.r), big_endian(&self.s))
            .is_ok_and(|signature| key.verify_prehash(&big_endian(&self.h), &signature).is_ok())
    }
}

struct Fixture {
    circuit: Circuit<F>,
    key: EcPoint<F>,
    digest: Vec<Bit<F>>,
    signature: EcdsaSignature<F>,
}

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| Fixture::new(&Costs::ROWS));

impl Fixture {
    fn new(costs: &Costs) -> Self {
        let mut b = Builder::new();
        let (key, digest) = (EcPoint::public(&mut b, EcCurve::P256), b.bits("digest", 256));
        let signature = verify_ecdsa(&mut b, costs, &key, &digest);
        Self { circuit: finish(b, costs).unwrap().0, key, digest, signature }
    }

    fn inputs(&self, case: &Case) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.key.assign(&mut inputs, &case.key[0], &case.key[1]);
        assign_bits(&mut inputs, &self.digest, &case.h.to_bytes_le());
        self.signature.assign(&mut inputs, &big_endian(&case.r), &big_endian(&case.s));
        inputs
    }
}

/// The first point whose `x` is at least `least`.
fn point_from(least: BigUint) -> Affine<P256> {
    let lift = |step: u8| Affine::lift_vartime((&least + step).into());
    (0..).find_map(lift).unwrap()
}

#[test]
fn signatures_that_the_p256_crate_accepts_are_provable() {
    let (order, ordinary) = (modulus::<P256Scalar>(), Case::ordinary());
    let other_s = Case { s: &order - &ordinary.s, ..ordinary.clone() };
    let mut cases = vec![ordinary, other_s];
    cases.extend([BigUint::ZERO, (BigUint::from(1u8) << 256) - 1u8].map(Case::signed));
    let (generator, wrapped) = (P256::BASE_POINT, point_from(&order + 1u8));
    let (r, one) = (P256Scalar::from(BigUint::from(generator.x())), P256Scalar::ONE);
    // R = Q, R = −Q, s = 1, s = n − 1, and x(R) = r + n.
    for s in [one + r, one - r, one + one, -one] {
        cases.push(Case::recovered(generator, r.into(), s, one));
    }
    cases.push(Case::recovered(wrapped, BigUint::from(wrapped.x()) - order, one, one));
    for case in cases {
        assert!(case.is_valid());
        assert_eq!(broken(&FIXTURE.circuit, FIXTURE.inputs(&case)), NONE);
    }
}

#[test]
fn row_counts_are_within_their_budgets_and_bits_alone_need_no_challenge() {
    let (plain, case) = (Fixture::new(&Costs::BITS_ONLY), Case::ordinary());
    assert_eq!(broken(&plain.circuit, plain.inputs(&case)), NONE);
    assert_eq!(plain.circuit.challenges(), 0);
    let rows = [FIXTURE.circuit.rows(), plain.circuit.rows()];
    assert!(rows[0] <= 50_500 && rows[1] <= 233_000, "{rows:?}");
    let proved = plain.inputs(&case).solve().unwrap().public_inputs();
    assert_eq!(Some(proved), EcPoint::public_inputs(EcCurve::P256, &case.key[0], &case.key[1]));
}

#[test]
fn scalars_out_of_range_are_rejected() {
    let (order, ordinary, one) = (modulus::<P256Scalar>(), Case::ordinary(), P256Scalar::ONE);
    let small = point_from(1u8.into());
    let unreduced_r = Case::recovered(small, BigUint::from(small.x()) + &order, one, one);
    assert_only(&FIXTURE.circuit, FIXTURE.inputs(&unreduced_r), "r is below the order");
    for (case, constraint) in [
        (Case { r: BigUint::ZERO, ..ordinary.clone() }, "r is not zero"),
        (Case { r: order.clone(), ..ordinary.clone() }, "r is below the order"),
        (Case { s: BigUint::ZERO, ..ordinary.clone() }, "v is not zero"),
        (Case { s: order, ..ordinary.clone() }, "v is not zero"),
        (Case { h: 1u8.into(), ..ordinary }, "x is r"),
    ] {
        assert!(!case.is_valid());
        assert_fails(&FIXTURE.circuit, FIXTURE.inputs(&case), constraint);
    }
}

fn forge_nonce(inputs: &mut Inputs<'_, F>, [x, y]: [BigUint; 2]) {
    forge_limbs(inputs, &FIXTURE.circuit.wires("nonce/x"), &x);
    forge_limbs(inputs, &FIXTURE.circuit.wires("nonce/y"), &y);
}

#[test]
fn a_point_that_r_names_does_not_pass_for_the_nonce() {
    let (generator, circuit) = (P256::BASE_POINT, &FIXTURE.circuit);
    let mut inputs = FIXTURE.inputs(&Case { r: generator.x().into(), ..Case::ordinary() });
    forge_nonce(&mut inputs, [generator.x().into(), generator.y().into()]);
    assert_only(circuit, inputs.clone(), "equation");

    // With all its factors zero, the equation holds for any key.
    for factor in ["ecdsa/w", "ecdsa/v"] {
        forge_number(circuit, &mut inputs, factor, &BigUint::ZERO);
    }
    assert_eq!(broken(circuit, inputs), ["ecdsa/v is not zero", "ecdsa/w is not zero"]);
}

#[test]
fn a_nonce_with_an_unreduced_x_is_rejected() {
    let (nonce, one) = (point_from(1u8.into()), P256Scalar::ONE);
    let x = BigUint::from(nonce.x()) + modulus::<P256Base>();
    let case = Case::recovered(nonce, &x % modulus::<P256Scalar>(), one, one);
    let mut inputs = FIXTURE.inputs(&case);
    forge_limbs(&mut inputs, &FIXTURE.circuit.wires("nonce/x"), &x);
    assert!(!case.is_valid());
    assert_only(&FIXTURE.circuit, inputs, "x is below the prime");
}

#[test]
fn points_off_the_curve_are_rejected() {
    let ordinary = Case::ordinary();
    for key in [[[0; 32]; 2], [ordinary.key[0]; 2]] {
        let inputs = FIXTURE.inputs(&Case { key, ..ordinary.clone() });
        assert_fails(&FIXTURE.circuit, inputs, "key/on the curve");
    }
    let mut inputs = FIXTURE.inputs(&ordinary);
    forge_nonce(&mut inputs, [ordinary.r.clone(), BigUint::ZERO]);
    assert_fails(&FIXTURE.circuit, inputs, "nonce/on the curve");
}

#[test]
fn a_nonce_chosen_to_make_a_ladder_addition_exceptional_is_rejected() {
    let start = crate::ecdsa::native::ladder_start::<P256>();
    for nonce in [start, -start] {
        let mut inputs = FIXTURE.inputs(&Case::ordinary());
        forge_nonce(&mut inputs, [nonce.x().into(), nonce.y().into()]);
        assert_fails(&FIXTURE.circuit, inputs, "table/add/operands differ");
    }
    // The first step adds `H + R` to `2H`, which for `R = −3H` is its negative.
    let nonce = (-(heirloom_curves::Point::from(start) + start + start)).affine();
    let mut inputs = FIXTURE.inputs(&Case::ordinary());
    forge_nonce(&mut inputs, [nonce.x().into(), nonce.y().into()]);
    forge_number(&FIXTURE.circuit, &mut inputs, "ecdsa/w", &1u8.into());
    forge_number(&FIXTURE.circuit, &mut inputs, "ecdsa/v", &(BigUint::from(1u8) << 127));
    assert_fails(&FIXTURE.circuit, inputs, "double and add/operands differ");
}

#[test]
fn forged_factors_terms_and_slopes_are_rejected() {
    let pins = [
        ("ecdsa/t", "ecdsa/congruence"),
        ("ladder/select", "ladder/select"),
        ("ladder/slope", "double and add/chord"),
        ("ladder/sum x", "double and add/third point"),
        ("table/y/remainder", "table/y/"),
    ];
    assert_pinned(&FIXTURE.circuit, &FIXTURE.inputs(&Case::ordinary()), &pins);
}
