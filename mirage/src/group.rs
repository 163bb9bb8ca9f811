//! blst's arithmetic and encodings on arkworks' points.
//!
//! Both libraries keep a coordinate as six limbs of `x·2^384`, use Jacobian coordinates, and write
//! the affine identity as `(0, 0)`, so a conversion is a copy.

use ark_bls12_381::{Fq, Fq2, G1Affine, G2Affine, g1, g2};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ff::{BigInt, BigInteger, PrimeField};
use blst::{MultiPoint, blst_fp, blst_fp2, blst_fp12, blst_p1_affine, blst_p2_affine};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::Fr;

/// The curve of `G1` or of `G2`.
pub(crate) trait Curve: SWCurveConfig<ScalarField = Fr> {
    /// blst's affine point.
    type Raw: Copy + Default + Send + Sync;
    /// The length of a compressed point; an uncompressed one has twice as many bytes.
    const LEN: usize;

    fn raw(point: &Affine<Self>) -> Self::Raw;
    /// The sum of one or more points.
    fn sum(points: &[Self::Raw]) -> Projective<Self>;
    /// One or more points times little-endian scalars of `bits` bits, each padded to whole bytes.
    fn pippenger(points: &[Self::Raw], scalars: &[u8], bits: usize) -> Projective<Self>;
    fn compress(point: &Affine<Self>, out: &mut Vec<u8>);
    fn write_uncompressed(point: &Affine<Self>, out: &mut Vec<u8>);
    /// Reads a compressed point of the prime-order subgroup, other than the identity.
    fn decompress_member(bytes: &[u8]) -> Option<Affine<Self>>;
    /// Reads a compressed point of the curve, other than the identity, with no subgroup check.
    fn decompress_on_curve(bytes: &[u8]) -> Option<Affine<Self>>;
    /// Reads an uncompressed point of the curve, which may lie outside the subgroup.
    fn read_on_curve(bytes: &[u8]) -> Option<Affine<Self>>;
}

macro_rules! curve {
    ($config:ty, $raw:ident, $encoded:ty, $len:literal, $to_raw:ident, $from_raw:ident) => {
        impl Curve for $config {
            type Raw = $raw;
            const LEN: usize = $len;

            fn raw(point: &Affine<Self>) -> $raw {
                $raw { x: $to_raw(point.x), y: $to_raw(point.y) }
            }

            fn sum(points: &[$raw]) -> Projective<Self> {
                let sum = MultiPoint::add(points);
                Projective::new_unchecked($from_raw(sum.x), $from_raw(sum.y), $from_raw(sum.z))
            }

            fn pippenger(points: &[$raw], scalars: &[u8], bits: usize) -> Projective<Self> {
                let sum = points.mult(scalars, bits);
                Projective::new_unchecked($from_raw(sum.x), $from_raw(sum.y), $from_raw(sum.z))
            }

            fn compress(point: &Affine<Self>, out: &mut Vec<u8>) {
                out.extend(<$encoded>::from(Self::raw(point)).compress());
            }

            fn write_uncompressed(point: &Affine<Self>, out: &mut Vec<u8>) {
                out.extend(<$encoded>::from(Self::raw(point)).serialize());
            }

            fn decompress_member(bytes: &[u8]) -> Option<Affine<Self>> {
                let point = <$encoded>::uncompress(bytes).ok()?;
                point.validate().ok()?;
                let $raw { x, y } = point.into();
                Some(Affine::new_unchecked($from_raw(x), $from_raw(y)))
            }

            fn decompress_on_curve(bytes: &[u8]) -> Option<Affine<Self>> {
                let $raw { x, y } = <$encoded>::uncompress(bytes).ok()?.into();
                Some(Affine::new_unchecked($from_raw(x), $from_raw(y))).filter(|p| !p.is_zero())
            }

            fn read_on_curve(bytes: &[u8]) -> Option<Affine<Self>> {
                let $raw { x, y } = <$encoded>::deserialize(bytes).ok()?.into();
                Some(Affine::new_unchecked($from_raw(x), $from_raw(y)))
            }
        }
    };
}

// blst's safe encodings belong to its signature keys, which are bare points.
curve!(g1::Config, blst_p1_affine, blst::min_pk::PublicKey, 48, raw_fq, fq);
curve!(g2::Config, blst_p2_affine, blst::min_sig::PublicKey, 96, raw_fq2, fq2);

fn raw_fq(x: Fq) -> blst_fp {
    blst_fp { l: x.0.0 }
}

fn fq(x: blst_fp) -> Fq {
    Fq::new_unchecked(BigInt(x.l))
}

fn raw_fq2(x: Fq2) -> blst_fp2 {
    blst_fp2 { fp: [raw_fq(x.c0), raw_fq(x.c1)] }
}

fn fq2(x: blst_fp2) -> Fq2 {
    Fq2::new(fq(x.fp[0]), fq(x.fp[1]))
}

/// `scalar · point`, by blst's constant-time ladder.
pub(crate) fn times<C: Curve>(point: &Affine<C>, scalar: &Fr) -> Projective<C> {
    let bytes = Zeroizing::new(scalar.into_bigint().to_bytes_le());
    C::pippenger(&[C::raw(point)], &bytes, Fr::MODULUS_BIT_SIZE as usize)
}

/// The product of the pairings of `pairs`, before the final exponentiation.
pub(crate) fn miller_loop(pairs: &[(G1Affine, G2Affine)]) -> blst_fp12 {
    /// How many loops blst runs with shared squarings.
    const SHARED: usize = 16;
    // blst's loop mishandles the identity, whose pairings are one.
    let pairs = pairs.iter().filter(|(p, q)| !p.is_zero() && !q.is_zero());
    let (left, right): (Vec<_>, Vec<_>) =
        pairs.map(|(p, q)| (g1::Config::raw(p), g2::Config::raw(q))).unzip();
    let chunks = left.par_chunks(SHARED).zip(right.par_chunks(SHARED));
    chunks.map(|(p, q)| blst_fp12::miller_loop_n(q, p)).reduce(blst_fp12::default, |x, y| x * y)
}
