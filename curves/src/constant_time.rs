//! Arithmetic on long-term secrets, delegated to the `p256` and `curve25519-dalek` crates.

use std::ops::{Add, Sub};

use ark_ff::{Field, PrimeField};
use curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint};
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::traits::MultiscalarMul;
use p256::ProjectivePoint;
use p256::elliptic_curve::group::Group as _;
use p256::elliptic_curve::ops::{LinearCombination, Reduce};
use p256::elliptic_curve::point::AffineCoordinates;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::{Zeroize, Zeroizing};

use crate::fields::{Ed25519Scalar, P256Base, P256Scalar};
use crate::groups::ed25519::decompress_on_curve;
use crate::{Affine, Ed25519, Group, P256, Point, Ristretto, decode_scalar, encode_scalar};

/// A group with multiplication whose timing does not depend on the scalars.
///
/// A [`Group::Point`] is treated as public, results included: it is converted in variable time.
/// Where a product must itself stay secret, as `x·G` does inside `x·G + r·K`, compute the whole sum
/// with [`Self::msm_secret`], or keep it as a [`Self::Secret`].
pub trait ConstantTimeGroup: Group {
    /// An element that must stay secret. No operation on it branches, whatever the operands. The
    /// default is the identity.
    type Secret: Copy
        + Default
        + Send
        + Sync
        + Add<Output = Self::Secret>
        + Sub<Output = Self::Secret>
        + ConditionallySelectable
        + ConstantTimeEq
        + Zeroize;

    /// The same element as a secret. On [`P256`] the timing shows only whether it is the identity;
    /// on the other groups the point must be public.
    fn conceal(point: &Self::Affine) -> Self::Secret;

    /// The same element, now public.
    fn reveal(point: &Self::Secret) -> Self::Point;

    /// `Σ scalars[i]·points[i]`, with the doublings shared.
    ///
    /// # Panics
    ///
    /// If the lengths differ.
    fn combine(points: &[Self::Secret], scalars: &[Self::Scalar]) -> Self::Secret;

    /// `Σ scalars[i]·points[i]`.
    ///
    /// # Panics
    ///
    /// If the lengths differ.
    fn msm_secret(points: &[Self::Point], scalars: &[Self::Scalar]) -> Self::Point {
        let points: Vec<_> = Self::normalize(points).iter().map(Self::conceal).collect();
        Self::reveal(&Self::combine(&points, scalars))
    }

    /// `scalar · point`.
    fn mul_secret(point: &Self::Point, scalar: &Self::Scalar) -> Self::Point {
        Self::msm_secret(&[*point], std::slice::from_ref(scalar))
    }

    /// `scalar` times the generator, from precomputed tables.
    fn mul_generator_secret(scalar: &Self::Scalar) -> Self::Point;

    /// The encodings of [`Self::mul_generator_secret`] of each scalar, one after another.
    fn encode_generator_multiples(scalars: &[Self::Scalar]) -> Vec<u8> {
        let points = Vec::from_iter(scalars.iter().map(Self::mul_generator_secret));
        let mut bytes = Vec::new();
        Self::normalize(&points).iter().for_each(|point| Self::encode(point, &mut bytes));
        bytes
    }
}

impl ConstantTimeGroup for P256 {
    type Secret = ProjectivePoint;

    fn conceal(point: &Affine<Self>) -> ProjectivePoint {
        let big_endian = |coordinate: P256Base| {
            let mut bytes = p256::FieldBytes::from(encode_scalar(&coordinate));
            bytes.reverse();
            bytes
        };
        Self::coordinates(point).map_or(ProjectivePoint::IDENTITY, |(x, y)| {
            let point = p256::AffinePoint::from_coordinates(&big_endian(x), &big_endian(y));
            agreed(point.into_option()).into()
        })
    }

    fn reveal(point: &ProjectivePoint) -> Point<Self> {
        let point = point.to_affine();
        if point.is_identity().into() {
            return Self::identity();
        }
        let [x, y] = [point.x(), point.y()].map(|mut bytes| {
            bytes.reverse();
            agreed(decode_scalar(&bytes.into()))
        });
        agreed(Self::from_coordinates(x, y)).into()
    }

    fn combine(points: &[ProjectivePoint], scalars: &[P256Scalar]) -> ProjectivePoint {
        let terms = &mut terms(points, scalars);
        p256_sum::<32>(terms) + p256_sum::<8>(terms) + p256_sum::<2>(terms) + p256_sum::<1>(terms)
    }

    fn mul_generator_secret(scalar: &P256Scalar) -> Point<Self> {
        Self::reveal(&ProjectivePoint::mul_by_generator(&p256_scalar(scalar)))
    }
}

