//! Each group's constants and encoding.

mod sec1;

use ark_ff::BigInteger;
pub use sec1::{P256, T256};

use crate::Field256;

/// Whether the canonical integer is odd, which every encoding here calls negative.
fn is_odd<F: Field256>(value: &F) -> bool {
    value.into_bigint().is_odd()
}

/// Whichever of `±value` is even.
fn even<F: Field256>(value: F) -> F {
    if is_odd(&value) { -value } else { value }
}
