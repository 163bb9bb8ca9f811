//! Errors, sorted by who can act on them.

use thiserror::Error;

/// The equations do not make a statement worth proving.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum RelationError {
    /// There is no secret to know.
    #[error("the relation has no terms")]
    Empty,
    /// Anyone could change this scalar's response and leave a proof valid.
    #[error("scalar {0} of the witness multiplies no point but the identity")]
    Unconstrained(usize),
}

/// The prover's scalars do not fit the relation.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum WitnessError {
    /// There are too many or too few.
    #[error("the relation takes {expected} scalars, not {found}")]
    Length {
        /// The relation's count.
        expected: usize,
        /// The caller's.
        found: usize,
    },
    /// They do not satisfy it.
    #[error("the witness does not satisfy the relation")]
    Unsatisfied,
}

/// The proof is malformed or false.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the proof is not valid")]
pub struct Rejected;
