//! Dorian without its group. It is compiled once here, and not again for each relation.

use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_curves::{Group, T256, T25519};
use heirloom_dorian::{Dorian, ProveError, Transcript, VerifyError};
use heirloom_r1cs::{Circuit, Inputs};

use crate::system::{Equation, Kind, Prepared};

pub(crate) trait AnyDorian<F: ark_ff::PrimeField>: Send + Sync {
    fn circuit(&self) -> &Circuit<F>;
    fn proof_len(&self) -> usize;
    fn precompute(&self);
    fn prepare(&self, inputs: Inputs<'_, F>) -> Result<Prepared, ProveError>;
    fn prove(
        &self,
        inputs: Inputs<'_, F>,
        prepared: Option<&Prepared>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, ProveError>;
    fn equation(
        &self,
        inputs: &[F],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Equation, VerifyError>;
}

#[inline(never)]
pub(crate) fn on_t256(
    circuit: Circuit<P256Base>,
    is_archive: bool,
) -> Box<dyn AnyDorian<P256Base>> {
    Box::new(InGroup::<T256>::new(circuit, is_archive, Kind::T256))
}

#[inline(never)]
pub(crate) fn on_t25519(
    circuit: Circuit<Ed25519Base>,
    is_archive: bool,
) -> Box<dyn AnyDorian<Ed25519Base>> {
    Box::new(InGroup::<T25519>::new(circuit, is_archive, Kind::T25519))
}

type Wrap<G> = fn(heirloom_dorian::Equation<G>) -> Kind;

struct InGroup<G: Group>(Dorian<G>, Wrap<G>);

impl<G: Group> InGroup<G> {
    fn new(circuit: Circuit<G::Scalar>, is_archive: bool, wrap: Wrap<G>) -> Self {
        Self(if is_archive { Dorian::archive(circuit) } else { Dorian::new(circuit) }, wrap)
    }
}

impl<G: Group> AnyDorian<G::Scalar> for InGroup<G> {
    fn circuit(&self) -> &Circuit<G::Scalar> {
        self.0.circuit()
    }

    fn proof_len(&self) -> usize {
        self.0.proof_len()
    }

    fn precompute(&self) {
        self.0.precompute();
    }

    fn prepare(&self, inputs: Inputs<'_, G::Scalar>) -> Result<Prepared, ProveError> {
        Ok(Prepared(Box::new(self.0.prepare(inputs)?)))
    }

    fn prove(
        &self,
        inputs: Inputs<'_, G::Scalar>,
        prepared: Option<&Prepared>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, ProveError> {
        match prepared.and_then(|prepared| prepared.0.downcast_ref()) {
            Some(prepared) => self.0.prove_prepared(prepared, inputs, transcript),
            None => self.0.prove(inputs, transcript),
        }
    }

    fn equation(
        &self,
        inputs: &[G::Scalar],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Equation, VerifyError> {
        self.0.equation(inputs, proof, transcript).map(|own| Equation(self.1(own)))
    }
}
