//! Curves in a field that is not their own. A curve is data here, so each gadget serves them all.
//!
//! Coordinates are [`bigint`](crate::bigint) numbers and points are affine, on the short Weierstrass
//! form of the curve, so none is the identity. The addition law is incomplete, and *every*
//! addition proves that its operands have different `x`, which takes three rows. Soundness
//! therefore rests on no claim about the digits or points that a prover can choose. Each gadget
//! says why an honest prover does not meet the excluded case.
//!
//! The curve arithmetic of the sidecar protocols is here too, for `heirloom-sidecar` alone.
//! [`verify_ecdsa`] and [`verify_ed25519`] check a whole signature, with several times the rows.
//!
//! The gadgets make range checks but no lookup of their own, so under
//! [`Costs::BITS_ONLY`](heirloom_lookups::Costs::BITS_ONLY) they draw no challenge. The `costs`
//! that they take only choose a window, and should be those that finish the circuit. Hints run in
//! variable time.

mod addition;
mod ecdsa;
mod ed25519;
mod encoding;
mod field;
mod fixed_base;
mod ladder;
mod point;
mod public;
#[cfg(test)]
mod tests;
mod unblind;

pub use ecdsa::{EcdsaSignature, verify_ecdsa};
pub use ed25519::{Ed25519Key, Ed25519Signature, verify_ed25519};
pub use public::EcPoint;
#[doc(hidden)]
pub use public::Ed25519Point;
#[doc(hidden)]
pub use unblind::{Blinding, unblind_ed25519, unblind_p256};
