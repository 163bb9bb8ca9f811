//! Multi-scalar multiplication that pays for each scalar by its size.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{BigInt, BigInteger, PrimeField, Zero};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::Fr;
use crate::group::Curve;

/// The bits in the magnitudes of each class. Half the modulus fits the last.
const WIDTHS: [usize; 7] = [1, 8, 16, 32, 64, 128, 254];
/// Fewer terms than this are not worth a second thread.
const LEAST_CHUNK: usize = 512;

/// `Σ scalar · point` over all of `parts`. One long sum is cheaper than several short ones.
pub(crate) fn msm_vartime<C: Curve>(parts: &[(&[Affine<C>], &[Fr])]) -> Projective<C> {
    assert!(parts.iter().all(|(points, scalars)| points.len() == scalars.len()));
    let terms = || {
        let all = parts.iter().flat_map(|&(points, scalars)| points.iter().zip(scalars));
        all.filter(|(point, scalar)| !point.is_zero() && !scalar.is_zero())
            .map(|(point, scalar)| (point, Signed::new(scalar)))
    };
    // Counting first means that no list of secrets is ever moved by growing.
    let mut counts = [0; WIDTHS.len()];
    terms().for_each(|(_, scalar)| counts[scalar.class()] += 1);
    let mut classes: Vec<Class<C>> = WIDTHS.into_iter().zip(counts).map(Class::new).collect();
    terms().for_each(|(point, scalar)| classes[scalar.class()].push(point, &scalar));
    classes.retain(|class| !class.points.is_empty());
    classes.par_iter().map(Class::sum).sum()
}

/// The representative of a scalar that is nearest to zero.
struct Signed {
    magnitude: BigInt<4>,
    negative: bool,
}

impl Signed {
    fn new(scalar: &Fr) -> Self {
        let value = scalar.into_bigint();
        let mut opposite = Fr::MODULUS;
        opposite.sub_with_borrow(&value);
        Self { magnitude: value.min(opposite), negative: opposite < value }
    }

    fn class(&self) -> usize {
        let bits = self.magnitude.num_bits() as usize;
        WIDTHS.partition_point(|&width| width < bits)
    }
}

/// The terms whose magnitudes have at most `bits` bits, with their signs moved to the points.
struct Class<C: Curve> {
    bits: usize,
    points: Vec<C::Raw>,
    scalars: Zeroizing<Vec<u8>>,
}

impl<C: Curve> Class<C> {
    fn new((bits, count): (usize, usize)) -> Self {
        let scalars = Zeroizing::new(Vec::with_capacity(count * bits.div_ceil(8)));
        Self { bits, points: Vec::with_capacity(count), scalars }
    }

    fn push(&mut self, point: &Affine<C>, scalar: &Signed) {
        self.points.push(C::raw(&if scalar.negative { -*point } else { *point }));
        let bytes = scalar.magnitude.0.map(u64::to_le_bytes);
        self.scalars.extend_from_slice(&bytes.as_flattened()[..self.bits.div_ceil(8)]);
    }

    fn sum(&self) -> Projective<C> {
        let chunk = self.points.len().div_ceil(rayon::current_num_threads()).max(LEAST_CHUNK);
        let scalars = self.scalars.par_chunks(chunk * self.bits.div_ceil(8));
        let sum = |(points, scalars)| match self.bits {
            1 => C::sum(points),
            bits => C::pippenger(points, scalars, bits),
        };
        self.points.par_chunks(chunk).zip(scalars).map(sum).sum()
    }
}

impl<C: Curve> Drop for Class<C> {
    /// Which points are here tells which bits of the witness are set.
    fn drop(&mut self) {
        self.points.fill(C::Raw::default());
        std::hint::black_box(&self.points);
    }
}
