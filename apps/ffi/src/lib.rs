//! Heirloom in bytes and JSON. UniFFI turns this into Kotlin and Swift, and the Python and npm packages
//! wrap it. Files are passed as they were saved, and every rule is the library's.

mod credentials;
mod error;
mod openid4vp;
mod pending;
mod possession;
mod rings;

pub use credentials::{Trust, begin_presentation, check, id_token_nonce, inspect, present};
pub use error::HeirloomError;
pub use openid4vp::{
    Session, Wallet, begin_response, check_response, decline, inspect_request, respond,
    response_form,
};
pub use pending::PendingPresentation;
pub use possession::{Range, Revealed, prove, verify};
pub use rings::{PendingRingSignature, Ring, begin_ring_signature, ring_sign, ring_verify};

#[cfg(feature = "uniffi")]
uniffi::setup_scaffolding!("heirloom");
