//! One-out-of-many proofs: an equation holds for some member of a public set, and the proof does
//! not say which.
//!
//! A [`Claim`] says that the prover knows a position `ℓ` and one scalar `w` with
//!
//! ```text
//! image₀ = w·base₀ + weight[ℓ]·member[ℓ]        and        imageₑ = w·baseₑ  for each further e.
//! ```
//!
//! The protocol is Groth and Kohlweiss's, with the commitments to the bits of `ℓ` gathered into two
//! vector commitments. For `n` bits and `E` equations, a proof is `n + 3` scalars and
//! `1 + E·(n − 1)` points. `heirloom_ring::notes` derives it and argues its security.
//!
//! ```
//! use heirloom_curves::{ConstantTimeGroup, Group, P256, random_scalars};
//! use heirloom_sigma::Transcript;
//! use heirloom_sigma::one_of_many::{Claim, Set};
//!
//! let members: Vec<_> = (0..5).map(|i| P256::hash_to_group_vartime(b"example", i)).collect();
//! let set = Set::<P256>::new(&members)?;
//! let mut mine = Vec::new();
//! P256::encode(&members[3], &mut mine);
//! let position = set.position(&mine).ok_or("not a member")?;
//!
//! let blinding = random_scalars(1)[0];
//! let image = P256::mul_generator_secret(&blinding) + members[3];
//! let claim = Claim::new(&set, image, P256::generator());
//! let proof = claim.prove(&position, &blinding, &mut Transcript::new(b"example"))?;
//! claim.verify(&proof, &mut Transcript::new(b"example"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claim;
mod coefficients;
mod proof;
mod prover;
mod set;
#[cfg(test)]
mod tests;

pub use claim::Claim;
pub use proof::Proof;
pub use set::{Position, Set};
