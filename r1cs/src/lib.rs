//! Two-round interactive R1CS with repeated blocks.
//!
//! A [`Builder`] records constraints `A·B = C` together with *hints*, the native code that
//! computes the prover's values. It never sees a witness, so prover and verifier run the same
//! gadget and get the same [`Circuit`]. Hints are not trusted: soundness is read from the
//! constraints alone, and [`Inputs::forge`] lets a test replace any value that a hint supplies.
//!
//! - **Rounds.** The prover commits to round zero, receives challenges, then commits to round
//!   one. Only a closure given to [`Builder::defer`] can draw a challenge, and those closures run
//!   after round zero is closed.
//! - **Blocks.** A circuit is a root block and any number of [`Template`]s, each built once and
//!   called many times. A template reaches the rest of the circuit only through its ports, which
//!   lets a back end pay for one copy of its matrices.
//! - **Gates.** [`Builder::enforce_gates`] adds a cubic row over whole words, which only Dorian proves.
//! - **Sizes.** Each variable declares a [`Size`]. It is a promise about honest values that back
//!   ends use for speed, never a constraint.
//! - **arkworks.** With the `ark-relations` feature, `Builder::import` applies a
//!   `ConstraintSynthesizer` to existing wires, and `Circuit::export` makes one of a circuit.
//!
//! ```
//! use heirloom_r1cs::{Builder, Size};
//! # type F = heirloom_curves::fields::P256Base;
//!
//! let mut b = Builder::<F>::new();
//! let root = b.secret("root", Size::Full);
//! let square = b.public("square");
//! b.enforce("is the square", root, root, square);
//! let circuit = b.finish()?;
//!
//! let mut inputs = circuit.inputs();
//! inputs.set(root, 3);
//! inputs.set(square, 10);
//! assert!(circuit.failures(inputs)?[0].is("is the square"));
//! # Ok::<(), heirloom_r1cs::Error>(())
//! ```

#[cfg(feature = "ark-relations")]
mod ark;
mod bit;
mod block;
mod builder;
mod checker;
mod circuit;
mod cost;
mod error;
mod flat;
mod frame;
mod gadgets;
mod gate;
mod invert;
mod label;
mod lc;
#[cfg(any(test, feature = "forging"))]
mod replay;
mod run;
mod solver;
mod template;
#[cfg(test)]
mod tests;
mod value;

#[cfg(feature = "ark-relations")]
pub use ark::Exported;
pub use bit::Bit;
#[doc(hidden)]
pub use block::{Block, Matrix, Port, Role, Slot, Term};
pub use block::{Round, Size};
#[doc(hidden)]
pub use builder::Site;
pub use builder::{Builder, Challenge, Phase, RoundOne, RoundZero};
pub use checker::Failure;
pub use circuit::{Circuit, Wire};
pub use cost::{Cost, CostReport};
pub use error::Error;
#[doc(hidden)]
pub use flat::{FlatCircuit, FlatProduct, FlatRow};
pub use frame::{Frame, Values};
pub use gate::{GATE_BITS, Gate, Operand, Operation};
#[doc(hidden)]
pub use invert::invert_all;
pub use lc::{Lc, Var};
#[doc(hidden)]
#[cfg(any(test, feature = "forging"))]
pub use replay::{Replay, Stage};
pub use run::BitRun;
#[doc(hidden)]
pub use solver::OpenWitness;
pub use solver::{Inputs, Witness};
pub use template::Template;
pub use value::Value;
