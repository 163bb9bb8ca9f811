mod curves;
mod ecdsa;
mod ed25519;
mod parts;
mod unblind;

use ark_ff::PrimeField;
use curve25519_dalek::EdwardsPoint;
use heirloom_curves::EcCurve;
use heirloom_curves::fields::{Ed25519Scalar, P256Scalar};
use heirloom_r1cs::{Circuit, Inputs, Wire};
use num_bigint::BigUint;
use p256::ProjectivePoint;
use p256::elliptic_curve::sec1::ToSec1Point;

use super::field::{Curve, Foreign};
use crate::curve::tests::broken;

/// The scalars of BLS12-381.
type F = ark_bls12_381::Fr;

const NONE: [&str; 0] = [];

fn little_endian(number: &BigUint) -> [u8; 32] {
    let bytes = number.to_bytes_le();
    std::array::from_fn(|position| bytes.get(position).copied().unwrap_or(0))
}

fn big_endian(number: &BigUint) -> [u8; 32] {
    let mut bytes = little_endian(number);
    bytes.reverse();
    bytes
}

fn modulus<E: PrimeField>() -> BigUint {
    E::MODULUS.into()
}

fn coordinates(point: ProjectivePoint) -> [[u8; 32]; 2] {
    let encoded = point.to_affine().to_sec1_point(false);
    [encoded.x(), encoded.y()].map(|coordinate| (*coordinate.unwrap()).into())
}

fn p256_multiple(scalar: impl Into<BigUint>) -> ProjectivePoint {
    let bytes = big_endian(&(scalar.into() % modulus::<P256Scalar>()));
    let scalar = <p256::Scalar as p256::elliptic_curve::PrimeField>::from_repr(bytes.into());
    ProjectivePoint::GENERATOR * scalar.unwrap()
}

fn ed25519_multiple(scalar: impl Into<BigUint>) -> [u8; 32] {
    let bytes = little_endian(&(scalar.into() % modulus::<Ed25519Scalar>()));
    EdwardsPoint::mul_base(&curve25519_dalek::Scalar::from_bytes_mod_order(bytes)).compress().0
}

fn p256() -> Curve {
    Foreign::named(EcCurve::P256)
}

fn forge_limbs(inputs: &mut Inputs<'_, F>, limbs: &[Wire], number: &BigUint) {
    let width = p256().layout.limb_bits();
    for (position, &wire) in limbs.iter().enumerate() {
        let limb = F::from((number >> (position * width)) % (1u64 << width));
        inputs.forge(wire, move |_| limb);
    }
}

#[track_caller]
fn assert_fails(circuit: &Circuit<F>, inputs: Inputs<'_, F>, constraint: &str) {
    let broken = broken(circuit, inputs);
    assert!(broken.iter().any(|path| path.contains(constraint)), "{constraint}: {broken:?}");
}

/// Nothing else fails, but for the sum of a table that a range check then misses.
#[track_caller]
fn assert_only(circuit: &Circuit<F>, inputs: Inputs<'_, F>, constraint: &str) {
    let mut broken = broken(circuit, inputs);
    broken.retain(|path| !path.starts_with("tables/"));
    let alone = broken.iter().all(|path| path.contains(constraint));
    assert!(alone && !broken.is_empty(), "{constraint}: {broken:?}");
}

/// Adds two to the first and to the last wire of each name, and expects the constraint beside it
/// to fail.
#[track_caller]
fn assert_pinned(circuit: &Circuit<F>, honest: &Inputs<'_, F>, pins: &[(&str, &str)]) {
    for (name, constraint) in pins {
        let wires = circuit.wires(name);
        assert!(!wires.is_empty(), "{name}");
        for wire in [wires[0], wires[wires.len() - 1]] {
            let mut inputs = honest.clone();
            inputs.forge(wire, |value| value + F::from(2u8));
            assert_fails(circuit, inputs, constraint);
        }
    }
}
