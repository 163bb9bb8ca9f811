//! Integers wider than the native field, and arithmetic modulo another integer.
//!
//! A [`Number`] is a list of limbs, each with the interval that the constraints confine it to.
//! Sums, differences and small multiples cost nothing and only widen the intervals. Products are
//! gathered in an [`Expression`], which is proved zero over the integers or a multiple of a
//! [`Modulus`]. Building fails if the intervals would let any equation wrap around the field.
//! Nothing here draws a challenge, unless the planner proves the range checks with lookups.
//!
//! ```
//! use heirloom_circuits::bigint::{Layout, Modulus, NumberInput};
//! use heirloom_lookups::{Costs, finish};
//! use heirloom_r1cs::Builder;
//! use num_bigint::BigUint;
//! # type F = heirloom_curves::fields::P256Base;
//!
//! // y² ≡ x + 7 (mod 2^521 − 1)
//! let (mut b, layout) = (Builder::<F>::new(), Layout::new(64));
//! let modulus = Modulus::constant(layout, &((BigUint::from(1u8) << 521) - 1u8));
//! let [x, y] = ["x", "y"].map(|name| NumberInput::secret(&mut b, name, layout, 521));
//! let right = &x.number() + &modulus.number_of(7);
//! modulus.enforce_divides(&mut b, "curve", &y.number() * &y.number() - &right);
//! let (circuit, _) = finish(b, &Costs::ROWS)?;
//!
//! let mut inputs = circuit.inputs();
//! x.assign(&mut inputs, &(BigUint::from(1u8) << 1));
//! y.assign(&mut inputs, &BigUint::from(3u8));
//! assert!(circuit.failures(inputs)?.is_empty());
//! # Ok::<(), heirloom_r1cs::Error>(())
//! ```

mod carries;
mod digits;
mod expression;
mod fold;
mod interval;
mod layout;
mod modulus;
mod multiplier;
mod number;
#[cfg(test)]
mod tests;

pub use digits::NumberInput;
pub use expression::Expression;
pub use layout::Layout;
pub use modulus::Modulus;
pub(crate) use modulus::residue;
pub use multiplier::Multiplier;
pub use number::Number;
