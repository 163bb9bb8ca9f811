//! Multiplication by long-term secrets, delegated to the `p256` and `curve25519-dalek` crates.

use ark_ff::{Field, PrimeField};
use curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint};
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use p256::elliptic_curve::group::{Group as _, GroupEncoding};
use p256::elliptic_curve::ops::Reduce;
use zeroize::Zeroizing;

use crate::fields::{Ed25519Scalar, P256Scalar};
use crate::groups::ed25519::decompress_on_curve;
use crate::{Ed25519, Group, P256, Point, Ristretto, encode_scalar};

/// A group with multiplication whose timing does not depend on the scalars.
///
/// Points are treated as public, results included: they are converted in variable time. Where a
/// product must itself stay secret, as `x·G` does inside `x·G + r·K`, compute the whole sum with
/// [`Self::msm_secret`].
pub trait ConstantTimeGroup: Group {
    /// `Σ scalars[i]·points[i]`.
    ///
    /// # Panics
    ///
    /// If the lengths differ.
    fn msm_secret(points: &[Self::Point], scalars: &[Self::Scalar]) -> Self::Point;

    /// `scalar · point`.
    fn mul_secret(point: &Self::Point, scalar: &Self::Scalar) -> Self::Point {
        Self::msm_secret(&[*point], std::slice::from_ref(scalar))
    }

    /// `scalar` times the generator, from precomputed tables.
    fn mul_generator_secret(scalar: &Self::Scalar) -> Self::Point;

    /// The encodings of [`Self::mul_generator_secret`] of each scalar, one after another.
    fn encode_generator_multiples(scalars: &[Self::Scalar]) -> Vec<u8> {
        encode_all::<Self>(&Vec::from_iter(scalars.iter().map(Self::mul_generator_secret)))
    }
}

impl ConstantTimeGroup for P256 {
    fn msm_secret(points: &[Point<Self>], scalars: &[P256Scalar]) -> Point<Self> {
        let sum: p256::ProjectivePoint = terms::<Self, 33>(points, scalars)
            .map(|(bytes, scalar)| {
                let point = p256::ProjectivePoint::from_bytes(&bytes.into());
                agreed(point.into_option()) * *p256_scalar(scalar)
            })
            .sum();
        import::<Self>(&sum.to_bytes())
    }

    fn mul_generator_secret(scalar: &P256Scalar) -> Point<Self> {
        import::<Self>(&p256::ProjectivePoint::mul_by_generator(&p256_scalar(scalar)).to_bytes())
    }
}

impl ConstantTimeGroup for Ristretto {
    fn msm_secret(points: &[Point<Self>], scalars: &[Ed25519Scalar]) -> Point<Self> {
        let sum: RistrettoPoint = terms::<Self, 32>(points, scalars)
            .map(|(bytes, scalar)| {
                agreed(CompressedRistretto(bytes).decompress()) * *dalek_scalar(scalar)
            })
            .sum();
        import::<Self>(sum.compress().as_bytes())
    }

    fn mul_generator_secret(scalar: &Ed25519Scalar) -> Point<Self> {
        import::<Self>(RistrettoPoint::mul_base(&dalek_scalar(scalar)).compress().as_bytes())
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

// Sums of members are members, so the results need no subgroup check.
impl ConstantTimeGroup for Ed25519 {
    fn msm_secret(points: &[Point<Self>], scalars: &[Ed25519Scalar]) -> Point<Self> {
        let sum: EdwardsPoint = terms::<Self, 32>(points, scalars)
            .map(|(bytes, scalar)| {
                agreed(CompressedEdwardsY(bytes).decompress()) * *dalek_scalar(scalar)
            })
            .sum();
        agreed(decompress_on_curve(sum.compress().0)).into()
    }

    fn mul_generator_secret(scalar: &Ed25519Scalar) -> Point<Self> {
        let product = EdwardsPoint::mul_base(&dalek_scalar(scalar));
        agreed(decompress_on_curve(product.compress().0)).into()
    }
}

fn p256_scalar(scalar: &P256Scalar) -> Zeroizing<p256::Scalar> {
    let bytes = Zeroizing::new(encode_scalar(scalar));
    Zeroizing::new(p256::Scalar::reduce(&*Zeroizing::new(p256::U256::from_le_slice(&*bytes))))
}

fn dalek_scalar(scalar: &Ed25519Scalar) -> Zeroizing<curve25519_dalek::Scalar> {
    let bytes = Zeroizing::new(encode_scalar(scalar));
    Zeroizing::new(curve25519_dalek::Scalar::from_bytes_mod_order(*bytes))
}

/// Pairs each point's encoding with its scalar.
fn terms<'a, G: Group, const LEN: usize>(
    points: &[G::Point],
    scalars: &'a [G::Scalar],
) -> impl Iterator<Item = ([u8; LEN], &'a G::Scalar)> {
    assert_eq!(points.len(), scalars.len(), "there must be one scalar for each point");
    encode_all::<G>(points).as_chunks().0.to_vec().into_iter().zip(scalars)
}

fn encode_all<G: Group>(points: &[G::Point]) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::normalize(points).iter().for_each(|point| G::encode(point, &mut bytes));
    bytes
}

fn import<G: Group>(bytes: &[u8]) -> G::Point {
    agreed(G::decode(bytes)).into()
}

#[expect(clippy::expect_used, reason = "the bytes were just encoded from a valid element")]
fn agreed<T>(decoded: Option<T>) -> T {
    decoded.expect("both implementations of the group use the same encoding")
}
