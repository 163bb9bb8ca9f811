//! One dealer's verifiable secret sharing, as a party or an onlooker sees it.

use std::collections::BTreeSet;

use crate::protocol::{Ceremony, Dealing, Error, Fault, PolynomialCommitment, Share};

/// The state of one dealer's sharing. Its verdict depends on the broadcasts alone, so everyone who
/// is given the same ones reaches the same.
pub struct Sharing<'a, S: PolynomialCommitment> {
    ceremony: &'a Ceremony<S>,
    dealer: u32,
    party: Option<u32>,
    commitment: Result<S::Commitment, Fault>,
    share: Option<Share<S>>,
    complaints: BTreeSet<u32>,
    answered: BTreeSet<u32>,
}

impl<'a, S: PolynomialCommitment> Sharing<'a, S> {
    /// Follows `dealer` on behalf of `party`, or of an onlooker. A dealer need not be a party.
    pub fn new(ceremony: &'a Ceremony<S>, dealer: u32, party: Option<u32>) -> Self {
        let (complaints, answered) = Default::default();
        let commitment = Err(Fault::NoDealing);
        Self { ceremony, dealer, party, commitment, share: None, complaints, answered }
    }

    /// Round 1: the dealer's broadcast, with the share that it sent to this party, if any.
    pub fn receive_dealing(&mut self, dealing: &Dealing<S>, share: Option<Share<S>>) {
        let mut transcript = self.ceremony.transcript_of(self.dealer);
        if !self.ceremony.scheme().verify_dealing(dealing, &mut transcript) {
            return self.receive_malformed();
        }
        match &self.commitment {
            Err(Fault::NoDealing) => self.commitment = Ok(dealing.commitment.clone()),
            Ok(first) if *first != dealing.commitment => self.commitment = Err(Fault::TwoDealings),
            _ => {}
        }
        if let Some(share) = share.filter(|share| Some(share.party) == self.party) {
            self.keep_if_valid(share);
        }
    }

    /// A broadcast that certainly came from the dealer, and does not decode.
    pub(crate) fn receive_malformed(&mut self) {
        self.commitment = Err(Fault::BadDealing);
    }

    /// Whether this party must complain in round 2: the dealing stands, and its share does not.
    pub fn must_complain(&self) -> bool {
        self.party.is_some() && self.commitment.is_ok() && self.share.is_none()
    }

    /// Round 2: a party's complaint, this party's own included.
    pub fn receive_complaint(&mut self, party: u32) -> Result<(), Error> {
        self.ceremony.scheme().quorum().require_member(party)?;
        self.complaints.insert(party);
        Ok(())
    }

    /// The parties that have complained.
    pub fn complaints(&self) -> &BTreeSet<u32> {
        &self.complaints
    }

    /// Round 3: a share that the dealer published. It must come after the dealing.
    pub fn receive_answer(&mut self, share: Share<S>) {
        let party = share.party;
        if self.keep_if_valid(share) {
            self.answered.insert(party);
        } else if self.commitment.is_ok() {
            self.commitment = Err(Fault::WrongAnswer(party));
        }
    }

    /// The commitment, or why the dealer is disqualified if nothing more comes.
    pub fn verdict(&self) -> Result<&S::Commitment, Fault> {
        let commitment = self.commitment.as_ref().map_err(|fault| *fault)?;
        if self.complaints.len() >= self.ceremony.scheme().quorum().threshold() as usize {
            return Err(Fault::TooManyComplaints);
        }
        let unanswered = self.complaints.difference(&self.answered).next();
        unanswered.map_or(Ok(commitment), |&party| Err(Fault::Unanswered(party)))
    }

    /// This party's share, once it has a valid one from a dealer who qualifies.
    pub fn share(&self) -> Option<&Share<S>> {
        self.verdict().ok().and(self.share.as_ref())
    }

    fn keep_if_valid(&mut self, share: Share<S>) -> bool {
        let matches = |commitment| self.ceremony.verify_share(commitment, &share);
        let valid = self.commitment.as_ref().is_ok_and(matches);
        if valid && Some(share.party) == self.party {
            self.share = Some(share);
        }
        valid
    }
}
