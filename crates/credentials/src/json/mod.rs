//! JSON, outside the circuit and inside it.
//!
//! Base64url is decoded a chunk at a time. The [`Scanner`] then follows the text with a
//! deterministic machine, and tells how often and where each place of a [`Plan`] occurs. A
//! [`Reader`] reads values at those offsets.
//!
//! The machines do not validate: they are right about valid JSON, which is what issuers sign.

mod base64;
mod lexer;
mod node;
mod number;
mod plan;
mod reader;
mod scanner;
mod string;
mod tracker;

pub(crate) use base64::{Base64, CHUNK_BYTES, QUOTED_CHARS, padding_before, sextets};
pub(crate) use node::{Content, Node, repeated};
pub(crate) use number::NUMBER_CHARS;
pub(crate) use plan::{Container, Edge, Place, Plan};
pub(crate) use reader::{Reader, Windows};
pub(crate) use scanner::{Scanner, Tally};
