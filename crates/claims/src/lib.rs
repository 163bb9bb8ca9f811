//! What a claim is, what can be asked of one, and how a circuit reads one from JSON, CBOR or DER.
//!
//! A [`Question`] has two halves. Its [`Read`] says what a format must find, which it gives as a
//! [`Scalar`]. Its [`Test`] then compares that with public inputs, whatever the format.
//!
//! | Module | Its job |
//! |---|---|
//! | `value`, `path`, `encoding` | Claims, and their one spelling in bytes |
//! | `condition` | Every predicate: its name, its plain check and its constraints |
//! | `gadgets` | Bit logic, reading at a hidden offset, comparisons, text and dates |
//! | `json`, `cbor`, `der` | A machine for each syntax |
//!
//! The machines assume that what an issuer signs is well formed. They assume nothing of the prover.

#[doc(hidden)]
pub mod cbor;
mod condition;
#[doc(hidden)]
pub mod date;
#[doc(hidden)]
pub mod der;
#[doc(hidden)]
pub mod encoding;
#[doc(hidden)]
pub mod gadgets;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod limits;
mod path;
#[cfg(test)]
mod tests;
mod value;
mod witness;

pub use condition::{
    Among, Condition, Custom, CustomPredicate, Form, Kind, Operands, Predicate, Question, Read,
    Room, Stated, Test,
};
pub use gadgets::{Hidden, HiddenText, Scalar};
use heirloom_core::Error;
pub use path::{Path, Step};
pub use value::{Claim, Decimal, Value};
pub use witness::{Context, Witness, WitnessWires};
