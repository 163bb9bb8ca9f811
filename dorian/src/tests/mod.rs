mod cheating;
mod circuits;
mod order;
mod privacy;
mod soundness;
mod spartan;
mod textbook;

use heirloom_curves::{Group, P256, Ristretto, T256, T25519};
use heirloom_r1cs::Inputs;

use self::circuits::{Chain, Shape};
use crate::{Dorian, Transcript, VerifyError};

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

/// Runs the prover without its own check on the witness, then the verifier.
fn verdict<G: Group>(dorian: &Dorian<G>, inputs: Inputs<'_, G::Scalar>) -> Result<(), VerifyError> {
    let open = inputs.solve().unwrap();
    let public_inputs = open.public_inputs();
    let attempt = dorian.attempt(open, None, &mut transcript()).unwrap();
    let verdict = dorian.verify(&public_inputs, &attempt.proof, &mut transcript());
    assert_eq!(attempt.satisfied, verdict.is_ok());
    verdict
}

fn honest_proofs_verify<G: Group>() {
    for shape in Shape::ALL {
        let chain = Chain::<G>::new(shape);
        assert_eq!(verdict(&chain.dorian, chain.inputs(5)), Ok(()), "{shape:?}");
    }
}

#[test]
fn honest_proofs_verify_in_every_group() {
    honest_proofs_verify::<T256>();
    honest_proofs_verify::<T25519>();
    honest_proofs_verify::<P256>();
    honest_proofs_verify::<Ristretto>();
}

#[test]
fn a_circuit_with_no_rows_or_variables_is_provable() {
    let dorian = Dorian::<T256>::new(heirloom_r1cs::Builder::new().finish().unwrap());
    assert_eq!(verdict(&dorian, dorian.circuit().inputs()), Ok(()));
}

#[test]
fn a_wide_matrix_is_opened_with_folds() {
    let chain = Chain::<T256>::new(Shape { instances: 9, rounds: 1000, randomized: false });
    assert!(chain.dorian.layout.folds() >= 2);
    assert_eq!(verdict(&chain.dorian, chain.inputs(5)), Ok(()));
}

#[test]
fn a_value_larger_than_its_declared_size_is_still_provable() {
    let mut b = heirloom_r1cs::Builder::new();
    let understated = b.secret("understated", heirloom_r1cs::Size::Small(3));
    b.product("square", heirloom_r1cs::Size::Small(6), understated, understated);
    let dorian = Dorian::<T256>::new(b.finish().unwrap());
    for value in [8, -8, 1 << 31, i64::MAX] {
        let mut inputs = dorian.circuit().inputs();
        inputs.set(understated, value);
        assert_eq!(verdict(&dorian, inputs), Ok(()));
    }
}

#[test]
fn prepared_commitments_serve_the_same_and_changed_inputs() {
    let chain = Chain::<T256>::new(Shape::FULL);
    let prepared = chain.dorian.prepare(chain.inputs(5)).unwrap();
    for seed in [5, 6] {
        let proof =
            chain.dorian.prove_prepared(&prepared, chain.inputs(seed), &mut transcript()).unwrap();
        assert_eq!(chain.dorian.verify(&chain.public_inputs(), &proof, &mut transcript()), Ok(()));
    }
    let other = Chain::<T256>::new(Shape::ALL[0]);
    assert!(other.dorian.prove_prepared(&prepared, other.inputs(5), &mut transcript()).is_err());
    assert!(other.dorian.prove(chain.inputs(5), &mut transcript()).is_err());
}
