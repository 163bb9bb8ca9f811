use ark_bls12_381::{G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;
use heirloom_r1cs::{Builder, Size};

use super::{ELEMENTS, MIRAGE, both, outsiders, public, transcript};
use crate::keys::Description;
use crate::proof::Proof;
use crate::qap::Qap;
use crate::setup::draw_trapdoor;
use crate::transcript::Protocol;
use crate::{Equation, Fr, ProvingKey, Transcript, Variant, VerifyError, VerifyingKey};

const INVALID: Result<(), VerifyError> = Err(VerifyError::Invalid);

#[test]
fn each_public_input_and_the_transcript_are_bound() {
    for fixture in both() {
        let (key, proof) = (fixture.key.verifying_key(), fixture.prove(0));
        for position in 0..2 {
            let mut changed = public(0);
            changed[position] += Fr::ONE;
            assert_eq!(key.verify(&changed, &proof, &mut transcript()), INVALID);
        }
        assert_eq!(key.verify(&public(0), &proof, &mut Transcript::new(b"other")), INVALID);
    }
}

#[test]
fn every_challenge_covers_the_transcript_key_circuit_inputs_and_commitment() {
    let (key, g) = (MIRAGE.key.verifying_key(), G1Affine::generator());
    let drawn = |mut transcript: Transcript, key: &VerifyingKey, inputs: [Fr; 2], d: G1Affine| {
        transcript.instance(key, &inputs, Some(&d)).split_off(3)
    };
    let altered = |alter: fn(&mut Description)| {
        let original = key.description();
        let mut description = Description { groth16: original.groth16.clone(), ..*original };
        alter(&mut description);
        drawn(transcript(), &VerifyingKey::new(description), public(0), g)
    };
    let honest = altered(|_| ());
    assert_eq!(honest.len(), MIRAGE.circuit.challenges() + 1);
    let others = [
        drawn(Transcript::new(b"other"), key, public(0), g),
        drawn(transcript(), key, public(1), g),
        drawn(transcript(), key, [public(0)[0], Fr::ONE], g),
        drawn(transcript(), key, public(0), -g),
        altered(|key| key.circuit[31] ^= 1),
        altered(|key| key.eta = Some(G2Affine::generator())),
        altered(|key| key.groth16.gamma_abc_g1.reverse()),
    ];
    assert!(others.iter().flatten().all(|challenge| !honest.contains(challenge)));
}

#[test]
fn a_wrong_number_of_public_inputs_is_rejected() {
    for fixture in both() {
        let proof = fixture.prove(0);
        let padded = [&public(0)[..], &[0.into()]].concat();
        for found in [0, 1, 3] {
            let key = fixture.key.verifying_key();
            let verdict = key.verify(&padded[..found], &proof, &mut transcript());
            assert_eq!(verdict, Err(VerifyError::PublicInputs { expected: 2, found }));
        }
    }
}

#[test]
fn a_proof_is_rejected_under_another_set_up() {
    let other = ProvingKey::generate(&MIRAGE.circuit, Variant::Mirage, |_, _| ()).unwrap();
    let verdict = other.verifying_key().verify(&public(0), &MIRAGE.prove(0), &mut transcript());
    assert_eq!(verdict, INVALID);
}

#[test]
fn any_changed_byte_or_length_is_rejected() {
    for fixture in both() {
        let proof = fixture.prove(0);
        let flags = ELEMENTS.iter().flat_map(|at| [0x20, 0x40, 0x80].map(|flag| (at.start, flag)));
        let changes = (0..proof.len()).map(|position| (position, 1)).chain(flags);
        for (position, mask) in changes.filter(|&(position, _)| position < proof.len()) {
            let mut changed = proof.clone();
            changed[position] ^= mask;
            assert!(fixture.verify(0, &changed).is_err(), "byte {position}");
        }
        let expected = proof.len();
        for found in [0, expected - 48, expected - 1, expected + 1, expected + 48] {
            let resized: Vec<u8> = proof.iter().copied().cycle().take(found).collect();
            assert_eq!(fixture.verify(0, &resized), Err(VerifyError::Length { expected, found }));
        }
    }
}

#[test]
fn parts_spliced_from_another_proof_of_the_same_statement_are_rejected() {
    for fixture in both() {
        let (ours, theirs) = (fixture.prove(0), fixture.prove(0));
        let count = ELEMENTS.iter().filter(|at| at.end <= ours.len()).count();
        for subset in 1..(1 << count) - 1 {
            let mut spliced = ours.clone();
            for (_, at) in ELEMENTS.iter().enumerate().filter(|(i, _)| subset >> i & 1 == 1) {
                spliced[at.clone()].copy_from_slice(&theirs[at.clone()]);
            }
            assert_eq!(fixture.verify(0, &spliced), INVALID);
        }
    }
}

#[test]
fn the_identity_and_points_outside_the_subgroup_are_rejected() {
    let proof = Proof::decode(&MIRAGE.prove(0), Variant::Mirage).unwrap();
    for (p, q) in [outsiders(), Default::default()] {
        let changed = [
            Proof { a: p, ..proof },
            Proof { b: q, ..proof },
            Proof { c: p, ..proof },
            Proof { d: Some(p), ..proof },
        ];
        for proof in changed {
            assert_eq!(MIRAGE.verify(0, &proof.encode()), Err(VerifyError::Encoding));
        }
    }
}

#[test]
fn a_commitment_that_is_blinded_again_is_rejected() {
    let (key, bytes) = (MIRAGE.key.verifying_key(), MIRAGE.prove(0));
    let mut equation = key.equation(&public(0), &bytes, &mut transcript()).unwrap();
    let proof = &mut equation.proof;
    proof.d = proof.d.map(|d| (d + MIRAGE.key.groth16.delta_g1).into_affine());
    proof.c = (proof.c - MIRAGE.key.eta.unwrap()).into_affine();
    assert!(equation.holds(), "only the hash stands in the way");
    assert_eq!(MIRAGE.verify(0, &equation.proof.encode()), INVALID);
}

/// The circuit asks round zero to predict the challenge. The cheat commits to zero, learns the
/// challenge, and then has a satisfying witness that differs from the committed one.
#[test]
fn round_zero_cannot_be_changed_after_the_challenge() {
    let mut b = Builder::<Fr>::new();
    let guess = b.secret("guess", Size::Full);
    b.defer(move |b| {
        let challenge = b.challenge();
        let challenge = b.read(challenge);
        b.enforce_equal("predicts", guess, challenge);
    });
    let circuit = b.finish().unwrap();
    let qap = Qap::new(&circuit);
    let solve = |value| {
        let mut inputs = circuit.inputs();
        inputs.set_field(guess, value);
        inputs.solve().unwrap()
    };
    let domain = qap.domain().unwrap();
    for eta_is_delta in [false, true] {
        let mut trapdoor = draw_trapdoor(&domain);
        if eta_is_delta {
            trapdoor[5] = trapdoor[4];
        }
        let key = ProvingKey::from_trapdoor_vartime(
            &circuit,
            Variant::Mirage,
            domain,
            &trapdoor,
            |_, _| (),
        );
        let verifier = key.verifying_key();
        let commitment = key.commit(&qap, solve(0.into()).round_zero()).unwrap();
        let instance = transcript().instance(verifier, &[], Some(&commitment.point));
        let witness = solve(instance[1]).complete(&instance[1..2]).unwrap();
        let proof = key.respond(&qap, &witness, &instance, Some(&commitment)).unwrap();

        let difference = key.groth16.l_query[0] * instance[1];
        let in_c = Proof { c: (proof.c + difference).into_affine(), ..proof };
        let in_d = Proof { d: Some((commitment.point + difference).into_affine()), ..proof };
        let accepted =
            |proof: Proof| verifier.verify(&[], &proof.encode(), &mut transcript()).is_ok();
        assert!(!accepted(proof) && !accepted(in_d));
        assert!(Equation { key: verifier.clone(), instance, proof: in_d }.holds());
        // The separate trapdoor is what stops this one, and a key without it does not load.
        assert_eq!(accepted(in_c), eta_is_delta);
        assert_eq!(VerifyingKey::from_bytes(&verifier.to_bytes()).is_err(), eta_is_delta);
    }
}
