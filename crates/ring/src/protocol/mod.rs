//! Short ring signatures, made from ordinary ECDSA and Ed25519 signatures.
//!
//! A ring signature shows that the holder of one of a [`Ring`]'s keys signed a message, and not
//! which. This crate never sees a private key. A `Draft` gives the bytes to sign, and turns the
//! ordinary signature on them into a ring signature:
//!
//! ```
//! use ed25519_dalek::{Signer, SigningKey};
//! use heirloom_curves::{Ed25519, Group};
//! use heirloom_ring::protocol::{Ring, eddsa};
//!
//! let secrets = [1, 2, 3].map(|seed| SigningKey::from_bytes(&[seed; 32]));
//! let keys = secrets.each_ref().map(|secret| secret.verifying_key().to_bytes());
//! let ring = Ring::new(&Vec::from_iter(keys.iter().flat_map(|key| Ed25519::decode(key))))?;
//!
//! let draft = eddsa::Draft::new(&ring, &keys[1], b"release 1.0")?;
//! let ordinary = secrets[1].sign(draft.bytes_to_sign());
//! let signature = draft.finish(&ordinary.to_bytes())?;
//! signature.verify(&ring, b"release 1.0")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A ring signature publishes the ordinary signature's nonce. If that is deterministic, as in this
//! example, whoever later gets to use a member's key can tell whether that member signed.
//!
//! | Module | What |
//! |---|---|
//! | [`ecdsa`] | Rings of P-256 keys, optionally with an opener who can name the signer |
//! | [`eddsa`] | Rings of Ed25519 keys |
//! | [`committed_key`] | The proof of an ECDSA signature under a committed key, on its own |
//! | [`notes`] | The derivations and the security arguments |

pub mod committed_key;
pub mod ecdsa;
pub mod eddsa;
mod elgamal;
mod error;
pub mod notes;
mod ring;
mod scalars;
mod statement;
#[cfg(test)]
mod tests;

pub use heirloom_sigma::{Rejected, Transcript};

pub use crate::protocol::elgamal::{CommitmentKey, KeyCommitment, Opening};
pub use crate::protocol::error::{RingError, SignError};
pub use crate::protocol::ring::{MAX_KEYS, Ring};
