//! A weighted sum of committed coefficients, as in BaseFold (Zeilberger, Chen and Fisch): each
//! challenge of a sum-check also folds their Reed-Solomon codeword, and queries check the folds.
//!
//! The first codeword is that of the mask plus a multiple of the polynomial, and is opened as both.

use ark_bls12_381::Fr;
use ark_ff::{AdditiveGroup, Field};
use ark_poly::EvaluationDomain;
use heirloom_curves::{encode_scalar, random_scalars};
use zeroize::Zeroizing;

use super::Transparent;
use super::channel::{Reader, Writer, index, take_scalar};
use super::merkle::{self, Hash, Tree};
use super::sumcheck::{Weights, between, prove_round, verify_round};
use crate::protocol::scheme::{evaluate, powers};

/// Within the unique decoding radius a false word passes a query with probability 9/16, so 128 of
/// them give 106 bits.
pub(super) const BLOW_UP: usize = 8;
const QUERIES: usize = 128;
/// The values of the padded polynomial that a proof shows.
pub(super) const OPENED: usize = 2 * QUERIES;
const CAP: usize = 128;
/// Folding ends at this many coefficients, which are cheaper to send than to fold on.
const LAST: usize = 256;

/// The codewords of the polynomial and its mask. A leaf has both at `x` and at `−x`, and a salt.
pub(super) struct Oracle {
    words: [Zeroizing<Vec<Fr>>; 2],
    salts: Zeroizing<Vec<Fr>>,
    tree: Tree,
}

fn row(words: &[Zeroizing<Vec<Fr>>; 2], salts: &[Fr], index: usize) -> [Fr; 5] {
    let ([own, mask], other) = (words, index + salts.len());
    [own[index], own[other], mask[index], mask[other], salts[index]]
}

impl Oracle {
    pub(super) fn new(scheme: &Transparent, padded: &[Zeroizing<Vec<Fr>>; 2]) -> Self {
        let words = padded.each_ref().map(|own| evaluate(own, &scheme.codeword));
        let salts = random_scalars(scheme.codeword.size() / 2);
        Self { tree: Tree::new(salts.len(), CAP, |index| row(&words, &salts, index)), words, salts }
    }

    pub(super) fn digest(&self) -> Hash {
        merkle::node(self.tree.cap())
    }
}

/// The next word's value at `x²`, doubled, from this one's at `x` and `−x`.
fn folded([plus, minus]: [Fr; 2], inverse: Fr, challenge: Fr) -> Fr {
    between([plus + minus, (plus - minus) * inverse], challenge)
}

fn folds(scheme: &Transparent) -> usize {
    (scheme.positions.size() / LAST).ilog2() as usize
}

pub(super) fn prove(
    scheme: &Transparent,
    proof: &mut Writer,
    (oracle, weight): (&Oracle, Fr),
    weights: &Weights,
    masked: Vec<Fr>,
) {
    let [own, mask] = &oracle.words;
    let mut word =
        Vec::from_iter(own.iter().zip(mask.iter()).map(|(own, mask)| weight * own + mask));
    let (mut tables, mut inverse, mut layers) =
        ([masked, weights.table(&[])], scheme.codeword.group_gen_inv(), Vec::new());
    proof.hashes(oracle.tree.cap());
    for fold in 1..=folds(scheme) {
        let (challenge, (plus, minus)) =
            (prove_round(proof, &mut tables), word.split_at(word.len() / 2));
        let pairs = plus.iter().zip(minus).zip(powers(inverse));
        word = pairs
            .map(|((&plus, &minus), inverse)| folded([plus, minus], inverse, challenge))
            .collect();
        inverse.square_in_place();
        if fold < folds(scheme) {
            let tree =
                Tree::new(word.len() / 2, CAP, |own| [word[own], word[own + word.len() / 2]]);
            proof.hashes(tree.cap());
            layers.push((word.clone(), tree));
        }
    }
    proof.scalars(&tables[0]);
    for _ in 0..QUERIES {
        let mut position = index(&mut proof.transcript, oracle.salts.len());
        proof
            .bytes
            .extend(row(&oracle.words, &oracle.salts, position).iter().flat_map(encode_scalar));
        oracle.tree.write_path(position, &mut proof.bytes);
        for (word, tree) in &layers {
            proof.bytes.extend(encode_scalar(&word[position ^ (word.len() / 2)]));
            position %= word.len() / 2;
            tree.write_path(position, &mut proof.bytes);
        }
    }
}

/// `None` unless the coefficients under `digest`, joined with this `weight`, sum to `claim` under `weights`.
pub(super) fn verify(
    scheme: &Transparent,
    proof: &mut Reader<'_>,
    (digest, weight): (&Hash, Fr),
    weights: &Weights,
    mut claim: Fr,
) -> Option<()> {
    let (mut caps, mut point) = (Vec::new(), Vec::new());
    for _ in 0..folds(scheme) {
        caps.push(proof.hashes(CAP)?);
        point.push(verify_round(proof, &mut claim)?);
    }
    let last = proof.scalars(LAST)?;
    let sum: Fr = last.iter().zip(weights.table(&point)).map(|(own, weight)| weight * own).sum();
    (merkle::node(caps[0]) == *digest && sum == claim).then_some(())?;

    // Each fold doubles its word.
    let scale = Fr::from(1u64 << point.len());
    for _ in 0..QUERIES {
        let (bytes, mut leaves) = (&mut proof.rest, scheme.codeword.size() / 2);
        let mut position = index(&mut proof.transcript, leaves);
        let row = (0..5).map(|_| take_scalar(bytes)).collect::<Option<Vec<_>>>()?;
        merkle::verify(bytes, caps[0], leaves, position, &row)?;
        let inverse = |position: usize, fold: usize| {
            scheme.codeword.group_gen_inv().pow([(position << fold) as u64])
        };
        let mut value = folded(
            [0, 1].map(|side| weight * row[side] + row[2 + side]),
            inverse(position, 0),
            point[0],
        );
        for fold in 1..point.len() {
            leaves /= 2;
            let mut pair = [take_scalar(bytes)?; 2];
            pair[position / leaves] = value;
            position %= leaves;
            merkle::verify(bytes, caps[fold], leaves, position, &pair)?;
            value = folded(pair, inverse(position, fold), point[fold]);
        }
        let x = scheme.codeword.element(position << point.len());
        (value == scale * last.iter().rfold(Fr::ZERO, |sum, own| sum * x + own)).then_some(())?;
    }
    Some(())
}
