use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use heirloom_curves::Field256;
use heirloom_sigma::{Proof, SigmaTranscript, Transcript};

use super::{MESSAGE, Rig, Run, Subject, random, transcript};
use crate::protocol::relation;
use crate::scheme::{Opening, encode};
use crate::{ProveError, Sidecar, VerifyError};

super::suite!([
    ecdsa_native: ECDSA_NATIVE, ecdsa_foreign: ECDSA_FOREIGN,
    ed25519_native: ED25519_NATIVE, ed25519_foreign: ED25519_FOREIGN
] [
    one_circuit_serves_every_key_and_both_sides_agree,
    an_invalid_signature_is_refused_before_anything_is_written,
    another_key_context_or_byte_is_rejected,
    malformed_sidecars_are_refused,
    two_sidecars_of_one_signature_share_nothing,
    a_changed_commitment_has_no_opening,
    a_sidecar_spliced_from_another_proof_fails,
    a_response_must_match_the_committed_scalars,
    committed_limbs_are_bound_and_range_checked,
    a_blinding_at_or_above_the_order_fails,
    the_identity_is_no_nonce,
    the_scalars_are_tied_to_the_message_and_the_blinding,
    two_transcripts_give_a_valid_signature,
]);

fn verify<G: Subject, F: Field256>(key: &G::Affine, bytes: &[u8]) -> Result<Vec<F>, VerifyError> {
    Sidecar::<G, F>::verify(key, bytes, &mut transcript())
}

fn identity<G: Subject>() -> G::Affine {
    G::normalize(&[G::identity()])[0]
}

/// An honest run with a chosen blinding, and its opening.
fn opened<G: Subject, F: Field256>(rig: &Rig<G, F>, v: G::Scalar) -> (Run<'_, G, F>, Opening<G>) {
    let (key, signature) = G::sign(1);
    let opening = G::open_vartime(&key, &signature, MESSAGE, G::FUNCTION, &v).unwrap();
    (rig.prove_opening(key, &opening, v), opening)
}

fn one_circuit_serves_every_key_and_both_sides_agree<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    for (key, signature) in [1, 2].map(G::sign) {
        let (mut inputs, mut prover, mut verifier) = (rig.inputs(), transcript(), transcript());
        let bytes = rig.sidecar.prove(&mut inputs, &key, &signature, MESSAGE, &mut prover).unwrap();
        assert_eq!(bytes.len(), Sidecar::<G, F>::LEN);
        let public_inputs = Sidecar::<G, F>::verify(&key, &bytes, &mut verifier).unwrap();
        assert_eq!(inputs.clone().solve().unwrap().public_inputs(), public_inputs);
        assert!(rig.circuit.failures(inputs).unwrap().is_empty());
        assert_eq!(prover.challenge_scalar::<F>(b"next"), verifier.challenge_scalar(b"next"));
    }
}

fn an_invalid_signature_is_refused_before_anything_is_written<G: Subject, F: Field256>(
    rig: &Rig<G, F>,
) {
    let (key, signature) = G::sign(1);
    let mut inputs = rig.inputs();
    rig.sidecar.prove(&mut inputs, &key, &signature, MESSAGE, &mut transcript()).unwrap();
    let mut refusal = |key, signature: [u8; 64], message| {
        let mut used = transcript();
        let result = rig.sidecar.prove(&mut inputs, &key, &signature, message, &mut used);
        assert_eq!(used.challenge_scalar::<F>(b"next"), transcript().challenge_scalar(b"next"));
        result.unwrap_err()
    };
    assert_eq!(refusal(identity::<G>(), signature, MESSAGE), ProveError::IdentityKey);
    assert_eq!(refusal(G::sign(2).0, signature, MESSAGE), ProveError::InvalidSignature);
    assert_eq!(refusal(key, signature, b"another"), ProveError::InvalidSignature);
    for (half, byte) in [(0, 0), (32, 0), (0, 0xff), (32, 0xff)] {
        let mut altered = signature;
        altered[half..half + 32].fill(byte);
        assert_eq!(refusal(key, altered, MESSAGE), ProveError::InvalidSignature);
    }
    assert!(rig.circuit.failures(inputs).unwrap().is_empty());
}

fn another_key_context_or_byte_is_rejected<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let Run { key, messages, .. } = rig.prove(G::sign(1));
    let bytes = messages.to_bytes();
    assert_eq!(verify::<G, F>(&G::sign(2).0, &bytes), Err(VerifyError::Rejected));
    assert_eq!(verify::<G, F>(&identity::<G>(), &bytes), Err(VerifyError::IdentityKey));
    let elsewhere = Sidecar::<G, F>::verify(&key, &bytes, &mut Transcript::new(b"other"));
    assert_eq!(elsewhere, Err(VerifyError::Rejected));
    for position in (0..bytes.len()).step_by(5) {
        let mut altered = bytes.clone();
        altered[position] ^= 1;
        assert!(verify::<G, F>(&key, &altered).is_err());
    }
}

fn malformed_sidecars_are_refused<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let Run { key, messages, .. } = rig.prove(G::sign(1));
    let bytes = messages.to_bytes();
    let longer = [&bytes[..], &[0; 32]].concat();
    for len in (0..=longer.len()).filter(|&len| len != bytes.len()) {
        assert_eq!(verify::<G, F>(&key, &longer[..len]), Err(VerifyError::Malformed));
    }
    let replacements = [
        (0, encode::<G>(&identity::<G>())),
        (G::ENCODED_LEN, F::MODULUS.to_bytes_le()),
        (bytes.len() - 32, G::Scalar::MODULUS.to_bytes_le()),
    ];
    for (start, part) in replacements {
        let mut altered = bytes.clone();
        altered[start..][..part.len()].copy_from_slice(&part);
        assert_eq!(verify::<G, F>(&key, &altered), Err(VerifyError::Malformed));
    }
}

