//! Committees of trustees who share one P-256 key, and can name the signer of a ring signature
//! made under it.
//!
//! [`Ceremony`] shows how they make the key, and [`protocol`] has the cryptography beneath.

mod board;
mod ceremony;
mod file;
mod identity;
mod key;
mod message;
mod opening;
pub mod protocol;
#[cfg(test)]
mod tests;

pub use board::{Board, Disqualified};
pub use ceremony::{Ceremony, DealerState};
pub use file::{MAX_FILE_BYTES, Part};
pub use identity::{Identity, Trustee};
pub use key::{Combined, Committee, KeyShare};
pub use message::Round;
pub use opening::{NamedSigner, PartialOpening};

type FeldmanP256 = crate::protocol::Feldman<heirloom_curves::P256>;
type Share = crate::protocol::Share<FeldmanP256>;
