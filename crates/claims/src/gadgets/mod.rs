//! The gadgets that the formats share.

mod automaton;
mod buffer;
mod compare;
mod date;
mod logic;
mod scalar;
mod spread;
#[cfg(test)]
mod tests;
mod text;

pub use automaton::{Automaton, Run};
pub use buffer::{Buffer, Selector, WORD_BYTES};
pub(crate) use compare::multiply_add;
pub use compare::{
    INTEGER_BITS, differences, enforce_any_nonzero, enforce_at_most, enforce_bytes, enforce_one_of,
    enforce_same, gaps, one_hot, one_hot_if, one_of_if, pack,
};
pub use date::{HiddenDate, read_date, read_digits};
pub(crate) use logic::{Case, Decoder};
pub use logic::{Logic, logic};
pub(crate) use scalar::Type;
pub use scalar::{Hidden, Scalar};
pub use spread::Spread;
pub use text::HiddenText;
