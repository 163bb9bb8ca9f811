//! Multiplication by the textbook methods.

use ark_ff::{BigInteger, PrimeField};

use crate::curve::Curve;
use crate::{Affine, Field256, Group, Point};

pub(crate) fn mul<C: Curve>(point: &Point<C>, scalar: &impl Field256) -> Point<C> {
    let bits = scalar.into_bigint().to_bits_be();
    bits.iter()
        .fold(Point::INFINITY, |sum, &bit| if bit { sum.double() + *point } else { sum.double() })
}

/// `Σ scalars[i]·bases[i]`.
pub fn msm_vartime<G: Group>(bases: &[G::Affine], scalars: &[G::Scalar]) -> G::Point {
    let scalars: Vec<_> = scalars.iter().map(|k| k.into_bigint()).collect();
    let mut sum = Point::<G>::INFINITY;
    for bit in (0..256).rev() {
        sum = sum.double();
        for (base, _) in G::curve_points(bases).iter().zip(&scalars).filter(|(_, k)| k.get_bit(bit))
        {
            sum = sum.add_affine(base);
        }
    }
    G::from_curve_point(sum)
}

/// `Σ scalars[i]·bases[i]`.
pub fn msm_small_vartime<G: Group>(bases: &[G::Affine], scalars: &[i64]) -> G::Point {
    msm_vartime::<G>(bases, &scalars.iter().map(|&k| k.into()).collect::<Vec<_>>())
}

/// Sums of subsets of fixed bases.
pub struct SubsetTable<G: Group>(Vec<Affine<G>>);

impl<G: Group> SubsetTable<G> {
    /// Prepares the bases.
    pub fn new(bases: &[G::Affine]) -> Self {
        Self(G::curve_points(bases).to_vec())
    }

    /// One sum per row of `ceil(bases/8)` bytes; bit j of byte i selects base 8i + j.
    pub fn sum_rows_vartime(&self, rows: &[u8]) -> Vec<G::Point> {
        let sum = |row: &[u8]| {
            let chosen = self.0.iter().enumerate().filter(|(i, _)| row[i / 8] >> (i % 8) & 1 == 1);
            G::from_curve_point(chosen.fold(Point::INFINITY, |sum, (_, base)| sum.add_affine(base)))
        };
        rows.chunks(self.0.len().div_ceil(8)).map(sum).collect()
    }
}

/// Multi-scalar multiplication over fixed bases.
pub struct MultiBaseTable<G: Group>(Vec<G::Affine>);

impl<G: Group> MultiBaseTable<G> {
    /// Prepares the bases.
    pub fn new(bases: &[G::Affine]) -> Self {
        Self(bases.to_vec())
    }

    /// `Σ scalars[i]·bases[i]` over the first `scalars.len()` bases.
    pub fn msm_vartime(&self, scalars: &[G::Scalar]) -> G::Point {
        msm_vartime::<G>(&self.0[..scalars.len()], scalars)
    }
}

/// Multiples of one fixed base.
pub struct FixedBaseTable<G: Group>(G::Affine);

impl<G: Group> FixedBaseTable<G> {
    /// Prepares the base.
    pub fn new(base: &G::Affine) -> Self {
        Self(*base)
    }

    /// `k · base`.
    pub fn mul_vartime(&self, k: &G::Scalar) -> G::Point {
        G::mul_vartime(&self.0.into(), k)
    }

    /// `k · base` for each `k`.
    pub fn mul_many_vartime(&self, ks: &[G::Scalar]) -> Vec<G::Point> {
        ks.iter().map(|k| self.mul_vartime(k)).collect()
    }
}

#[test]
fn generators_have_the_stated_order() {
    fn check<G: Group>() {
        let point: G::Point = G::hash_to_group_vartime(b"test", 0).into();
        for point in [point, G::generator()] {
            assert_eq!(G::mul_vartime(&point, &(-1).into()), -point);
        }
    }
    check::<crate::P256>();
    check::<crate::T256>();
}
