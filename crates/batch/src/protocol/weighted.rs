//! One multi-scalar multiplication for many claims, bisected when it fails.

use std::ops::Range;

use heirloom_curves::msm_vartime;
use rand_core::{OsRng, RngCore};

use crate::protocol::claim::{Claim, SignatureGroup};

/// A failing range of at most this many claims is cheaper to check exactly than to halve.
const SHORTEST: usize = 4;
/// When this many ranges fail and none passes, faults are too dense for halving to pay.
const HOPELESS: usize = 16;

/// Splits claims into those that a sum shows to be valid, and those left in doubt.
pub(crate) fn sift<'c, S: SignatureGroup>(claims: &[&'c Claim<S>]) -> [Vec<&'c Claim<S>>; 2] {
    let points = S::nonce_points(claims);
    let (places, known): (Vec<_>, Vec<_>) =
        (0..claims.len()).filter_map(|i| Some((i, (claims[i], points[i]?)))).unzip();
    let weights = random_weights::<S>(known.len());
    let mut is_valid = vec![false; claims.len()];
    for range in bisect::<S>(known.len(), |range| residue(&known[range.clone()], &weights[range])) {
        places[range].iter().for_each(|&place| is_valid[place] = true);
    }
    [true, false]
        .map(|side| (0..claims.len()).filter(|&i| is_valid[i] == side).map(|i| claims[i]).collect())
}

/// Drawn after the claims are fixed, and never shown.
fn random_weights<S: SignatureGroup>(count: usize) -> Vec<S::Scalar> {
    let mut bytes = vec![[0; 16]; count];
    OsRng.fill_bytes(bytes.as_flattened_mut());
    bytes.into_iter().map(|weight| u128::from_le_bytes(weight).into()).collect()
}

/// `Σ z·(u·G + v·Q − R)`, with one term for `G` and one for each run of equal keys.
///
/// The group's order is prime, so if one bracket is not zero, at most one of its 2^128 weights
/// makes the sum zero.
fn residue<S: SignatureGroup>(
    claims: &[(&Claim<S>, S::Affine)],
    weights: &[S::Scalar],
) -> S::Point {
    let (mut bases, mut scalars) = (Vec::new(), Vec::<S::Scalar>::new());
    for ((claim, _), weight) in claims.iter().zip(weights) {
        match scalars.last_mut() {
            Some(scalar) if bases.last() == Some(&claim.key.point) => *scalar += claim.v * weight,
            _ => {
                bases.push(claim.key.point);
                scalars.push(claim.v * weight);
            }
        }
    }
    bases.extend(claims.iter().map(|(_, nonce)| -*nonce));
    scalars.extend(weights);
    let u = claims.iter().zip(weights).map(|((claim, _), weight)| claim.u * weight).sum();
    S::generator_table().mul_vartime(&u) + msm_vartime::<S>(&bases, &scalars)
}

/// Ranges within `0..count` whose residue is zero. Residues add, so halving computes only one.
fn bisect<S: SignatureGroup>(
    count: usize,
    residue: impl Fn(Range<usize>) -> S::Point,
) -> Vec<Range<usize>> {
    let mut sound = Vec::new();
    let mut level = vec![(0..count, residue(0..count))];
    while !level.is_empty() {
        let (passed, mut failed): (Vec<_>, Vec<_>) =
            level.into_iter().partition(|(_, sum)| *sum == S::identity());
        if passed.is_empty() && failed.len() >= HOPELESS {
            break;
        }
        sound.extend(passed.into_iter().map(|(range, _)| range));
        failed.retain(|(range, _)| range.len() > SHORTEST);
        let halve = |(Range { start, end }, whole): (Range<usize>, S::Point)| {
            let middle = start.midpoint(end);
            let front = residue(start..middle);
            [(start..middle, front), (middle..end, whole - front)]
        };
        level = failed.into_iter().flat_map(halve).collect();
    }
    sound
}
