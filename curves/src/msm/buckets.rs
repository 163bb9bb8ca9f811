//! Pippenger's bucket method with signed digits, in affine coordinates throughout.

use std::ops::Range;

use zeroize::Zeroizing;

use super::adder::{Adder, entry};
use super::term::Term;
use crate::curve::{Affine, Curve, Point};

/// Digits sorted at a time, unless one window alone has more.
const SORT: usize = 1 << 14;

/// `Σ 2^(width·w) · Σ digit(w)·base` over the given windows `w`.
pub(super) fn sum_windows<C: Curve>(
    bases: &[Affine<C>],
    terms: &[Term],
    width: usize,
    windows: Range<usize>,
) -> Point<C> {
    let mut adder = Adder::new();
    let mut sum = Point::INFINITY;
    let step = (SORT / terms.len().max(1)).max(1);
    for first in windows.clone().step_by(step).rev() {
        let count = step.min(windows.end - first);
        let digits = (0..count).flat_map(|set| {
            terms.iter().map(move |term| (set, term.index, term.digit(width, first + set)))
        });
        sum = accumulate(&mut adder, bases, digits, width, count, sum);
    }
    (0..width * windows.start).fold(sum, |sum, _| sum.double())
}

/// `2^(width·sets)·high + Σ 2^(width·set)·digit·points[index]` over `(set, index, digit)`.
fn accumulate<C: Curve>(
    adder: &mut Adder<C>,
    points: &[Affine<C>],
    digits: impl Iterator<Item = (usize, usize, i32)> + Clone,
    width: usize,
    sets: usize,
    high: Point<C>,
) -> Point<C> {
    // Bucket i of a set collects the points whose digit is ±(i + 1). First, a counting sort.
    let size = 1 << (width - 1);
    let placed = digits.filter(|&(_, _, digit)| digit != 0).map(|(set, index, digit)| {
        (set * size + digit.unsigned_abs() as usize - 1, entry(index, digit < 0))
    });
    let mut bounds = Zeroizing::new(vec![0; sets * size + 1]);
    placed.clone().for_each(|(bucket, _)| bounds[bucket] += 1);
    let mut total = 0;
    for bound in bounds.iter_mut() {
        total += *bound;
        *bound = total;
    }
    let mut entries = Zeroizing::new(vec![0; total]);
    placed.for_each(|(bucket, entry)| {
        bounds[bucket] -= 1;
        entries[bounds[bucket]] = entry;
    });

    let mut buckets = adder.sum_lists(points, &entries, &bounds);
    sum_by_bit(adder, &mut buckets, size);
    // Σ (i + 1)·bucket[i] = the total + Σ 2^j · (the buckets whose index has bit j).
    buckets.chunks(size).rev().fold(high, |sum, set| {
        let bits = (0..width - 1).rev();
        bits.fold(sum.double(), |sum, bit| sum.double().add_affine(&set[1 << bit]))
            .add_affine(&set[0])
    })
}

/// In each set of `size` buckets, leaves the total at index 0, and at index `2^j` the sum of the
/// buckets whose index has bit j. This costs two batched additions a bucket, where the usual
/// running sums cost two projective ones.
fn sum_by_bit<C: Curve>(adder: &mut Adder<C>, buckets: &mut [Affine<C>], size: usize) {
    let levels = size.ilog2();
    for level in (0..levels).rev() {
        let half = 1 << level;
        // Folding the block at 0 leaves its upper half intact, to be folded from the next level on.
        for set in (0..buckets.len()).step_by(size) {
            for block in (level + 1..levels).map(|bit| 1 << bit).chain([0]) {
                for target in set + block..set + block + half {
                    adder.add(buckets, target, target + half);
                }
            }
        }
        adder.flush(buckets);
    }
}
