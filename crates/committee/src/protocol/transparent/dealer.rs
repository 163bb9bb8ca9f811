//! The dealer. All that it proves is about `mask + weight·polynomial`, which is no secret.

use ark_bls12_381::Fr;
use ark_poly::EvaluationDomain;
use heirloom_curves::{encode_scalar, random_scalars};
use heirloom_sigma::Transcript;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::channel::Writer;
use super::folding::Oracle;
use super::merkle::{Hash, Tree};
use super::selection::Selection;
use super::{Transparent, TransparentCommitment, butterfly, folding};
use crate::protocol::scheme::evaluate;
use crate::protocol::{Dealing, Share};

/// Of the polynomial, and of its mask.
pub(super) type Both = [Zeroizing<Vec<Fr>>; 2];

impl Transparent {
    /// Random coefficients follow the polynomial's, so that the opened values of its codeword are random.
    pub(super) fn padded(&self, polynomial: &[Fr]) -> Both {
        let mut both = [(); 2].map(|()| random_scalars(self.positions.size()));
        both[0][..polynomial.len()].copy_from_slice(polynomial);
        both
    }

    pub(super) fn values(&self, padded: &Both) -> Both {
        padded.each_ref().map(|own| evaluate(&own[..self.threshold()], &self.positions))
    }
}

/// A dealer who has committed, and has yet to prove.
pub(super) struct Dealer<'s> {
    scheme: &'s Transparent,
    context: Hash,
    oracle: Oracle,
    values: Both,
    salts: Zeroizing<Vec<Fr>>,
    tree: Tree,
    transcript: Transcript,
    pub(super) weight: Fr,
    pub(super) masked: Vec<Fr>,
    pub(super) layers: Vec<Vec<Fr>>,
}

impl<'s> Dealer<'s> {
    pub(super) fn new(scheme: &'s Transparent, padded: &Both, values: Both, context: Hash) -> Self {
        let (oracle, salts) =
            (Oracle::new(scheme, padded), random_scalars(scheme.positions.size()));
        let tree = Tree::new(salts.len(), 1, |own| [values[0][own], values[1][own], salts[own]]);
        let (transcript, weight) =
            TransparentCommitment::begin([&context, &oracle.digest(), &tree.cap()[0]]);
        let masked = Vec::from_iter(
            padded[0].iter().zip(padded[1].iter()).map(|(own, mask)| weight * own + mask),
        );
        let layers = butterfly::evaluate(scheme, &masked);
        Self { scheme, context, oracle, values, salts, tree, transcript, weight, masked, layers }
    }

    pub(super) fn finish(mut self) -> (Dealing<Transparent>, Vec<Share<Transparent>>) {
        let (scheme, bits) = (self.scheme, self.scheme.bits());
        let selection = Selection::new(self.layers[bits].clone(), &mut self.transcript);
        let commitment = TransparentCommitment {
            context: self.context,
            polynomials: self.oracle.digest(),
            values: self.tree.cap()[0],
            rounds: selection.roots(),
            claim: selection.claim,
        };
        let (transcript, _, point) = commitment.challenges();
        let mut proof = Writer { transcript, bytes: Vec::new() };
        let weights = butterfly::prove(scheme, &mut proof, point, self.layers);
        folding::prove(scheme, &mut proof, (&self.oracle, self.weight), &weights, self.masked);

        let share = |party: u32| {
            // The capacity is final, so no reallocation leaves a copy.
            let (index, mut opening) = (
                party as usize - 1,
                Zeroizing::new(Vec::with_capacity(16 * (4 + bits * (bits + 3)))),
            );
            opening
                .extend([self.values[1][index], self.salts[index]].iter().flat_map(encode_scalar));
            self.tree.write_path(index, &mut opening);
            selection.write_messages(index, &mut opening);
            Share::new(party, self.values[0][index], opening)
        };
        (
            Dealing::new(commitment, proof.bytes),
            scheme.quorum.members().into_par_iter().map(share).collect(),
        )
    }
}
