//! ark-groth16's keys, with the one more trapdoor that Mirage's commitment needs.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ark_bls12_381::{Bls12_381, G1Affine, G2Affine};
use blst::blst_fp12;
use heirloom_r1cs::Circuit;
use sha2::{Digest, Sha256};

use crate::domain::Domain;
use crate::group::miller_loop;
use crate::{Fr, KeyError, Variant};

/// What a stored verifying key says.
pub(crate) struct Description {
    pub(crate) circuit: [u8; 32],
    pub(crate) public_inputs: usize,
    pub(crate) challenges: usize,
    pub(crate) groth16: ark_groth16::VerifyingKey<Bls12_381>,
    /// `[η]₂`, in Mirage alone.
    pub(crate) eta: Option<G2Affine>,
}

struct Prepared {
    description: Description,
    fingerprint: [u8; 32],
    alpha_beta: blst_fp12,
}

/// All that a verifier needs: a few points, and one more for each public input. Clones are cheap.
#[derive(Clone)]
pub struct VerifyingKey(Arc<Prepared>);

impl VerifyingKey {
    pub(crate) fn new(description: Description) -> Self {
        let fingerprint = Sha256::digest(description.encode()).into();
        let alpha_beta =
            miller_loop(&[(description.groth16.alpha_g1, description.groth16.beta_g2)]);
        Self(Arc::new(Prepared { description, fingerprint, alpha_beta }))
    }

    /// The argument that this key is for.
    pub fn scheme(&self) -> Variant {
        if self.description().eta.is_some() { Variant::Mirage } else { Variant::Groth16 }
    }

    /// The [digest](Circuit::digest) of the circuit that the set-up says it used.
    pub(crate) fn circuit_digest(&self) -> [u8; 32] {
        self.description().circuit
    }

    /// The number of public inputs.
    pub fn public_inputs(&self) -> usize {
        self.description().public_inputs
    }

    /// A hash of the whole key, which tells one set-up from another.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.0.fingerprint
    }

    /// Checks that the key names `circuit`. That catches mistakes, not a dishonest set-up.
    pub fn check_circuit(&self, circuit: &Circuit<Fr>) -> Result<(), KeyError> {
        if self.circuit_digest() != circuit.digest() {
            return Err(KeyError::OtherCircuit);
        }
        let counts = (self.public_inputs(), self.challenges());
        if counts != (circuit.public_inputs(), circuit.challenges()) {
            return Err(KeyError::Malformed("its counts are not those of its circuit"));
        }
        Ok(())
    }

    /// For [`Variant::Groth16`], the key of any stock verifier. That verifier reads our proofs as
    /// compressed points, and takes [`groth16_inputs`](Self::groth16_inputs) as its public inputs.
    pub fn to_groth16(&self) -> Option<ark_groth16::VerifyingKey<Bls12_381>> {
        (self.scheme() == Variant::Groth16).then(|| self.description().groth16.clone())
    }

    pub(crate) fn challenges(&self) -> usize {
        self.description().challenges
    }

    pub(crate) fn description(&self) -> &Description {
        &self.0.description
    }

    /// The Miller loop of `e(α, β)`.
    pub(crate) fn alpha_beta(&self) -> &blst_fp12 {
        &self.0.alpha_beta
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("VerifyingKey");
        fields.field("scheme", &self.scheme()).field("public_inputs", &self.public_inputs());
        fields.finish_non_exhaustive()
    }
}

/// What a prover needs beside the circuit. It holds no secret.
pub struct ProvingKey {
    pub(crate) verifying: VerifyingKey,
    /// In Mirage, the part of `l_query` for round zero is divided by `η` in place of `δ`.
    pub(crate) groth16: ark_groth16::ProvingKey<Bls12_381>,
    /// `[η]₁`, in Mirage alone.
    pub(crate) eta: Option<G1Affine>,
    pub(crate) domain: Domain,
    /// Set by the first bad proof. Retrying would let the key select among proofs, by the witness.
    pub(crate) is_exposed: AtomicBool,
}

impl ProvingKey {
    /// The key that verifies this key's proofs.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying
    }
}

impl fmt::Debug for ProvingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProvingKey").field("verifying", &self.verifying).finish_non_exhaustive()
    }
}
