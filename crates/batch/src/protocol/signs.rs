//! Finds the signs of ECDSA nonces by meeting in the middle.
//!
//! `r` gives a nonce point only up to sign. For a group of valid signatures, some choice of signs
//! makes `Σ ±R` equal to `T = Σ u·G + v·Q`, and computing `T` shares one run of doublings among the
//! group. The search has no weights, so signatures can be made to mislead it. That costs only time:
//! the signs are hints, and the weighted sum that follows tries one choice and loses no soundness.

use std::collections::HashMap;

use heirloom_curves::{Affine, Field256, Group, P256};

use crate::protocol::claim::Claim;
use crate::protocol::exact;

type Element = Affine<P256>;

/// A group costs 256 doublings and `2^((GROUP + 1)/2)` additions, which balance about here.
const GROUP: usize = 13;

/// Each point or its negative, or `None` throughout a group for which no choice of signs fits.
pub(crate) fn search(unsigned: &[(&Claim<P256>, Element)]) -> Vec<Option<Element>> {
    let (claims, points): (Vec<_>, Vec<_>) = unsigned.iter().copied().unzip();
    let targets = P256::normalize(&exact::group_sums(&claims.chunks(GROUP).collect::<Vec<_>>()));
    // T ± R ± … over the front of a group must meet ±(R ± R ± …) over its back.
    let halves = points.chunks(GROUP).zip(targets).flat_map(|(group, target)| {
        let (front, back) = group.split_at(group.len() / 2);
        [(target, front), (back[0], &back[1..])]
    });
    let sums = signed_sums(&halves.collect::<Vec<_>>());

    let mut signed = Vec::with_capacity(points.len());
    for (group, [front, back]) in points.chunks(GROUP).zip(sums.as_chunks().0) {
        let negated = meet(front, back);
        signed.extend(group.iter().enumerate().map(|(i, &point)| {
            negated.map(|negated| if negated >> i & 1 == 1 { -point } else { point })
        }));
    }
    signed
}

/// For each `(start, points)`, every `start ± points[0] ± …`. Bit j of a sum's index is set where
/// `points[j]` is subtracted.
fn signed_sums(halves: &[(Element, &[Element])]) -> Vec<Vec<Element>> {
    let plus = |(start, points): &(Element, &[Element])| {
        points.iter().fold((*start).into(), |sum: <P256 as Group>::Point, &p| sum + p)
    };
    let firsts = P256::normalize(&halves.iter().map(plus).collect::<Vec<_>>());
    let mut lists: Vec<_> = firsts.into_iter().map(|first| vec![first]).collect();
    for bit in 0..GROUP / 2 {
        let (growing, points): (Vec<_>, Vec<Element>) = (lists.iter_mut().zip(halves))
            .filter_map(|(list, (_, points))| Some((list, *points.get(bit)?)))
            .unzip();
        // Going from +P to −P is one addition of −2P.
        let steps = Element::add_pairs(points.iter().map(|&point| [-point; 2]));
        let pairs = (growing.iter().zip(steps))
            .flat_map(|(list, step)| list.iter().map(move |&sum| [sum, step]));
        let sums = Element::add_pairs(pairs);
        growing.into_iter().zip(sums.chunks(1 << bit)).for_each(|(list, new)| list.extend(new));
    }
    lists
}

/// The points to negate, as bits, if a sum in `front` is one in `back` or its negative.
fn meet(front: &[Element], back: &[Element]) -> Option<usize> {
    let x = |point| P256::coordinates(point).map(|(x, _)| x.montgomery_limbs());
    let places: HashMap<_, _> = back.iter().map(x).zip(0..).collect();
    let (i, j): (usize, usize) =
        front.iter().zip(0..).find_map(|(sum, i)| Some((i, *places.get(&x(sum))?)))?;
    // The front's points change sides, and the back's first point was added.
    let back_bits = if front[i] == back[j] { j << 1 } else { !(j << 1) };
    Some(!i & (front.len() - 1) | back_bits << front.len().ilog2())
}
