//! The first four sum-check rounds over small rows, on machine integers.
//!
//! In each of its variables, `g = a·b − c` is quadratic, and so fixed by its values at 0, 1 and ∞
//! (the leading coefficient). One pass therefore sums `g` over the grid `{0, 1, ∞}⁴`, and the four
//! rounds are answered from those 81 sums. At a boolean point `g` is zero, and at any other `c`,
//! being linear, drops out.

use heirloom_curves::Field256;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::field_rows::{Run, add};
use crate::eq::eq_table;
use crate::layout::{GROUP, INTEGER_ROUNDS, SMALL_SIDE};
use crate::lazy::{LazySum, Weight};

/// A point of the grid is numbered in base 3, lowest variable first, with 2 standing for ∞.
const POINTS: usize = 3usize.pow(INTEGER_ROUNDS as u32);
/// The groups extended to the grid together, which lets the compiler use vector instructions.
const LANES: usize = 32;
pub(super) const LONGEST_RUN: usize = 1 << 13;
// On the grid each side is a signed sum of at most `GROUP` rows, and a run adds one product a group.
const _: () =
    assert!((GROUP as u128 * SMALL_SIDE).pow(2) * ((LONGEST_RUN / GROUP) as u128) < 1 << 63);

/// `a` and `b` for whole groups of consecutive small rows in one instance.
pub(super) struct IntegerRun {
    pub(super) region: usize,
    pub(super) instance: usize,
    /// The first row's place within its instance.
    pub(super) place: usize,
    /// The first row's index in the whole sum-check.
    pub(super) start: usize,
    pub(super) rows: Zeroizing<Vec<[i32; 2]>>,
}

pub(super) struct IntegerRows(pub(super) Vec<IntegerRun>);

/// `Σ eq(τ, group) · g(point, group)` at each point of the grid over the variables not yet fixed.
pub(super) struct Grid<F: Field256>(Zeroizing<Vec<F>>);

impl IntegerRows {
    /// `weights` has those of each region's groups and instances.
    pub(super) fn grid<F: Field256>(&self, weights: &[(Vec<F>, Vec<F>)]) -> Grid<F> {
        let lazy =
            weights.iter().map(|(by_group, _)| Vec::from_iter(Weight::all(by_group, F::ONE)));
        let lazy = Vec::from_iter(lazy);
        let of_run = |run: &IntegerRun| {
            let (by_group, by_instance) = (&lazy[run.region], &weights[run.region].1);
            let sums = grid_sums(&run.rows, &by_group[run.place / GROUP..]);
            sums.map(|sum| sum.reduce::<F>().times(&by_instance[run.instance]))
        };
        Grid(Zeroizing::new(
            self.0.par_iter().map(of_run).reduce(|| [F::ZERO; POINTS], add).to_vec(),
        ))
    }

    /// Fixes all four variables at once, which leaves one row of field elements for each group.
    pub(super) fn bind<F: Field256>(&self, point: &[F]) -> Vec<Run<F, 3>> {
        let weights: Vec<Weight> = Weight::all(&eq_table(point, F::ONE, GROUP), F::ONE).collect();
        let of_group = |group: &[[i32; 2]]| {
            let [mut left, mut right, mut product] = [LazySum::default(); 3];
            for (&[a, b], weight) in group.iter().zip(&weights) {
                left.add(weight, a.into());
                right.add(weight, b.into());
                product.add(weight, i64::from(a) * i64::from(b));
            }
            [left.reduce(), right.reduce(), product.reduce()]
        };
        let of_run = |run: &IntegerRun| Run {
            start: run.start / GROUP,
            rows: Zeroizing::new(run.rows.chunks_exact(GROUP).map(of_group).collect()),
        };
        self.0.par_iter().map(of_run).collect()
    }
}

fn grid_sums(rows: &[[i32; 2]], weights: &[Weight]) -> [LazySum; POINTS] {
    let mut sums = [LazySum::default(); POINTS];
    let mut sides = Zeroizing::new([[[0i32; LANES]; 2]; POINTS]);
    for (rows, weights) in rows.chunks(LANES * GROUP).zip(weights.chunks(LANES)) {
        for (lane, group) in rows.chunks_exact(GROUP).enumerate() {
            for (&point, &[a, b]) in BOOLEAN_POINTS.iter().zip(group) {
                (sides[point][0][lane], sides[point][1][lane]) = (a, b);
            }
        }
        let weights = &weights[..rows.len() / GROUP];
        for &(point, stride) in &POINTS_AT_INFINITY {
            let (earlier, [[a, b], ..]) = sides.split_at_mut(point) else { continue };
            let (at_zero, at_one) = (&earlier[point - 2 * stride], &earlier[point - stride]);
            for lane in 0..LANES {
                a[lane] = at_one[0][lane] - at_zero[0][lane];
                b[lane] = at_one[1][lane] - at_zero[1][lane];
            }
            let mut sum = sums[point];
            for ((&a, &b), weight) in a.iter().zip(&*b).zip(weights) {
                sum.add(weight, i64::from(a) * i64::from(b));
            }
            sums[point] = sum;
        }
    }
    sums
}

/// The grid point of each row of a group.
const BOOLEAN_POINTS: [usize; GROUP] = {
    let (mut points, mut row) = ([0; GROUP], 1);
    while row < GROUP {
        points[row] = 3 * points[row / 2] + row % 2;
        row += 1;
    }
    points
};

/// Every other point in increasing order, with the stride of one variable that is ∞ there.
const POINTS_AT_INFINITY: [(usize, usize); POINTS - GROUP] = {
    let (mut points, mut found, mut point) = ([(0, 0); POINTS - GROUP], 0, 0);
    while point < POINTS {
        let mut stride = 1;
        while stride < POINTS && point / stride % 3 != 2 {
            stride *= 3;
        }
        if stride < POINTS {
            points[found] = (point, stride);
            found += 1;
        }
        point += 1;
    }
    points
};

impl<F: Field256> Grid<F> {
    /// `t(0)` and the leading coefficient in the lowest variable, `tau` weighing the other ones.
    pub(super) fn polynomial(&self, tau: &[F]) -> [F; 2] {
        let weights = eq_table(tau, F::ONE, 1 << tau.len());
        let terms = || weights.iter().zip(BOOLEAN_POINTS);
        [0, 2].map(|lowest| terms().map(|(&weight, rest)| weight * self.0[3 * rest + lowest]).sum())
    }

    /// Fixes the lowest variable at `r`: `g(r) = g(0) + r·(g(1) − g(0) + (r − 1)·g(∞))`.
    pub(super) fn bind(&mut self, r: F) {
        let at_r = |g: &[F]| g[0] + r * (g[1] - g[0] + (r - F::ONE) * g[2]);
        self.0 = Zeroizing::new(self.0.chunks_exact(3).map(at_r).collect());
    }
}
