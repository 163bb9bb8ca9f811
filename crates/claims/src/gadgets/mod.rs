//! The gadgets that JSON, CBOR and DER share.

mod buffer;
mod compare;
mod date;
mod logic;
mod scalar;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use buffer::WORD_BYTES;
pub use buffer::{Buffer, Selector};
pub use compare::{
    INTEGER_BITS, enforce_any_nonzero, enforce_at_most, enforce_bytes, enforce_one_of,
    enforce_same, gaps, one_hot,
};
pub(crate) use compare::{multiply_add, pack};
pub use date::{read_date, read_digits};
pub(crate) use logic::{Case, Decoder};
pub use logic::{Logic, logic};
pub(crate) use scalar::Type;
pub use scalar::{Hidden, Scalar};
pub use text::HiddenText;
