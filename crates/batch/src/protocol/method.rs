//! Choosing how each claim is checked.

use rayon::prelude::*;

use crate::protocol::claim::{Claim, SignatureGroup, accepted, by_key};
use crate::protocol::{exact, weighted};

/// A thread takes at least this many claims, so that sharing out costs little of the batching.
const SMALLEST_SHARE: usize = 256;
/// Longer sums gain little, and take more memory and more halving.
const LARGEST_SHARE: usize = 4096;

/// How a batch is checked. All give the same verdicts; the choice is for measuring them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// For each key, whichever of the others suits its number of signatures and their hints.
    #[default]
    Fastest,
    /// Each signature on its own, with a table for the generator alone.
    Single,
    /// Each signature on its own, with a table built for every key.
    KeyTables,
    /// One sum under random weights, after a search for the signs of unhinted ECDSA nonces.
    WeightedSum,
}

impl Method {
    /// The positions of the valid claims.
    pub(crate) fn find_valid<S: SignatureGroup>(self, claims: &[Claim<S>]) -> Vec<usize> {
        let mut sorted: Vec<_> = claims.iter().collect();
        sorted.sort_by_key(|claim| claim.key.bytes);
        let threads = rayon::current_num_threads();
        let shares = threads.min(sorted.len() / SMALLEST_SHARE).max(1);
        let share = sorted.len().div_ceil(shares).clamp(1, LARGEST_SHARE);
        sorted.par_chunks(share).flat_map_iter(|claims| self.check(claims)).collect()
    }

    fn check<S: SignatureGroup>(self, claims: &[&Claim<S>]) -> Vec<usize> {
        let mut valid = Vec::new();
        let mut rest = use_tables(claims, &mut valid, |run| match self {
            Self::Fastest => S::table_beats_sum(run),
            Self::KeyTables => true,
            Self::Single | Self::WeightedSum => false,
        });
        if self == Self::WeightedSum || self == Self::Fastest && rest.len() >= S::SUM_BEATS_SINGLE {
            let [proven, doubtful] = weighted::sift(&rest);
            valid.extend(proven.iter().map(|claim| claim.position));
            rest = doubtful;
        }
        if self != Self::Single {
            rest = use_tables(&rest, &mut valid, |run| run.len() >= S::TABLE_BEATS_SINGLE);
        }
        valid.extend(accepted(&rest, S::check_singly(&rest)));
        valid
    }
}

/// Settles the claims of each key that `deserves` a table, and returns the others.
fn use_tables<'c, S: SignatureGroup>(
    claims: &[&'c Claim<S>],
    valid: &mut Vec<usize>,
    deserves: impl Fn(&[&Claim<S>]) -> bool,
) -> Vec<&'c Claim<S>> {
    let mut others = Vec::new();
    for run in by_key(claims) {
        if deserves(run) {
            valid.extend(accepted(run, exact::check_with_table(run)));
        } else {
            others.extend(run);
        }
    }
    others
}
