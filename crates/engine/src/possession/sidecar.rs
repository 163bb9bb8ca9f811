//! A signature's equation as a sigma protocol beside the circuit.

use heirloom_circuits::{Hasher, Message};
use heirloom_core::key::KeyMaterial;
use heirloom_core::{Error, PublicKey};
use heirloom_curves::fields::P256Base;
use heirloom_curves::{Ed25519, Group, P256};
use heirloom_r1cs::{Builder, Inputs};
use heirloom_sidecar::Sidecar;

use super::Shape;
use crate::signature::{CircuitField, misfit};
use crate::system::does_not_verify;
use crate::{Curve, Relation, Transcript};

pub(super) enum AnySidecar<F: CircuitField> {
    P256(Sidecar<P256, F>),
    Ed25519(Sidecar<Ed25519, F>),
}

/// It is the same over every field.
pub(super) fn length(curve: Curve) -> usize {
    match curve {
        Curve::P256 => Sidecar::<P256, P256Base>::LEN,
        Curve::Ed25519 => Sidecar::<Ed25519, P256Base>::LEN,
    }
}

impl<F: CircuitField> AnySidecar<F> {
    pub(super) fn new(
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        message: &Message<F>,
        shape: &Shape,
    ) -> Self {
        match shape.curve() {
            Curve::P256 => Self::P256(Sidecar::new(b, hasher, message, shape.costs())),
            Curve::Ed25519 => Self::Ed25519(Sidecar::new(b, hasher, message, shape.costs())),
        }
    }

    pub(super) fn prove(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &PublicKey,
        [signature, message]: [&[u8]; 2],
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        let halves = signature.try_into().map_err(|_| misfit())?;
        let sidecar = match self {
            Self::P256(own) => own.prove(inputs, &point::<P256>(key)?, halves, message, transcript),
            Self::Ed25519(own) => {
                own.prove(inputs, &point::<Ed25519>(key)?, halves, message, transcript)
            }
        };
        sidecar.map_err(|_| misfit())
    }

    /// Takes the sidecar off the start of `body`, and returns the public inputs that it proves.
    pub(super) fn verify(
        curve: Curve,
        key: &PublicKey,
        body: &mut &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let sidecar = body.split_off(..length(curve));
        let sidecar = sidecar
            .ok_or_else(|| Error::proof_rejected("the proof is cut short; ask for it again"))?;
        let _span = crate::phase!("sidecar");
        let inputs = match curve {
            Curve::P256 => Sidecar::<P256, F>::verify(&point::<P256>(key)?, sidecar, transcript),
            Curve::Ed25519 => {
                Sidecar::<Ed25519, F>::verify(&point::<Ed25519>(key)?, sidecar, transcript)
            }
        };
        inputs.map_err(|_| does_not_verify())
    }
}

fn point<G: Group>(key: &PublicKey) -> Result<G::Affine, Error> {
    let point = match key.material() {
        KeyMaterial::P256 { x, y } => G::decode(&[&[2 + y[31] % 2], &x[..]].concat()),
        KeyMaterial::Ed25519(encoding) => G::decode(encoding),
        KeyMaterial::Rsa { .. } | KeyMaterial::Ec { .. } => None,
    };
    point.ok_or_else(misfit)
}
