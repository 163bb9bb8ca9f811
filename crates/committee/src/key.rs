//! A committee's key: its public description, and the trustees' shares.

use std::fmt;

use heirloom_core::{Error, PublicKey};
use heirloom_curves::{Group, P256, encode_scalar};
use p256::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::ceremony::{SHARE_LEN, scheme};
use super::file::{Part, take, take_number};
use super::{Ceremony, FeldmanP256, Share};
use crate::protocol::{self, FeldmanCommitment, PolynomialCommitment};

/// What anyone needs to check the trustees' work: their key, and a commitment to each share.
#[derive(Clone)]
pub struct Committee {
    ceremony: [u8; 32],
    pub(super) protocol: protocol::Ceremony<FeldmanP256>,
    pub(super) commitment: FeldmanCommitment<P256>,
    opener: PublicKey,
}

/// One trustee's share, with its committee. It is zeroised on drop, and `Debug` hides it.
#[derive(Debug)]
pub struct KeyShare {
    pub(super) committee: Committee,
    pub(super) share: Share,
}

/// What the contributions of enough trustees gave.
pub struct Combined<T> {
    pub(super) value: T,
    pub(super) wrong: Vec<usize>,
}

impl<T> Combined<T> {
    /// The result, which is the same whichever trustees contributed.
    pub fn value(&self) -> &T {
        &self.value
    }

    /// The positions, from 0, of the invalid contributions, which were left out. Anyone can have
    /// written a trustee's number into one, so they blame nobody.
    pub fn wrong(&self) -> &[usize] {
        &self.wrong
    }
}

impl Committee {
    pub(super) fn of(
        ceremony: &Ceremony,
        commitment: FeldmanCommitment<P256>,
    ) -> Result<Self, Error> {
        Self::new(ceremony.fingerprint(), ceremony.protocol.scheme().clone(), commitment)
    }

    fn new(
        ceremony: [u8; 32],
        scheme: FeldmanP256,
        commitment: FeldmanCommitment<P256>,
    ) -> Result<Self, Error> {
        let opener = PublicKey::from_p256(&compressed(&commitment.public_key()))?;
        Ok(Self {
            ceremony,
            protocol: protocol::Ceremony::new(scheme, &ceremony),
            commitment,
            opener,
        })
    }

    /// The key to make accountable ring signatures under.
    pub fn opener(&self) -> &PublicKey {
        &self.opener
    }

    /// [`Self::opener`] as a SubjectPublicKeyInfo in PEM.
    ///
    /// # Errors
    ///
    /// Only for a fault in Heirloom.
    pub fn opener_pem(&self) -> Result<String, Error> {
        let key = p256::PublicKey::from_sec1_bytes(&compressed(&self.commitment.public_key()));
        key.map_err(Error::bug)?.to_public_key_pem(LineEnding::LF).map_err(Error::bug)
    }

    /// The [fingerprint](Ceremony::fingerprint) of the ceremony that this committee records as
    /// its origin.
    pub fn ceremony_fingerprint(&self) -> [u8; 32] {
        self.ceremony
    }

    /// How many trustees it takes to open a signature or recover the key.
    pub fn threshold(&self) -> u32 {
        self.protocol.scheme().quorum().threshold()
    }

    /// How many trustees there are.
    pub fn trustees(&self) -> u32 {
        self.protocol.scheme().quorum().parties()
    }

    /// SHA-256 of [`Self::to_bytes`]. Trustees who have the same one agree on everything.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.to_bytes()).into()
    }

    /// The ceremony's fingerprint, the threshold, the number of trustees and the commitment.
    pub fn to_bytes(&self) -> Vec<u8> {
        Part::Committee.write(&[&self.fields()])
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Part::Committee.read(bytes, Self::take)
    }

    /// Whether `share` is of this committee, in every field.
    pub fn has_share(&self, share: &KeyShare) -> bool {
        // A share is checked against its own committee as it is read or made.
        share.committee.fields() == self.fields()
    }

    /// The whole private key, as PKCS#8 in PEM. Whoever holds it can open every signature alone,
    /// which opening with the trustees never allows.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if too few trustees' shares are this committee's.
    pub fn recover(&self, shares: &[KeyShare]) -> Result<Combined<Zeroizing<String>>, Error> {
        let wrong = (0..shares.len()).filter(|&at| !self.has_share(&shares[at])).collect();
        let own = shares.iter().filter(|share| self.has_share(share)).map(|it| it.share.clone());
        let recovered = self.protocol.recover(&self.commitment, &Vec::from_iter(own));
        let recovered = recovered.map_err(|error| too_few(error, Part::KeyShare))?;
        let mut bytes = Zeroizing::new(encode_scalar(&*recovered.value));
        bytes.reverse();
        let key = p256::SecretKey::from_slice(&*bytes).map_err(Error::bug)?;
        let value = key.to_pkcs8_pem(LineEnding::LF).map_err(Error::bug)?;
        Ok(Combined { value, wrong })
    }

    fn fields(&self) -> Vec<u8> {
        let numbers = [self.threshold(), self.trustees()].map(u32::to_be_bytes);
        let mut bytes = [&self.ceremony, numbers.as_flattened()].concat();
        FeldmanP256::write_commitment(&self.commitment, &mut bytes);
        bytes
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (ceremony, scheme) = (*take(bytes)?, scheme(take_number(bytes)?, take_number(bytes)?)?);
        let commitment = scheme.read_commitment(bytes)?;
        Self::new(ceremony, scheme, commitment).ok()
    }
}

impl fmt::Debug for Committee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Committee({})", hex::encode(self.fingerprint()))
    }
}

impl KeyShare {
    /// The committee that this is a share of.
    pub fn committee(&self) -> &Committee {
        &self.committee
    }

    /// The trustee's number.
    pub fn trustee(&self) -> u32 {
        self.share.party()
    }

    /// The committee, the share and the committee's fingerprint, unencrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Part::KeyShare.write_secret(&[
            &self.committee.fields(),
            &self.share.to_bytes(),
            &self.committee.fingerprint(),
        ])
    }

    /// Reads what [`Self::to_bytes`] wrote, and checks the share against its own committee.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Part::KeyShare.read(bytes, |rest| {
            let committee = Committee::take(rest)?;
            let share = Share::from_bytes(take::<SHARE_LEN>(rest)?).ok()?;
            // The share does not depend on the ceremony or the number of trustees, so only this
            // guards them. Version 1 stored none.
            let is_whole = take(rest).is_none_or(|stated| *stated == committee.fingerprint());
            let matches =
                is_whole && committee.protocol.verify_share(&committee.commitment, &share);
            matches.then_some(Self { committee, share })
        })
    }
}

pub(super) fn compressed(point: &<P256 as Group>::Affine) -> Vec<u8> {
    let mut bytes = Vec::new();
    P256::encode(point, &mut bytes);
    bytes
}

pub(super) fn too_few(error: protocol::Error, part: Part) -> Error {
    let protocol::Error::TooFew { needed, valid, .. } = error else { return Error::bug(error) };
    Error::proof_rejected(format!(
        "it takes a valid {part} from each of {needed} trustees, and there are {valid}"
    ))
}
