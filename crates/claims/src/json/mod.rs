//! JSON inside the circuit.
//!
//! Base64url is decoded a chunk at a time. The [`Scanner`] then follows the text with a
//! deterministic machine, and tells how often and where each place of a [`Plan`] occurs. A
//! [`Reader`] reads values at those offsets.
//!
//! The machines do not validate: they are right about valid JSON, which is what issuers sign.

mod base64;
mod decimal;
mod lexer;
mod number;
mod plan;
mod reader;
mod scanner;
mod string;
mod tracker;

pub use base64::{
    Base64, CHUNK_BYTES, QUOTED_CHARS, bytes_of, classify, sextets, spell, string_of,
};
pub use decimal::floor_of;
#[cfg(test)]
pub(crate) use decimal::template as decimal_template;
pub use number::NUMBER_CHARS;
pub use plan::{Container, Edge, Place, Plan};
pub use reader::{Reader, window};
pub use scanner::{Scanner, Tally};
pub use string::STRING_CHUNK;
