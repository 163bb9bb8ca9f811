//! Each group's constants and encoding.

mod bulk;
pub(crate) mod ed25519;
pub(crate) mod ristretto;
mod sec1;
pub(crate) mod t25519;

pub use ed25519::Ed25519;
pub use ristretto::Ristretto;
pub use sec1::{P256, T256};
pub use t25519::T25519;
