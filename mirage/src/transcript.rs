//! What the prover and the verifier write to the caller's transcript, and what they draw from it.

use ark_bls12_381::G1Affine;
use ark_ff::{BigInteger, Field, PrimeField};
use merlin::Transcript;

use crate::group::Curve;
use crate::{Fr, VerifyingKey};

pub(crate) trait Protocol {
    /// Absorbs the statement and the commitment, and only then draws the challenges and the
    /// binding. Returns `1 ‖ public inputs ‖ challenges ‖ binding`.
    fn instance(
        &mut self,
        key: &VerifyingKey,
        public_inputs: &[Fr],
        commitment: Option<&G1Affine>,
    ) -> Vec<Fr>;

    /// Makes whatever the caller draws next depend on the whole proof.
    fn conclude(&mut self, proof: &[u8]);
}

impl Protocol for Transcript {
    fn instance(
        &mut self,
        key: &VerifyingKey,
        public_inputs: &[Fr],
        commitment: Option<&G1Affine>,
    ) -> Vec<Fr> {
        self.append_message(b"protocol", b"heirloom mirage 1");
        self.append_message(b"verifying key", &key.fingerprint());
        self.append_message(b"circuit", &key.circuit_digest());
        let encode = |input: &Fr| input.into_bigint().to_bytes_le();
        let encoded: Vec<u8> = public_inputs.iter().flat_map(encode).collect();
        self.append_message(b"public inputs", &encoded);
        let mut encoded = Vec::new();
        commitment.into_iter().for_each(|point| Curve::compress(point, &mut encoded));
        self.append_message(b"commitment", &encoded);

        let mut instance = [&[Fr::ONE], public_inputs].concat();
        instance.extend((0..key.challenges()).map(|_| draw(self, b"circuit challenge")));
        instance.push(draw(self, b"binding"));
        instance
    }

    fn conclude(&mut self, proof: &[u8]) {
        self.append_message(b"proof", proof);
    }
}

fn draw(transcript: &mut Transcript, label: &'static [u8]) -> Fr {
    let mut wide = [0; 64];
    transcript.challenge_bytes(label, &mut wide);
    Fr::from_le_bytes_mod_order(&wide)
}
