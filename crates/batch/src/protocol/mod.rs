//! Checks many ordinary ES256 and Ed25519 signatures at once, with a verdict on each.
//!
//! ```
//! use ed25519_dalek::{Signer, SigningKey};
//! use heirloom_batch::protocol::{Batch, Ed25519Key};
//!
//! let signer = SigningKey::from_bytes(&[7; 32]);
//! let key = Ed25519Key::from_bytes(signer.verifying_key().as_bytes()).ok_or("bad key")?;
//! let signature = signer.sign(b"signed").to_bytes();
//!
//! let mut batch = Batch::new();
//! batch.add_ed25519(&key, b"signed", &signature);
//! batch.add_ed25519(&key, b"not signed", &signature);
//! assert_eq!(batch.verify_vartime(), [true, false]);
//! # Ok::<(), &str>(())
//! ```
//!
//! Both schemes claim that a nonce point is `R = u·G + v·Q`, for the key `Q` and scalars that
//! follow from the signature and the message. There are two ways to check such claims:
//!
//! - *Exactly*, by computing each `u·G + v·Q`, with a table for each key that is used often.
//! - *By a weighted sum* `Σ z·(u·G + v·Q − R)` under random 128-bit weights, which needs each `R`.
//!   Ed25519 spells it out. For ECDSA it comes from a [`RecoveryHint`] or from a search over signs.
//!
//! A sum can only accept. Whatever it does not accept is checked exactly, so a valid signature is
//! never refused, whatever its hint. An invalid one passes each sum that it is in with probability
//! at most 2^-128, and it is in at most eleven.
//!
//! Like any verifier, this treats signatures as public: its time depends on them, and it does not
//! wipe the values that it derives from them. It uses the current rayon pool.

mod batch;
mod claim;
mod ecdsa;
mod ed25519;
mod exact;
mod method;
mod signs;
#[cfg(test)]
mod tests;
mod weighted;

pub use batch::Batch;
pub use ecdsa::{EcdsaKey, RecoveryHint};
pub use ed25519::Ed25519Key;
pub use method::Method;
