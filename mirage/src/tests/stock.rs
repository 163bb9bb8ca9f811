//! Agreement with ark-groth16.

use ark_bls12_381::Bls12_381;
use ark_ff::{AdditiveGroup, Field};
use ark_groth16::r1cs_to_qap::{LibsnarkReduction, R1CSToQAP};
use ark_groth16::{Groth16, Proof, prepare_verifying_key};
use ark_poly::MixedRadixEvaluationDomain;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystem};
use ark_serialize::CanonicalDeserialize;
use heirloom_r1cs::{Builder, Size};

use super::{GROTH16, MIRAGE, public, scalars, transcript};
use crate::qap::Qap;
use crate::{Fr, Transcript};

#[test]
fn the_stock_verifier_accepts_groth16_proofs_under_their_transcript_alone() {
    let key = GROTH16.key.verifying_key();
    let stock = prepare_verifying_key(&key.to_groth16().unwrap());
    let proof = Proof::deserialize_compressed(&GROTH16.prove(5)[..]).unwrap();
    for (transcript, valid) in [(transcript(), true), (Transcript::new(b"other"), false)] {
        let inputs = key.groth16_inputs(&public(5), &transcript).unwrap();
        assert_eq!(Groth16::<Bls12_381>::verify_proof(&stock, &proof, &inputs), Ok(valid));
    }
    assert!(MIRAGE.key.verifying_key().to_groth16().is_none());
}

#[test]
fn the_reduction_matches_ark_groth16_on_both_kinds_of_domain() {
    type Mixed = MixedRadixEvaluationDomain<Fr>;
    let [tau, start, binding] = scalars(3)[..] else { unreachable!() };
    for (rows, size) in [(3, 6), (13, 16), (14, 24), (4200, 6144)] {
        let mut b = Builder::new();
        let (x, y) = (b.public("x"), b.secret("y", Size::Full));
        (0..rows).fold(y, |last, _| b.product("chain", Size::Full, last + x, last * 3 - 1));
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        inputs.set(x, 9);
        inputs.set_field(y, start);

        let system = ConstraintSystem::new_ref();
        let exported = circuit.export(Some(inputs.clone())).unwrap();
        exported.generate_constraints(system.clone()).unwrap();
        let _ = system.new_input_variable(|| Ok(binding)).unwrap();
        system.finalize();
        let h = LibsnarkReduction::witness_map::<Fr, Mixed>(system.clone()).unwrap();
        let (u, v, w, ..) =
            LibsnarkReduction::instance_map_with_evaluation::<Fr, Mixed>(system, &tau).unwrap();

        let qap = Qap::new(&circuit);
        let domain = qap.domain().unwrap();
        assert_eq!(domain.size(), size);
        assert!(qap.columns_at(&domain.lagrange(tau)).map(|side| side.to_vec()) == [u, v, w]);
        let instance = [Fr::ONE, 9.into(), binding];
        let ours = domain.quotient(qap.sides(&circuit.simulate(inputs).unwrap(), &instance, size));
        assert!([&ours[..], &[Fr::ZERO]].concat() == h);
    }
}
