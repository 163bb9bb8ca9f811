//! Many affine additions for one inversion, at 5M + 1S each (Montgomery's trick).

use std::hint::select_unpredictable;

use ark_ff::{AdditiveGroup, Field};
use zeroize::Zeroizing;

use crate::Field256;
use crate::curve::{Affine, Curve, is_zero};

/// Additions per inversion: enough to make it negligible, few enough to stay in cache.
const BATCH: usize = 1024;
/// Points gathered at a time when summing lists.
const GATHER: usize = 4096;

/// A point of some slice, or its negative: twice the index, plus one if negated.
pub(super) type Entry = usize;

pub(super) fn entry(index: usize, negated: bool) -> Entry {
    2 * index + usize::from(negated)
}

#[inline(always)]
pub(super) fn fetch<C: Curve>(points: &[Affine<C>], entry: Entry) -> Affine<C> {
    let point = &points[entry / 2];
    Affine { x: point.x, y: select_unpredictable(entry % 2 == 1, -point.y, point.y) }
}

/// The line through two finite points, or the tangent at one. It is not vertical: `run ≠ 0`.
pub(crate) struct Chord<F> {
    pub(crate) target: usize,
    pub(crate) source: usize,
    pub(crate) rise: F,
    pub(crate) run: F,
}

/// Sets each chord's target to the sum of its two points, using the chords as scratch space.
pub(crate) fn complete<C: Curve>(chords: &mut [Chord<C::Base>], points: &mut [Affine<C>]) {
    // The loops are short so that neighbouring multiplications are independent and overlap.
    let mut product = C::Base::ONE;
    for Chord { rise, run, .. } in chords.iter_mut() {
        *rise = product.times(rise);
        product = product.times(run);
    }
    // No run is zero, so their product has an inverse.
    let mut inverse = product.inverse().unwrap_or_default();
    for Chord { rise: slope, run, .. } in chords.iter_mut().rev() {
        *slope = inverse.times(slope);
        inverse = inverse.times(run);
    }
    for Chord { target, source, rise: slope, run: gap } in chords.iter_mut() {
        let old_x = points[*target].x;
        let new_x = slope.squared() - (old_x + points[*source].x);
        *gap = old_x - new_x;
        points[*target].x = new_x;
    }
    for Chord { target, rise: slope, run: gap, .. } in chords.iter() {
        let y = &mut points[*target].y;
        *y = gap.times(slope) - *y;
    }
}

/// A queue of additions within one slice.
pub(super) struct Adder<C: Curve> {
    pending: Vec<Chord<C::Base>>,
}

impl<C: Curve> Adder<C> {
    pub(super) fn new() -> Self {
        Self { pending: Vec::with_capacity(BATCH) }
    }

    /// Queues `points[target] += points[source]`, for any two points. The indices may be equal,
    /// but until the next [`Self::flush`] no other addition may use `target` in either role.
    #[inline(always)]
    pub(super) fn add(&mut self, points: &mut [Affine<C>], target: usize, source: usize) {
        let (p, q) = (&points[target], &points[source]);
        if q.is_infinity() {
            return;
        }
        if p.is_infinity() {
            points[target] = *q;
            return;
        }
        let (mut rise, mut run) = (q.y - p.y, q.x - p.x);
        if is_zero(&run) {
            // Opposite points cancel, and so does a point of order two with itself.
            run = p.y + q.y;
            if is_zero(&run) {
                points[target] = Affine::INFINITY;
                return;
            }
            let xx = p.x.squared();
            rise = xx.double() + xx + C::COEFF_A;
        }
        self.pending.push(Chord { target, source, rise, run });
        if self.pending.len() == BATCH {
            self.flush(points);
        }
    }

    /// Completes the queued additions.
    pub(super) fn flush(&mut self, points: &mut [Affine<C>]) {
        // Vectors need a few full groups to repay their eight separate inverses.
        #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
        if self.pending.len() >= 16 && crate::x86_64::try_complete(&self.pending, points) {
            self.pending.clear();
        }
        if !self.pending.is_empty() {
            complete(&mut self.pending, points);
            self.pending.clear();
        }
    }

    /// Sets entry i of each row to `i + 1` times its first entry. A row's length is a power of two.
    pub(super) fn fill_multiples(&mut self, rows: &mut [Affine<C>], row: usize) {
        for known in (0..row.ilog2()).map(|bit| 1 << bit) {
            for start in (0..rows.len()).step_by(row) {
                for i in start..start + known {
                    rows[i + known] = rows[i];
                    self.add(rows, i + known, start + known - 1);
                }
            }
            self.flush(rows);
        }
    }

    /// Sums consecutive lists of entries. List `i` is `entries[bounds[i]..bounds[i + 1]]`.
    pub(super) fn sum_lists(
        &mut self,
        points: &[Affine<C>],
        entries: &[Entry],
        bounds: &[usize],
    ) -> Vec<Affine<C>> {
        let mut sums = Vec::with_capacity(bounds.len() - 1);
        // A gathered point of a public table spells the secret digit that chose it.
        let longest = bounds.windows(2).map(|pair| pair[1] - pair[0]).fold(GATHER, usize::max);
        let mut gathered = Zeroizing::new(Vec::with_capacity(entries.len().min(longest)));
        let mut unfinished = Vec::new();
        let mut rest = bounds;
        while let [offset, ends @ ..] = rest
            && !ends.is_empty()
        {
            let lists = ends.partition_point(|end| end - offset <= GATHER).max(1);
            let spans = rest[..=lists].windows(2).map(|pair| (pair[0] - offset, pair[1] - pair[0]));
            gathered.clear();
            gathered
                .extend(entries[*offset..rest[lists]].iter().map(|&entry| fetch(points, entry)));
            unfinished.extend(spans.clone().filter(|&(_, len)| len > 1));
            while !unfinished.is_empty() {
                // Fold the back half of each list onto its front.
                for (start, len) in &mut unfinished {
                    let pairs = *len / 2;
                    *len -= pairs;
                    for target in *start..*start + pairs {
                        self.add(&mut gathered, target, target + *len);
                    }
                }
                self.flush(&mut gathered);
                unfinished.retain(|&(_, len)| len > 1);
            }
            sums.extend(
                spans.map(|(start, len)| if len == 0 { Affine::INFINITY } else { gathered[start] }),
            );
            rest = &rest[lists..];
        }
        sums
    }
}
