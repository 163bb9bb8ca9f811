//! Sigma protocols for linear relations over any of Heirloom's groups.
//!
//! A [`Relation`] is a list of equations `image = Σ witness[i]·base` in public points and secret
//! scalars. Write `φ` for the map from scalars to the right-hand sides, and `Y` for the images:
//!
//! | Step | Who | What |
//! |---|---|---|
//! | [`commit`](Relation::commit) | prover | draws nonces `f` and sends `U = φ(f)` |
//! | [`respond`](Nonces::respond) | prover | answers a challenge `c` with `s = f + c·e` |
//! | [`check`](Relation::check) | verifier | accepts if `U = φ(s) − c·Y` |
//! | [`simulate`](Relation::simulate) | anyone | given `c`, draws `s` and solves for `U` |
//! | [`extract`](Relation::extract) | anyone | from two answers to one `U`, `e = (s − s′)/(c − c′)` |
//!
//! [`prove`](Relation::prove) and [`verify`](Relation::verify) run the steps under the Fiat-Shamir
//! transform. This proves that two points have the same logarithm:
//!
//! ```
//! use heirloom_curves::{ConstantTimeGroup, Group, P256, random_scalars};
//! use heirloom_sigma::{Equation, Proof, Relation, Transcript};
//!
//! let secret = random_scalars(1);
//! let bases = [P256::generator(), P256::hash_to_group_vartime(b"example", 0).into()];
//! let relation = Relation::<P256>::new(
//!     bases.map(|base| Equation::new(P256::mul_secret(&base, &secret[0]), [(0, base)])),
//! )?;
//!
//! let bytes = relation.prove(&secret, &mut Transcript::new(b"example"))?.to_bytes();
//! let proof = Proof::from_bytes(&bytes, relation.witness_len())?;
//! relation.verify(&proof, &mut Transcript::new(b"example"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Witnesses and nonces meet only constant-time multiplication, except in the functions named
//! `vartime`, which serve the groups that have none. The points of a relation are public.

mod error;
mod fiat_shamir;
pub mod fischlin;
pub mod okamoto;
pub mod one_of_many;
mod protocol;
mod relation;
#[cfg(test)]
mod tests;
mod transcript;

pub use merlin::Transcript;

pub use crate::error::{Rejected, RelationError, WitnessError};
pub use crate::fiat_shamir::Proof;
pub use crate::protocol::Nonces;
pub use crate::relation::{Equation, Relation};
pub use crate::transcript::SigmaTranscript;
