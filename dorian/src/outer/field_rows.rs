//! Sum-check rounds over field elements. Only occupied places are stored or visited.

use heirloom_curves::Field256;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::eq::eq_table;

/// The values of `N` sides at consecutive indices.
pub(super) struct Run<F: Field256, const N: usize> {
    pub(super) start: usize,
    pub(super) rows: Zeroizing<Vec<[F; N]>>,
}

impl<F: Field256, const N: usize> Run<F, N> {
    fn end(&self) -> usize {
        self.start + self.rows.len()
    }

    /// The pairs of indices `2k`, `2k + 1` that the run touches.
    fn pairs(&self) -> std::ops::Range<usize> {
        self.start / 2..self.end().div_ceil(2)
    }

    #[inline(always)]
    fn pair(&self, pair: usize) -> [[F; N]; 2] {
        let at = |index: usize| self.rows.get(index.wrapping_sub(self.start));
        [*at(2 * pair).unwrap_or(&[F::ZERO; N]), *at(2 * pair + 1).unwrap_or(&[F::ZERO; N])]
    }
}

/// Consecutive pairs of rows, each with its weight.
pub(super) struct Pairs<'a, F: Field256, const N: usize> {
    run: &'a Run<F, N>,
    next: usize,
    weights: std::slice::Iter<'a, F>,
}

impl<F: Field256, const N: usize> Iterator for Pairs<'_, F, N> {
    type Item = ([[F; N]; 2], F);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let weight = *self.weights.next()?;
        self.next += 1;
        Some((self.run.pair(self.next - 1), weight))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.weights.size_hint()
    }
}

/// Runs in increasing order, no two of which touch the same pair. Every other place is zero.
pub(super) struct FieldRows<F: Field256, const N: usize>(Vec<Run<F, N>>);

impl<F: Field256, const N: usize> FieldRows<F, N> {
    pub(super) fn new(runs: Vec<Run<F, N>>) -> Self {
        let mut rows = Self(Vec::new());
        rows.insert(runs);
        rows
    }

    /// Adds runs at places that are still empty.
    pub(super) fn insert(&mut self, mut runs: Vec<Run<F, N>>) {
        runs.append(&mut self.0);
        runs.sort_unstable_by_key(|run| run.start);
        for run in runs {
            match self.0.last_mut() {
                Some(last) if last.end() == run.start && run.start % 2 == 1 => {
                    last.rows = Zeroizing::new([&last.rows[..], &run.rows[..]].concat());
                }
                _ => self.0.push(run),
            }
        }
    }

    /// `Σₓ eq(tau, x) · term(x)`, where `sum` adds up the terms of some weighted pairs of rows.
    pub(super) fn polynomial<const M: usize>(
        &self,
        tau: &[F],
        sum: impl Fn(Pairs<'_, F, N>) -> [F; M] + Sync,
    ) -> [F; M] {
        // eq splits into two short tables; the high one is applied once to each stretch of pairs.
        let (low_bits, high_bits) = (tau.len().div_ceil(2), tau.len() / 2);
        let low = eq_table(&tau[..low_bits], F::ONE, 1 << low_bits);
        let high = eq_table(&tau[low_bits..], F::ONE, 1 << high_bits);
        let of_run = |run: &Run<F, N>| {
            let (pairs, mut total) = (run.pairs(), [F::ZERO; M]);
            let stretches = high.iter().enumerate().take(pairs.end.div_ceil(1 << low_bits));
            for (stretch, &weight) in stretches.skip(pairs.start >> low_bits) {
                let first = stretch << low_bits;
                let own = pairs.start.max(first)..pairs.end.min(first + low.len());
                let weights = low[own.start - first..own.end - first].iter();
                let own = sum(Pairs { run, next: own.start, weights });
                total = add(total, own.map(|sum| sum * weight));
            }
            total
        };
        self.0.par_iter().map(of_run).reduce(|| [F::ZERO; M], add)
    }

    /// Fixes the lowest variable at `r`.
    pub(super) fn bind(&mut self, r: F) {
        self.0.par_iter_mut().for_each(|run| {
            let pairs = run.pairs();
            for pair in pairs.clone() {
                let [low, high] = run.pair(pair);
                run.rows[pair - pairs.start] = line(low, &high, &r);
            }
            run.rows.truncate(pairs.len());
            run.start = pairs.start;
        });
        self.insert(Vec::new());
    }

    /// What is left once every variable is fixed.
    pub(super) fn only_row(&self) -> [F; N] {
        self.0.first().map_or([F::ZERO; N], |run| run.pair(0)[0])
    }
}

#[inline(always)]
pub(super) fn add<F: Field256, const M: usize>(mut left: [F; M], right: [F; M]) -> [F; M] {
    left.iter_mut().zip(right).for_each(|(sum, term)| *sum += term);
    left
}

/// The point at `r` of the line through two rows.
#[inline(always)]
pub(super) fn line<F: Field256, const N: usize>(mut low: [F; N], high: &[F; N], r: &F) -> [F; N] {
    for (low, &high) in low.iter_mut().zip(high) {
        *low += (high - *low).times(r);
    }
    low
}
