//! Reading a constant table at an index held in bits.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Value};

/// Every product of some of an index's bits. A column of a constant table is a multilinear
/// polynomial in those bits, so any number of columns can be read without another row.
pub(crate) struct Multiplexer<F> {
    monomials: Vec<Bit<F>>,
}

impl<F: PrimeField> Multiplexer<F> {
    /// `2^n − n − 1` rows for `n` bits.
    pub(crate) fn new(b: &mut Builder<F>, index: &[Bit<F>]) -> Self {
        let mut monomials = vec![Bit::constant(true)];
        for &bit in index {
            for lower in 0..monomials.len() {
                monomials.push(b.and("monomial", monomials[lower], bit));
            }
        }
        Self { monomials }
    }

    /// `column[index]`. The column must have an entry for every index.
    pub(crate) fn select(&self, column: impl Iterator<Item = F>) -> Lc<F> {
        let entries = self.monomials.len();
        let mut weights: Vec<F> = column.take(entries).collect();
        for mask in (0..entries.ilog2()).map(|bit| 1 << bit) {
            for index in (0..entries).filter(|index| index & mask != 0) {
                weights[index] = weights[index] - weights[index ^ mask];
            }
        }
        let mut sum = Lc::zero();
        for (monomial, weight) in self.monomials.iter().zip(weights) {
            monomial.add_to(&mut sum, Value::Field(weight));
        }
        sum
    }
}
