//! Proofs of possession.
//!
//! Options and a key give a [`Shape`], which is the [`Relation`](crate::Relation) of `circuit`.
//! `backend` proves it on Dorian, or under `parameters` on Mirage or Groth16.

mod backend;
mod circuit;
mod describe;
mod options;
#[cfg(feature = "pairing")]
mod pairing;
#[cfg(feature = "pairing")]
mod parameters;
mod proof;
mod prove;
mod reveal;
#[cfg(feature = "pairing")]
mod setup;
mod shape;
#[cfg(feature = "sidecar")]
mod sidecar;
#[cfg(test)]
mod tests;
mod verify;

pub use options::{
    CAPACITY_LADDER, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES, ProveOptions, VerifyOptions,
};
#[cfg(feature = "pairing")]
pub use parameters::{ProvingParameters, VerifyingParameters};
pub use proof::Proof;
pub use prove::{Prepared, precompute, prove};
pub use reveal::Revealed;
#[cfg(feature = "pairing")]
pub use setup::{SetupOptions, setup};
pub use shape::Shape;
pub use verify::{Verified, verify, verify_many};
