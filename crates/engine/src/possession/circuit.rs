//! The circuit of a proof of possession.
//!
//! **Relation.** The prover knows a message within the capacity, which has the revealed bytes at
//! their offsets, and a signature on it under the public key.

use heirloom_circuits::rsa::RsaPadding;
use heirloom_circuits::{Hasher, Message};
use heirloom_core::signature::SignatureMaterial;
use heirloom_core::{Error, PublicKey};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs};

use super::reveal::Disclosure;
#[cfg(feature = "sidecar")]
use super::sidecar::AnySidecar;
use super::{Revealed, Shape};
use crate::signature::{
    CircuitField, Key, SignatureShape, SignatureValues, SignatureWires, Signed, hash_of,
};
use crate::{Backend, Curve, Method, Relation, Transcript, Wires};

/// What both sides know.
#[derive(Clone, Copy)]
pub struct Public<'a> {
    pub(super) key: &'a PublicKey,
    pub(super) revealed: &'a [Revealed],
}

/// What only the prover knows.
#[derive(Clone, Copy)]
pub struct Witness<'a> {
    pub(super) message: &'a [u8],
    pub(super) signature: &'a SignatureMaterial,
}

struct PossessionWires<F: CircuitField> {
    shape: Shape,
    message: Message<F>,
    signature: SignatureCheck<F>,
    disclosure: Disclosure<F>,
}

/// Wholly inside the circuit, or with the curve's equation in a sigma protocol beside it.
enum SignatureCheck<F: CircuitField> {
    Direct(SignatureWires<F>),
    #[cfg(feature = "sidecar")]
    Sidecar(Box<AnySidecar<F>>),
}

impl Relation for Shape {
    type Public<'a> = Public<'a>;
    type Witness<'a> = Witness<'a>;

    fn curve(&self) -> Curve {
        Curve::of(self.algorithm)
    }

    fn costs(&self) -> &'static Costs {
        match self.backend {
            Backend::Dorian => &Costs::DORIAN,
            Backend::Mirage => &Costs::ROWS,
            Backend::Groth16 => &Costs::BITS_ONLY,
        }
    }

    fn is_archive(&self) -> bool {
        self.version == 1
    }

    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error> {
        let (message, costs, signature) =
            (Message::hidden(b, self.capacity), self.costs(), self.signature()?);
        let mut hasher = Hasher::new(signature.hash(), self.hash_encoding.into());
        if let SignatureShape::Rsa(parameters, hash) = signature {
            hasher = hasher
                .expecting_blocks(hash.blocks(self.capacity) + parameters.padding_blocks(hash));
        }
        let signature = match self.method {
            Method::Direct => {
                let key = signature.key(b, costs, Key::Public)?;
                SignatureCheck::Direct(key.verify(b, &mut hasher, Signed::Message(&message))?)
            }
            #[cfg(feature = "sidecar")]
            Method::Sidecar => {
                SignatureCheck::Sidecar(AnySidecar::new(b, &mut hasher, &message, self).into())
            }
            #[cfg(not(feature = "sidecar"))]
            Method::Sidecar => return Err(no_sidecar()),
        };
        let disclosure = Disclosure::new(b, &message, &self.revealed);
        Ok(Box::new(PossessionWires { shape: self.clone(), message, signature, disclosure }))
    }
}

impl Shape {
    fn signature(&self) -> Result<SignatureShape, Error> {
        let pss = RsaPadding::Pss { salt_len: self.salt_length.unwrap_or(0) };
        match (self.rsa, self.ec_curve) {
            (Some(rsa), _) => SignatureShape::rsa(self.algorithm, rsa.bits, rsa.exponent, pss),
            (_, Some(curve)) => Ok(SignatureShape::Ecdsa(curve, hash_of(self.algorithm))),
            _ => Ok(SignatureShape::Ed25519),
        }
    }

    pub(super) fn sidecar_len(&self) -> Result<usize, Error> {
        match self.method {
            Method::Direct => Ok(0),
            #[cfg(feature = "sidecar")]
            Method::Sidecar => Ok(super::sidecar::length(self.curve())),
            #[cfg(not(feature = "sidecar"))]
            Method::Sidecar => Err(no_sidecar()),
        }
    }

    /// [`Wires::public_inputs`], for a verifier that may have no circuit.
    #[cfg_attr(not(feature = "sidecar"), expect(unused_variables))]
    pub(super) fn public_inputs<F: CircuitField>(
        &self,
        Public { key, revealed }: Public<'_>,
        body: &mut &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let mut inputs = match self.method {
            Method::Direct => self.signature()?.key_inputs(self.costs(), key.material())?,
            #[cfg(feature = "sidecar")]
            Method::Sidecar => AnySidecar::verify(self.curve(), key, body, transcript)?,
            #[cfg(not(feature = "sidecar"))]
            Method::Sidecar => return Err(no_sidecar()),
        };
        inputs.extend(Disclosure::<F>::public_inputs(revealed));
        Ok(inputs)
    }
}

impl<F: CircuitField> Wires<Shape, F> for PossessionWires<F> {
    #[cfg_attr(not(feature = "sidecar"), expect(unused_variables))]
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        Public { key, revealed }: Public<'_>,
        Witness { message, signature }: Witness<'_>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        self.message.assign(inputs, message).map_err(Error::bug)?;
        self.disclosure.assign(inputs, revealed);
        let signature = &signature.to_bytes()[..];
        match &self.signature {
            SignatureCheck::Direct(wires) => {
                let values = SignatureValues { key: key.material(), signature };
                wires.assign(inputs, values).map(|()| Vec::new())
            }
            #[cfg(feature = "sidecar")]
            SignatureCheck::Sidecar(own) => {
                own.prove(inputs, key, [signature, message], transcript)
            }
        }
    }

    fn public_inputs(
        &self,
        public: Public<'_>,
        body: &mut &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        self.shape.public_inputs(public, body, transcript)
    }
}

#[cfg(not(feature = "sidecar"))]
fn no_sidecar() -> Error {
    Error::unsupported("the sidecar method needs the feature `sidecar`")
}
