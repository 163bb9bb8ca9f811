//! How many parties there are, and how enough of them combine what they hold.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ark_ff::{Field, batch_inversion};

use crate::protocol::Error;

/// `threshold` out of `parties`. A sharing polynomial has degree `threshold − 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quorum {
    threshold: u32,
    parties: u32,
}

/// What enough valid contributions gave.
#[non_exhaustive]
pub struct Combined<T> {
    /// The result, which is the same for any valid contributions.
    pub value: T,
    /// The positions of the invalid contributions, which were left out. Nothing ties one to the party
    /// that it names.
    pub wrong: Vec<usize>,
}

impl Quorum {
    /// The most parties.
    pub const MAX_PARTIES: u32 = 1 << 20;

    /// A committee of `parties`, of which any `threshold` suffice.
    pub fn new(threshold: u32, parties: u32) -> Result<Self, Error> {
        let valid = (1..=parties).contains(&threshold) && parties <= Self::MAX_PARTIES;
        valid.then_some(Self { threshold, parties }).ok_or(Error::Quorum)
    }

    /// How many parties it takes to recover the secret.
    pub(crate) fn threshold(self) -> u32 {
        self.threshold
    }

    /// How many parties there are.
    pub(crate) fn parties(self) -> u32 {
        self.parties
    }

    /// Every party's number.
    pub(crate) fn members(self) -> RangeInclusive<u32> {
        1..=self.parties
    }

    pub(crate) fn require_member(self, party: u32) -> Result<(), Error> {
        self.members().contains(&party).then_some(()).ok_or(Error::NoSuchParty(party))
    }

    /// Picks valid contributions from `threshold` different parties, each with the Lagrange
    /// coefficient that takes it to the polynomial's value at zero.
    pub(crate) fn weigh<'a, T, F: Field>(
        self,
        contributions: impl Iterator<Item = (u32, &'a T)>,
        is_valid: impl Fn(&T) -> bool,
        position: impl Fn(u32) -> F,
    ) -> Result<Combined<Vec<(F, &'a T)>>, Error> {
        let (mut valid, mut wrong) = (BTreeMap::new(), Vec::new());
        for (position, (party, contribution)) in contributions.into_iter().enumerate() {
            if self.members().contains(&party) && is_valid(contribution) {
                valid.insert(party, contribution);
            } else {
                wrong.push(position);
            }
        }
        let needed = self.threshold;
        if valid.len() < needed as usize {
            return Err(Error::TooFew { needed, valid: valid.len(), wrong });
        }
        let positions = Vec::from_iter(valid.keys().take(needed as usize).map(|&p| position(p)));
        let value = lagrange_at_zero(&positions).into_iter().zip(valid.into_values()).collect();
        Ok(Combined { value, wrong })
    }
}

/// `Π x[j] / (x[i]·Π_{j ≠ i} (x[j] − x[i]))` for each `i`, given distinct non-zero positions.
pub(crate) fn lagrange_at_zero<F: Field>(positions: &[F]) -> Vec<F> {
    let denominator =
        |x: &F| positions.iter().map(|other| if other == x { *x } else { *other - x }).product();
    let mut weights: Vec<F> = positions.iter().map(denominator).collect();
    batch_inversion(&mut weights);
    let numerator: F = positions.iter().product();
    weights.into_iter().map(|weight| weight * numerator).collect()
}
