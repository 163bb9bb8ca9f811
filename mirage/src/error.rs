/// Why a circuit can have no keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Plain Groth16 has no round in which to draw a challenge.
    #[error("the circuit draws challenges, as lookups do, so it needs Mirage and not Groth16")]
    Challenges,
    /// Both schemes prove only quadratic rows.
    #[error("the circuit has gates on words, which only Dorian proves")]
    Gates,
    /// The field has no subgroup with a point for each row.
    #[error("the circuit has too many rows for BLS12-381")]
    TooLarge,
}

/// Why a stored key was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The bytes do not start as this kind of key does.
    #[error("this is not a Heirloom {0}")]
    NotA(&'static str),
    /// The format is not one that this release reads.
    #[error("the key has format version {0}, which this release cannot read")]
    Version(u8),
    /// The checksum does not match.
    #[error("the key is damaged or incomplete: its checksum does not match")]
    Damaged,
    /// The checksum matches, but no set-up writes such a key.
    #[error("the key is malformed: {0}")]
    Malformed(&'static str),
    /// The key names the digest of a different circuit.
    #[error("the key was made for another circuit")]
    OtherCircuit,
}

/// Why no proof was made. No variant holds a witness value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// The inputs are incomplete, or belong to another circuit than the key's.
    #[error(transparent)]
    Inputs(#[from] heirloom_r1cs::Error),
    /// The witness breaks a constraint, named by its path.
    #[error("the witness does not satisfy {0}")]
    Unsatisfied(String),
    /// A good witness gave a bad proof, which is withheld because it could reveal the witness.
    /// Whether this happens can itself depend on the witness, so the key's author must not be told.
    #[error("the proving key does not match its verifying key; do not use it again")]
    InconsistentKey,
}

/// Why a proof was rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The caller gave the wrong number of public inputs.
    #[error("the key takes {expected} public inputs, not {found}")]
    PublicInputs {
        /// The key's count.
        expected: usize,
        /// The caller's count.
        found: usize,
    },
    /// The proof is not as long as those of the key's scheme.
    #[error("the proof has {found} bytes where this key needs {expected}")]
    Length {
        /// The length of the scheme's proofs.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A point is not canonical, is the identity, or lies outside the prime-order subgroup.
    #[error("the proof holds a malformed point")]
    Encoding,
    /// The proof is well formed but does not prove this statement.
    #[error("the proof does not hold for this statement")]
    Invalid,
}