/// Takes terms `N` at a time while there are that many. Given a slice instead of an array, `p256`
/// would leave the scalars' digits on the heap.
fn p256_sum<'a, const N: usize>(
    terms: &mut impl ExactSizeIterator<Item = (&'a ProjectivePoint, &'a P256Scalar)>,
) -> ProjectivePoint {
    let mut sum = ProjectivePoint::IDENTITY;
    while terms.len() >= N {
        let mut group = [(ProjectivePoint::IDENTITY, p256::Scalar::ZERO); N];
        for (slot, (point, scalar)) in group.iter_mut().zip(&mut *terms) {
            *slot = (*point, *p256_scalar(scalar));
        }
        sum += ProjectivePoint::lincomb(&group);
        group.zeroize();
    }
    sum
}

impl ConstantTimeGroup for Ristretto {
    type Secret = RistrettoPoint;

    fn conceal(point: &Affine<Self>) -> RistrettoPoint {
        agreed(CompressedRistretto(export::<Self>(point)).decompress())
    }

    fn reveal(point: &RistrettoPoint) -> Point<Self> {
        agreed(Self::decode(point.compress().as_bytes())).into()
    }

    fn combine(points: &[RistrettoPoint], scalars: &[Ed25519Scalar]) -> RistrettoPoint {
        dalek_sum(points, scalars)
    }

    fn mul_generator_secret(scalar: &Ed25519Scalar) -> Point<Self> {
        Self::reveal(&RistrettoPoint::mul_base(&dalek_scalar(scalar)))
    }

    /// The encoding of a double needs no square root, so all of these share one inversion.
    fn encode_generator_multiples(scalars: &[Ed25519Scalar]) -> Vec<u8> {
        let half =
            Ed25519Scalar::from(Ed25519Scalar::MODULUS_MINUS_ONE_DIV_TWO) + Ed25519Scalar::ONE;
        let halves = scalars.iter().map(|k| RistrettoPoint::mul_base(&dalek_scalar(&(half * k))));
        let encodings = RistrettoPoint::double_and_compress_batch(&Vec::from_iter(halves));
        encodings.iter().flat_map(CompressedRistretto::to_bytes).collect()
    }
}

impl ConstantTimeGroup for Ed25519 {
    type Secret = EdwardsPoint;

    fn conceal(point: &Affine<Self>) -> EdwardsPoint {
        agreed(CompressedEdwardsY(export::<Self>(point)).decompress())
    }

    // Sums of members are members, so the results need no subgroup check.
    fn reveal(point: &EdwardsPoint) -> Point<Self> {
        agreed(decompress_on_curve(point.compress().0)).into()
    }

    fn combine(points: &[EdwardsPoint], scalars: &[Ed25519Scalar]) -> EdwardsPoint {
        dalek_sum(points, scalars)
    }

    fn mul_generator_secret(scalar: &Ed25519Scalar) -> Point<Self> {
        Self::reveal(&EdwardsPoint::mul_base(&dalek_scalar(scalar)))
    }
}

fn dalek_sum<P: MultiscalarMul<Point = P>>(points: &[P], scalars: &[Ed25519Scalar]) -> P {
    P::multiscalar_mul(terms(points, scalars).map(|(_, scalar)| *dalek_scalar(scalar)), points)
}

fn p256_scalar(scalar: &P256Scalar) -> Zeroizing<p256::Scalar> {
    let bytes = Zeroizing::new(encode_scalar(scalar));
    Zeroizing::new(p256::Scalar::reduce(&*Zeroizing::new(p256::U256::from_le_slice(&*bytes))))
}

fn dalek_scalar(scalar: &Ed25519Scalar) -> Zeroizing<curve25519_dalek::Scalar> {
    let bytes = Zeroizing::new(encode_scalar(scalar));
    Zeroizing::new(curve25519_dalek::Scalar::from_bytes_mod_order(*bytes))
}

fn terms<'a, P, S>(
    points: &'a [P],
    scalars: &'a [S],
) -> impl ExactSizeIterator<Item = (&'a P, &'a S)> {
    assert_eq!(points.len(), scalars.len(), "there must be one scalar for each point");
    points.iter().zip(scalars)
}

fn export<G: Group>(point: &G::Affine) -> [u8; 32] {
    let mut bytes = Vec::new();
    G::encode(point, &mut bytes);
    agreed(bytes.try_into().ok())
}

#[expect(clippy::expect_used, reason = "the bytes were just encoded from a valid element")]
fn agreed<T>(decoded: Option<T>) -> T {
    decoded.expect("both implementations of the group use the same encoding")
}
