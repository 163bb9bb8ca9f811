use ark_ff::PrimeField;
use curve25519_dalek::EdwardsPoint;
use heirloom_curves::fields::{Ed25519Scalar, P256Scalar};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Bit, Builder, Circuit, Inputs};
use num_bigint::BigUint;
use p256::ProjectivePoint;

use super::*;
use crate::bigint::Number;
use crate::curve::tests::broken;
use crate::foreign::{Blinding, Ed25519Point, P256Point, unblind_ed25519, unblind_p256};

/// The logarithms of `K` and of the usual `R`.
const K: u64 = 0x1234_5678_9abc_def1;
const R: u64 = 0xfeed_f00d;

fn p256_multiple(scalar: impl Into<BigUint>) -> ProjectivePoint {
    let bytes = big_endian(&(scalar.into() % modulus::<P256Scalar>()));
    let scalar = <p256::Scalar as p256::elliptic_curve::PrimeField>::from_repr(bytes.into());
    ProjectivePoint::GENERATOR * scalar.unwrap()
}

fn ed25519_multiple(scalar: impl Into<BigUint>) -> [u8; 32] {
    let bytes = little_endian(&(scalar.into() % modulus::<Ed25519Scalar>()));
    EdwardsPoint::mul_base(&curve25519_dalek::Scalar::from_bytes_mod_order(bytes)).compress().0
}

fn edge_scalars<E: PrimeField>() -> [BigUint; 6] {
    let (order, top) = (modulus::<E>(), BigUint::from(1u8) << 252);
    [0u8.into(), 1u8.into(), &top - 1u8, top, &order / 3u8, order - 1u8]
}

struct P256Case {
    circuit: Circuit<F>,
    c: P256Point<F>,
    v: Blinding<F>,
    x: Number<F>,
}

impl P256Case {
    fn new(costs: &Costs) -> Self {
        let mut b = Builder::new();
        let (c, [k_x, k_y]) = (P256Point::public(&mut b), coordinates(p256_multiple(K)));
        let (v, x) = unblind_p256(&mut b, costs, &c, &k_x, &k_y);
        Self { circuit: finish(b, costs).unwrap().0, c, v, x }
    }

    fn inputs(&self, nonce: ProjectivePoint, v: &BigUint) -> Inputs<'_, F> {
        let (mut inputs, [x, y]) =
            (self.circuit.inputs(), coordinates(nonce + p256_multiple(v * K)));
        self.c.assign(&mut inputs, &x, &y);
        self.v.assign(&mut inputs, &little_endian(v));
        inputs
    }
}

struct Ed25519Case {
    circuit: Circuit<F>,
    c: Ed25519Point<F>,
    v: Blinding<F>,
    encoding: Vec<Bit<F>>,
}

impl Ed25519Case {
    fn new(costs: &Costs) -> Self {
        let mut b = Builder::new();
        let c = Ed25519Point::public(&mut b);
        let (v, encoding) = unblind_ed25519(&mut b, costs, &c, &ed25519_multiple(K));
        Self { circuit: finish(b, costs).unwrap().0, c, v, encoding }
    }

    fn inputs(&self, nonce: u64, v: &BigUint) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.c.assign(&mut inputs, &ed25519_multiple(v * K + nonce));
        self.v.assign(&mut inputs, &little_endian(v));
        inputs
    }
}

#[test]
fn p256_nonces_agree_with_the_p256_crate() {
    for costs in [Costs::ROWS, Costs::BITS_ONLY] {
        let case = P256Case::new(&costs);
        for v in edge_scalars::<P256Scalar>() {
            let witness = case.circuit.simulate(case.inputs(p256_multiple(R), &v)).unwrap();
            assert_eq!(case.circuit.check(&witness), []);
            let x = case.x.value(witness.root());
            assert_eq!(big_endian(x.magnitude()), coordinates(p256_multiple(R))[0]);
            assert_eq!(case.v.number().value(witness.root()), v.into());
        }
    }
}

#[test]
fn ed25519_nonces_agree_with_dalek() {
    for costs in [Costs::ROWS, Costs::BITS_ONLY] {
        let case = Ed25519Case::new(&costs);
        for (nonce, v) in (R..).zip(edge_scalars::<Ed25519Scalar>()) {
            let witness = case.circuit.simulate(case.inputs(nonce, &v)).unwrap();
            assert_eq!(case.circuit.check(&witness), []);
            let encoding = witness.root().biguint(&case.encoding);
            assert_eq!(little_endian(&encoding), ed25519_multiple(nonce));
        }
    }
}

#[test]
fn a_blinding_at_or_above_the_order_is_rejected() {
    let (p256, ed25519) = (P256Case::new(&Costs::ROWS), Ed25519Case::new(&Costs::ROWS));
    for excess in [0u8, 5] {
        let inputs = p256.inputs(p256_multiple(R), &(modulus::<P256Scalar>() + excess));
        assert!(broken(&p256.circuit, inputs).iter().any(|p| p.contains("v is below the order")));
        let inputs = ed25519.inputs(R, &(modulus::<Ed25519Scalar>() + excess));
        assert!(
            broken(&ed25519.circuit, inputs).iter().any(|p| p.contains("v is below the order"))
        );
    }
}
