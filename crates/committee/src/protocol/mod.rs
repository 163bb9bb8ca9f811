//! Verifiable secret sharing, distributed key generation and threshold decryption.
//!
//! Parties are numbered from 1. Any `threshold` of them can recover a secret, and fewer learn at most
//! its public key. A [`Ceremony`] fixes a polynomial commitment [`PolynomialCommitment`] and a name:
//!
//! | Scheme | Group | Dealing | Checking a share | Set-up |
//! |---|---|---|---|---|
//! | [`Feldman`] | P-256, Ristretto, Ed25519 | a point per coefficient | a sum over them | none |
//! | `Kzg`, with the feature `kzg` | BLS12-381 | constant size | two pairings | a trusted `ReferenceString` |
//! | `Transparent`, with the feature `transparent` | none | 120 KiB at 2,048 parties | Merkle paths | none |
//!
//! [`Sharing`] follows one dealer through three rounds, and [`KeyGeneration`] follows all of them:
//!
//! 1. The dealer broadcasts a [`Dealing`] and sends each party its [`Share`].
//! 2. A party whose share is missing or wrong broadcasts a complaint.
//! 3. The dealer broadcasts the shares complained of, or is disqualified.
//!
//! ```
//! use heirloom_committee::protocol::{Ceremony, Feldman, KeyGeneration, Quorum};
//! use heirloom_curves::{Group, P256};
//!
//! let ceremony = Ceremony::new(Feldman::<P256>::new(Quorum::new(2, 3)?, P256::generator())?, b"1");
//! let mut parties = [1, 2, 3].map(|party| KeyGeneration::new(&ceremony, Some(party)));
//! for dealer in 1..=3 {
//!     let (dealing, shares) = ceremony.deal(dealer)?;
//!     for (party, share) in parties.iter_mut().zip(shares) {
//!         party.sharing(dealer)?.receive_dealing(&dealing, Some(share));
//!     }
//! }
//! assert!(parties.iter().all(|party| party.complaints().is_empty()));
//!
//! let [first, _, third] = parties.map(KeyGeneration::finish);
//! let (first, third) = (first?, third?);
//! let shares = Vec::from_iter(first.share.into_iter().chain(third.share));
//! let secret = ceremony.recover(&first.commitment, &shares)?.value;
//! assert_eq!(P256::mul_vartime(&P256::generator(), &secret), first.commitment.public_key().into());
//! # Ok::<(), heirloom_committee::protocol::Error>(())
//! ```
//!
//! # What the caller provides
//!
//! Nothing here touches a network. The caller authenticates every message, keeps shares private,
//! gives all parties the same broadcasts, and decides when a round is over. Secrecy needs fewer
//! than `threshold` dishonest parties, and finishing needs `threshold` honest ones. A dealer who
//! goes last can bias the public key by choosing among dealings, but learns nothing of the secret.

mod ceremony;
mod decryption;
mod error;
mod feldman;
mod key_generation;
#[cfg(feature = "kzg")]
mod kzg;
mod messages;
mod quorum;
mod scheme;
mod sharing;
#[cfg(test)]
mod tests;
#[cfg(feature = "transparent")]
mod transparent;

pub use ceremony::Ceremony;
pub use decryption::{Decryption, PartialDecryption};
pub use error::{Error, Fault};
pub use feldman::{Feldman, FeldmanCommitment};
pub use key_generation::{KeyGeneration, Outcome};
#[cfg(feature = "kzg")]
pub use kzg::{Kzg, KzgCommitment, ReferenceString};
pub use messages::{Dealing, Share};
pub use quorum::{Combined, Quorum};
pub use scheme::{Homomorphic, PolynomialCommitment};
pub use sharing::Sharing;
#[cfg(feature = "transparent")]
pub use transparent::{Transparent, TransparentCommitment};
