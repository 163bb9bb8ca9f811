//! Keys, signatures, signers, time, errors and the envelope of Heirloom's files. It has no circuits.
//!
//! Programs use these through the `heirloom` crate. The modules are for Heirloom's other crates.

mod algorithm;
#[allow(missing_docs, reason = "users see only the documented items")]
pub mod envelope;
mod error;
#[allow(missing_docs, reason = "users see only the documented items")]
pub mod key;
mod pace;
#[allow(missing_docs, reason = "users see only the documented items")]
pub mod signature;
mod signer;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[allow(missing_docs, reason = "users see only the documented items")]
pub mod text;
mod time;

pub use algorithm::Algorithm;
pub use envelope::FileKind;
pub use error::{Error, ErrorKind};
pub use key::{KeySet, LeftOut, PublicKey};
pub use pace::Pace;
pub use signature::Signature;
#[cfg(all(unix, feature = "agent"))]
pub use signer::SshAgent;
pub use signer::{Nonces, PrivateKey, Signer};
pub use time::Time;
