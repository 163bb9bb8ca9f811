use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{Group, T256};

use super::*;
use crate::channel::{PROTOCOL, Receiver};
use crate::{Equation, ProveError};

#[test]
fn forging_any_one_value_is_rejected_exactly_when_the_checker_objects() {
    let chain = Chain::<T256>::new(Shape { instances: 2, rounds: 2, randomized: true });
    let circuit = chain.dorian.circuit();
    let mut rejected = 0;
    for wire in circuit.all_wires() {
        let mut inputs = chain.inputs(5);
        inputs.forge(wire, |honest| honest + F::from(1));
        let satisfied = circuit.failures(inputs.clone()).unwrap().is_empty();
        assert_eq!(verdict(&chain.dorian, inputs).is_ok(), satisfied, "{}", circuit.name_of(wire));
        rejected += usize::from(!satisfied);
    }
    assert_eq!(rejected, circuit.all_wires().count() - 1, "only the seed is free");
}

#[test]
fn the_prover_names_the_constraint_that_its_witness_breaks() {
    let chain = Chain::<T256>::new(Shape::FULL);
    let mut inputs = chain.inputs(5);
    inputs.forge(chain.dorian.circuit().wires("wide")[1], |honest| -honest);
    let error = chain.dorian.prove(inputs, &mut transcript()).unwrap_err();
    assert_eq!(error, ProveError::Unsatisfied("step/wide".into()));
}

#[test]
fn a_proof_is_bound_to_its_public_inputs_transcript_and_circuit() {
    let chain = Chain::<T256>::new(Shape::FULL);
    let (proof, public) = (chain.proof(), chain.public_inputs());
    let verify =
        |public: &[F], label| chain.dorian.verify(public, &proof, &mut Transcript::new(label));
    assert_eq!(verify(&public, b"test"), Ok(()));
    assert_eq!(verify(&[public[0] + F::from(1)], b"test"), Err(VerifyError::Invalid));
    assert_eq!(verify(&public, b"tesu"), Err(VerifyError::Invalid));
    assert_eq!(verify(&[], b"test"), Err(VerifyError::PublicInputs { expected: 1, found: 0 }));
    assert_eq!(
        verify(&[public[0]; 2], b"test"),
        Err(VerifyError::PublicInputs { expected: 1, found: 2 })
    );

    let first_challenge = |chain: &Chain<T256>, public: F| -> F {
        Receiver::open::<T256>(&mut transcript(), PROTOCOL, chain.dorian.circuit(), &[public], &[])
            .challenge(b"")
    };
    let other = Chain::new(Shape { instances: 2, ..Shape::FULL });
    assert_ne!(first_challenge(&chain, public[0]), first_challenge(&chain, -public[0]));
    assert_ne!(first_challenge(&chain, public[0]), first_challenge(&other, public[0]));
}

#[test]
fn a_proof_with_any_byte_changed_dropped_or_added_is_rejected() {
    let chain = Chain::<T256>::new(Shape { instances: 1, rounds: 1, randomized: true });
    let (proof, public) = (chain.proof(), chain.public_inputs());
    let rejects = |proof: &[u8]| chain.dorian.verify(&public, proof, &mut transcript()).is_err();
    assert!(!rejects(&proof));
    // Every element has a byte among these.
    for position in (0..proof.len()).step_by(7) {
        let mut changed = proof.clone();
        changed[position] ^= 1 << (position % 8);
        assert!(rejects(&changed), "byte {position}");
        assert!(rejects(&[&proof[..position], &proof[position + 1..]].concat()));
        assert!(rejects(&[&proof[..position], &[0], &proof[position..]].concat()));
    }
    assert!(rejects(&[&proof[..], &[0]].concat()));
    assert!(rejects(&vec![0; proof.len()]));
}

#[test]
fn no_element_or_tail_of_one_proof_fits_into_another() {
    let chain = Chain::<T256>::new(Shape { instances: 5, rounds: 400, randomized: true });
    assert!(chain.dorian.layout.folds() > 0);
    let (first, second, public) = (chain.proof(), chain.proof(), chain.public_inputs());
    let elements = privacy::elements(&chain.dorian);
    // The many row commitments and tail entries are alike, so a sample of them will do.
    let sampled = |position: usize| {
        let label = elements[position].0;
        position.is_multiple_of(50) || elements.iter().filter(|other| other.0 == label).count() < 20
    };
    for (label, range) in
        (0..elements.len()).filter(|&position| sampled(position)).map(|p| &elements[p])
    {
        for range in [range.clone(), range.start.max(1)..first.len()] {
            let mut spliced = first.clone();
            spliced[range.clone()].copy_from_slice(&second[range]);
            let verdict = chain.dorian.verify(&public, &spliced, &mut transcript());
            assert!(verdict.is_err() || spliced == second, "{}", label.escape_ascii());
        }
    }
}

#[test]
fn merged_equations_hold_only_if_each_does() {
    let chains = [Shape::FULL, Shape::FULL, Shape::ALL[3]].map(Chain::<T256>::new);
    let equation = |chain: &Chain<T256>| {
        chain.dorian.equation(&chain.public_inputs(), &chain.proof(), &mut transcript()).unwrap()
    };
    let mut equations = chains.each_ref().map(equation);
    assert_ne!(equations[0].columns.len(), equations[2].columns.len());
    assert!(Equation::all_hold(&equations.each_ref()));
    // Two errors that would cancel under equal weights.
    equations[0].blinding += <T256 as Group>::Scalar::from(1);
    equations[1].blinding -= <T256 as Group>::Scalar::from(1);
    assert!(!Equation::all_hold(&equations.each_ref()));
    assert!(Equation::all_hold(&[&equations[2]]));
}

#[test]
fn an_archive_makes_no_proof_and_takes_no_current_one() {
    let build = || {
        let mut b = heirloom_r1cs::Builder::<F>::new();
        let bit = b.bit("bit");
        b.hint(move |frame| frame.set_bit(bit, true));
        b.finish().unwrap()
    };
    let (current, archive) = (Dorian::<T256>::new(build()), Dorian::<T256>::archive(build()));
    let proof = current.prove(current.circuit().inputs(), &mut transcript()).unwrap();
    assert!(archive.verify(&[], &proof, &mut transcript()).is_err());
    let refusal = archive.prove(archive.circuit().inputs(), &mut transcript());
    assert_eq!(refusal, Err(ProveError::Archive));
}
