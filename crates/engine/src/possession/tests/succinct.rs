//! The circuits of Mirage and Groth16, most of them without the cost of a set-up.

use ark_bls12_381::Bls12_381;
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_serialize::CanonicalDeserialize;
use heirloom_core::ErrorKind::Unreadable;
use heirloom_mirage::{Fr, ProvingKey};
use heirloom_r1cs::Builder;

use super::*;
use crate::Backend::{self, Groth16 as Plain, Mirage};
use crate::Method::{Direct, Sidecar};
use crate::possession::pairing::{self, Proving};

fn build(shape: &Shape) -> Built<Shape, Fr> {
    Built::new(shape).unwrap()
}

#[test]
fn the_default_statements_on_mirage_keep_to_the_papers_rows() {
    let (rsa, p256, ed25519) = (rsa_public(&RSA), p256_pair(0).1, ed25519_pair(0).1);
    let and_a_twentieth = |rows: usize| rows + rows / 20;
    for (key, capacity, most) in [
        (&rsa, 64, 46_139),
        (&p256, 64, 44_995),
        (&ed25519, 64, 72_587),
        (&rsa, 1988, and_a_twentieth(235_000)),
        (&p256, 1988, and_a_twentieth(234_000)),
        (&ed25519, 2048, and_a_twentieth(344_000)),
    ] {
        let shape = SetupOptions::new(Mirage, capacity).shape(key).unwrap();
        let rows = build(&shape).circuit.rows();
        println!("{} at {capacity} bytes: {rows} rows", shape.algorithm);
        assert!(rows <= most, "{shape:?}: {rows}");
    }
}

#[test]
fn each_other_circuit_holds_on_the_inputs_that_the_verifier_derives() {
    for (algorithm, backend, method) in [
        (Es256, Mirage, Direct),
        (Es256, Plain, Direct),
        (Es256, Plain, Sidecar),
        (EdDsa, Mirage, Direct),
        (EdDsa, Plain, Direct),
        (EdDsa, Plain, Sidecar),
        (Rs512, Mirage, Direct),
        (Ps384, Mirage, Direct),
        (Ps384, Plain, Direct),
    ] {
        let (key, signature) = sign(algorithm, 0, b"abc");
        let options = ProveOptions::new().backend(backend).method(method).capacity(3).reveal(1..2);
        let shape = shape(&key, algorithm, 3, &options);
        let built = build(&shape);
        let circuit = &built.circuit;
        println!("{algorithm}, {backend}, {method}: {} rows", circuit.rows());
        assert_eq!(circuit.challenges() == 0, backend == Plain, "{shape:?}");

        let public = Public { key: &key, revealed: &[Revealed { start: 1, bytes: b"b".into() }] };
        let (signature, transcript) = (&unchecked(algorithm, &signature), Transcript::new(b"test"));
        let assign = |message| {
            let secret = Witness { message, signature };
            built.inputs(public, secret, &mut transcript.clone())
        };
        let (inputs, sidecar) = assign(b"abc").unwrap();
        let opened = shape.public_inputs::<Fr>(public, &mut &sidecar[..], &mut transcript.clone());
        assert!(inputs.clone().solve().unwrap().public_inputs() == opened.unwrap(), "{shape:?}");
        assert!(circuit.failures(inputs).unwrap().is_empty(), "{shape:?}");
        if (backend, method) == (Mirage, Direct) {
            assert!(!circuit.failures(assign(b"abd").unwrap().0).unwrap().is_empty(), "{shape:?}");
        }
    }
}

#[test]
fn the_stock_groth16_verifier_accepts_a_proof_of_an_rsa_signature() {
    // An exponent of 3 keeps the set-up short.
    let (key, scheme) = (rsa_public(&ODD_RSA), Pkcs1v15Sign::new::<Sha256>());
    let signature = ODD_RSA.sign_with_rng(&mut Seeded::new(0), scheme, &Sha256::digest(b"abc"));
    let signature = Signature::parse(hex::encode(signature.unwrap()).as_bytes()).unwrap();
    let parameters = setup(&key, &SetupOptions::new(Plain, 3), |_, _| ()).unwrap();
    let options = ProveOptions::new().parameters(&parameters).context("nonce");
    let proof = Proof::from_bytes(&prove(&key, b"abc", &signature, &options).unwrap().to_bytes());
    let proof = proof.unwrap();
    assert_eq!(proof.body.len(), 192);

    let ours = &parameters.verifying().0.key;
    let stock_key = prepare_verifying_key(&ours.to_groth16().unwrap());
    let stock_proof = ark_groth16::Proof::deserialize_compressed(&proof.body[..]).unwrap();
    for (context, is_valid) in [("nonce", true), ("other", false)] {
        let mut transcript = proof.header.transcript(&key, context.as_bytes());
        let (shape, public) = (proof.shape(), Public { key: &key, revealed: &[] });
        let inputs = shape.public_inputs(public, &mut &[][..], &mut transcript).unwrap();
        let inputs = ours.groth16_inputs(&inputs, &transcript).unwrap();
        let verdict = Groth16::<Bls12_381>::verify_proof(&stock_key, &stock_proof, &inputs);
        assert_eq!(verdict, Ok(is_valid));
        let options = VerifyOptions::new().parameters(parameters.verifying()).context(context);
        assert_eq!(verify(&key, &proof, &options).is_ok(), is_valid);
    }
}

/// Whole and well-formed parameters whose key is for a circuit of bits alone.
fn mislabelled(shape: &Shape, keyed_for: Backend) -> ProvingParameters {
    let mut b = Builder::new();
    b.bits("bit", shape.least_variables());
    let circuit = b.finish().unwrap();
    let scheme = pairing::scheme(&Shape { backend: keyed_for, ..shape.clone() });
    let key = ProvingKey::generate(&circuit, scheme, |_, _| ()).unwrap();
    ProvingParameters::new(shape.clone(), Proving { built: build(shape), key })
}

#[test]
fn a_key_for_another_circuit_than_its_header_names_is_refused() {
    let shape = SetupOptions::new(Mirage, 0).shape(&rsa_public(&ODD_RSA)).unwrap();
    let parameters = mislabelled(&shape, Mirage);
    let loaded = ProvingParameters::from_bytes(&parameters.to_bytes());
    assert_fails(loaded, Unreadable, "another circuit");
    assert_fails(parameters.verifying().describe(), Unreadable, "another circuit");
    let bytes = mislabelled(&shape, Plain).verifying().to_bytes();
    assert_fails(VerifyingParameters::from_bytes(&bytes), Unreadable, "another circuit");
}
