//! Any relation on Dorian.

use std::any::Any;
use std::sync::Arc;

use heirloom_core::Error;
use heirloom_curves::{T256, T25519};
use heirloom_dorian::{Transcript, VerifyError};
use heirloom_lookups::Plan;
use heirloom_r1cs::{Circuit, Inputs};

use crate::dorian::{AnyDorian, on_t256, on_t25519};
use crate::signature::CircuitField;
use crate::{Built, CircuitReport, Curve, Relation, Wires};

/// Measured over credentials. A template is stored once, however many instances it has.
const BYTES_PER_STORED_ROW: usize = 400;

/// The prover and verifier of every statement of one shape. It holds nothing secret.
pub struct System<R: Relation>(Arc<dyn Backend<R>>);

/// The commitments that a witness's proofs share. They are as secret as the witness.
pub struct Prepared(pub(crate) Box<dyn Any + Send + Sync>);

impl<R: Relation> System<R> {
    /// Builds the circuit.
    ///
    /// # Errors
    ///
    /// As for [`Relation::constrain`].
    pub fn new(shape: &R) -> Result<Self, Error> {
        match shape.curve() {
            Curve::P256 => Self::on(shape, on_t256),
            Curve::Ed25519 => Self::on(shape, on_t25519),
        }
    }

    fn on<F: CircuitField>(
        shape: &R,
        dorian: fn(Circuit<F>, bool) -> Box<dyn AnyDorian<F>>,
    ) -> Result<Self, Error> {
        let Built { circuit, wires, plan } = Built::new(shape)?;
        Ok(Self(Arc::new(InField { dorian: dorian(circuit, shape.is_archive()), wires, plan })))
    }

    /// Builds now the tables that the first proof would otherwise build.
    pub fn precompute(&self) {
        self.0.precompute();
    }

    /// Commits once to what stays the same between the proofs of a witness.
    ///
    /// # Errors
    ///
    /// As for [`Wires::assign`].
    pub fn prepare(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
    ) -> Result<Prepared, Error> {
        self.0.prepare(public, witness)
    }

    /// A proof's body, bound to what `transcript` holds, which must be the whole statement.
    ///
    /// # Errors
    ///
    /// If the witness does not satisfy the circuit, which the caller should have found in the clear.
    pub fn prove(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        prepared: Option<&Prepared>,
        transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        self.0.prove(public, witness, prepared, transcript)
    }

    /// All of verification but the step that many proofs can take together.
    ///
    /// # Errors
    ///
    /// A rejection if the proof is damaged or already fails.
    pub fn equation(
        &self,
        public: R::Public<'_>,
        body: &[u8],
        transcript: Transcript,
    ) -> Result<Equation, Error> {
        self.0.equation(public, body, transcript)
    }

    /// The length of every body, apart from its sidecar.
    pub fn proof_len(&self) -> usize {
        self.0.proof_len()
    }

    /// About how many bytes it takes.
    pub(crate) fn memory(&self) -> usize {
        self.0.memory()
    }

    /// The circuit's size and digest.
    pub fn report(&self) -> CircuitReport {
        self.0.report()
    }
}

impl<R: Relation> Clone for System<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// [`System`] without its field.
trait Backend<R: Relation>: Send + Sync {
    fn precompute(&self);
    fn prepare(&self, public: R::Public<'_>, witness: R::Witness<'_>) -> Result<Prepared, Error>;
    fn prove(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        prepared: Option<&Prepared>,
        transcript: Transcript,
    ) -> Result<Vec<u8>, Error>;
    fn equation(
        &self,
        public: R::Public<'_>,
        body: &[u8],
        transcript: Transcript,
    ) -> Result<Equation, Error>;
    fn proof_len(&self) -> usize;
    fn memory(&self) -> usize;
    fn report(&self) -> CircuitReport;
}

struct InField<R: Relation, F: CircuitField> {
    dorian: Box<dyn AnyDorian<F>>,
    wires: Box<dyn Wires<R, F>>,
    plan: Plan,
}

