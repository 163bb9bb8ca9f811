//! ark-groth16 on Heirloom's circuit in bits, which it synthesises anew for each proof.

use ark_bls12_381::Bls12_381;
use ark_serialize::CanonicalSerialize;
use heirloom_circuits::HashEncoding;
use heirloom_lookups::Costs;
use rand_core::OsRng;

use crate::Figures;
use crate::preimage::Preimage;

type Groth16 = ark_groth16::Groth16<Bls12_381>;

pub fn measure(message: &[u8]) -> Figures {
    let (statement, circuit) = Preimage::new(message, HashEncoding::Bits, &Costs::BITS_ONLY);
    let blank = circuit.export(None).unwrap();
    let key = Groth16::generate_random_parameters_with_reduction(blank, &mut OsRng).unwrap();
    let verifier = ark_groth16::prepare_verifying_key(&key.vk);
    Figures::measure(
        "`ark-groth16`",
        || {
            let solved = circuit.export(Some(statement.inputs(&circuit))).unwrap();
            Groth16::create_random_proof_with_reduction(solved, &key, &mut OsRng).unwrap()
        },
        |proof| assert!(Groth16::verify_proof(&verifier, proof, &statement.public_inputs).unwrap()),
        CanonicalSerialize::compressed_size,
    )
}
