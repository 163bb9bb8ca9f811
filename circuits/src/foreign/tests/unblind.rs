use ark_ff::PrimeField;
use curve25519_dalek::EdwardsPoint;
use curve25519_dalek::constants::EIGHT_TORSION;
use heirloom_curves::fields::{Ed25519Scalar, P256Base, P256Scalar};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Bit, Builder, Circuit, Inputs};
use num_bigint::BigUint;
use p256::ProjectivePoint;

use super::*;
use crate::bigint::Number;
use crate::foreign::fixed_base::window;
use crate::foreign::{Blinding, EcPoint, Ed25519Point, unblind_ed25519, unblind_p256};

/// The logarithms of `K` and of the usual `R`.
const K: u64 = 0x1234_5678_9abc_def1;
const R: u64 = 0xfeed_f00d;

fn edge_scalars<E: PrimeField>() -> [BigUint; 6] {
    let (order, top) = (modulus::<E>(), BigUint::from(1u8) << 252);
    [0u8.into(), 1u8.into(), &top - 1u8, top, &order / 3u8, order - 1u8]
}

struct P256Case {
    circuit: Circuit<F>,
    c: EcPoint<F>,
    v: Blinding<F>,
    x: Number<F>,
}

impl P256Case {
    fn new(costs: &Costs) -> Self {
        let mut b = Builder::new();
        let (c, [k_x, k_y]) =
            (EcPoint::public(&mut b, EcCurve::P256), coordinates(p256_multiple(K)));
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
fn the_curves_own_field_serves_under_dorians_costs() {
    let mut b = Builder::<P256Base>::new();
    let (c, [k_x, k_y]) = (EcPoint::public(&mut b, EcCurve::P256), coordinates(p256_multiple(K)));
    let (v, x) = unblind_p256(&mut b, &Costs::DORIAN, &c, &k_x, &k_y);
    let circuit = finish(b, &Costs::DORIAN).unwrap().0;
    let (mut inputs, [c_x, c_y]) = (circuit.inputs(), coordinates(p256_multiple(R + 3 * K)));
    c.assign(&mut inputs, &c_x, &c_y);
    v.assign(&mut inputs, &little_endian(&3u8.into()));
    let witness = circuit.simulate(inputs).unwrap();
    assert_eq!(circuit.check(&witness), []);
    assert_eq!(big_endian(x.value(witness.root()).magnitude()), coordinates(p256_multiple(R))[0]);
}

#[test]
fn row_counts_are_within_their_budgets() {
    for (costs, challenges, budget) in [(Costs::ROWS, 1, 8_400), (Costs::BITS_ONLY, 0, 31_600)] {
        for circuit in [P256Case::new(&costs).circuit, Ed25519Case::new(&costs).circuit] {
            assert_eq!(circuit.challenges(), challenges);
            assert!(circuit.rows() <= budget, "{} rows", circuit.rows());
        }
    }
}

#[test]
fn a_blinding_at_or_above_the_order_is_rejected() {
    let (p256, ed25519) = (P256Case::new(&Costs::ROWS), Ed25519Case::new(&Costs::ROWS));
    for excess in [0u8, 5] {
        let inputs = p256.inputs(p256_multiple(R), &(modulus::<P256Scalar>() + excess));
        assert_only(&p256.circuit, inputs, "v is below the order");
        let inputs = ed25519.inputs(R, &(modulus::<Ed25519Scalar>() + excess));
        assert_only(&ed25519.circuit, inputs, "v is below the order");
    }
}

#[test]
fn a_commitment_chosen_to_make_an_addition_exceptional_is_rejected() {
    let (case, order) = (P256Case::new(&Costs::ROWS), modulus::<P256Scalar>());
    let width = window(p256(), 256, &Costs::ROWS);
    let ones = (BigUint::from(1u8) << (255 / width * width)) - 1u8;
    // For `v = 0` the signed windows sum to this, and the last window is its negative.
    let windows = p256_multiple(&ones * K * ((&order + 1u8) >> 1));
    for nonce in [windows, -windows - windows] {
        assert_only(&case.circuit, case.inputs(nonce, &BigUint::ZERO), "add/operands differ");
    }
    assert_fails(&case.circuit, case.inputs(-windows, &BigUint::ZERO), "add/operands differ");
    let identity = case.inputs(ProjectivePoint::IDENTITY, &BigUint::from(77u8));
    assert_fails(&case.circuit, identity, "add/operands differ");

    // The last window's operands are equal, for a `v` above the order.
    let v = (BigUint::from(1u8) << 256) - 1u8;
    let inputs = case.inputs(-p256_multiple(((&v - &ones) * 2u8 + &ones) * K), &v);
    assert_fails(&case.circuit, inputs.clone(), "add/operands differ");
    assert_fails(&case.circuit, inputs, "v is below the order");
}

#[test]
fn forged_digits_indices_and_slopes_are_rejected() {
    let case = P256Case::new(&Costs::ROWS);
    let honest = case.inputs(p256_multiple(R), &(modulus::<P256Scalar>() / 7u8));
    let pins = [
        ("unblind/v", "unblind/v"),
        ("opposite digits", "opposite digits"),
        ("fixed base/monomial", "fixed base/monomial"),
        ("fixed base/sign", "fixed base/sign"),
        ("fixed base/slope", "add/chord"),
        ("sum x", "add/third point"),
        ("chord/coefficient", "chord/identity"),
        ("chord/quotient", "chord/limbs"),
        ("chord/carry", "chord/limbs"),
        ("squared gap", "squared gap"),
        ("cubed gap", "cubed gap"),
    ];
    assert_pinned(&case.circuit, &honest, &pins);
}

#[test]
fn an_oversized_limb_of_a_slope_is_rejected() {
    let case = P256Case::new(&Costs::BITS_ONLY);
    let mut inputs = case.inputs(p256_multiple(R), &BigUint::from(9u8));
    let limbs = case.circuit.wires("fixed base/slope");
    inputs.forge(limbs[0], |limb| limb + F::from(1u64 << p256().layout.limb_bits()));
    inputs.forge(limbs[1], |limb| limb - F::from(1u8));
    assert_only(&case.circuit, inputs, "add/slope");
}

#[test]
fn an_unreduced_x_is_rejected() {
    let case = P256Case::new(&Costs::ROWS);
    let mut zero_x = [0; 33];
    zero_x[0] = 2;
    let nonce = p256::PublicKey::from_sec1_bytes(&zero_x).unwrap().to_projective();
    let mut inputs = case.inputs(nonce, &BigUint::from(9u8));
    assert_eq!(broken(&case.circuit, inputs.clone()), NONE);

    let wires = case.circuit.wires("sum x");
    forge_limbs(&mut inputs, &wires[wires.len() - p256().limb_count()..], &modulus::<P256Base>());
    assert_only(&case.circuit, inputs, "x is below the prime");
}

#[test]
fn a_forged_encoding_is_rejected() {
    let case = Ed25519Case::new(&Costs::ROWS);
    let bits = case.circuit.wires("encoding bit");
    for (position, constraint) in [(0, "encoding/y/"), (200, "encoding/y/"), (255, "encoding/x/")] {
        let mut inputs = case.inputs(R, &BigUint::from(9u8));
        inputs.forge(bits[position], |bit| F::from(1u8) - bit);
        assert_only(&case.circuit, inputs, constraint);
    }
}

#[test]
fn points_outside_the_group_have_no_public_inputs_and_fail_the_build() {
    let [x, y] = coordinates(p256_multiple(R));
    let prime = big_endian(&modulus::<P256Base>());
    for (x, y) in [(&x, &x), (&[0; 32], &[0; 32]), (&prime, &y)] {
        assert_eq!(EcPoint::<F>::public_inputs(EcCurve::P256, x, y), None);
    }
    let mixed = EdwardsPoint::mul_base(&R.into()) + EIGHT_TORSION[1];
    for point in [mixed, EIGHT_TORSION[0], EIGHT_TORSION[2], EIGHT_TORSION[4]] {
        assert_eq!(Ed25519Point::<F>::public_inputs(&point.compress().0), None);
    }

    let mut b = Builder::<F>::new();
    let c = Ed25519Point::public(&mut b);
    unblind_ed25519(&mut b, &Costs::ROWS, &c, &mixed.compress().0);
    assert!(finish(b, &Costs::ROWS).err().unwrap().to_string().contains("prime order"));
}
