//! Precomputation for bases that are used many times.

use ark_ff::PrimeField;
use zeroize::Zeroizing;

use super::adder::{Adder, Entry, entry, fetch};
use super::share;
use super::term::{Term, window_count};
use crate::Group;
use crate::curve::{Affine, Point};

/// The signed digits of this width in any scalar of the group.
const fn digit_count<G: Group>(width: usize) -> usize {
    window_count(G::Scalar::MODULUS_BIT_SIZE as usize - 1, width)
}

/// Joins the threads' parts, without a copy when there is only one.
fn join<T>(parts: Vec<Vec<T>>) -> Vec<T> {
    let append = |mut all: Vec<T>, part| {
        all.extend(part);
        all
    };
    parts.into_iter().reduce(append).unwrap_or_default()
}

/// For each of `count` rows, the sum of the at most `most` table entries that `select` yields.
fn sum_selected<G: Group, I: Iterator<Item = Entry>>(
    table: &[Affine<G>],
    count: usize,
    most: usize,
    select: impl Fn(usize) -> I + Sync,
) -> Vec<G::Point> {
    let parts = share(count, most, |rows| {
        let mut entries = Zeroizing::new(Vec::with_capacity(rows.len() * most));
        let mut bounds = vec![0];
        for row in rows {
            entries.extend(select(row));
            bounds.push(entries.len());
        }
        Zeroizing::new(Adder::new().sum_lists(table, &entries, &bounds))
    });
    let mut sums = Vec::with_capacity(count);
    sums.extend(
        parts.iter().flat_map(|part| part.iter()).map(|&sum| G::from_curve_point(sum.into())),
    );
    sums
}

/// The sums of all subsets of each eight bases, for committing to bits a byte at a time.
///
/// It takes 2 KiB and 31 additions a base to build.
pub struct SubsetTable<G: Group> {
    /// Entry `256·i + byte` is the sum of the bases `8i + j` over the bits j of `byte`, and of twice
    /// base `8i`. With that offset a zero costs an addition too, so sparse rows are no quicker.
    sums: Vec<Affine<G>>,
    /// What the offsets add up to in a row of each length.
    offsets: Vec<Point<G>>,
}

impl<G: Group> SubsetTable<G> {
    /// Builds the table.
    pub fn new(bases: &[G::Affine]) -> Self {
        let bases = G::curve_points(bases);
        let parts = share(bases.len().div_ceil(8), 256, |octets| {
            // Past the entries, each octet has a place for the base that is being added.
            let (length, mut adder) = (256 * octets.len(), Adder::new());
            let mut sums = vec![Affine::INFINITY; length + octets.len()];
            for (own, octet) in octets.clone().enumerate() {
                sums[256 * own] = bases[8 * octet];
                adder.add(&mut sums, 256 * own, 256 * own);
            }
            for bit in 0..8 {
                adder.flush(&mut sums);
                for (own, octet) in octets.clone().enumerate() {
                    sums[length + own] =
                        bases.get(8 * octet + bit).copied().unwrap_or(Affine::INFINITY);
                    for subset in 256 * own..256 * own + (1 << bit) {
                        sums[subset + (1 << bit)] = sums[subset];
                        adder.add(&mut sums, subset + (1 << bit), length + own);
                    }
                }
            }
            adder.flush(&mut sums);
            sums.truncate(length);
            sums
        });
        let (sums, mut offsets) = (join(parts), vec![Point::INFINITY]);
        sums.iter()
            .step_by(256)
            .for_each(|own| offsets.push(offsets[offsets.len() - 1].add_affine(own)));
        Self { sums, offsets }
    }

    /// One sum for each row, in which bit j of byte i selects base `8i + j`. Bits past the last base
    /// select nothing.
    ///
    /// # Panics
    ///
    /// If a row has bytes past the last base.
    pub fn sum_rows_vartime(&self, rows: &[&[u8]]) -> Vec<G::Point> {
        let longest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        assert!(longest < self.offsets.len(), "the rows must fit");
        let mut sums = sum_selected(&self.sums, rows.len(), longest, |row| {
            rows[row].iter().enumerate().map(|(i, &byte)| entry(256 * i + usize::from(byte), false))
        });
        for (sum, row) in sums.iter_mut().zip(rows) {
            *sum -= G::from_curve_point(self.offsets[row.len()]);
        }
        sums
    }
}

/// Every signed byte's multiple of one base at every position, so that a product is 32 additions.
///
/// It takes 256 KiB and at most as long to build as ten plain multiplications.
pub struct FixedBaseTable<G: Group> {
    /// Entry `128·w + i` is `(i + 1)·256^w` times the base.
    multiples: Vec<Affine<G>>,
}

impl<G: Group> FixedBaseTable<G> {
    const WIDTH: usize = 8;
    const ROW: usize = 1 << (Self::WIDTH - 1);
    const WINDOWS: usize = digit_count::<G>(Self::WIDTH);

    /// Builds the table.
    pub fn new(base: &G::Affine) -> Self {
        let base = Point::from(G::curve_points(&[*base])[0]);
        let doublings = std::iter::successors(Some(base), |point| Some(point.double()));
        let powers: Vec<_> = doublings.step_by(Self::WIDTH).take(Self::WINDOWS).collect();
        let mut multiples = vec![Affine::INFINITY; Self::WINDOWS * Self::ROW];
        for (row, power) in multiples.chunks_mut(Self::ROW).zip(Point::normalize(&powers)) {
            row[0] = power;
        }
        Adder::new().fill_multiples(&mut multiples, Self::ROW);
        Self { multiples }
    }

    /// `k · base`.
    pub fn mul_vartime(&self, k: &G::Scalar) -> G::Point {
        let points = Self::entries(k).map(|entry| fetch(&self.multiples, entry));
        G::from_curve_point(points.fold(Point::INFINITY, |sum, point| sum.add_affine(&point)))
    }

    /// `k · base` for each `k`, with the additions batched.
    pub fn mul_many_vartime(&self, ks: &[G::Scalar]) -> Vec<G::Point> {
        // The five inversions of a batch outweigh what a few scalars would save.
        if ks.len() < 8 {
            return ks.iter().map(|k| self.mul_vartime(k)).collect();
        }
        sum_selected(&self.multiples, ks.len(), Self::WINDOWS, |i| Self::entries(&ks[i]))
    }

    fn entries(k: &G::Scalar) -> impl Iterator<Item = Entry> + use<G> {
        let term = Term::new(0, k);
        (0..Self::WINDOWS).filter_map(move |window| {
            let digit = term.digit(Self::WIDTH, window);
            let column = (digit.unsigned_abs() as usize).checked_sub(1)?;
            Some(entry(Self::ROW * window + column, digit < 0))
        })
    }
}
