//! Proofs of possession.
//!
//! Options and a key give a [`Shape`](shape::Shape): everything public that decides the circuit.
//! `statement` builds that circuit over any field, and `system` hands it to a back end.

mod dorian;
mod options;
mod proof;
mod prove;
mod report;
mod reveal;
mod shape;
mod signatures;
mod statement;
mod system;
#[cfg(test)]
mod tests;
mod verify;

pub use options::{CAPACITY_LADDER, MAX_MESSAGE_BYTES, ProveOptions, VerifyOptions};
pub use proof::Proof;
pub use prove::{Prepared, precompute, prove};
pub use report::CircuitReport;
pub use reveal::Revealed;
pub use verify::{Verified, verify, verify_many};
