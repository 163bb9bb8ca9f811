//! Zero-knowledge proofs of possession for RSA, ECDSA and Ed25519 signatures.
//!
//! [`PublicKey`] and [`Signature`] are read from the files that other tools write, in whichever
//! form they come, and [`PublicKey::verify_signature`] checks one against the other in the clear.

mod algorithm;
mod error;
mod key;
mod signature;
#[cfg(test)]
mod testing;
mod text;

pub use algorithm::Algorithm;
pub use error::{Error, ErrorKind};
pub use key::PublicKey;
pub use signature::Signature;
