//! Distributed key generation: every party deals, and the key is the sum of those who qualify.

use crate::protocol::{Ceremony, Error, Fault, Homomorphic, Share, Sharing};

/// A [`Sharing`] for each party as a dealer.
pub struct KeyGeneration<'a, S: Homomorphic> {
    ceremony: &'a Ceremony<S>,
    party: Option<u32>,
    sharings: Vec<Sharing<'a, S>>,
}

/// A key that nobody holds whole.
#[non_exhaustive]
pub struct Outcome<S: Homomorphic> {
    /// The commitment to the joint polynomial, which shows the public key.
    pub commitment: S::Commitment,
    /// This party's share. An onlooker has none.
    pub share: Option<Share<S>>,
    /// The dealers who were left out, in order. They still hold shares.
    pub disqualified: Vec<(u32, Fault)>,
}

impl<'a, S: Homomorphic> KeyGeneration<'a, S> {
    /// Follows a ceremony on behalf of `party`, or of an onlooker.
    pub fn new(ceremony: &'a Ceremony<S>, party: Option<u32>) -> Self {
        let dealers = ceremony.scheme().quorum().members();
        let sharings = dealers.map(|dealer| Sharing::new(ceremony, dealer, party)).collect();
        Self { ceremony, party, sharings }
    }

    /// Where to deliver a message from or about `dealer`. That includes this party's own.
    pub fn sharing(&mut self, dealer: u32) -> Result<&mut Sharing<'a, S>, Error> {
        self.ceremony.scheme().quorum().require_member(dealer)?;
        Ok(&mut self.sharings[dealer as usize - 1])
    }

    /// The dealers that this party must complain of.
    pub fn complaints(&self) -> Vec<u32> {
        let faulty = (1..).zip(&self.sharings).filter(|(_, sharing)| sharing.must_complain());
        faulty.map(|(dealer, _)| dealer).collect()
    }

    /// Ends the last round. At least `threshold` dealers must qualify, so that one is honest.
    pub fn finish(self) -> Result<Outcome<S>, Error> {
        let scheme = self.ceremony.scheme();
        let (mut commitments, mut shares, mut disqualified) = (Vec::new(), Vec::new(), Vec::new());
        for (dealer, sharing) in (1..).zip(&self.sharings) {
            match sharing.verdict() {
                Ok(commitment) => {
                    commitments.push(commitment);
                    shares.push(sharing.share().ok_or(Error::MissingShare(dealer)));
                }
                Err(fault) => disqualified.push((dealer, fault)),
            }
        }
        let needed = scheme.quorum().threshold();
        if commitments.len() < needed as usize {
            return Err(Error::TooFewDealers {
                needed,
                qualified: commitments.len(),
                disqualified,
            });
        }
        let sum = |party| {
            let shares: Vec<_> = shares.into_iter().collect::<Result<_, Error>>()?;
            let openings = Vec::from_iter(shares.iter().map(|share| &share.opening));
            let value = shares.iter().map(|share| share.expose()).sum();
            Ok::<_, Error>(Share::new(party, value, scheme.sum_openings(&openings)))
        };
        let share = self.party.map(sum).transpose()?;
        Ok(Outcome { commitment: scheme.sum_commitments(&commitments), share, disqualified })
    }
}
