//! BLS12-381: arkworks' points, with blst for the multiplications in `G1`.

use ark_bls12_381::{Bls12_381, Fq, Fr, G1Affine, G1Projective, G2Affine, g1};
use ark_ec::pairing::Pairing;
use ark_ec::scalar_mul::glv::GLVConfig;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInt, BigInteger, Field, PrimeField, Zero};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use blst::{MultiPoint, blst_fp, blst_p1_affine};
use heirloom_curves::encode_scalar;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::protocol::scheme::powers;

pub(crate) const G1_LEN: usize = 48;
const SCALAR_BITS: usize = Fr::MODULUS_BIT_SIZE as usize;

/// `Σ scalars[i]·points[i]`, with each scalar in `bits` bits. A single term takes blst's
/// constant-time ladder, and more do not. No point may be the identity.
fn blst_sum(points: &[G1Affine], scalars: &[u8], bits: usize) -> G1Projective {
    // Both libraries keep a coordinate as the limbs of x·2^384, and use Jacobian coordinates.
    let limbs = |x: Fq| blst_fp { l: x.0.0 };
    let raw = points.iter().map(|point| blst_p1_affine { x: limbs(point.x), y: limbs(point.y) });
    let sum = Vec::from_iter(raw).mult(scalars, bits);
    let [x, y, z] = [sum.x, sum.y, sum.z].map(|x| Fq::new_unchecked(BigInt(x.l)));
    G1Projective::new_unchecked(x, y, z)
}

/// `scalar·point`, in time that does not depend on the scalar.
pub(crate) fn mul_secret(point: &G1Affine, scalar: &Fr) -> G1Projective {
    if point.is_zero() {
        return G1Projective::ZERO;
    }
    blst_sum(&[*point], &*Zeroizing::new(encode_scalar(scalar)), SCALAR_BITS)
}

/// [`mul_secret`] for each scalar, and the sum. There must be a point for each.
pub(crate) fn msm_secret(points: &[G1Affine], scalars: &[Fr]) -> G1Affine {
    let terms = points[..scalars.len()].par_iter().zip(scalars);
    terms.map(|(point, scalar)| mul_secret(point, scalar)).sum::<G1Projective>().into_affine()
}

/// `Σ scalars[i]·points[i]` by Pippenger's method. There must be a point for each scalar.
pub(crate) fn msm_vartime(points: &[G1Affine], scalars: &[Fr]) -> G1Projective {
    let mut bytes = Zeroizing::new(Vec::with_capacity(32 * scalars.len()));
    let mut kept = Vec::new();
    for (point, scalar) in points[..scalars.len()].iter().zip(scalars) {
        if !point.is_zero() {
            kept.push(*point);
            bytes.extend(encode_scalar(scalar));
        }
    }
    if kept.is_empty() { G1Projective::ZERO } else { blst_sum(&kept, &bytes, SCALAR_BITS) }
}

/// A public scalar as `±k₁ ± k₂·λ`, where `λ` costs one field multiplication and the two halves
/// share their doublings.
struct Twiddle {
    positive: [bool; 2],
    bytes: Vec<u8>,
    bits: usize,
}

impl Twiddle {
    fn new(scalar: Fr) -> Self {
        let (first, second) = g1::Config::scalar_decomposition(scalar);
        let bits = first.1.into_bigint().max(second.1.into_bigint()).num_bits().max(1) as usize;
        let low = |half: &Fr| encode_scalar(half).into_iter().take(bits.div_ceil(8));
        let bytes = low(&first.1).chain(low(&second.1)).collect();
        Self { positive: [first.0, second.0], bytes, bits }
    }

    fn mul_vartime(&self, point: G1Affine) -> G1Projective {
        if point.is_zero() {
            return G1Projective::ZERO;
        }
        let halves = [point, g1::Config::endomorphism_affine(&point)];
        let signed = [0, 1].map(|i| if self.positive[i] { halves[i] } else { -halves[i] });
        blst_sum(&signed, &self.bytes, self.bits)
    }
}

/// The polynomial with these coefficients at `1, root, root², …`, where `root` has order `size`,
/// a power of two. It takes `(size/2)·log size − size + 1` multiplications, all by public scalars.
pub(crate) fn fft(coefficients: &[G1Projective], size: usize, root: Fr) -> Vec<G1Projective> {
    let reversed = |i: usize| i.reverse_bits().unbounded_shr(usize::BITS - size.ilog2());
    let coefficient = |i| coefficients.get(reversed(i)).copied().unwrap_or_default();
    let mut points = Vec::from_iter((0..size).map(coefficient));
    let twiddles = Vec::from_iter(powers(root).take(size / 2).map(Twiddle::new));
    for half in (0..size.ilog2()).map(|layer| 1 << layer) {
        let upper = points.chunks(2 * half).flat_map(|block| &block[half..]).copied();
        let upper = G1Projective::normalize_batch(&Vec::from_iter(upper));
        let twist = |(i, point): (usize, G1Affine)| match i % half {
            0 => point.into(),
            j => twiddles[j * (size / (2 * half))].mul_vartime(point),
        };
        let products: Vec<G1Projective> = upper.into_par_iter().enumerate().map(twist).collect();
        for (i, product) in products.into_iter().enumerate() {
            let low = 2 * i - i % half;
            (points[low], points[low + half]) = (points[low] + product, points[low] - product);
        }
    }
    debug_assert_eq!(root.pow([size as u64]), Fr::ONE);
    points
}

/// Whether `e(product, G₂) = e(point, factor)`: `product` is `point` times the factor's logarithm.
pub(crate) fn is_multiple(product: G1Projective, point: G1Affine, factor: G2Affine) -> bool {
    Bls12_381::multi_pairing([product.into_affine(), -point], [G2Affine::generator(), factor])
        .is_zero()
}

/// Appends the standard compressed encodings.
pub(crate) fn write(points: &[impl CanonicalSerialize], out: &mut Vec<u8>) {
    for point in points {
        // Writing to a vector cannot fail.
        let _ = point.serialize_compressed(&mut *out);
    }
}

/// Takes a member of the prime-order subgroup off the front of `bytes`.
pub(crate) fn read<P: CanonicalDeserialize>(bytes: &mut &[u8]) -> Option<P> {
    P::deserialize_compressed(bytes).ok()
}
