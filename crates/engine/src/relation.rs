//! What a statement tells the engine about itself.

use std::hash::Hash;

use ark_ff::PrimeField;
use heirloom_core::{Algorithm, Error};
use heirloom_dorian::Transcript;
use heirloom_lookups::{Costs, Plan};
use heirloom_r1cs::{Builder, Circuit, Inputs};

use crate::signature::CircuitField;

/// The curve whose coordinates are the circuit's field on Dorian, so that its points are cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Curve {
    /// Proved in the group T-256.
    P256,
    /// Proved in the group T-25519.
    Ed25519,
}

impl Curve {
    /// RSA and the other curves are held in limbs in any field, and take P-256's.
    pub fn of(algorithm: Algorithm) -> Self {
        if algorithm == Algorithm::EdDsa { Self::Ed25519 } else { Self::P256 }
    }
}

/// The shape of some statements. It alone decides their circuit, so it is the cache's key.
pub trait Relation: Clone + Eq + Hash + Send + Sync + 'static {
    /// What both sides know of one statement.
    type Public<'a>: Copy;
    /// What only its prover knows.
    type Witness<'a>: Copy;

    /// The field to use on Dorian.
    fn curve(&self) -> Curve;

    /// The prices that range checks and windows are chosen by.
    fn costs(&self) -> &'static Costs {
        &Costs::DORIAN
    }

    /// Whether its proofs on Dorian are those of version 1, which are only verified.
    fn is_archive(&self) -> bool {
        false
    }

    /// Adds the constraints.
    ///
    /// # Errors
    ///
    /// If no statement of this shape can be proved within the limits.
    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error>;
}

/// The handles through which a statement's values enter its circuit.
///
/// A proof may begin with a *sidecar*: a sigma protocol on the same transcript, whose results are
/// among the public inputs.
pub trait Wires<R: Relation, F: PrimeField>: Send + Sync {
    /// Supplies the public inputs and the witness, and returns the sidecar, if there is one.
    ///
    /// # Errors
    ///
    /// If they are not of this shape. Whether they are true is for the constraints to say.
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, Error>;

    /// The public inputs, in order. Any sidecar is taken off the start of `body`, and verified.
    ///
    /// # Errors
    ///
    /// If the values are not of this shape, or the sidecar fails.
    fn public_inputs(
        &self,
        public: R::Public<'_>,
        body: &mut &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<F>, Error>;
}

/// A relation's circuit over one field, for any back end.
pub struct Built<R: Relation, F: CircuitField> {
    /// The constraints.
    pub circuit: Circuit<F>,
    /// The way in for values.
    pub wires: Box<dyn Wires<R, F>>,
    pub(crate) plan: Plan,
}

impl<R: Relation, F: CircuitField> Built<R, F> {
    /// # Errors
    ///
    /// As for [`Relation::constrain`].
    pub fn new(shape: &R) -> Result<Self, Error> {
        let _span = crate::phase!("circuit");
        let mut b = Builder::new();
        let wires = shape.constrain(&mut b)?;
        let (circuit, plan) = heirloom_lookups::finish(b, shape.costs()).map_err(Error::bug)?;
        Ok(Self { circuit, wires, plan })
    }

    /// One statement's inputs, and its sidecar.
    ///
    /// # Errors
    ///
    /// As for [`Wires::assign`].
    pub fn inputs(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        transcript: &mut Transcript,
    ) -> Result<(Inputs<'_, F>, Vec<u8>), Error> {
        let mut inputs = self.circuit.inputs();
        let sidecar = self.wires.assign(&mut inputs, public, witness, transcript)?;
        Ok((inputs, sidecar))
    }
}
