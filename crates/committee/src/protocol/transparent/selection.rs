//! The paper's one-to-many sum-check (Algorithm 1), under its Fiat-Shamir transform for many verifiers.
//!
//! A party's sum selects one entry of the table of all values. The selector's factor is known, so a
//! round's message is two entries of the table as bound so far, and the party already has one. All
//! parties' messages go into one Merkle tree, whose root gives all of them the same challenge.

use ark_bls12_381::Fr;
use heirloom_curves::encode_scalar;
use heirloom_sigma::Transcript;

use super::channel::{challenge, take_scalar};
use super::merkle::{self, Hash, Tree};
use super::sumcheck::{between, bound};
use super::{Transparent, TransparentCommitment};
use crate::protocol::Share;

pub(super) fn draw(transcript: &mut Transcript, root: &Hash) -> Fr {
    transcript.append_message(b"round", root);
    challenge(transcript)
}

pub(super) struct Selection {
    rounds: Vec<(Vec<Fr>, Tree)>,
    pub(super) claim: Fr,
}

impl Selection {
    pub(super) fn new(mut table: Vec<Fr>, transcript: &mut Transcript) -> Self {
        let mut rounds = Vec::new();
        while table.len() > 1 {
            let tree = Tree::new(table.len() / 2, 1, |pair| [table[2 * pair], table[2 * pair + 1]]);
            let next = bound(&table, draw(transcript, &tree.cap()[0]));
            rounds.push((std::mem::replace(&mut table, next), tree));
        }
        Self { rounds, claim: table[0] }
    }

    pub(super) fn roots(&self) -> Vec<Hash> {
        self.rounds.iter().map(|own| own.1.cap()[0]).collect()
    }

    pub(super) fn write_messages(&self, index: usize, out: &mut Vec<u8>) {
        for (round, (table, tree)) in self.rounds.iter().enumerate() {
            out.extend(encode_scalar(&table[index >> round ^ 1]));
            tree.write_path(index >> (round + 1), out);
        }
    }
}

/// `None` unless the share was committed, and its masked value leads to the common claim.
pub(super) fn verify(commitment: &TransparentCommitment, share: &Share<Transparent>) -> Option<()> {
    let ((_, weight, point), bytes) = (commitment.challenges(), &mut &share.opening[..]);
    let (mut index, mut leaves) = (share.party.checked_sub(1)? as usize, 1 << point.len());
    let row = zeroize::Zeroizing::new([*share.value, take_scalar(bytes)?, take_scalar(bytes)?]);
    merkle::verify(bytes, &[commitment.values], leaves, index, &*row)?;
    let mut claim = row[1] + weight * row[0];
    for (&root, own) in commitment.rounds.iter().zip(point) {
        let mut pair = [take_scalar(bytes)?; 2];
        pair[index & 1] = claim;
        (index, leaves) = (index / 2, leaves / 2);
        merkle::verify(bytes, &[root], leaves, index, &pair)?;
        claim = between(pair, own);
    }
    (claim == commitment.claim && bytes.is_empty()).then_some(())
}
