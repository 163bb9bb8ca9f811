//! Constrains a hidden message with a circuit written for arkworks, and proves the result on Dorian
//! and on Mirage. The statement: the message starts with a four-digit year, at most a public one.

use std::error::Error;

use ark_ff::PrimeField;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use heirloom_circuits::Message;
use heirloom_curves::T256;
use heirloom_dorian::Dorian;
use heirloom_mirage::{ProvingKey, Transcript, Variant};
use heirloom_r1cs::{Builder, Circuit, Inputs, Var};

/// An ordinary arkworks circuit. Its inputs are the latest year, then the bytes of the digits.
struct BornBy<F> {
    latest: F,
    digits: Vec<F>,
}

impl<F: PrimeField> ConstraintSynthesizer<F> for BornBy<F> {
    fn generate_constraints(self, cs: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let latest = FpVar::new_input(cs.clone(), || Ok(self.latest))?;
        let mut year = FpVar::zero();
        for byte in self.digits {
            let digit = FpVar::new_input(cs.clone(), || Ok(byte))? - F::from(b'0');
            enforce_width(&digit, 4)?;
            enforce_width(&(FpVar::constant(F::from(9)) - &digit), 4)?;
            year = year * F::from(10) + digit;
        }
        enforce_width(&(latest - year), 14)
    }
}

fn enforce_width<F: PrimeField>(value: &FpVar<F>, bits: usize) -> Result<(), SynthesisError> {
    value.to_bits_le_with_top_bits_zero(bits).map(drop)
}

/// The wires that a prover assigns.
struct Statement<F> {
    message: Message<F>,
    latest: Var<F>,
}

impl<F: PrimeField> Statement<F> {
    fn build() -> Result<(Circuit<F>, Self), Box<dyn Error>> {
        let mut b = Builder::new();
        let (message, latest) = (Message::hidden(&mut b, 16), b.public("latest year"));
        let wires = [&[latest.into()], &message.bytes()[..4]].concat();
        b.import("born by", &wires, |values| BornBy {
            latest: values[0],
            digits: values[1..].to_vec(),
        });
        Ok((b.finish()?, Self { message, latest }))
    }

    fn inputs<'c>(
        &self,
        circuit: &'c Circuit<F>,
        date: &str,
    ) -> Result<Inputs<'c, F>, Box<dyn Error>> {
        let mut inputs = circuit.inputs();
        inputs.set(self.latest, 2008);
        self.message.assign(&mut inputs, date.as_bytes())?;
        Ok(inputs)
    }
}

pub(crate) fn main() -> Result<(), Box<dyn Error>> {
    let context = || Transcript::new(b"import example");

    let (circuit, statement) = Statement::build()?;
    let dorian = Dorian::<T256>::new(circuit);
    let proof = dorian.prove(statement.inputs(dorian.circuit(), "1990-04-01")?, &mut context())?;
    dorian.verify(&[2008.into()], &proof, &mut context())?;
    assert!(dorian.verify(&[1980.into()], &proof, &mut context()).is_err());
    let too_young = statement.inputs(dorian.circuit(), "2009-04-01")?;
    assert!(dorian.prove(too_young, &mut context()).is_err());
    println!("Dorian: {} bytes", proof.len());

    let (circuit, statement) = Statement::build()?;
    let key = ProvingKey::generate(&circuit, Variant::Mirage, |_, _| ())?;
    let proof = key.prove(statement.inputs(&circuit, "1990-04-01")?, &mut context())?;
    key.verifying_key().verify(&[2008.into()], &proof, &mut context())?;
    assert!(key.verifying_key().verify(&[1980.into()], &proof, &mut context()).is_err());
    assert!(key.prove(statement.inputs(&circuit, "2009-04-01")?, &mut context()).is_err());
    println!("Mirage: {} bytes", proof.len());
    Ok(())
}
