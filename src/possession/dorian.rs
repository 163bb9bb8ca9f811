//! Statements on Dorian: ES256 and RSA in the group T-256, and EdDSA in T-25519.

use std::sync::Arc;

use heirloom_circuits::HashFunction;
use heirloom_curves::{Group, T256, T25519};
use heirloom_dorian::{Dorian, Equation, Transcript, VerifyError};
use heirloom_lookups::{Costs, Plan};

use super::CircuitReport;
use super::shape::Shape;
use super::signatures::{Ecdsa, Ed25519, Rsa};
use super::statement::{Public, Secret, SignatureGadget, Statement};
use super::system::{LastCheck, Saved, System, does_not_verify};
use crate::{Algorithm, Error, HashEncoding};

struct OnDorian<G: Group> {
    statement: Statement<G::Scalar>,
    dorian: Dorian<G>,
    plan: Plan,
    last_check: fn(Equation<G>) -> LastCheck,
}

pub(super) fn build(shape: &Shape) -> Result<Arc<dyn System>, Error> {
    match shape.algorithm {
        Algorithm::Es256 => build_in::<T256, Ecdsa>(shape, LastCheck::T256),
        Algorithm::EdDsa => build_in::<T25519, Ed25519>(shape, LastCheck::T25519),
        _ => build_in::<T256, Rsa<_>>(shape, LastCheck::T256),
    }
}

fn build_in<G: Group, S: SignatureGadget<G::Scalar>>(
    shape: &Shape,
    last_check: fn(Equation<G>) -> LastCheck,
) -> Result<Arc<dyn System>, Error> {
    let (statement, circuit, plan) = Statement::build::<S>(shape, &Costs::DORIAN)?;
    Ok(Arc::new(OnDorian { statement, dorian: Dorian::new(circuit), plan, last_check }))
}

/// A proof has a point of at least 32 bytes for each row of the witness matrix, and a matrix of
/// `v` variables is less than `2√v` wide. Only the hash's variables are counted, and too few.
pub(super) fn shortest_body(shape: &Shape) -> usize {
    let hash = shape.algorithm.hash();
    let per_block = match (shape.hash_encoding, hash) {
        (HashEncoding::Bits, HashFunction::Sha256) => 16_000,
        (HashEncoding::Bits, _) => 40_000,
        (HashEncoding::Lookup, _) => 4_000,
    };
    32 * ((per_block * hash.blocks(shape.capacity)).isqrt() / 2)
}

impl<G: Group> System for OnDorian<G> {
    fn precompute(&self) {
        self.dorian.precompute();
    }

    fn prepare(&self, public: Public<'_>, secret: Secret<'_>) -> Result<Box<Saved>, Error> {
        let inputs = self.statement.inputs(self.dorian.circuit(), public, secret)?;
        Ok(Box::new(self.dorian.prepare(inputs).map_err(Error::bug)?))
    }

    fn prove(
        &self,
        public: Public<'_>,
        secret: Secret<'_>,
        saved: Option<&Saved>,
        mut transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        let inputs = self.statement.inputs(self.dorian.circuit(), public, secret)?;
        match saved.and_then(|saved| saved.downcast_ref()) {
            Some(prepared) => self.dorian.prove_prepared(prepared, inputs, &mut transcript),
            None => self.dorian.prove(inputs, &mut transcript),
        }
        .map_err(Error::bug)
    }

    fn check(
        &self,
        public: Public<'_>,
        body: &[u8],
        mut transcript: Transcript,
    ) -> Result<LastCheck, Error> {
        let inputs = self.statement.public_inputs(public)?;
        match self.dorian.equation(&inputs, body, &mut transcript) {
            Ok(equation) => Ok((self.last_check)(equation)),
            Err(VerifyError::Invalid) => Err(does_not_verify()),
            Err(cause @ VerifyError::PublicInputs { .. }) => Err(Error::bug(cause)),
            Err(cause) => Err(Error::proof_rejected(format!("{cause}; it is damaged"))),
        }
    }

    fn body_len(&self) -> usize {
        self.dorian.proof_len()
    }

    fn report(&self) -> CircuitReport {
        CircuitReport::new(self.dorian.circuit(), &self.plan)
    }
}