impl<R: Relation, F: CircuitField> InField<R, F> {
    fn inputs(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        transcript: &mut Transcript,
    ) -> Result<(Inputs<'_, F>, Vec<u8>), Error> {
        let _span = crate::phase!("witness");
        let mut inputs = self.dorian.circuit().inputs();
        let sidecar = self.wires.assign(&mut inputs, public, witness, transcript)?;
        Ok((inputs, sidecar))
    }
}

impl<R: Relation, F: CircuitField> Backend<R> for InField<R, F> {
    fn precompute(&self) {
        self.dorian.precompute();
    }

    fn prepare(&self, public: R::Public<'_>, witness: R::Witness<'_>) -> Result<Prepared, Error> {
        // This sidecar is never sent. Each proof draws its own, and commits again to what changes.
        let (inputs, _) =
            self.inputs(public, witness, &mut Transcript::new(b"heirloom preparation"))?;
        self.dorian.prepare(inputs).map_err(Error::bug)
    }

    fn prove(
        &self,
        public: R::Public<'_>,
        witness: R::Witness<'_>,
        prepared: Option<&Prepared>,
        mut transcript: Transcript,
    ) -> Result<Vec<u8>, Error> {
        let (inputs, sidecar) = self.inputs(public, witness, &mut transcript)?;
        let snark = self.dorian.prove(inputs, prepared, &mut transcript);
        Ok([sidecar, snark.map_err(Error::bug)?].concat())
    }

    fn equation(
        &self,
        public: R::Public<'_>,
        mut body: &[u8],
        mut transcript: Transcript,
    ) -> Result<Equation, Error> {
        let inputs = self.wires.public_inputs(public, &mut body, &mut transcript)?;
        match self.dorian.equation(&inputs, body, &mut transcript) {
            Ok(equation) => Ok(equation),
            Err(VerifyError::Invalid) => Err(does_not_verify()),
            Err(cause @ VerifyError::PublicInputs { .. }) => Err(Error::bug(cause)),
            Err(cause) => Err(Error::proof_rejected(format!("{cause}; it is damaged"))),
        }
    }

    fn proof_len(&self) -> usize {
        self.dorian.proof_len()
    }

    fn memory(&self) -> usize {
        let stored: usize = self.dorian.circuit().blocks().iter().map(|own| own.rows()).sum();
        stored * BYTES_PER_STORED_ROW
    }

    fn report(&self) -> CircuitReport {
        CircuitReport::new(self.dorian.circuit(), &self.plan)
    }
}

/// The last step of verifying a proof, which is valid only if this holds.
#[must_use]
pub struct Equation(pub(crate) Kind);

pub(crate) enum Kind {
    T256(heirloom_dorian::Equation<T256>),
    T25519(heirloom_dorian::Equation<T25519>),
    #[cfg(feature = "pairing")]
    Pairing(Box<heirloom_mirage::Equation>),
}

impl Equation {
    /// The verdict on one proof.
    #[inline(never)]
    pub fn holds(&self) -> bool {
        Self::all_hold([self])
    }

    /// Merges the equations of each kind under fresh random weights.
    pub(crate) fn all_hold<'a>(equations: impl IntoIterator<Item = &'a Self>) -> bool {
        let (mut t256, mut t25519) = (Vec::new(), Vec::new());
        #[cfg(feature = "pairing")]
        let mut pairings = Vec::new();
        for Self(equation) in equations {
            match equation {
                Kind::T256(equation) => t256.push(equation),
                Kind::T25519(equation) => t25519.push(equation),
                #[cfg(feature = "pairing")]
                Kind::Pairing(equation) => pairings.push(&**equation),
            }
        }
        #[cfg(feature = "pairing")]
        if !pairings.is_empty() && !heirloom_mirage::Equation::all_hold(&pairings) {
            return false;
        }
        heirloom_dorian::Equation::all_hold(&t256) && heirloom_dorian::Equation::all_hold(&t25519)
    }
}

/// The verdict on a proof that is well formed and false.
pub(crate) fn does_not_verify() -> Error {
    Error::proof_rejected(
        "the proof does not verify; it was made for another key or context, or it is damaged",
    )
}
