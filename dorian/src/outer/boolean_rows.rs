//! The first four rounds over rows that say `z·z = z`, of which a hash is almost wholly made.
//!
//! Eight such rows are a byte, so three rounds need only the total weight of each byte's value.
//! The fourth finds both ends of a line in a table.

use heirloom_curves::Field256;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::field_rows::{Run, add};
use crate::eq::eq_table;
use crate::layout::GROUP;

/// Consecutive groups in one instance, from its first place on.
pub(super) struct BooleanRun {
    pub(super) region: usize,
    pub(super) instance: usize,
    /// The first row's index in the whole sum-check.
    pub(super) start: usize,
    pub(super) groups: Zeroizing<Vec<[u8; 2]>>,
}

pub(super) struct BooleanRows<'a, F: Field256> {
    runs: Vec<BooleanRun>,
    /// For each region, the weight of each group and of each instance.
    weights: &'a [(Vec<F>, Vec<F>)],
    /// The weight of each value as a group's first byte, and then as its second.
    histogram: Zeroizing<Vec<F>>,
    /// Each byte's bits in turn, with the variables so far fixed.
    table: Vec<F>,
}

impl<'a, F: Field256> BooleanRows<'a, F> {
    pub(super) fn new(runs: Vec<BooleanRun>, weights: &'a [(Vec<F>, Vec<F>)]) -> Self {
        let empty = || Zeroizing::new(vec![F::ZERO; 2 * 256]);
        let count = |mut histogram: Zeroizing<Vec<F>>, run: &BooleanRun| {
            let (by_group, by_instance) = &weights[run.region];
            for (&[first, second], weight) in run.groups.iter().zip(by_group) {
                let weight = weight.times(&by_instance[run.instance]);
                histogram[usize::from(first)] += weight;
                histogram[256 + usize::from(second)] += weight;
            }
            histogram
        };
        let histogram = runs.par_iter().fold(empty, count).reduce(empty, |mut sum, other| {
            sum.iter_mut().zip(other.iter()).for_each(|(sum, other)| *sum += other);
            sum
        });
        let bit = |index: usize| if index >> 3 >> (index % 8) & 1 == 1 { F::ONE } else { F::ZERO };
        Self { runs, weights, histogram, table: (0..8 * 256).map(bit).collect() }
    }

    /// `c₀` and `c₂` in the lowest variable, `tau` weighing the others within a group.
    pub(super) fn polynomial(&self, tau: &[F]) -> [F; 2] {
        let Some((&of_second, tau)) = tau.split_last() else { return self.last_polynomial() };
        let (by_pair, mut sum) = (eq_table(tau, F::ONE, 1 << tau.len()), [F::ZERO; 2]);
        for (byte, entries) in self.table.chunks(2 * by_pair.len()).enumerate() {
            let (first, second) = (self.histogram[byte], self.histogram[256 + byte]);
            let terms = entries.chunks(2).zip(&by_pair).map(|(pair, weight)| {
                [pair[0].squared() - pair[0], (pair[1] - pair[0]).squared()].map(|own| own * weight)
            });
            let weight = first + of_second * (second - first);
            sum = add(sum, terms.fold([F::ZERO; 2], add).map(|own| own * weight));
        }
        sum
    }

    fn last_polynomial(&self) -> [F; 2] {
        let at_zero = |(&entry, weight): (&F, &F)| (entry.squared() - entry) * weight;
        let leading = |run: &BooleanRun| {
            let ((by_group, by_instance), mut sum) = (&self.weights[run.region], F::ZERO);
            for (&[first, second], weight) in run.groups.iter().zip(by_group) {
                let slope = self.table[usize::from(second)] - self.table[usize::from(first)];
                sum += slope.squared().times(weight);
            }
            sum * by_instance[run.instance]
        };
        let at_zero = self.table.iter().zip(self.histogram.iter()).map(at_zero);
        [at_zero.sum(), self.runs.par_iter().map(leading).sum()]
    }

    /// Fixes one of a byte's variables at `r`.
    pub(super) fn bind(&mut self, r: F) {
        self.table = self.table.chunks(2).map(|pair| pair[0] + r * (pair[1] - pair[0])).collect();
    }

    /// Fixes the choice of byte at `r`, which leaves one row for each group.
    pub(super) fn finish(&self, r: F) -> Vec<Run<F, 3>> {
        let [low, high] =
            [F::ONE - r, r].map(|by| Vec::from_iter(self.table.iter().map(|&own| own * by)));
        let of_run = |run: &BooleanRun| {
            let row = |&[first, second]: &[u8; 2]| {
                [low[usize::from(first)] + high[usize::from(second)]; 3]
            };
            Run {
                start: run.start / GROUP,
                rows: Zeroizing::new(run.groups.iter().map(row).collect()),
            }
        };
        self.runs.par_iter().map(of_run).collect()
    }
}