fn two_sidecars_of_one_signature_share_nothing<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let [first, second] = [1, 1].map(|seed| rig.prove(G::sign(seed)).messages.to_bytes());
    assert!(first.windows(8).all(|run| second.windows(8).all(|other| other != run)));
    let commitment = || {
        let scalars = [G::Scalar::ONE; 3];
        rig.sidecar.link.commit(&mut rig.inputs(), &scalars, &scalars)
    };
    assert_ne!(commitment(), commitment());
}

fn a_changed_commitment_has_no_opening<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let mut run = rig.prove(G::sign(1));
    run.messages.commitment += F::ONE;
    assert_eq!(verify::<G, F>(&run.key, &run.messages.to_bytes()), Err(VerifyError::Rejected));
    rig.assert_breaks_only(&run, "link/opening");
}

fn a_sidecar_spliced_from_another_proof_fails<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let [ours, theirs] = [1, 1].map(|seed| rig.prove(G::sign(seed)));
    let (bytes, other_bytes) = (ours.messages.to_bytes(), theirs.messages.to_bytes());
    let parts = (G::ENCODED_LEN..bytes.len()).step_by(32).map(|start| start..start + 32);
    for part in parts.chain(std::iter::once(0..G::ENCODED_LEN)) {
        let mut spliced = bytes.clone();
        spliced[part.clone()].copy_from_slice(&other_bytes[part]);
        assert_eq!(verify::<G, F>(&ours.key, &spliced), Err(VerifyError::Rejected));
    }
    let whole = Run { messages: theirs.messages, ..ours };
    for name in ["link/opening", "link/response", "message scalar"] {
        rig.assert_breaks(&whole, name);
    }
}

fn a_response_must_match_the_committed_scalars<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let mut run = rig.prove(G::sign(1));
    let honest = run.messages.proof.clone();
    for index in 0..honest.response().len() {
        let mut response = honest.response().to_vec();
        response[index] += G::Scalar::ONE;
        run.messages.proof = Proof::new(honest.challenge(), response);
        rig.assert_breaks_only(&run, "link/response");
    }
}

fn committed_limbs_are_bound_and_range_checked<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let mut run = rig.prove(G::sign(1));
    let (honest, limbs) = (run.inputs.clone(), rig.circuit.wires("scalar limb"));
    for wire in limbs.iter().step_by(7).chain(&rig.circuit.wires("salt")) {
        run.inputs.forge(*wire, |value| value + F::ONE);
        rig.assert_breaks(&run, "link/opening");
        run.inputs = honest.clone();
    }
    // The same integer and the same hashed element, from limbs that overflow.
    run.inputs.forge(limbs[25], |value| value + F::from(1u64 << 54));
    run.inputs.forge(limbs[26], |value| value - F::ONE);
    rig.assert_breaks(&run, "limb range");
}

fn a_blinding_at_or_above_the_order_fails<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let (mut run, _) = opened(rig, 5u8.into());
    rig.assert_satisfied(&run);
    for excess in [0u8, 5] {
        let mut v = G::Scalar::MODULUS;
        v.add_with_carry(&excess.into());
        rig.sidecar.assign_blinding(&mut run.inputs, &v.to_bytes_le().try_into().unwrap());
        rig.assert_breaks(&run, "v is below the order");
    }
}

fn the_identity_is_no_nonce<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let v = random();
    let (key, opening) = G::solve(G::identity(), random(), v, G::Scalar::ZERO);
    let broken = rig.broken(&rig.prove_opening(key, &opening, v));
    let exceptional =
        |path: &String| path.contains("distinct x") || path.contains("operands differ");
    assert!(broken.iter().any(exceptional), "{broken:?}");
}

fn the_scalars_are_tied_to_the_message_and_the_blinding<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let mut run = rig.prove(G::sign(1));
    rig.message.assign(&mut run.inputs, b"never signed").unwrap();
    rig.assert_breaks_only(&run, "message scalar");

    let v = random();
    let (key, opening) = G::solve(G::generator(), random(), v, G::Scalar::ZERO);
    rig.assert_breaks_only(&rig.prove_opening(key, &opening, v), "message scalar");
    let (key, opening) = G::solve(G::generator(), random(), v, G::Scalar::ONE);
    rig.assert_breaks(&rig.prove_opening(key, &opening, v), "blinding scalar");
}

fn two_transcripts_give_a_valid_signature<G: Subject, F: Field256>(rig: &Rig<G, F>) {
    let (mut run, opening) = opened(rig, random());
    rig.assert_satisfied(&run);
    // The rewound prover keeps its commitment and its circuit's secrets, and answers anew.
    let (first, challenge) = (run.messages.proof.clone(), random::<G::Scalar>());
    let answer = |(s, e): (&G::Scalar, &G::Scalar)| (challenge - first.challenge()) * e + s;
    let response: Vec<_> = first.response().iter().zip(&*opening.scalars).map(answer).collect();
    run.messages.proof = Proof::new(challenge, response.clone());
    rig.assert_satisfied(&run);

    let relation = relation::<G>(&run.key, &run.messages.blinded).unwrap();
    let e = relation.extract((first.challenge(), first.response()), (challenge, &response));
    assert!(G::extracts(&run.key, &run.messages.blinded, &e.unwrap()));
    assert!(!G::extracts(&run.key, &run.messages.blinded, first.response()));
}
