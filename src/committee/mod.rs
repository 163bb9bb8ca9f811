//! Committees of trustees who share one P-256 key, and can name the signer of a ring signature
//! made under it.
//!
//! Trustees make the key by exchanging messages that are signed, and hold nothing in the clear
//! that must stay secret, so any channel serves. Each keeps a [`Board`] of what it has received.
//!
//! ```
//! use heirloom::committee::{Board, Ceremony, Identity};
//!
//! let identities = [Identity::generate(), Identity::generate(), Identity::generate()];
//! let ceremony = Ceremony::new(2, &identities.each_ref().map(Identity::trustee))?;
//! let mut board = Board::new(&ceremony);
//! for identity in &identities {
//!     // A dealer keeps the second part until it has answered any complaints.
//!     let (dealing, _state) = ceremony.deal(identity)?;
//!     board.post(&dealing)?;
//! }
//! for identity in &identities {
//!     let (report, complaints) = board.report(identity)?;
//!     assert!(complaints.is_empty());
//!     board.post(&report)?;
//! }
//! let (first, third) = (board.share(&identities[0])?, board.share(&identities[2])?);
//! let committee = board.committee()?.0;
//!
//! let private_key = committee.recover(&[first, third])?;
//! assert_eq!(&heirloom::PublicKey::parse(private_key.value().as_bytes())?, committee.opener());
//! # Ok::<(), heirloom::Error>(())
//! ```

mod board;
mod ceremony;
mod file;
mod identity;
mod key;
mod message;
mod opening;
#[cfg(test)]
mod tests;

pub use board::{Board, Disqualified};
pub use ceremony::{Ceremony, DealerState};
pub use file::{MAX_FILE_BYTES, Part};
pub use identity::{Identity, Trustee};
pub use key::{Combined, Committee, KeyShare};
pub use message::Round;
pub use opening::{NamedSigner, PartialOpening};

type Scheme = heirloom_committee::Feldman<heirloom_curves::P256>;
type Share = heirloom_committee::Share<Scheme>;
