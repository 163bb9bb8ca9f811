//! Fischlin's transform: proofs whose witness can be extracted without rewinding the prover.
//!
//! The prover commits `ρ` times and hashes all the commitments. For each, it then tries
//! challenges until the hash of the challenge and its response starts with `b` zero bits. Whoever
//! reads its hash queries sees two answers to one commitment, and so the witness, unless it was
//! lucky `ρ` times running. Protocols that run concurrently, such as key generation, need this.
//!
//! | Statement | Challenges | Answers that give the witness | Sound if |
//! |---|---|---|---|
//! | [`Linear::new`] | 0, 1, 2, … | 2 | `ρ·b ≥ 128` |
//! | [`Linear::with_independent_bases`] | random | 2 | `ρ·b ≥ 128` |
//! | [`Logarithms`], `n` of them | 0, 1, 2, … | `n + 1` | `ρ·(b − ⌈log n⌉) ≥ 128` |
//!
//! A proof carries its [`Parameters`], which the hash covers and the verifier checks. An attempt
//! costs one addition for each scalar of the response, and one SHA-256 block if there is one such
//! scalar. The verifier checks all repetitions at once, under random 128-bit weights.
//!
//! ```
//! use heirloom_curves::{ConstantTimeGroup, Group, Ristretto, random_scalars};
//! use heirloom_sigma::fischlin::{Linear, Proof, Statement};
//! use heirloom_sigma::{Equation, Relation, Transcript};
//!
//! let secret = random_scalars(1);
//! let public = Ristretto::mul_generator_secret(&secret[0]);
//! let relation = Relation::<Ristretto>::new([Equation::new(public, [(0, Ristretto::generator())])])?;
//! let statement = Linear::new(&relation)?;
//!
//! let proof = statement.prove(&secret, statement.parameters(), &mut Transcript::new(b"example"))?;
//! let proof = Proof::from_bytes(&proof.to_bytes(), statement.shape())?;
//! statement.verify(&proof, &mut Transcript::new(b"example"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Only the sigma protocol gains straight-line extraction: a SNARK on the same transcript does not.
//!
//! The transform and its batch form follow Chen and Lindell, "Optimizing and Implementing
//! Fischlin's Transform for UC-Secure Zero Knowledge".

mod linear;
mod logarithms;
mod oracle;
mod parameters;
mod proof;
mod search;
mod statement;
#[cfg(test)]
mod tests;

use thiserror::Error;

pub use self::linear::Linear;
pub use self::logarithms::Logarithms;
pub use self::parameters::Parameters;
pub use self::proof::Proof;
pub use self::statement::{Folded, Shape, Statement};
use crate::WitnessError;

/// Why no proof was made.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The witness does not fit the statement.
    #[error(transparent)]
    Witness(#[from] WitnessError),
    /// A parameter is zero or above its cap.
    #[error("Fischlin's transform takes 1 to 128 repetitions and 1 to 16 zero bits")]
    OutOfRange,
    /// A verifier would refuse the parameters.
    #[error("the parameters give this statement {0} bits of soundness, and 128 are needed")]
    Unsound(u32),
    /// There are no points, or too many.
    #[error("a batch holds 1 to {max} logarithms, not {0}", max = Shape::MAX_BATCH)]
    BatchSize(usize),
    /// The equations alone do not rule out a second witness.
    #[error("the equations do not determine scalar {0} of the witness")]
    Undetermined(usize),
}
