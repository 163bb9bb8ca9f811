//! Merkle trees over rows of scalars. A tree may end in a *cap* of several nodes, which shortens its paths.

use ark_bls12_381::Fr;
use heirloom_curves::encode_scalar;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

pub(super) type Hash = [u8; 32];

pub(super) fn take<'b>(bytes: &mut &'b [u8], count: usize) -> Option<&'b [Hash]> {
    Some(bytes.split_off(..32 * count)?.as_chunks().0)
}

pub(super) fn leaf(row: &[Fr]) -> Hash {
    row.iter()
        .fold(Sha256::new_with_prefix([0]), |hash, own| hash.chain_update(encode_scalar(own)))
        .finalize()
        .into()
}

pub(super) fn node(children: &[Hash]) -> Hash {
    Sha256::new_with_prefix([1]).chain_update(children.as_flattened()).finalize().into()
}

/// Its levels, from the leaves up.
pub(super) struct Tree(Vec<Vec<Hash>>);

impl Tree {
    /// Both sizes are powers of two.
    pub(super) fn new<const WIDTH: usize>(
        leaves: usize,
        cap: usize,
        row: impl Fn(usize) -> [Fr; WIDTH] + Sync,
    ) -> Self {
        let mut levels: Vec<Vec<_>> =
            vec![(0..leaves).into_par_iter().map(|own| leaf(&row(own))).collect()];
        while let Some(top) = levels.last().filter(|own| own.len() > cap) {
            levels.push(top.par_chunks(2).map(node).collect());
        }
        Self(levels)
    }

    pub(super) fn cap(&self) -> &[Hash] {
        &self.0[self.0.len() - 1]
    }

    pub(super) fn write_path(&self, index: usize, out: &mut Vec<u8>) {
        (0..self.0.len() - 1).for_each(|level| out.extend(self.0[level][index >> level ^ 1]));
    }
}

/// Takes a path off `bytes`. `None` unless it shows `row` to be at `index`, among `leaves` under `cap`.
pub(super) fn verify(
    bytes: &mut &[u8],
    cap: &[Hash],
    leaves: usize,
    mut index: usize,
    row: &[Fr],
) -> Option<()> {
    let mut own = leaf(row);
    for &sibling in take(bytes, (leaves / cap.len()).ilog2() as usize)? {
        own = node(&if index & 1 == 0 { [own, sibling] } else { [sibling, own] });
        index >>= 1;
    }
    (*cap.get(index)? == own).then_some(())
}
