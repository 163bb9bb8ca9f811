//! The sum-check for a weighted sum of a table. Bits of an index are bound from the lowest.

use ark_bls12_381::Fr;
use ark_ff::{AdditiveGroup, Field};

use super::channel::{Reader, Writer, challenge};

/// A sum of products. Each product has, for each bit of an index, a factor for either value.
pub(super) struct Weights(pub(super) Vec<Vec<[Fr; 2]>>);

/// The product whose weighted sum is a table's multilinear extension at `point`.
pub(super) fn at(point: &[Fr]) -> Vec<[Fr; 2]> {
    point.iter().map(|&own| [Fr::ONE - own, own]).collect()
}

pub(super) fn between([low, high]: [Fr; 2], share: Fr) -> Fr {
    low + share * (high - low)
}

/// The table with its lowest bit bound.
pub(super) fn bound(table: &[Fr], value: Fr) -> Vec<Fr> {
    table.as_chunks().0.iter().map(|&pair| between(pair, value)).collect()
}

impl Weights {
    /// The weights with their lowest bits bound to `point`.
    pub(super) fn table(&self, point: &[Fr]) -> Vec<Fr> {
        let one = |product: &Vec<[Fr; 2]>| {
            let scale =
                product.iter().zip(point).map(|(&pair, &own)| between(pair, own)).product::<Fr>();
            let double = |table: Vec<Fr>, pair: &[Fr; 2]| {
                pair.iter().flat_map(|factor| table.iter().map(move |own| own * factor)).collect()
            };
            product[point.len()..].iter().fold(vec![scale], double)
        };
        let add = |sum: Vec<Fr>, own: Vec<Fr>| {
            sum.into_iter().zip(own).map(|(left, right)| left + right).collect()
        };
        self.0.iter().map(one).reduce(add).unwrap_or_default()
    }
}

/// Binds a bit of the table and of its weights, and returns its value.
pub(super) fn prove_round(proof: &mut Writer, tables: &mut [Vec<Fr>; 2]) -> Fr {
    let [values, weights] = tables.each_ref().map(|own| own.as_chunks::<2>().0);
    let add = |[constant, square]: [Fr; 2], (value, weight): (&[Fr; 2], &[Fr; 2])| {
        [constant + value[0] * weight[0], square + (value[1] - value[0]) * (weight[1] - weight[0])]
    };
    proof.scalars(&values.iter().zip(weights).fold([Fr::ZERO; 2], add));
    let own = challenge(&mut proof.transcript);
    *tables = tables.each_ref().map(|table| bound(table, own));
    own
}

/// The same for the verifier. The linear coefficient is the one that makes the round's sum right.
pub(super) fn verify_round(proof: &mut Reader<'_>, claim: &mut Fr) -> Option<Fr> {
    let [constant, square] = proof.scalars(2)?[..] else { return None };
    let (own, linear) = (challenge(&mut proof.transcript), *claim - constant.double() - square);
    *claim = constant + own * (linear + own * square);
    Some(own)
}
