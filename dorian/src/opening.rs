//! Proves `⟨functional, v⟩ = target` for a committed `v`: halves it a few times under blinded
//! cross terms, and sends what is left, masked.

use heirloom_curves::{Field256, Group, random_scalars};
use rayon::prelude::*;
use zeroize::Zeroizing;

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

/// The generators are never folded. After `k` halvings each is a sum of `2^k` original ones with
/// the `factors` as coefficients, and a cross term is taken over those directly.
pub(crate) fn prove_vartime<G: Group>(
    channel: &mut Sender<'_>,
    generators: &Generators<G>,
    folds: usize,
    mut functional: Vec<G::Scalar>,
    vector: &[G::Scalar],
    blinding: G::Scalar,
) {
    let commit = |scalars: &[G::Scalar], value, blinding: &G::Scalar| {
        generators.commit_vartime(scalars)
            + G::mul_vartime(&generators.value.into(), &value)
            + generators.tables().blinding.mul_vartime(blinding)
    };
    let xi: G::Scalar = channel.challenge(b"xi");
    functional.iter_mut().for_each(|entry| *entry *= xi);

    // Halving adds the first entries to the tail unchanged, so a mask on those alone hides it.
    let (mask, mut total) = (random_scalars(vector.len() >> folds), random_scalars(1));
    channel.send_points::<G>(b"mask", &[commit(&mask, dot(&functional, &mask), &total[0])]);
    let c: G::Scalar = channel.challenge(b"c");
    total[0] += c * blinding;
    let mut masked = Zeroizing::new(Vec::from_iter(vector.iter().map(|&entry| c * entry)));
    masked.iter_mut().zip(mask.iter()).for_each(|(entry, mask)| *entry += mask);

    let mut factors = vec![G::Scalar::from(1u64)];
    for _ in 0..folds {
        let (half, blinding) = (masked.len() / 2, random_scalars(2));
        let ((low, high), (functional_low, functional_high)) =
            (masked.split_at(half), functional.split_at(half));
        let cross_term = |((entries, weights, offset), blinding): ((&[_], &[_], usize), _)| {
            let mut scalars = Zeroizing::new(vec![G::Scalar::default(); vector.len()]);
            for (part, &factor) in scalars.chunks_mut(2 * half).zip(&factors) {
                part[offset..]
                    .iter_mut()
                    .zip(entries)
                    .for_each(|(own, entry)| *own = factor * entry);
            }
            commit(&scalars, dot(entries, weights), blinding)
        };
        let crossed = [(low, functional_high, half), (high, functional_low, 0)].into_par_iter();
        let cross_terms: Vec<_> = crossed.zip(&blinding[..]).map(cross_term).collect();
        channel.send_points::<G>(b"cross terms", &cross_terms);
        let x = channel.challenge(b"x");
        total[0] = blinding[0] + x * (total[0] + x * blinding[1]);
        masked = Zeroizing::new(line(high, low, x));
        functional = line(functional_low, functional_high, x);
        factors = split_factors(&factors, x);
    }
    channel.send_scalars(b"tail", &masked);
    channel.send_scalars(b"blinding", &total);
}

/// Reads the opening, and returns the one equation that decides it.
pub(crate) fn verify<G: Group>(
    channel: &mut Receiver<'_>,
    folds: usize,
    statement: Statement<G>,
) -> Result<Equation<G>, VerifyError> {
    let Statement { mut points, weights, mut functional, target } = statement;
    let (one, xi) = (G::Scalar::from(1u64), channel.challenge::<G::Scalar>(b"xi"));
    points.extend(channel.points::<G>(b"mask", 1)?);
    // mask + c·(commitment + ξ·target·U) = ⟨masked, G⟩ + ξ·⟨masked, functional⟩·U + blinding·H
    let mut scale: G::Scalar = channel.challenge(b"c");
    let (mut later, mut factors) = (vec![one], vec![one]);
    for _ in 0..folds {
        points.extend(channel.points::<G>(b"cross terms", 2)?);
        let x: G::Scalar = channel.challenge(b"x");
        // ⟨low + x·high, x·G_low + G_high⟩ = x·⟨masked, G⟩ + left + x²·right, and so for the value.
        later.iter_mut().for_each(|weight| *weight *= x);
        later.extend([one, x * x]);
        scale *= x;
        let (low, high) = functional.split_at(functional.len() / 2);
        functional = line(low, high, x);
        factors = split_factors(&factors, x);
    }
    let tail: Vec<G::Scalar> = channel.scalars(b"tail", functional.len())?;
    let [blinding] = channel.scalar_array(b"blinding")?;
    let value = xi * (dot(&tail, &functional) - scale * target);
    let weights = weights.iter().map(|&weight| weight * scale).chain(later).collect();
    Ok(Equation { columns: unfold(&tail, &factors), value, blinding, points, weights })
}

/// The scalar of each original generator in `⟨tail, folded generators⟩`.
pub(crate) fn unfold<F: Field256>(tail: &[F], factors: &[F]) -> Vec<F> {
    factors.iter().flat_map(|factor| tail.iter().map(move |&entry| entry * factor)).collect()
}

/// `x · scaled + added`.
pub(crate) fn line<F: Field256>(scaled: &[F], added: &[F], x: F) -> Vec<F> {
    scaled.iter().zip(added).map(|(&scaled, added)| x * scaled + added).collect()
}

pub(crate) fn split_factors<F: Field256>(factors: &[F], x: F) -> Vec<F> {
    factors.iter().flat_map(|&factor| [factor * x, factor]).collect()
}
