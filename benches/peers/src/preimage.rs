//! The statement in Heirloom's gadgets. Peers that have no SHA-256 of their own get it exported.

use ark_ff::PrimeField;
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Circuit, Inputs, Var};
use sha2::{Digest, Sha256};

pub struct Preimage<'a, F: PrimeField> {
    bytes: &'a [u8],
    message: Message<F>,
    digest: Vec<Var<F>>,
    pub public_inputs: Vec<F>,
}

impl<'a, F: PrimeField> Preimage<'a, F> {
    pub fn new(bytes: &'a [u8], encoding: HashEncoding, costs: &Costs) -> (Self, Circuit<F>) {
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, bytes.len());
        let mut digest = Vec::new();
        for byte in Hasher::new(HashFunction::Sha256, encoding).digest(&mut b, &message).bytes() {
            let public = b.public("digest");
            b.enforce_equal("digest", public, heirloom_r1cs::Lc::from_bits(&byte[..]));
            digest.push(public);
        }
        let public_inputs = Sha256::digest(bytes).into_iter().map(F::from).collect();
        let (circuit, _) = heirloom_lookups::finish(b, costs).unwrap();
        (Self { bytes, message, digest, public_inputs }, circuit)
    }

    pub fn inputs<'c>(&self, circuit: &'c Circuit<F>) -> Inputs<'c, F> {
        let mut inputs = circuit.inputs();
        self.message.assign(&mut inputs, self.bytes).unwrap();
        for (&var, &value) in self.digest.iter().zip(&self.public_inputs) {
            inputs.set_field(var, value);
        }
        inputs
    }
}

pub fn transcript() -> heirloom_dorian::Transcript {
    heirloom_dorian::Transcript::new(b"peers")
}
