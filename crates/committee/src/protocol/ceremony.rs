//! Dealing, answering and recovering.

use std::collections::BTreeSet;

use heirloom_curves::random_scalars;
use heirloom_sigma::Transcript;
use zeroize::Zeroizing;

use crate::protocol::{Combined, Dealing, Error, PolynomialCommitment, Share};

/// One run of secret sharing or of key generation.
#[derive(Clone)]
pub struct Ceremony<S> {
    scheme: S,
    transcript: Transcript,
}

impl<S: PolynomialCommitment> Ceremony<S> {
    /// `name` must identify this run and its parties: a dealing can be replayed wherever the name
    /// and the dealer's number are the same.
    pub fn new(scheme: S, name: &[u8]) -> Self {
        let mut transcript = Transcript::new(b"heirloom ceremony v1");
        transcript.append_message(b"name", name);
        transcript.append_u64(b"threshold", scheme.quorum().threshold().into());
        transcript.append_u64(b"parties", scheme.quorum().parties().into());
        scheme.absorb(&mut transcript);
        Self { scheme, transcript }
    }

    /// The commitment scheme.
    pub fn scheme(&self) -> &S {
        &self.scheme
    }

    /// Shares a fresh random secret: the broadcast, and every party's share in order.
    pub fn deal(&self, dealer: u32) -> Result<(Dealing<S>, Vec<Share<S>>), Error> {
        self.deal_secret(dealer, &random_scalars(1)[0])
    }

    /// Shares `secret`. A [`Homomorphic`](super::Homomorphic) dealing shows its public key, so there it
    /// must be too random to guess.
    pub fn deal_secret(
        &self,
        dealer: u32,
        secret: &S::Scalar,
    ) -> Result<(Dealing<S>, Vec<Share<S>>), Error> {
        let mut polynomial = random_scalars(self.scheme.quorum().threshold() as usize);
        polynomial[0] = *secret;
        self.scheme.deal(&polynomial, &mut self.transcript_of(dealer))
    }

    /// Which of its `shares` a dealer publishes in answer to all the complaints against it.
    pub fn answer<'a>(
        &self,
        shares: &'a [Share<S>],
        complaints: &BTreeSet<u32>,
    ) -> Result<Vec<&'a Share<S>>, Error> {
        if complaints.len() >= self.scheme.quorum().threshold() as usize {
            return Err(Error::TooManyComplaints);
        }
        Ok(shares.iter().filter(|share| complaints.contains(&share.party)).collect())
    }

    /// Whether `share` is a member's, and lies on the committed polynomial.
    pub fn verify_share(&self, commitment: &S::Commitment, share: &Share<S>) -> bool {
        self.scheme.quorum().require_member(share.party).is_ok()
            && self.scheme.verify_share(commitment, share)
    }

    /// The secret, from the valid shares of `threshold` parties. Wrong shares are named.
    pub fn recover(
        &self,
        commitment: &S::Commitment,
        shares: &[Share<S>],
    ) -> Result<Combined<Zeroizing<S::Scalar>>, Error> {
        let Combined { value: terms, wrong } = self.scheme.quorum().weigh(
            shares.iter().map(|share| (share.party, share)),
            |share| self.scheme.verify_share(commitment, share),
            |party| self.scheme.position(party),
        )?;
        let secret = terms.iter().map(|(weight, share)| *weight * *share.value).sum();
        Ok(Combined { value: Zeroizing::new(secret), wrong })
    }

    /// Binding a proof to its dealer stops another from copying the dealing, or cancelling it.
    pub(crate) fn transcript_of(&self, dealer: u32) -> Transcript {
        let mut transcript = self.transcript.clone();
        transcript.append_u64(b"dealer", dealer.into());
        transcript
    }
}
