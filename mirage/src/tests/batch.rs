use ark_bls12_381::G1Affine;
use ark_ec::{AffineRepr, CurveGroup};

use super::{Fixture, GROTH16, MIRAGE, public, transcript};
use crate::Equation;

fn equation(fixture: &Fixture, proved: i64, claimed: i64) -> Equation {
    let key = fixture.key.verifying_key();
    key.equation(&public(claimed), &fixture.prove(proved), &mut transcript()).unwrap()
}

#[test]
fn a_batch_under_two_keys_holds_only_if_every_proof_does() {
    let fixture = |number: i64| if number % 3 == 0 { &*GROTH16 } else { &*MIRAGE };
    let good: Vec<_> = (0..12).map(|number| equation(fixture(number), number, number)).collect();
    let good: Vec<_> = good.iter().collect();
    (0..=good.len()).for_each(|count| assert!(Equation::all_hold(&good[..count])));
    for bad in [equation(&MIRAGE, 0, 1), equation(&GROTH16, 0, 1)] {
        assert!(!Equation::all_hold(&[&bad]));
        for position in [0, 5, good.len()] {
            let mut batch = good.clone();
            batch.insert(position, &bad);
            assert!(!Equation::all_hold(&batch));
        }
    }
}

#[test]
fn bad_proofs_built_to_cancel_do_not_pass_together() {
    let g = G1Affine::generator();
    for fixture in [&*MIRAGE, &*GROTH16] {
        let (mut first, mut second) = (equation(fixture, 0, 0), equation(fixture, 1, 1));
        first.proof.c = (first.proof.c + g).into_affine();
        second.proof.c = (second.proof.c - g).into_affine();
        assert!(!Equation::all_hold(&[&first, &second]));

        let (mut first, mut second) = (equation(fixture, 0, 0), equation(fixture, 1, 1));
        std::mem::swap(&mut first.instance, &mut second.instance);
        assert!(!Equation::all_hold(&[&first, &second]));
    }
}
