/// Why no proof was made. No variant holds a witness value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// The inputs are incomplete, or belong to another circuit.
    #[error(transparent)]
    Inputs(#[from] heirloom_r1cs::Error),
    /// The witness breaks a constraint, named by its path.
    #[error("the witness does not satisfy {0}")]
    Unsatisfied(String),
    /// The prover is an [archive](crate::Dorian::archive).
    #[error("proofs of version 1 are verified, but no longer made")]
    Archive,
}

/// Why a proof was rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The caller gave the wrong number of public inputs.
    #[error("the circuit takes {expected} public inputs, not {found}")]
    PublicInputs {
        /// The circuit's count.
        expected: usize,
        /// The caller's count.
        found: usize,
    },
    /// The proof is not as long as the circuit's proofs are.
    #[error("the proof has {found} bytes where this statement needs {expected}")]
    Length {
        /// The length of this circuit's proofs.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A point or a scalar is not a canonical encoding.
    #[error("the proof holds a malformed point or scalar")]
    Encoding,
    /// The proof is well formed but does not prove this statement.
    #[error("the proof does not hold for this statement")]
    Invalid,
}
