//! Sidecars: sigma protocols that take a signature's curve equation out of the circuit.
//!
//! A proof of possession becomes a [`Sidecar`] of about 200 bytes followed by a SNARK, on one
//! transcript. The circuit keeps the hash and one fixed-base multiplication. It serves every key
//! and runs over any field of 255 or 256 bits. [`notes`] gives the protocol and its security.
//!
//! ```
//! use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
//! use heirloom_curves::{Ed25519, Group, T25519};
//! use heirloom_dorian::{Dorian, Transcript};
//! use heirloom_lookups::{Costs, finish};
//! use heirloom_r1cs::Builder;
//! use heirloom_sidecar::Sidecar;
//! # use ed25519_dalek::{Signer, SigningKey};
//! # let signer = SigningKey::from_bytes(&[7; 32]);
//! # let (key, signature) = (signer.verifying_key().to_bytes(), signer.sign(b"hello").to_bytes());
//!
//! let mut b = Builder::new();
//! let message = Message::hidden(&mut b, 32);
//! let mut hasher = Hasher::new(HashFunction::Sha512, HashEncoding::Bits);
//! let sidecar = Sidecar::<Ed25519, _>::new(&mut b, &mut hasher, &message, &Costs::DORIAN);
//! let dorian = Dorian::<T25519>::new(finish(b, &Costs::DORIAN)?.0);
//! let key = Ed25519::decode(&key).ok_or("not a key")?;
//!
//! let (mut inputs, mut transcript) = (dorian.circuit().inputs(), Transcript::new(b"example"));
//! message.assign(&mut inputs, b"hello")?;
//! let bytes = sidecar.prove(&mut inputs, &key, &signature, b"hello", &mut transcript)?;
//! let snark = dorian.prove(inputs, &mut transcript)?;
//!
//! let mut transcript = Transcript::new(b"example");
//! let public_inputs = Sidecar::<Ed25519, _>::verify(&key, &bytes, &mut transcript)?;
//! dorian.verify(&public_inputs, &snark, &mut transcript)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The sidecar's own multiplications are constant-time in their scalars. Its work on the nonce
//! point and its inversions take time that depends on the signature, as the circuit's hints do.

mod ecdsa;
mod ed25519;
mod error;
mod link;
mod messages;
pub mod notes;
mod protocol;
mod scheme;
#[cfg(test)]
mod tests;

pub use crate::error::{ProveError, VerifyError};
pub use crate::protocol::Sidecar;
pub use crate::scheme::SignatureCurve;
