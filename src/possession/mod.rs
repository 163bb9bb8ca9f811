//! Proofs of possession.
//!
//! Options and a key give a [`Shape`]: everything public that decides the circuit.
//! `statement` builds that circuit over any field, with the signature's part from a `family`.
//! `system` is the seam to the back ends: `dorian`, and `pairing`, which works under `parameters`.

mod dorian;
mod facts;
mod family;
mod options;
mod pairing;
mod parameters;
mod proof;
mod prove;
mod report;
mod reveal;
mod setup;
mod shape;
mod sidecar;
mod signatures;
mod statement;
mod system;
#[cfg(test)]
mod tests;
mod verify;

pub use options::{
    CAPACITY_LADDER, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES, ProveOptions, VerifyOptions,
};
pub use parameters::{ProvingParameters, VerifyingParameters};
pub use proof::Proof;
pub use prove::{Prepared, precompute, prove};
pub use report::CircuitReport;
pub use reveal::Revealed;
pub use setup::{SetupOptions, setup};
pub use shape::Shape;
pub use verify::{Verified, verify, verify_many};
