//! Exports a circuit without challenges, and lets ark-groth16 set it up, prove it and verify it.
//! The statement: a hidden message of at most 16 bytes has a public length and first byte.

use std::error::Error;

use ark_bls12_381::{Bls12_381, Fr};
use ark_groth16::prepare_verifying_key;
use heirloom_circuits::Message;
use heirloom_r1cs::Builder;
use rand_core::OsRng;

type Groth16 = ark_groth16::Groth16<Bls12_381>;

pub(crate) fn main() -> Result<(), Box<dyn Error>> {
    let mut b = Builder::<Fr>::new();
    let message = Message::hidden(&mut b, 16);
    let (length, initial) = (b.public("length"), b.public("initial"));
    b.enforce_equal("has the length", message.length(), length);
    b.enforce_equal("has the initial", &message.bytes()[0], initial);
    let circuit = b.finish()?;

    let key =
        Groth16::generate_random_parameters_with_reduction(circuit.export(None)?, &mut OsRng)?;

    let mut inputs = circuit.inputs();
    message.assign(&mut inputs, b"heirloom")?;
    inputs.set(length, 8);
    inputs.set(initial, i64::from(b'h'));
    let solved = circuit.export(Some(inputs))?;
    let proof = Groth16::create_random_proof_with_reduction(solved, &key, &mut OsRng)?;

    let verifier = prepare_verifying_key(&key.vk);
    assert!(Groth16::verify_proof(&verifier, &proof, &[8.into(), b'h'.into()])?);
    assert!(!Groth16::verify_proof(&verifier, &proof, &[9.into(), b'h'.into()])?);
    println!("ark-groth16 proved and verified {} rows", circuit.rows());
    Ok(())
}
