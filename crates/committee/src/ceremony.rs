//! Who takes part in generating a key, and each one's dealing.

use std::collections::BTreeSet;
use std::fmt;

use heirloom_core::Error;
use heirloom_curves::{Group, P256};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::file::{Part, take, take_number};
use super::identity::{SEALING_LEN, fresh_bytes};
use super::{FeldmanP256, Identity, Round, Share, Trustee, message};
use crate::protocol::{Dealing, PolynomialCommitment, Quorum};

/// A share's number and its value.
pub(super) const SHARE_LEN: usize = 4 + 32;
pub(super) const SEALED_LEN: usize = SHARE_LEN + SEALING_LEN;

/// The trustees, numbered from 1, and how many it takes to use their key.
///
/// Trustees make the key by exchanging messages that are signed, and hold nothing in the clear
/// that must stay secret, so any channel serves. Each keeps a [`Board`](super::Board) of what it has received.
///
/// ```
/// use heirloom::committee::{Board, Ceremony, Identity};
///
/// let identities = [Identity::generate(), Identity::generate(), Identity::generate()];
/// let ceremony = Ceremony::new(2, &identities.each_ref().map(Identity::trustee))?;
/// let mut board = Board::new(&ceremony);
/// for identity in &identities {
///     // A dealer keeps the second part until it has answered any complaints.
///     let (dealing, _state) = ceremony.deal(identity)?;
///     board.post(&dealing)?;
/// }
/// for identity in &identities {
///     let (report, complaints) = board.report(identity)?;
///     assert!(complaints.is_empty());
///     board.post(&report)?;
/// }
/// let (first, third) = (board.share(&identities[0])?, board.share(&identities[2])?);
/// let committee = board.committee()?.0;
///
/// let private_key = committee.recover(&[first, third])?;
/// assert_eq!(&heirloom::PublicKey::parse(private_key.value().as_bytes())?, committee.opener());
/// # Ok::<(), heirloom::Error>(())
/// ```
#[derive(Clone)]
pub struct Ceremony {
    trustees: Vec<Trustee>,
    bytes: Vec<u8>,
    pub(super) protocol: crate::protocol::Ceremony<FeldmanP256>,
}

/// The shares that a dealer sent, which it needs only to answer complaints.
pub struct DealerState {
    /// The digest of the dealing's body.
    pub(super) dealing: [u8; 32],
    pub(super) shares: Vec<Share>,
}

/// A committee's key is an ordinary one: its secret times the generator.
pub(super) fn scheme(threshold: u32, trustees: u32) -> Option<FeldmanP256> {
    let quorum = Quorum::new(threshold, trustees).ok();
    FeldmanP256::new(
        quorum.filter(|_| trustees as usize <= Ceremony::MAX_TRUSTEES)?,
        P256::generator(),
    )
    .ok()
}

impl Ceremony {
    /// The most trustees.
    pub const MAX_TRUSTEES: usize = 256;

    /// A new ceremony, unlike any other, for a key that any `threshold` of `trustees` can use.
    ///
    /// # Errors
    ///
    /// If the threshold is zero or above the number of trustees, or these repeat or are too many.
    pub fn new(threshold: u32, trustees: &[Trustee]) -> Result<Self, Error> {
        Self::with_nonce(threshold, trustees.to_vec(), &fresh_bytes())
    }

    fn with_nonce(threshold: u32, trustees: Vec<Trustee>, nonce: &[u8; 32]) -> Result<Self, Error> {
        let (count, most) = (trustees.len(), Self::MAX_TRUSTEES);
        if count > most {
            return Err(Error::over_limit(format!("a committee has at most {most} trustees")));
        }
        let scheme = scheme(threshold, count as u32).ok_or_else(|| {
            Error::invalid_options(format!("the threshold must be from 1 to the {count} trustees"))
        })?;
        let keys = Vec::from_iter(trustees.iter().flat_map(Trustee::keys));
        let mut seen = BTreeSet::new();
        if let Some(repeated) = keys.iter().position(|key| !seen.insert(key)) {
            return Err(Error::invalid_options(format!(
                "trustee {} has an earlier trustee's key; list each trustee once",
                repeated / 2 + 1
            )));
        }
        let numbers = [threshold, count as u32].map(u32::to_be_bytes);
        let bytes = Part::Ceremony.write(&[nonce, numbers.as_flattened(), keys.as_flattened()]);
        Ok(Self { trustees, protocol: crate::protocol::Ceremony::new(scheme, &bytes), bytes })
    }

