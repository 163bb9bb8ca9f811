//! The seam between statements and back ends.

use std::any::Any;
use std::sync::Arc;

use heirloom_curves::{T256, T25519};
use heirloom_dorian::{Equation, Transcript};

use super::shape::Shape;
use super::statement::{Public, Secret};
use super::{CircuitReport, MAX_MESSAGE_BYTES, dorian};
use crate::Error;
use crate::cache::Cache;

/// What a circuit weighs in the cache apart from its message, in bytes of capacity.
const BASE_WEIGHT: usize = 12 * 1024;

/// Room for one circuit of the largest capacity, or up to eight small ones.
static SYSTEMS: Cache<Shape, Arc<dyn System>> = Cache::new(MAX_MESSAGE_BYTES + 3 * BASE_WEIGHT);

/// Work that a back end keeps between proofs of one secret. It is as secret as the witness.
pub(super) type Saved = dyn Any + Send + Sync;

/// What proves the statements of one shape.
pub(super) trait Prover: Send + Sync {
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
}

/// What verifies the proofs of one shape.
pub(super) trait Checker: Send + Sync {
    /// All of verification but the step that many proofs can take together.
    fn check(
        &self,
        public: Public<'_>,
        body: &[u8],
        transcript: Transcript,
    ) -> Result<LastCheck, Error>;
}

/// A circuit in the hands of a back end that needs no set-up.
pub(super) trait System: Prover + Checker {
    /// The length of every body.
    fn body_len(&self) -> usize;

    fn report(&self) -> CircuitReport;
}

/// The system for `shape`, built unless it was used lately. A back end with a set-up has none.
pub(super) fn for_shape(shape: &Shape) -> Result<Arc<dyn System>, Error> {
    if shape.backend.needs_setup() {
        return Err(Error::invalid_options(format!(
            "{} needs the parameters of a set-up; pass them (--params), or make them with \
             `heirloom setup`",
            shape.backend
        )));
    }
    SYSTEMS.get_or_build(shape, BASE_WEIGHT + shape.capacity, || dorian::build(shape))
}

/// What is left of a proof after [`Checker::check`]. The proof is valid only if this holds.
#[must_use]
pub(super) enum LastCheck {
    T256(Equation<T256>),
    T25519(Equation<T25519>),
    Pairing(Box<heirloom_mirage::Equation>),
}

impl LastCheck {
    /// Merges the checks of each kind under fresh random weights.
    pub(super) fn all_hold<'a>(checks: impl IntoIterator<Item = &'a Self>) -> bool {
        let (mut t256, mut t25519, mut pairings) = (Vec::new(), Vec::new(), Vec::new());
        for check in checks {
            match check {
                Self::T256(equation) => t256.push(equation),
                Self::T25519(equation) => t25519.push(equation),
                Self::Pairing(equation) => pairings.push(&**equation),
            }
        }
        Equation::all_hold(&t256)
            && Equation::all_hold(&t25519)
            && (pairings.is_empty() || heirloom_mirage::Equation::all_hold(&pairings))
    }
}

/// The verdict on a proof that is well formed and false.
pub(super) fn does_not_verify() -> Error {
    Error::proof_rejected(
        "the proof does not verify; it was made for another key or context, or it is damaged",
    )
}
