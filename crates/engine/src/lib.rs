//! The one way to build, cache, prove and verify a statement.
//!
//! A [`Relation`] is a *shape*: all that decides a circuit, and nothing else. Its [`Wires`] take the
//! public inputs and the witness of any statement of that shape. A [`System`] proves it on Dorian.
//! [`possession`] is the first relation, and also runs on Mirage and Groth16.

mod body;
mod cache;
mod choices;
mod dorian;
pub mod possession;
mod relation;
mod report;
pub mod signature;
mod system;

pub use body::body_fault;
pub use cache::Cache;
pub use choices::{Backend, HashEncoding, Method};
pub use heirloom_dorian::{Transcript, phase};
pub use relation::{Built, Curve, Relation, Wires};
pub use report::CircuitReport;
pub use system::{Equation, Prepared, System};