    /// Reads what [`Self::to_bytes`] wrote. Nobody signs that, so a trustee must confirm the
    /// [fingerprint](Self::fingerprint) over a channel that it trusts, and keep its own copy.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Part::Ceremony.read(bytes, |rest| {
            let (nonce, threshold, count) = (take(rest)?, take_number(rest)?, take_number(rest)?);
            let trustees = (0..count).map(|_| Trustee::take(rest)).collect::<Option<_>>()?;
            Self::with_nonce(threshold, trustees, nonce).ok()
        })
    }

    /// A nonce, the threshold and the trustees.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// SHA-256 of [`Self::to_bytes`], which every message is bound to.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(&self.bytes).into()
    }

    /// How many trustees it takes to open a signature or recover the key.
    pub fn threshold(&self) -> u32 {
        self.protocol.scheme().quorum().threshold()
    }

    /// The trustees, in order.
    pub fn trustees(&self) -> &[Trustee] {
        &self.trustees
    }

    /// This trustee's number.
    ///
    /// # Errors
    ///
    /// If it is not among the trustees.
    pub fn number_of(&self, identity: &Identity) -> Result<u32, Error> {
        let own = identity.trustee();
        let index = self.trustees.iter().position(|trustee| *trustee == own).ok_or_else(|| {
            Error::invalid_options("this identity is not one of the ceremony's trustees")
        })?;
        Ok(index as u32 + 1)
    }

    /// This trustee's message for the first round, and the secret state that goes with it. Deal
    /// only once in a ceremony.
    ///
    /// # Errors
    ///
    /// If the identity is not a trustee's.
    pub fn deal(&self, identity: &Identity) -> Result<(Vec<u8>, DealerState), Error> {
        let dealer = self.number_of(identity)?;
        let (dealing, shares) = self.protocol.deal(dealer).map_err(Error::bug)?;
        let body = self.dealing_body(dealer, &dealing, &shares)?;
        let state = DealerState { dealing: Sha256::digest(&body).into(), shares };
        Ok((message::sign(self, identity, Round::Dealing, &body)?, state))
    }

    /// A sealed share for each trustee, then the commitment and its proof.
    pub(super) fn dealing_body(
        &self,
        dealer: u32,
        dealing: &Dealing<FeldmanP256>,
        shares: &[Share],
    ) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        for ((recipient, trustee), share) in (1..).zip(&self.trustees).zip(shares) {
            let sealed = trustee.seal(&self.sealing_context(dealer, recipient), &share.to_bytes());
            body.extend(sealed.ok_or_else(|| Error::bug("a share could not be encrypted"))?);
        }
        Ok([body, dealing.to_bytes()].concat())
    }

    /// A share sealed for one dealer, recipient and ceremony opens for no other.
    pub(super) fn sealing_context(&self, dealer: u32, recipient: u32) -> Vec<u8> {
        let numbers = [dealer, recipient].map(u32::to_be_bytes);
        [b"heirloom share v1", &self.fingerprint()[..], numbers.as_flattened()].concat()
    }
}

impl fmt::Debug for Ceremony {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ceremony({})", hex::encode(self.fingerprint()))
    }
}

impl DealerState {
    /// The shares, unencrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let shares = Vec::from_iter(self.shares.iter().map(Share::to_bytes));
        let fields = [&self.dealing[..]].into_iter().chain(shares.iter().map(|share| &share[..]));
        Part::DealerState.write_secret(&Vec::from_iter(fields))
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Part::DealerState.read(bytes, |rest| {
            let dealing = *take(rest)?;
            Some(Self { dealing, shares: read_shares(std::mem::take(rest))? })
        })
    }
}

impl fmt::Debug for DealerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DealerState").finish_non_exhaustive()
    }
}

pub(super) fn read_shares(bytes: &[u8]) -> Option<Vec<Share>> {
    // The capacity is final, so no reallocation leaves a copy behind.
    let mut shares = Vec::with_capacity(bytes.len() / SHARE_LEN);
    for chunk in bytes.chunks(SHARE_LEN) {
        shares.push(Share::from_bytes(chunk).ok()?);
    }
    Some(shares)
}
