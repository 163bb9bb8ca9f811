//! Many multiples of one generator, by affine additions that share their inversions.

use ark_ec::AffineRepr;
use ark_ec::scalar_mul::BatchMulPreprocessing;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{Field, PrimeField};
use heirloom_r1cs::invert_all;
use rayon::prelude::*;

use crate::group::Curve;
use crate::{Fr, Secrets};

/// How many additions share an inversion.
const BATCH: usize = 1024;

/// For each window `k` and digit `d`, the generator times `d·2^(window·k)`.
///
/// arkworks builds the table, but its own multiplication leaves each scalar's bits in freed memory.
pub(crate) struct FixedBase<C: Curve>(BatchMulPreprocessing<Projective<C>>);

impl<C: Curve> FixedBase<C> {
    /// A table whose size suits about `uses` multiplications.
    pub(crate) fn new(uses: usize) -> Self {
        Self(BatchMulPreprocessing::new(C::GENERATOR.into(), uses))
    }

    /// The generator times each scalar. `advance` hears how many more of them are done.
    pub(crate) fn multiples_vartime(
        &self,
        scalars: &[Fr],
        advance: &mut impl FnMut(usize),
    ) -> Vec<Affine<C>> {
        let mut points = vec![Affine::identity(); scalars.len()];
        let wave = 4 * BATCH * rayon::current_num_threads();
        for (points, scalars) in points.chunks_mut(wave).zip(scalars.chunks(wave)) {
            let batches = points.par_chunks_mut(BATCH).zip(scalars.par_chunks(BATCH));
            batches.for_each(|(sums, scalars)| self.accumulate(sums, scalars));
            advance(scalars.len());
        }
        points
    }

    /// A sum so far is `x·G` and its next term `y·G`, with `0 < x < y` and `x + y` at most the
    /// scalar, which is below the order. They are neither equal nor opposite, so a chord exists.
    fn accumulate(&self, sums: &mut [Affine<C>], scalars: &[Fr]) {
        let window = self.0.window as u32;
        let mut rest = Secrets::new(scalars.iter().map(|scalar| scalar.into_bigint()).collect());
        let mut chords = Secrets::new(Vec::with_capacity(sums.len()));
        let mut inverses = Secrets::new(Vec::with_capacity(sums.len()));
        for row in &self.0.table {
            chords.clear();
            inverses.clear();
            for (position, (sum, rest)) in sums.iter_mut().zip(rest.iter_mut()).enumerate() {
                let digit = (rest.0[0] % (1 << window)) as usize;
                *rest >>= window;
                if sum.is_zero() {
                    *sum = row[digit];
                } else if digit != 0 {
                    chords.push((position, digit));
                    inverses.push(row[digit].x - sum.x);
                }
            }
            invert_all(&mut inverses);
            for (&(position, digit), inverse) in chords.iter().zip(inverses.iter()) {
                let (sum, term) = (&mut sums[position], &row[digit]);
                let slope = (term.y - sum.y) * inverse;
                let x = slope.square() - sum.x - term.x;
                *sum = Affine::new_unchecked(x, slope * (sum.x - x) - sum.y);
            }
        }
    }
}
