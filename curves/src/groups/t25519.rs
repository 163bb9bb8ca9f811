//! T-25519: the double-odd curve `y² = x(x² + ax + b)`, modulo its point `N = (0, 0)` of order two.
//!
//! Arithmetic runs on the short Weierstrass curve reached by `x ↦ x + a/3`.
//!
//! To encode, let `w = y/x` and `d = x − b/x`, so that `w² − a = x + b/x` and
//! `d² = (w² − a)² − 4b`. Adding `N` sends `x` to `b/x` and negates both. As `b` is not a square, `d`
//! is never zero, so exactly one of an element's two points has an even `d`; its `w` is the
//! encoding. As `a² − 4b` is not a square, no point has `w = 0`, which is left for the identity.

use ark_ff::{AdditiveGroup, Field, MontFp};

use crate::curve::{Affine, Curve, is_zero};
use crate::fields::vartime::{even_sqrts, is_odd};
use crate::fields::{Ed25519Base, T25519Base};
use crate::{decode_scalar, encode_scalar};

/// T-25519, whose scalars are Ed25519's coordinates, so that Ed25519 is native to proofs over it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct T25519;

pub(crate) const A: T25519Base =
    MontFp!("0x83d55b3ef1207cbb74ada704e61adf4dabaed20eae494cc45293fdcefdd1183d");
pub(crate) const B: T25519Base =
    MontFp!("0x341b58146036cb9911638f4cf4ac3bed671e867f1b14831c1af9cd915591b64c");
pub(crate) const A_THIRD: T25519Base =
    MontFp!("0xd69c73bfa5b57ee926e48d01a208f51901af715cc32775af86ba60d3a8314381");
const HALF: T25519Base =
    MontFp!("0x7fffffffffffffffffffffffffffffff5657e081e6cb45129066c92afeb0ac92");

impl Curve for T25519 {
    type Base = T25519Base;
    type Exponent = Ed25519Base;
    const CURVE_NAME: &'static str = "T-25519";
    const BYTES: usize = 32;
    const COEFF_A: T25519Base =
        MontFp!("0x994c37f935431177a4ded03bae71415aa615a92d80083064b78b1d08e1bafea9");
    const COEFF_B: T25519Base =
        MontFp!("0x4edb5965a098f39ecf0ec7398cab0b275073a1d6375436d696cb69b1a278d5c8");
    const A_IS_MINUS_THREE: bool = false;
    const TORSION_DOUBLINGS: u32 = 1;
    /// The point with `x = 1` and an even y on the double-odd curve.
    const BASE_POINT: Affine<Self> = Affine {
        x: MontFp!("0xd69c73bfa5b57ee926e48d01a208f51901af715cc32775af86ba60d3a8314382"),
        y: MontFp!("0x9b4d37c01efa2811e7d1c3218080a33676acf6b031078f7987914c7c38b300b4"),
    };

    fn compress(point: &Affine<Self>, out: &mut Vec<u8>) {
        // Both infinity and N have y = 0 here, and so w = 0.
        let x = point.x - A_THIRD;
        let x_inverse = x.inverse().unwrap_or_default();
        let (w, d) = (point.y * x_inverse, x - B * x_inverse);
        out.extend(encode_scalar(&if is_odd(&d) { -w } else { w }));
    }

    fn decompress(bytes: &[u8]) -> Option<Affine<Self>> {
        Self::decompress_all(&[bytes])?.pop()
    }

    fn decompress_all(encodings: &[&[u8]]) -> Option<Vec<Affine<Self>>> {
        let read = |&bytes: &&[u8]| decode_scalar(bytes.try_into().ok()?);
        let ratios: Vec<T25519Base> = encodings.iter().map(read).collect::<Option<_>>()?;
        let d_squared = |w: &T25519Base| match is_zero(w) {
            true => T25519Base::ZERO,
            false => (w.square() - A).square() - B.double().double(),
        };
        let roots = even_sqrts(&ratios.iter().map(d_squared).collect::<Vec<_>>())?;
        let point = |(w, d): (T25519Base, T25519Base)| {
            let x = (w.square() - A + d) * HALF;
            if is_zero(&w) { Affine::INFINITY } else { Affine { x: x + A_THIRD, y: w * x } }
        };
        Some(ratios.into_iter().zip(roots).map(point).collect())
    }
}
