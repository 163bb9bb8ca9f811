//! Computing `u·G + v·Q` outright, with affine additions batched across signatures.

use heirloom_curves::{FixedBaseTable, Group, msm_rows_vartime};

use crate::protocol::claim::{Claim, SignatureGroup, by_key};

pub(crate) fn generator_table<G: Group>() -> FixedBaseTable<G> {
    FixedBaseTable::new(&G::normalize(&[G::generator()])[0])
}

/// The verdicts on claims that all have one key, at 64 additions each once its table is built.
pub(crate) fn check_with_table<S: SignatureGroup>(claims: &[&Claim<S>]) -> Vec<bool> {
    let Some(first) = claims.first() else { return Vec::new() };
    let (us, vs): (Vec<_>, Vec<_>) = claims.iter().map(|claim| (claim.u, claim.v)).unzip();
    let key_parts = FixedBaseTable::<S>::new(&first.key.point).mul_many_vartime(&vs);
    S::nonces_match(claims, &S::normalize(&add_generator_parts::<S>(&us, key_parts)))
}

/// `Σ u·G + v·Q` over each group of claims.
pub(crate) fn group_sums<S: SignatureGroup>(groups: &[&[&Claim<S>]]) -> Vec<S::Point> {
    let mut keys = Vec::new();
    let mut term = |run: &[&Claim<S>]| {
        if keys.last() != Some(&run[0].key.point) {
            keys.push(run[0].key.point);
        }
        (keys.len() - 1, run.iter().map(|claim| claim.v).sum())
    };
    let rows: Vec<_> = groups.iter().map(|group| by_key(group).map(&mut term).collect()).collect();
    let us: Vec<_> = groups.iter().map(|group| group.iter().map(|claim| claim.u).sum()).collect();
    add_generator_parts::<S>(&us, msm_rows_vartime::<S>(&keys, &rows))
}

fn add_generator_parts<S: SignatureGroup>(
    us: &[S::Scalar],
    key_parts: Vec<S::Point>,
) -> Vec<S::Point> {
    let generator_parts = S::generator_table().mul_many_vartime(us);
    generator_parts.into_iter().zip(key_parts).map(|(a, b)| a + b).collect()
}
