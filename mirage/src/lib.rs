//! Mirage: Groth16 with one commitment and a hashed challenge, for two-round R1CS on BLS12-381.
//!
//! A proof has 240 bytes whatever the circuit, or 192 as plain Groth16 (see [`Variant`]). Each
//! circuit needs its own set-up, and **whoever runs the set-up can forge proofs**. [`notes`]
//! derives the protocol and says what a dishonest key can do to a prover.
//!
//! ```
//! use heirloom_mirage::{Fr, ProvingKey, Variant, Transcript, VerifyingKey};
//! use heirloom_r1cs::{Builder, Size};
//!
//! let mut b = Builder::<Fr>::new();
//! let (root, square) = (b.secret("root", Size::Full), b.public("square"));
//! b.enforce("is the square", root, root, square);
//! let circuit = b.finish()?;
//! let key = ProvingKey::generate(&circuit, Variant::Mirage, |_done, _total| ())?;
//!
//! let mut inputs = circuit.inputs();
//! inputs.set(root, 7);
//! inputs.set(square, 49);
//! let proof = key.prove(inputs, &mut Transcript::new(b"example"))?;
//!
//! let verifier = VerifyingKey::from_bytes(&key.verifying_key().to_bytes())?;
//! verifier.verify(&[49.into()], &proof, &mut Transcript::new(b"example"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Anyone can turn a proof into a different one of the same statement, so its bytes identify
//! nothing. The running time and memory accesses of the prover depend on the witness, and those of
//! the set-up on its secrets. Both wipe their own heap copies of secrets, but neither the stack nor
//! blst's scratch space. Work runs on the current rayon pool.

// The tests include the examples, which name this crate from outside.
#[cfg(test)]
extern crate self as heirloom_mirage;

mod domain;
mod error;
mod file;
mod fixed_base;
mod group;
mod keys;
mod msm;
pub mod notes;
mod proof;
mod prover;
mod qap;
mod setup;
#[cfg(test)]
mod tests;
mod transcript;
mod verifier;

/// The field of every circuit here: the scalars of BLS12-381.
pub use ark_bls12_381::Fr;
pub use merlin::Transcript;

pub use crate::error::{KeyError, ProveError, SetupError, VerifyError};
pub use crate::keys::{ProvingKey, VerifyingKey};
pub use crate::proof::Variant;
pub use crate::verifier::Equation;

/// Field elements that are wiped when dropped. They must not outgrow their first allocation.
type Secrets<F = Fr> = zeroize::Zeroizing<Vec<F>>;
