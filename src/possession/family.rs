//! The part of a statement that depends on the kind of signature and on the method.

use ark_ff::PrimeField;
use heirloom_circuits::{Hasher, Message};
use heirloom_dorian::Transcript;
use heirloom_r1cs::{Builder, Inputs};

use super::reveal::Disclosure;
use super::shape::Shape;
use super::statement::{Public, Secret};
use crate::{Error, PublicKey};

/// What a signature's gadget is given to work with.
pub(super) struct Parts<'a, F: PrimeField> {
    pub(super) shape: &'a Shape,
    pub(super) message: &'a Message<F>,
    pub(super) hasher: Hasher<F>,
}

/// The prover's handle on a gadget that hashes the message and checks a signature.
///
/// It supplies the key and the signature, and returns the sidecar, which is empty for the direct
/// method. It returns `None` if either is not one for this circuit.
pub(super) type SignatureGadget<F> = Box<
    dyn Fn(&mut Inputs<'_, F>, &PublicKey, Secret<'_>, &mut Transcript) -> Option<Vec<u8>>
        + Send
        + Sync,
>;

type Build<F> = fn(&mut Builder<F>, Parts<'_, F>) -> Result<SignatureGadget<F>, Error>;

/// One way to prove one family of signatures over the field `F`.
#[derive(Clone, Copy)]
pub(super) struct Family<F: PrimeField> {
    pub(super) build: Build<F>,
    pub(super) inputs: Source<F>,
}

/// Where the verifier gets the values of the public inputs that a gadget allocates.
#[derive(Clone, Copy)]
pub(super) enum Source<F> {
    /// From the gadgets' checked constructors. `None` if the key is not one for this shape.
    Key(fn(&Shape, &PublicKey) -> Option<Vec<F>>),
    /// From verifying the sidecar, which is the first `len` bytes of the body.
    Sidecar { len: usize, verify: VerifySidecar<F> },
}

type VerifySidecar<F> = fn(&PublicKey, &[u8], &mut Transcript) -> Result<Vec<F>, Error>;

impl<F: PrimeField> Family<F> {
    pub(super) fn sidecar_len(&self) -> usize {
        match self.inputs {
            Source::Key(_) => 0,
            Source::Sidecar { len, .. } => len,
        }
    }

    /// Verifies the sidecar in `body`, if there is one. Returns the circuit's public inputs and the
    /// SNARK, which must be verified on them and on the same transcript. It needs no circuit.
    pub(super) fn open<'a>(
        &self,
        shape: &Shape,
        public: Public<'_>,
        body: &'a [u8],
        transcript: &mut Transcript,
    ) -> Result<(Vec<F>, &'a [u8]), Error> {
        let (sidecar, snark) = body
            .split_at_checked(self.sidecar_len())
            .ok_or_else(|| Error::proof_rejected("the proof is cut short; ask for it again"))?;
        let mut values = match self.inputs {
            Source::Key(inputs) => inputs(shape, public.key).ok_or_else(misfit)?,
            Source::Sidecar { verify, .. } => verify(public.key, sidecar, transcript)?,
        };
        values.extend(Disclosure::<F>::public_inputs(public.revealed));
        Ok((values, snark))
    }
}

pub(super) fn misfit() -> Error {
    Error::bug("the key or the signature does not suit the circuit")
}
