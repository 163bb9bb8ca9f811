//! Terms that stand in for a witness's zeros, which a multi-scalar multiplication would skip.
//!
//! Without them a short message, whose capacity is mostly zeros, is committed sooner than a long
//! one. Their bases are known multiples of the blinding generator, so their sum is cheap to take back.

use ark_ff::{AdditiveGroup, Field, PrimeField};
use heirloom_curves::{Group, msm_small_vartime, msm_vartime};
use heirloom_r1cs::{Size, Value};
use zeroize::{Zeroize, Zeroizing};

use crate::generators::Generators;

/// For column `i`: `i + 1` times the blinding generator, and a full and a 62-bit scalar, which only
/// have to look random.
pub(crate) struct Decoys<G: Group>(Vec<(G::Affine, G::Scalar, i64)>);

impl<G: Group> Decoys<G> {
    pub(crate) fn new(blinding: G::Affine, width: usize) -> Self {
        let step = G::Point::from(blinding);
        let bases =
            Vec::from_iter(std::iter::successors(Some(step), |&own| Some(own + step)).take(width));
        let scalars = std::iter::successors(Some(G::Scalar::from(u128::MAX / 7)), |own| {
            Some(own.square() + G::Scalar::ONE)
        });
        let decoy = |(base, scalar): (_, G::Scalar)| {
            (base, scalar, (scalar.into_bigint().as_ref()[0] >> 2) as i64)
        };
        Self(G::normalize(&bases).into_iter().zip(scalars).map(decoy).collect())
    }
}

impl<G: Group> Generators<G> {
    /// The commitment to a row, less the bits that are set. Every other value costs a term of its
    /// declared size.
    pub(crate) fn commit_evenly(
        &self,
        row: impl ExactSizeIterator<Item = (Value<G::Scalar>, Size)>,
    ) -> G::Point {
        let (tables, length) = (self.tables(), row.len());
        let (mut small, mut full) = (Terms::<G, _>::new(length), Terms::<G, _>::new(length));
        let (mut small_excess, mut full_excess) = (0i128, G::Scalar::ZERO);
        for (column, (value, size)) in row.enumerate() {
            let (base, (decoy, scalar, integer)) = (self.columns[column], tables.decoys.0[column]);
            let counts = [small.bases.len(), full.bases.len()];
            match value {
                Value::Int(0) => {}
                Value::Int(1) if size == Size::Bit => {}
                Value::Int(own) => small.push(base, own),
                Value::Field(own) if own == G::Scalar::ZERO => {}
                Value::Field(own) => full.push(base, own),
            }
            match size {
                Size::Small(bits) if small.bases.len() == counts[0] => {
                    let own = integer >> 62u8.saturating_sub(bits) | 1;
                    small.push(decoy, own);
                    small_excess += i128::from(own) * (column as i128 + 1);
                }
                Size::Full if full.bases.len() == counts[1] => {
                    full.push(decoy, scalar);
                    full_excess += scalar * G::Scalar::from(column as u64 + 1);
                }
                _ => {}
            }
        }
        let excess = tables.blinding.mul_vartime(&(full_excess + G::Scalar::from(small_excess)));
        msm_small_vartime::<G>(&small.bases, &small.scalars)
            + msm_vartime::<G>(&full.bases, &full.scalars)
            - excess
    }
}

/// Its bases show where the zeros are, so they are wiped too.
struct Terms<G: Group, S: Zeroize> {
    bases: Zeroizing<Vec<G::Affine>>,
    scalars: Zeroizing<Vec<S>>,
}

impl<G: Group, S: Zeroize> Terms<G, S> {
    fn new(most: usize) -> Self {
        Self { bases: Vec::with_capacity(most).into(), scalars: Vec::with_capacity(most).into() }
    }

    fn push(&mut self, base: G::Affine, scalar: S) {
        self.bases.push(base);
        self.scalars.push(scalar);
    }
}
