//! The prover's one large computation, in constant time.
//!
//! With `fⱼ = bⱼ·x + aⱼ`, the prover needs `Σ pᵢ(x)·Pᵢ` as a polynomial in `x`. Along one bit,
//!
//! ```text
//! (x − f)·P₀ + f·P₁ = x·P_b + a·(P₁ − P₀),
//! ```
//!
//! so doing that along every bit gives `Σ x^(n − |S|) · a^S · D_S` over the subsets `S` of the bits,
//! where `a^S` is the product of their masks, and `D_S` takes differences along the bits in `S` and
//! selects by `b` along the others. All the `D_S` cost `n·N/2` subtractions and selections. Each
//! then belongs to a single coefficient, so the `n` sums have `N` terms between them, not `N` each.
//! Which points meet in which operation depends only on `N`.

use ark_ff::Field;
use heirloom_curves::ConstantTimeGroup;
use rayon::prelude::*;
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use super::{Claim, Position};

/// Enough to share the doublings and to be worth a thread, few enough to keep the tables in cache.
const TERMS_PER_SUM: usize = 128;
const POINTS_PER_THREAD: usize = 512;

/// The coefficients of `x⁰` to `xⁿ`. The last is the weighted member at `position`.
pub(super) fn coefficients<G: ConstantTimeGroup>(
    claim: &Claim<G>,
    position: &Position,
    masks: &[G::Scalar],
) -> Zeroizing<Vec<G::Secret>> {
    let n = masks.len();
    let mut differences = slots(claim);
    for bit in 0..n {
        select_and_subtract::<G>(&mut differences, 1 << bit, position.bit(bit));
    }

    let mut products = Zeroizing::new(Vec::with_capacity(1 << n));
    products.push(G::Scalar::ONE);
    for mask in masks {
        for subset in 0..products.len() {
            let product = products[subset] * mask;
            products.push(product);
        }
    }

    let sum = |subsets: &[usize]| {
        let points = Zeroizing::new(Vec::from_iter(subsets.iter().map(|&s| differences[s])));
        let scalars = Zeroizing::new(Vec::from_iter(subsets.iter().map(|&s| products[s])));
        G::combine(&points, &scalars)
    };
    let coefficient = |k: usize| {
        let subsets: Vec<_> =
            (0..1usize << n).filter(|subset| subset.count_ones() as usize == n - k).collect();
        subsets.par_chunks(TERMS_PER_SUM).map(sum).reduce(G::Secret::default, |a, b| a + b)
    };
    Zeroizing::new((0..n).map(coefficient).chain([differences[0]]).collect())
}

/// The weighted members, with the last repeated up to a power of two.
fn slots<G: ConstantTimeGroup>(claim: &Claim<G>) -> Zeroizing<Vec<G::Secret>> {
    let members = claim.set.members();
    let mut slots = Zeroizing::new(vec![G::Secret::default(); 1 << claim.set.bit_count()]);
    let (filled, padding) = slots.split_at_mut(members.len());
    filled.par_iter_mut().enumerate().with_min_len(TERMS_PER_SUM).for_each(|(i, slot)| {
        let member = G::conceal(&members[i]);
        *slot = claim.weights.map_or(member, |weights| G::combine(&[member], &weights[i..=i]));
    });
    padding.fill(filled[members.len() - 1]);
    slots
}

/// Replaces each pair `(P₀, P₁)` that lies `stride` apart with `(P_bit, P₁ − P₀)`.
fn select_and_subtract<G: ConstantTimeGroup>(points: &mut [G::Secret], stride: usize, bit: Choice) {
    let blocks = points.par_chunks_mut(2 * stride).with_min_len(POINTS_PER_THREAD.div_ceil(stride));
    blocks.for_each(|block| {
        let (lower, upper) = block.split_at_mut(stride);
        for (zero, one) in lower.iter_mut().zip(upper) {
            (*zero, *one) = (G::Secret::conditional_select(zero, one, bit), *one - *zero);
        }
    });
}
