//! Fields, prime-order groups and multi-scalar multiplication.
//!
//! | [`Group`] | Scalars | Encoding | Used for |
//! |---|---|---|---|
//! | [`T256`] | P-256's coordinates | SEC 1 compressed, 33 bytes | proofs about P-256 and RSA |
//! | [`T25519`] | Ed25519's coordinates | one field element, 32 bytes | proofs about Ed25519 |
//! | [`P256`] | its own | SEC 1 compressed, 33 bytes | ECDSA keys and signatures |
//! | [`Ed25519`] | its own | RFC 8032, 32 bytes | Ed25519 keys and signatures |
//! | [`Ristretto`] | Ed25519's scalars | RFC 9496, 32 bytes | a standard group to compare with |
//!
//! Every other curve of ECDSA is an [`EcCurve`], which is only numbers and follows none of the
//! conventions below.
//!
//! ```
//! use heirloom_curves::{Group, T256, msm_vartime, random_scalars};
//!
//! let bases: Vec<_> = (0..100).map(|i| T256::hash_to_group_vartime(b"example", i)).collect();
//! let commitment = msm_vartime::<T256>(&bases, &random_scalars(100));
//!
//! let mut bytes = Vec::new();
//! T256::encode(&T256::normalize(&[commitment])[0], &mut bytes);
//! assert_eq!(T256::decode(&bytes).map(Into::into), Some(commitment));
//! ```
//!
//! # Conventions
//!
//! - **Elements.** Every [`Point`] and [`Affine`] is a member of its group, and `==` is equality in
//!   the group. Addition is correct for all inputs: equal, opposite or the identity.
//! - **Bytes.** Scalars and 32-byte encodings are little-endian; SEC 1 is big-endian. Each value has
//!   exactly one encoding and decoding refuses all others. The identity *is* accepted, so a
//!   protocol that must exclude it has to check. It is all zeros, except that Ed25519's starts
//!   with a one.
//! - **Timing.** Addition, subtraction, negation and multiplication in the [`fields`] do not branch
//!   on their operands, nor does [`encode_scalar`]. Comparison, inversion, square roots, decoding and
//!   all operations on points are variable-time. Functions that take a scalar or a label say so with
//!   `vartime` in their names. Long-term secrets go through [`ConstantTimeGroup`].
//! - **Memory.** Heap copies of scalars, of their digits and of the table entries that they select
//!   are zeroised. Slopes, partial sums and values on the stack are not.
//! - **Threads.** Large sums and tables use the current rayon pool. Small ones, and all of them
//!   when the pool has one thread, run on the calling thread.
//! - **Processors.** On x86-64, field multiplication uses BMI2 and ADX and batched additions,
//!   square roots and cubic sums use AVX-512 IFMA, each chosen at run time. `HEIRLOOM_SIMD=off` turns the latter off.
//!   Each has a portable twin that gives the same results and is tested against it.
//!   One module, `x86_64`, holds all of the workspace's unsafe code.
//! - **Panics.** No bytes can cause one. Slices whose lengths do not match are a caller's bug and
//!   do panic, rather than dropping terms from a sum.

mod constant_time;
mod cubic;
mod curve;
pub mod fields;
mod group;
mod groups;
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
mod lanes;
mod msm;
mod named;
mod scalar;
#[cfg(test)]
mod tests;
mod unchecked;
mod weierstrass;
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
mod x86_64;

pub use constant_time::ConstantTimeGroup;
#[doc(hidden)]
pub use cubic::{CubicTerm, sum_of_cubics};
#[doc(hidden)]
pub use curve::Curve;
pub use curve::{Affine, Point};
pub use group::Group;
pub use groups::{Ed25519, P256, Ristretto, T256, T25519};
pub use msm::{FixedBaseTable, msm_vartime};
#[doc(hidden)]
pub use msm::{SubsetTable, msm_rows_vartime, msm_small_vartime};
pub use scalar::{Field256, decode_scalar, encode_scalar, random_scalars};
pub use {named::EcCurve, weierstrass::Weierstrass};
