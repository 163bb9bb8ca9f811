//! The messages of a ceremony, and what follows from them.

use std::collections::BTreeMap;
use std::fmt;

use heirloom_core::Error;
use sha2::{Digest, Sha256};

use super::ceremony::{SEALED_LEN, read_shares};
use super::{
    Ceremony, Committee, DealerState, FeldmanP256, Identity, KeyShare, Round, Share, message,
};
use crate::protocol::{self, Dealing, Fault, KeyGeneration, Outcome};

/// A report holds, for each dealer, a digest of its dealing and a byte that is 1 for a complaint.
const ENTRY_LEN: usize = 33;

/// The authentic messages that one participant has received.
///
/// A board acts on what it has. The caller decides how long to wait for whoever is
/// [`missing`](Self::missing), and trustees compare the committee's fingerprint at the end.
#[derive(Clone, Debug)]
pub struct Board<'a> {
    ceremony: &'a Ceremony,
    bodies: BTreeMap<(Round, u32), Vec<u8>>,
}

/// A dealer that the key leaves out. It is still a trustee. `Display` gives the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disqualified(u32, Fault);

impl Disqualified {
    /// The dealer's number.
    pub fn trustee(&self) -> u32 {
        self.0
    }
}

impl fmt::Display for Disqualified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "trustee {} is disqualified as a dealer: {}", self.0, self.1)
    }
}

impl<'a> Board<'a> {
    /// A board with no messages.
    pub fn new(ceremony: &'a Ceremony) -> Self {
        Self { ceremony, bodies: BTreeMap::new() }
    }

    /// Adds a message of any round, this participant's own included. Order does not matter.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection), which leaves the board as it was, if no trustee signed
    /// the message for this ceremony, or its sender has already said something else in its round.
    pub fn post(&mut self, message: &[u8]) -> Result<(), Error> {
        let (round, sender, body) = message::authenticate(self.ceremony, message)?;
        if self.bodies.entry((round, sender)).or_insert_with(|| body.to_vec()) != body {
            return Err(Error::proof_rejected(format!(
                "trustee {sender} signed two different {round}s; start a new ceremony"
            )));
        }
        Ok(())
    }

    /// The trustees who have yet to speak in a round. Only a dealer with an open complaint owes an
    /// answer.
    ///
    /// # Errors
    ///
    /// For answers, a rejection if a trustee reports other dealings than this board's.
    pub fn missing(&self, round: Round) -> Result<Vec<u32>, Error> {
        if round != Round::Answer {
            return Ok(self.numbers().filter(|&n| self.body(round, n).is_none()).collect());
        }
        let (mut generation, mut owing) = (self.replay(None)?, Vec::new());
        for dealer in self.numbers() {
            if let Err(Fault::Unanswered(_)) =
                generation.sharing(dealer).map_err(Error::bug)?.verdict()
            {
                owing.push(dealer);
            }
        }
        Ok(owing)
    }

    /// This trustee's message for the second round, and the dealers that it complains of.
    ///
    /// # Errors
    ///
    /// If the identity is not a trustee's.
    pub fn report(&self, identity: &Identity) -> Result<(Vec<u8>, Vec<u32>), Error> {
        let complaints = self.receive_dealings(Some(identity))?.complaints();
        let entry = |n| self.digest(n).into_iter().chain([u8::from(complaints.contains(&n))]);
        let body = Vec::from_iter(self.numbers().flat_map(entry));
        Ok((message::sign(self.ceremony, identity, Round::Report, &body)?, complaints))
    }

    /// This trustee's message for the third round, unless nobody complains of it.
    ///
    /// # Errors
    ///
    /// If the state is not that of its dealing on this board. A rejection if the reports disagree
    /// with the board, or so many complain that answering would publish the dealer's secret.
    pub fn answer(
        &self,
        identity: &Identity,
        state: &DealerState,
    ) -> Result<Option<Vec<u8>>, Error> {
        let dealer = self.ceremony.number_of(identity)?;
        if state.dealing != self.digest(dealer) {
            return Err(Error::invalid_options(format!(
                "the state does not belong to the dealing of trustee {dealer} on this board"
            )));
        }
        // A damaged share, once published, would disqualify an honest dealer.
        let mut dealt = self.receive_dealings(None)?;
        let commitment = dealt.sharing(dealer).map_err(Error::bug)?.verdict().ok();
        let is_dealt =
            |share| commitment.is_none_or(|it| self.ceremony.protocol.verify_share(it, share));
        if !state.shares.iter().map(Share::party).eq(self.numbers())
            || !state.shares.iter().all(is_dealt)
        {
            return Err(Error::unreadable("the dealer's state is damaged; copy it again"));
        }
        let mut generation = self.replay(None)?;
        let complaints = generation.sharing(dealer).map_err(Error::bug)?.complaints();
        let shares = self.ceremony.protocol.answer(&state.shares, complaints).map_err(rejected)?;
        let body = Vec::from_iter(shares.iter().flat_map(|share| share.to_bytes().to_vec()));
        let sign = || message::sign(self.ceremony, identity, Round::Answer, &body);
        (!complaints.is_empty()).then(sign).transpose()
    }

    /// The committee that these messages make, and the dealers that it leaves out.
    ///
    /// # Errors
    ///
    /// A rejection if the reports disagree with the board, or fewer dealers qualify or fewer
    /// trustees have reported than the threshold. One who has not reported may get no share.
    pub fn committee(&self) -> Result<(Committee, Vec<Disqualified>), Error> {
        let Outcome { commitment, disqualified, .. } = self.finish(None)?;
        let disqualified = disqualified.into_iter().map(|(n, fault)| Disqualified(n, fault));
        Ok((Committee::of(self.ceremony, commitment)?, disqualified.collect()))
    }

