//! The public set in its canonical order, and a secret position in it.

use std::fmt;

use heirloom_curves::Group;
use merlin::Transcript;
use rayon::prelude::*;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::RelationError;

/// Distinct points, sorted by their encodings.
#[derive(Clone)]
pub struct Set<G: Group> {
    members: Vec<G::Affine>,
    encodings: Vec<u8>,
    digest: [u8; 32],
    /// One for each bit of a position, one for each bit's cross term, and one for the blinding.
    pub(super) generators: Vec<G::Affine>,
}

/// Where a member stands in its [`Set`]. It is zeroised on drop and has no `Debug`.
pub struct Position(pub(super) Zeroizing<u64>);

impl Position {
    pub(super) fn bit(&self, index: usize) -> Choice {
        Choice::from((*self.0 >> index) as u8 & 1)
    }
}

/// The bits of a position. With none there would be nothing to mask the last response.
pub(super) fn bit_count(members: usize) -> usize {
    members.saturating_sub(1).max(1).ilog2() as usize + 1
}

impl<G: Group> Set<G> {
    /// The set of `points`, whatever their order and however often each appears.
    pub fn new(points: &[G::Affine]) -> Result<Self, RelationError> {
        if points.is_empty() {
            return Err(RelationError::Empty);
        }
        let encode = |chunk: &[G::Affine]| {
            let mut bytes = Vec::with_capacity(chunk.len() * G::ENCODED_LEN);
            chunk.iter().for_each(|point| G::encode(point, &mut bytes));
            bytes
        };
        let unsorted = points.par_chunks(1024).map(encode).collect::<Vec<_>>().concat();
        let mut sorted: Vec<_> = unsorted.chunks(G::ENCODED_LEN).zip(points).collect();
        sorted.par_sort_unstable_by_key(|&(encoding, _)| encoding);
        sorted.dedup_by_key(|&mut (encoding, _)| encoding);
        let members: Vec<_> = sorted.iter().map(|&(_, &point)| point).collect();
        let encodings: Vec<u8> = sorted.iter().flat_map(|&(bytes, _)| bytes).copied().collect();

        let mut hash = Transcript::new(b"heirloom set v1");
        hash.append_message(b"group", G::NAME.as_bytes());
        encodings.chunks(1 << 20).for_each(|chunk| hash.append_message(b"members", chunk));
        let mut digest = [0; 32];
        hash.challenge_bytes(b"digest", &mut digest);

        let generators = (0..=2 * bit_count(members.len()) as u64)
            .map(|index| G::hash_to_group_vartime(b"heirloom one-out-of-many v1", index))
            .collect();
        Ok(Self { members, encodings, digest, generators })
    }

    /// The members, of which there is at least one.
    pub fn members(&self) -> &[G::Affine] {
        &self.members
    }

    /// The members' encodings, in the same order.
    pub fn encodings(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.encodings.chunks(G::ENCODED_LEN)
    }

    /// A hash of the group and of every member.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// Finds the member with this encoding, reading every byte of every member whichever it is.
    pub fn position(&self, encoding: &[u8]) -> Option<Position> {
        let (mut position, mut found) = (Zeroizing::new(0), Choice::from(0));
        for (index, member) in (0u64..).zip(self.encodings()) {
            let matches = member.ct_eq(encoding);
            position.conditional_assign(&index, matches);
            found |= matches;
        }
        bool::from(found).then_some(Position(position))
    }

    pub(super) fn bit_count(&self) -> usize {
        bit_count(self.members.len())
    }
}

impl<G: Group> fmt::Debug for Set<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Set({} points of {})", self.members.len(), G::NAME)
    }
}
