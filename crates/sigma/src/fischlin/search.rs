//! The prover's search for challenges, at one addition an attempt for each scalar of a response.

use heirloom_curves::{Field256, encode_scalar, random_scalars};
use zeroize::Zeroizing;

use super::Shape;
use super::oracle::Oracle;
use super::proof::COUNTER_LEN;

/// The challenge of each repetition, and all the responses.
type Answers<F> = (Vec<F>, Vec<F>);

/// Tries 0, 1, 2, … up to `bound`. A response is its nonce plus an offset that depends on the
/// challenge alone, so all unsolved repetitions advance together and share each offset.
pub(super) fn counting<F: Field256>(
    oracle: &Oracle,
    nonces: &[F],
    witness: &[F],
    Shape { width, .. }: Shape,
    bound: u32,
) -> Option<Answers<F>> {
    let mut differences = forward_differences(witness, width);
    let mut unsolved = Vec::from_iter(nonces.chunks(width).enumerate());
    let mut challenges = vec![F::ZERO; unsolved.len()];
    let mut responses = vec![F::ZERO; nonces.len()];
    for challenge in 0..bound {
        unsolved.retain(|&(repetition, nonces)| {
            let response = nonces.iter().zip(&*differences).map(|(nonce, offset)| *nonce + offset);
            let counter = &challenge.to_le_bytes()[..COUNTER_LEN];
            let solved = oracle.accepts(repetition, counter, response.clone());
            if solved {
                challenges[repetition] = challenge.into();
                let slots = responses[repetition * width..].iter_mut();
                slots.zip(response).for_each(|(slot, scalar)| *slot = scalar);
            }
            !solved
        });
        if unsolved.is_empty() {
            return Some((challenges, responses));
        }
        for index in 0..witness.len() {
            let step = differences[index + width];
            differences[index] += step;
        }
    }
    None
}

/// `p(0), Δp(0), Δ²p(0), …` for `p(e) = Σ row[j]·e^(j+1)`, where a row is `width` scalars.
///
/// This is Horner's rule on differences, as `Δᵏ[e·q](0) = k·(Δᵏq(0) + Δᵏ⁻¹q(0))`.
fn forward_differences<F: Field256>(witness: &[F], width: usize) -> Zeroizing<Vec<F>> {
    let orders = Vec::from_iter((0..=(witness.len() / width) as u64).map(F::from));
    let mut differences = Zeroizing::new(vec![F::ZERO; witness.len() + width]);
    for (done, row) in witness.chunks(width).rev().enumerate() {
        differences[..width].copy_from_slice(row);
        for index in (width..(done + 2) * width).rev() {
            let sum = differences[index] + differences[index - width];
            differences[index] = sum * orders[index / width];
        }
    }
    differences[..width].fill(F::ZERO);
    differences
}

/// Walks the whole field from a secret start in secret strides, both fresh for each repetition.
///
/// Given a candidate witness, anyone can compute the response to any other challenge. Counting
/// would let them test whether an earlier one should have been chosen, and shuffling a small range
/// would let them count its solutions, of which a wrong candidate has one more on average. Here
/// the refused challenges cannot be found again.
pub(super) fn at_random<F: Field256>(oracle: &Oracle, nonces: &[F], witness: &[F]) -> Answers<F> {
    let (mut challenges, mut responses) = (Vec::new(), Vec::new());
    for (repetition, nonces) in nonces.chunks(witness.len()).enumerate() {
        let walk = random_scalars::<F>(2);
        let (mut challenge, stride) = (walk[0], walk[1]);
        let steps = Zeroizing::new(Vec::from_iter(witness.iter().map(|secret| stride * secret)));
        let first = nonces.iter().zip(witness).map(|(nonce, secret)| challenge * secret + nonce);
        let mut response = Zeroizing::new(Vec::from_iter(first));
        while !oracle.accepts(repetition, &encode_scalar(&challenge), response.iter().copied()) {
            challenge += stride;
            response.iter_mut().zip(&*steps).for_each(|(scalar, step)| *scalar += step);
        }
        challenges.push(challenge);
        responses.extend_from_slice(&response);
    }
    (challenges, responses)
}
