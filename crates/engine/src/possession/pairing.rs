//! Proofs of possession on Mirage and Groth16, over the scalars of BLS12-381.

use heirloom_core::Error;
use heirloom_mirage::{Fr, ProveError, ProvingKey, Variant, VerifyError, VerifyingKey};

use super::Shape;
use super::circuit::{Public, Witness};
use crate::system::{Kind, does_not_verify};
use crate::{Backend, Built, Equation, Transcript};

pub(super) fn scheme(shape: &Shape) -> Variant {
    if shape.backend == Backend::Groth16 { Variant::Groth16 } else { Variant::Mirage }
}

/// The length of every body, which needs no circuit.
pub(super) fn body_len(shape: &Shape) -> usize {
    let has_sidecar = shape.method == crate::Method::Sidecar;
    usize::from(has_sidecar) * super::sidecar::length(crate::Relation::curve(shape))
        + scheme(shape).proof_len()
}

/// A verifying key, and the shape that its set-up says it is for.
pub(super) struct Verifying {
    pub(super) shape: Shape,
    pub(super) key: VerifyingKey,
}

impl Verifying {
    pub(super) fn equation(
        &self,
        public: Public<'_>,
        mut body: &[u8],
        mut transcript: Transcript,
    ) -> Result<Equation, Error> {
        let inputs = self.shape.public_inputs(public, &mut body, &mut transcript)?;
        match self.key.equation(&inputs, body, &mut transcript) {
            Ok(equation) => Ok(Equation(Kind::Pairing(equation.into()))),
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
    pub(super) built: Built<Shape, Fr>,
    pub(super) key: ProvingKey,
}

impl Proving {
    pub(super) fn prove(
        &self,
        public: Public<'_>,
        witness: Witness<'_>,
        mut transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        let mut inputs = || self.built.inputs(public, witness, &mut transcript);
        let (inputs, sidecar) = {
            let _span = crate::phase!("witness");
            inputs()?
        };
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
