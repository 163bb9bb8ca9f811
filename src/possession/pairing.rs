//! Statements on Mirage and Groth16, over the scalars of BLS12-381.

use heirloom_curves::{Ed25519, P256};
use heirloom_mirage::{Fr, ProveError, ProvingKey, Scheme, Transcript, VerifyError, VerifyingKey};

use super::family::Family;
use super::shape::Shape;
use super::sidecar::sidecar;
use super::signatures::{foreign_ecdsa, foreign_ed25519, rsa};
use super::statement::{Public, Secret, Statement};
use super::system::{Checker, LastCheck, Prover, Saved, does_not_verify};
use crate::{Algorithm, Backend, Error, Method};

pub(super) fn family(shape: &Shape) -> Family<Fr> {
    match (shape.algorithm, shape.method) {
        (Algorithm::Es256, Method::Direct) => foreign_ecdsa(),
        (Algorithm::Es256, Method::Sidecar) => sidecar::<P256, _>(),
        (Algorithm::EdDsa, Method::Direct) => foreign_ed25519(),
        (Algorithm::EdDsa, Method::Sidecar) => sidecar::<Ed25519, _>(),
        _ => rsa(),
    }
}

pub(super) fn scheme(shape: &Shape) -> Scheme {
    if shape.backend == Backend::Groth16 { Scheme::Groth16 } else { Scheme::Mirage }
}

/// The length of every body, which needs no circuit.
pub(super) fn body_len(shape: &Shape) -> usize {
    family(shape).sidecar_len() + scheme(shape).proof_len()
}

/// A verifying key, and the shape that its set-up says it is for.
pub(super) struct Verifying {
    pub(super) shape: Shape,
    pub(super) key: VerifyingKey,
}

impl Checker for Verifying {
    fn check(
        &self,
        public: Public<'_>,
        body: &[u8],
        mut transcript: Transcript,
    ) -> Result<LastCheck, Error> {
        let (inputs, snark) =
            family(&self.shape).open(&self.shape, public, body, &mut transcript)?;
        match self.key.equation(&inputs, snark, &mut transcript) {
            Ok(equation) => Ok(LastCheck::Pairing(equation.into())),
            Err(VerifyError::Invalid) => Err(does_not_verify()),
            Err(VerifyError::PublicInputs { .. }) => Err(Error::unreadable(
                "the verifying key is for another circuit than its header names; ask for it again",
            )),
            Err(cause) => Err(Error::proof_rejected(format!("{cause}; it is damaged"))),
        }
    }
}

/// A circuit, and a proving key that names it.
pub(super) struct Proving {
    pub(super) statement: Statement<Fr>,
    pub(super) circuit: heirloom_r1cs::Circuit<Fr>,
    pub(super) key: ProvingKey,
}

impl Prover for Proving {
    fn precompute(&self) {}

    /// Nearly all of the work follows the challenges, so there is none worth keeping.
    fn prepare(&self, _: Public<'_>, _: Secret<'_>) -> Result<Box<Saved>, Error> {
        Ok(Box::new(()))
    }

    fn prove(
        &self,
        public: Public<'_>,
        secret: Secret<'_>,
        _: Option<&Saved>,
        mut transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        let (inputs, sidecar) =
            self.statement.inputs(&self.circuit, public, secret, &mut transcript)?;
        match self.key.prove(inputs, &mut transcript) {
            Ok(snark) => Ok([sidecar, snark].concat()),
            Err(ProveError::InconsistentKey) => Err(Error::unreadable(
                "the proving key is not from an honest set-up; do not use it again, and do not \
                 tell its author, who could learn about your message from this failure",
            )),
            Err(cause) => Err(Error::bug(cause)),
        }
    }
}
