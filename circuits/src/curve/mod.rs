//! Arithmetic on a short Weierstrass curve whose coordinates are the circuit's own field.
//!
//! Points are affine, so none is the identity, and the addition law is incomplete. Each use of it
//! either proves that its operands have different `x`, or says why no prover can make them equal.
//! Full-width values dominate the cost, and each gadget states how many it takes.

#[cfg(test)]
mod determined;
mod fixed_base;
mod ladder;
mod multiplexer;
mod point;
mod response;
mod scalar;
#[cfg(test)]
pub(crate) mod tests;
mod unblind;

use ark_ff::PrimeField;

pub(crate) use fixed_base::generator_multiple;
pub(crate) use ladder::{joint_multiple, shifted_multiple, xor};
pub(crate) use multiplexer::Multiplexer;
pub(crate) use point::{Point, quotient};
pub(crate) use response::nonce_of_response;
pub(crate) use scalar::{assign_bits, constant_bits, enforce_below, enforce_multiple};
pub(crate) use unblind::unblind;

/// A curve `y² = x³ + ax + b` over the prime field `F`.
pub(crate) trait Curve: heirloom_curves::Curve<Base = Self::F> {
    type F: PrimeField;
}
