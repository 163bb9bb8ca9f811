//! Proves `⟨functional, v⟩ = target` for a committed `v`: masks it, halves it a few times, and
//! sends what is left.

use heirloom_curves::{Field256, Group, random_scalars};
use rayon::prelude::*;

use crate::channel::{Receiver, Sender};
use crate::eq::dot;
use crate::generators::Generators;
use crate::{Equation, VerifyError};

/// What the sum-checks leave to be proved. The commitment is `Σ weights[i] · points[i]`.
pub(crate) struct Statement<G: Group> {
    pub(crate) points: Vec<G::Affine>,
    pub(crate) weights: Vec<G::Scalar>,
    pub(crate) functional: Vec<G::Scalar>,
    pub(crate) target: G::Scalar,
}

/// `row_factor · row ‖ pad_factor · pads`, with zeros up to `len`.
pub(crate) fn join<F: Field256>(
    row: &[F],
    row_factor: F,
    pads: &[F],
    pad_factor: F,
    len: usize,
) -> Vec<F> {
    let mut joined = Vec::with_capacity(len);
    joined.extend(row.iter().map(|&entry| entry * row_factor));
    joined.extend(pads.iter().map(|&entry| entry * pad_factor));
    joined.resize(len, F::ZERO);
    joined
}

pub(crate) fn prove_vartime<G: Group>(
    channel: &mut Sender<'_>,
    generators: &Generators<G>,
    folds: usize,
    functional: Vec<G::Scalar>,
    vector: &[G::Scalar],
    blinding: G::Scalar,
) {
    let tables = generators.tables();
    let randomness = random_scalars::<G::Scalar>(vector.len() + 1);
    let (mask, mask_blinding) = (&randomness[1..], randomness[0]);
    let commitment = generators.commit_vartime(mask) + tables.blinding.mul_vartime(&mask_blinding);
    channel.send_points::<G>(b"mask", &[commitment]);
    channel.send_scalars(b"mask value", &[dot(&functional, mask)]);
    let c: G::Scalar = channel.challenge(b"c");
    channel.send_scalars(b"blinding", &[mask_blinding + c * blinding]);
    let masked = mask.iter().zip(vector).map(|(&mask, &entry)| mask + c * entry).collect();
    prove_masked(channel, generators, folds, functional, masked);
}

/// The rest of the opening. `masked` is uniform, so nothing here has to hide it.
///
/// The generators are never folded. After `k` halvings each is a sum of `2^k` original ones with
/// the `factors` as coefficients, and a cross term is taken over those directly.
pub(crate) fn prove_masked<G: Group>(
    channel: &mut Sender<'_>,
    generators: &Generators<G>,
    folds: usize,
    mut functional: Vec<G::Scalar>,
    mut masked: Vec<G::Scalar>,
) {
    let len = masked.len();
    let mut factors = vec![G::Scalar::from(1u64)];
    for _ in 0..folds {
        let half = masked.len() / 2;
        let ((low, high), (functional_low, functional_high)) =
            (masked.split_at(half), functional.split_at(half));
        let cross_term = |&(entries, offset): &(&[G::Scalar], usize)| {
            let mut scalars = vec![G::Scalar::default(); len];
            for (part, factor) in scalars.chunks_mut(2 * half).zip(&factors) {
                part[offset..]
                    .iter_mut()
                    .zip(entries)
                    .for_each(|(scalar, &entry)| *scalar = entry * factor);
            }
            generators.commit_vartime(&scalars)
        };
        let cross_terms: Vec<_> = [(low, half), (high, 0)].par_iter().map(cross_term).collect();
        channel.send_points::<G>(b"cross terms", &cross_terms);
        channel
            .send_scalars(b"cross values", &[dot(low, functional_high), dot(high, functional_low)]);
        let x = channel.challenge(b"x");
        masked = line(high, low, x);
        functional = line(functional_low, functional_high, x);
        factors = split_factors(&factors, x);
    }
    channel.send_scalars(b"tail", &masked);
}

/// Checks the scalar half of the opening, and returns the group half as an equation.
pub(crate) fn verify<G: Group>(
    channel: &mut Receiver<'_>,
    folds: usize,
    width: usize,
    statement: Statement<G>,
) -> Result<Equation<G>, VerifyError> {
    let Statement { mut points, mut weights, mut functional, target } = statement;
    let one = G::Scalar::from(1u64);
    points.extend(channel.points::<G>(b"mask", 1)?);
    let [mask_value]: [G::Scalar; 1] = channel.scalar_array(b"mask value")?;
    let c: G::Scalar = channel.challenge(b"c");
    let [mut blinding]: [G::Scalar; 1] = channel.scalar_array(b"blinding")?;
    // ⟨masked, generators⟩ + blinding·H = mask + c·commitment, and ⟨masked, functional⟩ = value.
    weights.iter_mut().for_each(|weight| *weight *= c);
    weights.push(one);
    let mut value = mask_value + c * target;

    let mut factors = vec![one];
    for _ in 0..folds {
        points.extend(channel.points::<G>(b"cross terms", 2)?);
        let [left, right]: [G::Scalar; 2] = channel.scalar_array(b"cross values")?;
        let x: G::Scalar = channel.challenge(b"x");
        // ⟨low + x·high, x·G_low + G_high⟩ = x·⟨masked, G⟩ + left + x²·right
        weights.iter_mut().for_each(|weight| *weight *= x);
        weights.extend([one, x * x]);
        blinding *= x;
        value = left + x * (value + x * right);
        let (low, high) = functional.split_at(functional.len() / 2);
        functional = line(low, high, x);
        factors = split_factors(&factors, x);
    }

    let tail: Vec<G::Scalar> = channel.scalars(b"tail", functional.len())?;
    if dot(&tail, &functional) != value {
        return Err(VerifyError::Invalid);
    }
    let columns = factors.iter().flat_map(|factor| tail.iter().map(move |&entry| entry * factor));
    Ok(Equation { width, columns: columns.collect(), blinding, points, weights })
}

/// `x · scaled + added`.
fn line<F: Field256>(scaled: &[F], added: &[F], x: F) -> Vec<F> {
    scaled.iter().zip(added).map(|(&scaled, added)| x * scaled + added).collect()
}

fn split_factors<F: Field256>(factors: &[F], x: F) -> Vec<F> {
    factors.iter().flat_map(|&factor| [factor * x, factor]).collect()
}
