//! The `spartan` crate's NIZK on Heirloom's circuit in bits, over Ristretto.

use heirloom_circuits::HashEncoding;
use heirloom_curves::encode_scalar;
use heirloom_curves::fields::Ed25519Scalar;
use heirloom_lookups::Costs;
use heirloom_r1cs::Round;
use libspartan::{Assignment, Instance, NIZK, NIZKGens};

use crate::Figures;
use crate::preimage::{Preimage, transcript};

pub fn measure(message: &[u8]) -> Figures {
    let (statement, circuit) = Preimage::new(message, HashEncoding::Bits, &Costs::BITS_ONLY);
    let flat = circuit.flatten();
    let secrets = flat.round(Round::Zero);
    let counts = [circuit.rows(), secrets.len(), circuit.public_inputs()];

    // Spartan puts the private columns first.
    let mut entries = [const { Vec::new() }; 3];
    for (row, sides) in flat.rows().enumerate() {
        for (side, terms) in sides.into_iter().enumerate() {
            entries[side].extend(terms.into_iter().map(|(column, factor)| {
                (row, (column + secrets.len()) % secrets.end, encode_scalar(&factor))
            }));
        }
    }
    let [a, b, c] = &entries;
    let instance = Instance::new(counts[0], counts[1], counts[2], a, b, c).unwrap();
    let generators = NIZKGens::new(counts[0], counts[1], counts[2]);

    let assign = |values: &[Ed25519Scalar]| {
        Assignment::new(&values.iter().map(encode_scalar).collect::<Vec<_>>()).unwrap()
    };
    let public = assign(&statement.public_inputs);
    Figures::measure(
        "`spartan`",
        || {
            let witness = circuit.simulate(statement.inputs(&circuit)).unwrap();
            let private = assign(&flat.assignment(&witness, Round::Zero)[secrets.clone()]);
            NIZK::prove(&instance, private, &public, &generators, &mut transcript())
        },
        |proof| proof.verify(&instance, &public, &mut transcript(), &generators).unwrap(),
        |proof| bincode::serialized_size(proof).unwrap() as usize,
    )
}
