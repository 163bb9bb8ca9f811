//! The relation that a proof of possession proves, over any field and for any back end.
//!
//! The prover knows a message within the capacity, which has the revealed bytes at their offsets,
//! and a signature on it under the public key.

use ark_ff::PrimeField;
use heirloom_circuits::{Hasher, Message};
use heirloom_lookups::{Costs, Plan};
use heirloom_r1cs::{Builder, Circuit, Inputs};

use super::Revealed;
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

/// What a signature's gadget is given to work with.
pub(super) struct Parts<'a, F: PrimeField> {
    pub(super) shape: &'a Shape,
    pub(super) costs: &'a Costs,
    pub(super) message: &'a Message<F>,
    pub(super) hasher: Hasher<F>,
}

/// The part of a statement that hashes the message and checks one family of signatures.
pub(super) trait SignatureGadget<F: PrimeField>: Send + Sync + 'static {
    fn build(b: &mut Builder<F>, parts: Parts<'_, F>) -> Result<Self, Error>
    where
        Self: Sized;

    /// The values of the public inputs that `build` allocated, from the gadgets' checked
    /// constructors. `None` if the key is not one for this circuit.
    fn public_inputs(&self, key: &PublicKey) -> Option<Vec<F>>;

    /// `None` if the key or the signature is not one for this circuit. Validity is not checked.
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &PublicKey,
        signature: &SignatureMaterial,
    ) -> Option<()>;
}

/// The handles through which values enter a built circuit.
pub(super) struct Statement<F: PrimeField> {
    message: Message<F>,
    signature: Box<dyn SignatureGadget<F>>,
    disclosure: Disclosure<F>,
}

impl<F: PrimeField> Statement<F> {
    pub(super) fn build<S: SignatureGadget<F>>(
        shape: &Shape,
        costs: &Costs,
    ) -> Result<(Self, Circuit<F>, Plan), Error> {
        let _span = tracing::info_span!("circuit").entered();
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, shape.capacity);
        let hasher = Hasher::new(shape.algorithm.hash(), shape.hash_encoding.into());
        let signature = S::build(&mut b, Parts { shape, costs, message: &message, hasher })?;
        let disclosure = Disclosure::new(&mut b, &message, &shape.revealed);
        let (circuit, plan) = heirloom_lookups::finish(b, costs).map_err(Error::bug)?;
        Ok((Self { message, signature: Box::new(signature), disclosure }, circuit, plan))
    }

    pub(super) fn public_inputs(&self, public: Public<'_>) -> Result<Vec<F>, Error> {
        let mut values = self.signature.public_inputs(public.key).ok_or_else(misfit)?;
        values.extend(Disclosure::<F>::public_inputs(public.revealed));
        Ok(values)
    }

    /// `circuit` is the one that was built with this statement.
    pub(super) fn inputs<'c>(
        &self,
        circuit: &'c Circuit<F>,
        public: Public<'_>,
        secret: Secret<'_>,
    ) -> Result<Inputs<'c, F>, Error> {
        let _span = tracing::info_span!("witness").entered();
        let mut inputs = circuit.inputs();
        self.message.assign(&mut inputs, secret.message).map_err(Error::bug)?;
        self.signature.assign(&mut inputs, public.key, secret.signature).ok_or_else(misfit)?;
        self.disclosure.assign(&mut inputs, public.revealed);
        Ok(inputs)
    }
}

pub(super) fn misfit() -> Error {
    Error::bug("the key or the signature does not suit the circuit")
}
