//! Tests a signed message that is no credential: a bank's hidden statement starts with a balance
//! of at least a public amount.

use std::error::Error;

use ed25519_dalek::{Signer, SigningKey};
use heirloom_circuits::ed25519::{Ed25519Key, verify_ed25519};
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_curves::{T25519, fields::Ed25519Base as F};
use heirloom_dorian::{Dorian, Transcript};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Lc, Var};

const CAPACITY: usize = 256;

/// The message starts with six digits and a space, and they spell at least `least`, below 2^20.
fn enforce_balance(b: &mut Builder<F>, message: &Message<F>, least: Var<F>) {
    // Bytes past the end are zero, so these rows also prove that the message is long enough.
    let mut balance = Lc::zero();
    for byte in &message.bytes()[..6] {
        b.to_bits("is at least 0", byte - i64::from(b'0'), 4);
        b.to_bits("is at most 9", -byte + i64::from(b'9'), 4);
        balance = balance * 10 + byte - i64::from(b'0');
    }
    b.enforce_equal("number ends", &message.bytes()[6], i64::from(b' '));
    b.to_bits("is enough", balance - least, 20);
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed)?;
    let bank = SigningKey::from_bytes(&seed);
    let bank_key = bank.verifying_key().to_bytes();
    let statement = b"012500 EUR in account 4711";

    // Both sides build this circuit. The signature and the test share one `Message`.
    let mut b = Builder::new();
    let (key, least) = (Ed25519Key::public(&mut b), b.public("least balance"));
    let message = Message::hidden(&mut b, CAPACITY);
    let mut hasher = Hasher::new(HashFunction::Sha512, HashEncoding::Words);
    let signature = verify_ed25519(&mut b, &mut hasher, &key, &message);
    enforce_balance(&mut b, &message, least);
    let dorian = Dorian::<T25519>::new(finish(b, &Costs::DORIAN)?.0);
    let context = || {
        let mut transcript = Transcript::new(b"balance example");
        transcript.append_message(b"nonce", b"nonce 7");
        transcript
    };

    let prove = |amount: i64, signed: &[u8]| -> Result<_, Box<dyn Error>> {
        let mut inputs = dorian.circuit().inputs();
        key.assign(&mut inputs, &bank_key);
        inputs.set(least, amount);
        message.assign(&mut inputs, statement)?;
        signature.assign(&mut inputs, &bank.sign(signed).to_bytes());
        Ok(dorian.prove(inputs, &mut context())?)
    };
    // Public inputs come in the order of their allocation.
    let key_inputs = Ed25519Key::public_inputs(&bank_key).ok_or("the bank's key is not valid")?;
    let public = |amount: i64| [&key_inputs[..], &[amount.into()]].concat();

    let proof = prove(10_000, statement)?;
    dorian.verify(&public(10_000), &proof, &mut context())?;
    assert!(dorian.verify(&public(20_000), &proof, &mut context()).is_err());
    assert!(prove(20_000, statement).is_err());
    assert!(prove(10_000, b"another statement").is_err());
    println!("proved in {} bytes: the bank signed a balance of at least 10000", proof.len());
    Ok(())
}