    /// This trustee's share of the committee's key.
    ///
    /// # Errors
    ///
    /// As for [`Self::committee`], and if it has a complaint that is not on the board.
    pub fn share(&self, identity: &Identity) -> Result<KeyShare, Error> {
        let Outcome { commitment, share, .. } = self.finish(Some(identity))?;
        let share = share.ok_or_else(|| Error::bug("a trustee has no share"))?;
        Ok(KeyShare { committee: Committee::of(self.ceremony, commitment)?, share })
    }

    fn finish(&self, identity: Option<&Identity>) -> Result<Outcome<FeldmanP256>, Error> {
        let outcome = self.replay(identity)?.finish().map_err(|error| match &error {
            protocol::Error::TooFewDealers { disqualified, .. } => {
                let reasons =
                    disqualified.iter().map(|&(n, why)| format!("; {}", Disqualified(n, why)));
                Error::proof_rejected(format!("{error}{}", String::from_iter(reasons)))
            }
            _ => Error::proof_rejected(format!("{error}; its report must be on the board")),
        })?;
        let (reports, threshold) = (self.round(Round::Report).count(), self.ceremony.threshold());
        if reports < threshold as usize {
            return Err(Error::proof_rejected(format!(
                "opening takes {threshold} trustees, and only {reports} reported on their shares; \
                 wait for more reports"
            )));
        }
        Ok(outcome)
    }

    fn receive_dealings(
        &self,
        identity: Option<&Identity>,
    ) -> Result<KeyGeneration<'a, FeldmanP256>, Error> {
        let ceremony = self.ceremony;
        let party = identity.map(|identity| ceremony.number_of(identity)).transpose()?;
        let mut generation = KeyGeneration::new(&ceremony.protocol, party);
        for (dealer, body) in self.round(Round::Dealing) {
            let sharing = generation.sharing(dealer).map_err(Error::bug)?;
            let (sealed, rest) =
                body.split_at_checked(SEALED_LEN * ceremony.trustees().len()).unwrap_or_default();
            let Ok(dealing) = Dealing::from_bytes(ceremony.protocol.scheme(), rest) else {
                sharing.receive_malformed();
                continue;
            };
            let share = identity.zip(party).and_then(|(identity, party)| {
                let own = sealed.chunks(SEALED_LEN).nth(party as usize - 1)?;
                Share::from_bytes(&identity.unseal(&ceremony.sealing_context(dealer, party), own)?)
                    .ok()
            });
            sharing.receive_dealing(&dealing, share);
        }
        Ok(generation)
    }

    /// All three rounds. Reports stand in for a broadcast channel: a dealer who shows different
    /// dealings to different trustees stops the ceremony, rather than splitting the committee.
    fn replay(&self, identity: Option<&Identity>) -> Result<KeyGeneration<'a, FeldmanP256>, Error> {
        let mut generation = self.receive_dealings(identity)?;
        let digests = Vec::from_iter(self.numbers().map(|dealer| self.digest(dealer)));
        for (reporter, mut body) in self.round(Round::Report) {
            for (dealer, digest) in (1..).zip(&digests) {
                match body.split_off(..ENTRY_LEN).and_then(|entry| entry.strip_prefix(digest)) {
                    Some([0]) => {}
                    Some([1]) => generation
                        .sharing(dealer)
                        .and_then(|sharing| sharing.receive_complaint(reporter))
                        .map_err(Error::bug)?,
                    Some(_) => return Err(malformed_report(reporter)),
                    None => return Err(disagreement(reporter, dealer)),
                }
            }
            if !body.is_empty() {
                return Err(malformed_report(reporter));
            }
        }
        for (dealer, body) in self.round(Round::Answer) {
            let sharing = generation.sharing(dealer).map_err(Error::bug)?;
            // Nobody waits for such an answer, so it must not change the key for those who see it.
            if sharing.complaints().is_empty() {
                continue;
            }
            let is_in_order =
                |shares: &Vec<Share>| shares.is_sorted_by(|a, b| a.party() < b.party());
            match read_shares(body).filter(is_in_order) {
                Some(shares) => shares.into_iter().for_each(|share| sharing.receive_answer(share)),
                None => sharing.receive_malformed(),
            }
        }
        Ok(generation)
    }

    fn numbers(&self) -> impl Iterator<Item = u32> + use<> {
        1..=self.ceremony.trustees().len() as u32
    }

    fn body(&self, round: Round, sender: u32) -> Option<&[u8]> {
        self.bodies.get(&(round, sender)).map(Vec::as_slice)
    }

    fn round(&self, round: Round) -> impl Iterator<Item = (u32, &[u8])> {
        self.numbers().filter_map(move |sender| Some((sender, self.body(round, sender)?)))
    }

    /// Zeros stand for no dealing.
    fn digest(&self, dealer: u32) -> [u8; 32] {
        self.body(Round::Dealing, dealer).map_or([0; 32], |body| Sha256::digest(body).into())
    }
}

fn rejected(cause: protocol::Error) -> Error {
    Error::proof_rejected(cause.to_string())
}

fn malformed_report(reporter: u32) -> Error {
    Error::proof_rejected(format!(
        "trustee {reporter} signed a malformed report; remove it and go on without it, or \
         start a new ceremony"
    ))
}

fn disagreement(reporter: u32, dealer: u32) -> Error {
    Error::proof_rejected(format!(
        "trustee {reporter} did not see the dealing of trustee {dealer} as this board has it; \
         give every trustee the same dealings and report again, or start a new ceremony"
    ))
}
