//! The gadgets that JSON, CBOR and DER share.

mod buffer;
mod compare;
mod date;
mod hidden;
mod logic;
#[cfg(test)]
mod tests;

pub(crate) use buffer::{Buffer, Selector, WORD_BYTES};
pub(crate) use compare::{
    INTEGER_BITS, enforce_at_most, enforce_bytes, enforce_one_of, enforce_same, gaps, multiply_add,
    one_hot, pack,
};
pub(crate) use date::read_digits;
pub use hidden::{Hidden, HiddenText};
pub(crate) use logic::{Case, Decoder, Logic, logic};
