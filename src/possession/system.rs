//! The seam between statements and back ends. A new back end adds an arm to each `match` here.

use std::any::Any;
use std::sync::Arc;

use heirloom_curves::{T256, T25519};
use heirloom_dorian::{Equation, Transcript};

use super::shape::Shape;
use super::statement::{Public, Secret};
use super::{CircuitReport, MAX_MESSAGE_BYTES, dorian};
use crate::cache::Cache;
use crate::{Backend, Error};

/// What a circuit weighs in the cache apart from its message, in bytes of capacity.
const BASE_WEIGHT: usize = 12 * 1024;

/// Room for one circuit of the largest capacity, or up to eight small ones.
static SYSTEMS: Cache<Shape, Arc<dyn System>> = Cache::new(MAX_MESSAGE_BYTES + 3 * BASE_WEIGHT);

/// Work that a back end keeps between proofs of one secret. It is as secret as the witness.
pub(super) type Saved = dyn Any + Send + Sync;

/// The circuit of one shape, in the hands of a back end.
pub(super) trait System: Send + Sync {
    /// Builds the prover's tables.
    fn precompute(&self);

    fn prepare(&self, public: Public<'_>, secret: Secret<'_>) -> Result<Box<Saved>, Error>;

    /// The body of a proof, bound to what `transcript` holds. `saved` is from [`Self::prepare`].
    fn prove(
        &self,
        public: Public<'_>,
        secret: Secret<'_>,
        saved: Option<&Saved>,
        transcript: Transcript,
    ) -> Result<Vec<u8>, Error>;

    /// All of verification but the step that many proofs can take together.
    fn check(
        &self,
        public: Public<'_>,
        body: &[u8],
        transcript: Transcript,
    ) -> Result<LastCheck, Error>;

    /// The length of every body.
    fn body_len(&self) -> usize;

    fn report(&self) -> CircuitReport;
}

/// The system for `shape`, built unless it was used lately.
pub(super) fn for_shape(shape: &Shape) -> Result<Arc<dyn System>, Error> {
    SYSTEMS.get_or_build(shape, BASE_WEIGHT + shape.capacity, || match shape.backend {
        Backend::Dorian => dorian::build(shape),
    })
}

/// A length that no body of this shape is below, found without building anything.
pub(super) fn shortest_body(shape: &Shape) -> usize {
    match shape.backend {
        Backend::Dorian => dorian::shortest_body(shape),
    }
}

/// What is left of a proof after [`System::check`]. The proof is valid only if this holds.
#[must_use]
pub(super) enum LastCheck {
    T256(Equation<T256>),
    T25519(Equation<T25519>),
}

impl LastCheck {
    /// Merges the checks of each kind under fresh random weights.
    pub(super) fn all_hold<'a>(checks: impl IntoIterator<Item = &'a Self>) -> bool {
        let (mut t256, mut t25519) = (Vec::new(), Vec::new());
        for check in checks {
            match check {
                Self::T256(equation) => t256.push(equation),
                Self::T25519(equation) => t25519.push(equation),
            }
        }
        Equation::all_hold(&t256) && Equation::all_hold(&t25519)
    }
}

/// The verdict on a proof that is well formed and false.
pub(super) fn does_not_verify() -> Error {
    Error::proof_rejected(
        "the proof does not verify; it was made for another key or context, or it is damaged",
    )
}
