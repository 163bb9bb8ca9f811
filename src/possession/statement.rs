//! The relation that a proof of possession proves, over any field and for any back end.
//!
//! The prover knows a message within the capacity, which has the revealed bytes at their offsets,
//! and a signature on it under the public key.

use ark_ff::PrimeField;
use heirloom_circuits::{Hasher, Message};
use heirloom_dorian::Transcript;
use heirloom_lookups::Plan;
use heirloom_r1cs::{Builder, Circuit, Inputs};

use super::Revealed;
use super::family::{Family, Parts, SignatureGadget, misfit};
use super::reveal::Disclosure;
use super::shape::Shape;
use crate::signature::SignatureMaterial;
use crate::{Error, PublicKey};

/// What both sides know.
#[derive(Clone, Copy)]
pub(super) struct Public<'a> {
    pub(super) key: &'a PublicKey,
    pub(super) revealed: &'a [Revealed],
}

/// What only the prover knows.
#[derive(Clone, Copy)]
pub(super) struct Secret<'a> {
    pub(super) message: &'a [u8],
    pub(super) signature: &'a SignatureMaterial,
}

/// The handles through which values enter a built circuit.
pub(super) struct Statement<F: PrimeField> {
    message: Message<F>,
    signature: SignatureGadget<F>,
    disclosure: Disclosure<F>,
}

impl<F: PrimeField> Statement<F> {
    pub(super) fn build(
        shape: &Shape,
        family: Family<F>,
    ) -> Result<(Self, Circuit<F>, Plan), Error> {
        let _span = tracing::info_span!("circuit").entered();
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, shape.capacity);
        let hasher = Hasher::new(shape.algorithm.hash(), shape.hash_encoding.into());
        let signature = (family.build)(&mut b, Parts { shape, message: &message, hasher })?;
        let disclosure = Disclosure::new(&mut b, &message, &shape.revealed);
        let (circuit, plan) = heirloom_lookups::finish(b, shape.costs()).map_err(Error::bug)?;
        Ok((Self { message, signature, disclosure }, circuit, plan))
    }

    /// `circuit` is the one that was built with this statement. Also returns the sidecar, which
    /// may be empty; the SNARK must continue its `transcript`.
    pub(super) fn inputs<'c>(
        &self,
        circuit: &'c Circuit<F>,
        public: Public<'_>,
        secret: Secret<'_>,
        transcript: &mut Transcript,
    ) -> Result<(Inputs<'c, F>, Vec<u8>), Error> {
        let _span = tracing::info_span!("witness").entered();
        let mut inputs = circuit.inputs();
        self.message.assign(&mut inputs, secret.message).map_err(Error::bug)?;
        let sidecar =
            (self.signature)(&mut inputs, public.key, secret, transcript).ok_or_else(misfit)?;
        self.disclosure.assign(&mut inputs, public.revealed);
        Ok((inputs, sidecar))
    }
}
