//! Linear forms over a circuit's columns, and when one has a single solution in bounded integers.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use num_bigint::BigUint;

/// Its terms are in the order of their columns, and none is zero. Column zero is the constant.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Form<F>(pub(super) Vec<(usize, F)>);

impl<F: PrimeField> Form<F> {
    pub(super) fn of(terms: impl IntoIterator<Item = (usize, F)>) -> Self {
        let mut sums = BTreeMap::new();
        terms
            .into_iter()
            .for_each(|(column, factor)| *sums.entry(column).or_insert(F::ZERO) += factor);
        Self(sums.into_iter().filter(|own| !own.1.is_zero()).collect())
    }

    pub(super) fn times(&self, factor: F) -> impl Iterator<Item = (usize, F)> {
        self.0.iter().map(move |&(column, own)| (column, own * factor))
    }

    pub(super) fn only(&self, keeps: impl Fn(usize) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|own| keeps(own.0)).collect())
    }

    pub(super) fn constant(&self) -> F {
        self.0.first().filter(|own| own.0 == 0).map_or(F::ZERO, |own| own.1)
    }

    pub(super) fn variable(&self) -> Self {
        self.only(|column| column > 0)
    }

    /// Its first factor, and the multiple of it in which that is one.
    pub(super) fn normalised(&self) -> (F, Self) {
        let first = self.0.first().map_or(F::ZERO, |own| own.1);
        (first, Self(self.times(inverse(first)).collect()))
    }
}

/// Most factors are 1 or −1, whose inversion would be most of the work.
pub(super) fn inverse<F: PrimeField>(own: F) -> F {
    if own.square().is_one() { own } else { own.inverse().unwrap_or_default() }
}

/// The size of the integer nearest to zero that has this residue.
pub(super) fn magnitude<F: PrimeField>(own: F) -> BigUint {
    BigUint::min(own.into(), (-own).into())
}

/// Whether `Σ factor·d = 0`, for integers `|d| ≤ span`, makes every `d` zero: the sum cannot wrap
/// around the field, and each factor outweighs all that the smaller ones can add up to.
pub(super) fn has_one_solution<F: PrimeField>(terms: impl Iterator<Item = (F, BigUint)>) -> bool {
    let mut terms = Vec::from_iter(terms.map(|(factor, span)| (magnitude(factor), span)));
    terms.sort();
    let reach = terms.into_iter().try_fold(BigUint::ZERO, |reach, (factor, span)| {
        (factor > reach).then(|| reach + factor * span)
    });
    reach.is_some_and(|own| own < F::MODULUS.into())
}
