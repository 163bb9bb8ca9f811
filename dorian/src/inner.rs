//! The inner sum-check, which reduces `⟨functional, folded witness⟩` to one row of each.

use heirloom_curves::Field256;
use heirloom_r1cs::{Values, Witness};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::VerifyError;
use crate::channel::{Receiver, Sender};
use crate::claim::Claim;
use crate::eq::dot;
use crate::layout::Layout;
use crate::lazy::{LazySum, Weight};

/// The columns folded together, few enough that their sums stay in the first-level cache.
const CHUNK: usize = 256;

/// Each segment's instances, weighted and added up: the rows that the functional applies to.
pub(crate) fn fold_instances<F: Field256>(
    layout: &Layout,
    witness: &Witness<F>,
    weights: &[Vec<F>],
) -> Zeroizing<Vec<F>> {
    let mut folded = Zeroizing::new(vec![F::ZERO; layout.folded_rows() * layout.width]);
    let mut rest = folded.as_mut_slice();
    for segment in &layout.segments {
        let (own, later) = rest.split_at_mut(segment.height * layout.width);
        let (instances, weights) = (witness.instances(segment.block), &weights[segment.region]);
        let lazy: Vec<Weight> = Weight::all(weights, F::ONE).collect();
        own.par_chunks_mut(CHUNK)
            .zip(segment.slots.par_chunks(CHUNK))
            .for_each(|(sums, slots)| fold_columns(sums, slots, instances, weights, &lazy));
        rest = later;
    }
    folded
}

fn fold_columns<F: Field256>(
    sums: &mut [F],
    slots: &[u32],
    instances: &[Values<F>],
    weights: &[F],
    lazy_weights: &[Weight],
) {
    let largest_lazy = ((1 << 62) - 1) / instances.len() as u64;
    let mut lazy_sums = [LazySum::default(); CHUNK];
    for ((values, weight), lazy_weight) in instances.iter().zip(weights).zip(lazy_weights) {
        let integers = values.integers();
        for ((sum, lazy_sum), &slot) in sums.iter_mut().zip(&mut lazy_sums).zip(slots) {
            match integers[slot as usize] {
                small if small.unsigned_abs() <= largest_lazy => lazy_sum.add(lazy_weight, small),
                _ => *sum += values.at(slot as usize).to_field().times(weight),
            }
        }
    }
    sums.iter_mut().zip(&lazy_sums).for_each(|(sum, lazy_sum)| *sum += lazy_sum.reduce::<F>());
}

/// Folds both matrices down to their first row, and returns the point that weighs the rows.
///
/// A round's claim is `t(0) + t(1)`; halved, it has the outer sum-check's form with `τ = 1/2`.
pub(crate) fn prove<F: Field256>(
    channel: &mut Sender<'_>,
    claim: &mut Claim<F>,
    pads: &[F],
    layout: &Layout,
    functional: &mut Vec<F>,
    witness: &mut Vec<F>,
) -> Vec<F> {
    let width = layout.width;
    let round = |_| {
        let pairs = functional.par_chunks(2 * width).zip(witness.par_chunks(2 * width));
        let [at_zero, leading] = pairs
            .map(|(functional, witness)| pair_polynomial(functional, witness, width))
            .reduce(|| [F::ZERO; 2], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]]);
        claim.scale(half());
        let r = claim.send_round(channel, pads, half(), [at_zero, leading]);
        rayon::join(|| fold_rows(functional, width, r), || fold_rows(witness, width, r));
        r
    };
    (0..layout.inner_rounds).map(round).collect()
}

/// Follows the prover's rounds, and returns the point that weighs the rows.
pub(crate) fn verify<F: Field256>(
    channel: &mut Receiver<'_>,
    claim: &mut Claim<F>,
    layout: &Layout,
) -> Result<Vec<F>, VerifyError> {
    let round = |_| {
        claim.scale(half());
        claim.receive_round(channel, half(), 2)
    };
    (0..layout.inner_rounds).map(round).collect()
}

/// `t(0)` and the leading coefficient for two rows; a missing second row is zero.
fn pair_polynomial<F: Field256>(functional: &[F], witness: &[F], width: usize) -> [F; 2] {
    let ((f0, f1), (w0, w1)) = (functional.split_at(width), witness.split_at(width));
    let at_zero = dot(f0, w0);
    if f1.is_empty() {
        return [at_zero; 2];
    }
    let mut leading = F::ZERO;
    for column in 0..width {
        leading += (f1[column] - f0[column]).times(&(w1[column] - w0[column]));
    }
    [at_zero, leading]
}

/// Replaces each pair of rows by the line through them at `r`.
pub(crate) fn fold_rows<F: Field256>(matrix: &mut Vec<F>, width: usize, r: F) {
    let pairs = matrix.len().div_ceil(2 * width);
    for pair in 0..pairs {
        for column in 0..width {
            let low = matrix[2 * pair * width + column];
            let high = matrix.get((2 * pair + 1) * width + column).copied().unwrap_or_default();
            matrix[pair * width + column] = low + (high - low).times(&r);
        }
    }
    matrix.truncate(pairs * width);
}

fn half<F: Field256>() -> F {
    -F::from(F::MODULUS_MINUS_ONE_DIV_TWO)
}
