//! Sum-check rounds over field elements. Only occupied places are stored or visited.

use heirloom_curves::Field256;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::eq::eq_table;

/// `a`, `b` and `c` at consecutive indices.
pub(super) struct Run<F: Field256> {
    pub(super) start: usize,
    pub(super) rows: Zeroizing<Vec<[F; 3]>>,
}

impl<F: Field256> Run<F> {
    fn end(&self) -> usize {
        self.start + self.rows.len()
    }

    /// The pairs of indices `2k`, `2k + 1` that the run touches.
    fn pairs(&self) -> std::ops::Range<usize> {
        self.start / 2..self.end().div_ceil(2)
    }

    #[inline]
    fn pair(&self, pair: usize) -> [[F; 3]; 2] {
        let at = |index: usize| self.rows.get(index.wrapping_sub(self.start)).copied();
        [2 * pair, 2 * pair + 1].map(|index| at(index).unwrap_or([F::ZERO; 3]))
    }
}

/// Runs in increasing order, no two of which touch the same pair. Every other place is zero.
pub(super) struct FieldRows<F: Field256>(Vec<Run<F>>);

impl<F: Field256> FieldRows<F> {
    pub(super) fn new(runs: Vec<Run<F>>) -> Self {
        let mut rows = Self(Vec::new());
        rows.insert(runs);
        rows
    }

    /// Adds runs at places that are still empty.
    pub(super) fn insert(&mut self, mut runs: Vec<Run<F>>) {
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

    /// `t(0)` and the leading coefficient of `t(X) = Σₓ eq(tau, x) · (a·b − c)(X, x)`.
    pub(super) fn polynomial(&self, tau: &[F]) -> [F; 2] {
        // eq splits into two short tables; the high one is applied once to each stretch of pairs.
        let (low_bits, high_bits) = (tau.len().div_ceil(2), tau.len() / 2);
        let low = eq_table(&tau[..low_bits], F::ONE, 1 << low_bits);
        let high = eq_table(&tau[low_bits..], F::ONE, 1 << high_bits);
        let of_run = |run: &Run<F>| {
            let (pairs, mut total) = (run.pairs(), [F::ZERO; 2]);
            let stretches = high.iter().enumerate().take(pairs.end.div_ceil(1 << low_bits));
            for (stretch, weight) in stretches.skip(pairs.start >> low_bits) {
                let (first, mut sum) = (stretch << low_bits, [F::ZERO; 2]);
                for pair in pairs.start.max(first)..pairs.end.min(first + low.len()) {
                    let [[a0, b0, c0], [a1, b1, _]] = run.pair(pair);
                    sum[0] += (a0 * b0 - c0) * low[pair - first];
                    sum[1] += (a1 - a0) * (b1 - b0) * low[pair - first];
                }
                total = [0, 1].map(|k| total[k] + sum[k] * weight);
            }
            total
        };
        self.0.par_iter().map(of_run).reduce(|| [F::ZERO; 2], |x, y| [x[0] + y[0], x[1] + y[1]])
    }

    /// Fixes the lowest variable at `r`.
    pub(super) fn bind(&mut self, r: F) {
        self.0.par_iter_mut().for_each(|run| {
            let pairs = run.pairs();
            for pair in pairs.clone() {
                let [low, high] = run.pair(pair);
                run.rows[pair - pairs.start] = [0, 1, 2].map(|k| low[k] + r * (high[k] - low[k]));
            }
            run.rows.truncate(pairs.len());
            run.start = pairs.start;
        });
        self.insert(Vec::new());
    }

    /// What is left once every variable is fixed.
    pub(super) fn only_row(&self) -> [F; 3] {
        self.0.first().map_or([F::ZERO; 3], |run| run.pair(0)[0])
    }
}
