//! What a dealer sends, and its bytes. Whoever stores them adds a magic and a version.

use std::fmt::{self, Debug};

use heirloom_curves::{decode_scalar, encode_scalar};
use zeroize::Zeroizing;

use crate::protocol::{Error, Homomorphic, PolynomialCommitment};

/// A dealer's broadcast: a commitment, and the proof that goes with it.
pub struct Dealing<S: PolynomialCommitment> {
    pub(crate) commitment: S::Commitment,
    pub(crate) proof: Vec<u8>,
}

impl<S: PolynomialCommitment> Dealing<S> {
    /// The dealing with these parts, which only a [`Sharing`](crate::protocol::Sharing) judges.
    pub fn new(commitment: S::Commitment, proof: Vec<u8>) -> Self {
        Self { commitment, proof }
    }

    /// The commitment, then the proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        S::write_commitment(&self.commitment, &mut bytes);
        bytes.extend(&self.proof);
        bytes
    }

    /// Reads a dealing, without judging its proof.
    pub fn from_bytes(scheme: &S, mut bytes: &[u8]) -> Result<Self, Error> {
        let commitment = scheme.read_commitment(&mut bytes).ok_or(Error::Malformed("dealing"))?;
        Ok(Self { commitment, proof: bytes.to_vec() })
    }
}

// A transparent commitment means nothing before its proof is checked, so only a verdict gives one.
impl<S: Homomorphic> Dealing<S> {
    /// The commitment.
    pub fn commitment(&self) -> &S::Commitment {
        &self.commitment
    }
}

/// One party's part of a secret. It is zeroised on drop, and `Debug` shows only whose it is.
pub struct Share<S: PolynomialCommitment> {
    pub(crate) party: u32,
    pub(crate) value: Zeroizing<S::Scalar>,
    pub(crate) opening: S::Opening,
}

impl<S: PolynomialCommitment> Share<S> {
    /// The share with these parts, not yet checked against any commitment.
    pub fn new(party: u32, value: S::Scalar, opening: S::Opening) -> Self {
        Self { party, value: Zeroizing::new(value), opening }
    }

    /// Whose share it is.
    pub(crate) fn party(&self) -> u32 {
        self.party
    }

    /// The secret value.
    pub(crate) fn expose(&self) -> &S::Scalar {
        &self.value
    }

    /// The party, the opening and the value. Numbers are little-endian.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(self.party.to_le_bytes().to_vec());
        S::write_opening(&self.opening, &mut bytes);
        // The value goes last, so that no reallocation leaves a copy of it.
        bytes.extend_from_slice(&encode_scalar(&*self.value));
        bytes
    }

    /// Reads exactly one share.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = || {
            let (party, mut rest) = bytes.split_first_chunk()?;
            let opening = S::read_opening(&mut rest)?;
            let value = decode_scalar(rest.try_into().ok()?)?;
            Some(Self::new(u32::from_le_bytes(*party), value, opening))
        };
        read().ok_or(Error::Malformed("share"))
    }
}

impl<S: PolynomialCommitment> Clone for Share<S> {
    fn clone(&self) -> Self {
        Self::new(self.party, *self.value, self.opening.clone())
    }
}

impl<S: PolynomialCommitment> Debug for Share<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Share").field("party", &self.party).finish_non_exhaustive()
    }
}
