//! Heirloom in bytes and JSON. UniFFI turns this into Kotlin and Swift, and the Python and npm packages
//! wrap it. Files are passed as they were saved, and every rule is the library's.

mod credentials;
mod error;
mod possession;
mod rings;

pub use credentials::{
    PendingPresentation, Trust, begin_presentation, check, id_token_nonce, inspect, present,
};
pub use error::HeirloomError;
pub use possession::{Range, Revealed, prove, verify};
pub use rings::{PendingRingSignature, Ring, begin_ring_signature, ring_sign, ring_verify};

#[cfg(feature = "uniffi")]
uniffi::setup_scaffolding!("heirloom");
