//! Fields, prime-order groups and multi-scalar multiplication.

mod curve;
pub mod fields;
mod group;
mod groups;
mod plain;
mod scalar;

pub use curve::{Affine, Point};
pub use group::Group;
pub use groups::{P256, T256};
pub use plain::*;
pub use scalar::{Field256, decode_scalar, encode_scalar, random_scalars};
