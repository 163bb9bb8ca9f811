//! Variable-time multiplication: one-off sums here, precomputed tables in [`tables`].

pub(crate) mod adder;
mod buckets;
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
pub(crate) mod ifma;
mod rows;
mod tables;
mod term;

use std::ops::Range;

use ark_ff::BigInteger;
use rayon::prelude::*;
pub use rows::msm_rows_vartime;
pub use tables::{FixedBaseTable, SubsetTable};
use term::{Term, longest, window_count};
use zeroize::Zeroizing;

use crate::Group;
use crate::curve::{Affine, Curve, Point};

/// Below this many terms, interleaving beats buckets.
const FEW_TERMS: usize = 12;
/// The additions that make handing work to another thread worthwhile.
const ADDITIONS_PER_THREAD: usize = 1024;

/// `Σ scalars[i]·bases[i]`. Zero scalars cost nothing.
///
/// # Panics
///
/// If the lengths differ.
pub fn msm_vartime<G: Group>(bases: &[G::Affine], scalars: &[G::Scalar]) -> G::Point {
    assert_eq!(bases.len(), scalars.len(), "there must be one scalar for each base");
    G::from_curve_point(sum_terms(G::curve_points(bases), &Term::list(scalars, Term::new)))
}

/// `Σ scalars[i]·bases[i]`, at a cost that follows the number of non-zero scalars and the length
/// of the largest.
///
/// # Panics
///
/// If the lengths differ.
pub fn msm_small_vartime<G: Group>(bases: &[G::Affine], scalars: &[i64]) -> G::Point {
    assert_eq!(bases.len(), scalars.len(), "there must be one scalar for each base");
    G::from_curve_point(sum_terms(G::curve_points(bases), &Term::list(scalars, Term::small)))
}

pub(crate) fn mul_vartime<C: Curve>(point: &Point<C>, scalar: &C::Exponent) -> Point<C> {
    interleave(&[Term::new(0, scalar)], |_| *point)
}

fn sum_terms<C: Curve>(bases: &[Affine<C>], terms: &[Term]) -> Point<C> {
    if terms.len() < FEW_TERMS {
        return interleave(terms, |index| bases[index].into());
    }
    let bits = longest(terms);
    // A window adds each point once and each bucket about once more.
    let cost = |&width: &usize| window_count(bits, width) * (terms.len() + (1 << (width - 1)));
    let width = (1..=16).min_by_key(cost).unwrap_or(1);
    let windows = window_count(bits, width);
    // Sharing out windows repeats no work, but needs enough of them to be even.
    let parts = if windows >= 4 * rayon::current_num_threads() {
        share(windows, terms.len(), |part| buckets::sum_windows(bases, terms, width, part))
    } else {
        share(terms.len(), windows, |part| {
            buckets::sum_windows(bases, &terms[part], width, 0..windows)
        })
    };
    parts.into_iter().sum()
}

/// Straus's method on width-5 non-adjacent forms: all terms share one run of doublings.
fn interleave<C: Curve>(terms: &[Term], base: impl Fn(usize) -> Point<C>) -> Point<C> {
    let prepare = |term: &Term| {
        let first = if term.negative { -base(term.index) } else { base(term.index) };
        let (mut odd_multiples, twice) = ([first; 8], first.double());
        for i in 1..8 {
            odd_multiples[i] = odd_multiples[i - 1] + twice;
        }
        // Only an unsupported width has no such form.
        (odd_multiples, Zeroizing::new(term.magnitude.find_wnaf(5).unwrap_or_default()))
    };
    let prepared: Vec<_> = terms.iter().map(prepare).collect();
    let mut sum = Point::INFINITY;
    for position in (0..=longest(terms)).rev() {
        sum = sum.double();
        for (odd_multiples, digits) in &prepared {
            if let Some(&digit) = digits.get(position).filter(|&&digit| digit != 0) {
                let multiple = odd_multiples[digit.unsigned_abs() as usize / 2];
                sum += if digit < 0 { -multiple } else { multiple };
            }
        }
    }
    sum
}

/// Cuts `0..count` into one range for each thread that is worth using, and runs `work` on each.
fn share<T: Send>(
    count: usize,
    additions_each: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let worthwhile = count.saturating_mul(additions_each) / ADDITIONS_PER_THREAD;
    let parts = worthwhile.min(count).min(rayon::current_num_threads());
    if parts <= 1 {
        return vec![work(0..count)];
    }
    (0..parts).into_par_iter().map(|i| work(count * i / parts..count * (i + 1) / parts)).collect()
}
