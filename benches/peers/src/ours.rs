//! Heirloom's back ends, each with its default encoding.

use heirloom_circuits::HashEncoding;
use heirloom_curves::T256;
use heirloom_dorian::Dorian;
use heirloom_lookups::Costs;
use heirloom_mirage::{ProvingKey, Variant};

use crate::Figures;
use crate::preimage::{Preimage, transcript};

pub fn dorian(message: &[u8]) -> Figures {
    let (statement, circuit) = Preimage::new(message, HashEncoding::Words, &Costs::DORIAN);
    let dorian = Dorian::<T256>::new(circuit);
    dorian.precompute();
    Figures::measure(
        "Heirloom, Dorian",
        || dorian.prove(statement.inputs(dorian.circuit()), &mut transcript()).unwrap(),
        |proof| dorian.verify(&statement.public_inputs, proof, &mut transcript()).unwrap(),
        Vec::len,
    )
}

pub fn mirage(message: &[u8]) -> Figures {
    with_pairings("Heirloom, Mirage", message, Variant::Mirage, HashEncoding::Lookup, &Costs::ROWS)
}

pub fn groth16(message: &[u8]) -> Figures {
    let costs = &Costs::BITS_ONLY;
    with_pairings("Heirloom, Groth16", message, Variant::Groth16, HashEncoding::Bits, costs)
}

fn with_pairings(
    system: &'static str,
    message: &[u8],
    scheme: Variant,
    encoding: HashEncoding,
    costs: &Costs,
) -> Figures {
    let (statement, circuit) = Preimage::new(message, encoding, costs);
    let key = ProvingKey::generate(&circuit, scheme, |_, _| ()).unwrap();
    let (verifier, public_inputs) = (key.verifying_key(), &statement.public_inputs);
    Figures::measure(
        system,
        || key.prove(statement.inputs(&circuit), &mut transcript()).unwrap(),
        |proof| verifier.verify(public_inputs, proof, &mut transcript()).unwrap(),
        Vec::len,
    )
}
