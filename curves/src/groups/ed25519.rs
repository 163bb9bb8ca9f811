//! The prime-order subgroup of edwards25519, in the encoding of RFC 8032.
//!
//! Arithmetic runs on the same short Weierstrass form as Ristretto's. Only points of the subgroup
//! are ever let in, so each element has one representative.

use ark_ff::{AdditiveGroup, Field};
use curve25519_dalek::edwards::CompressedEdwardsY;

use super::ristretto::{A_THIRD, C, EDWARDS_D, ONE, Ristretto};
use crate::curve::{Affine, Curve, is_zero};
use crate::fields::vartime::{even_sqrt, is_odd};
use crate::fields::{Ed25519Base, Ed25519Scalar};
use crate::{decode_scalar, encode_scalar};

/// The group of Ed25519 signatures. Decoding refuses points of small or mixed order, at the cost
/// of one multiplication.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ed25519;

impl Ed25519 {
    /// The Edwards coordinates `(x, y)`. The identity is `(0, 1)`.
    pub(crate) fn coordinates(point: &Affine<Self>) -> (Ed25519Base, Ed25519Base) {
        let (u, v) = (point.x - A_THIRD, point.y);
        // The denominator vanishes only at the identity: v = 0 has order two, and u = −1 is off
        // the curve.
        (v * (u + ONE)).inverse().map_or((Ed25519Base::ZERO, ONE), |inverse| {
            (C * u * (u + ONE) * inverse, (u - ONE) * v * inverse)
        })
    }
}

impl Curve for Ed25519 {
    type Base = Ed25519Base;
    type Exponent = Ed25519Scalar;
    const CURVE_NAME: &'static str = "edwards25519";
    const BYTES: usize = 32;
    const COEFF_A: Ed25519Base = Ristretto::COEFF_A;
    const COEFF_B: Ed25519Base = Ristretto::COEFF_B;
    const A_IS_MINUS_THREE: bool = false;
    const TORSION_DOUBLINGS: u32 = 0;
    const CLEARING_DOUBLINGS: u32 = 3;
    const BASE_POINT: Affine<Self> =
        Affine { x: Ristretto::BASE_POINT.x, y: Ristretto::BASE_POINT.y };

    fn compress(point: &Affine<Self>, out: &mut Vec<u8>) {
        let (x, y) = Self::coordinates(point);
        let mut bytes = encode_scalar(&y);
        bytes[31] |= u8::from(is_odd(&x)) << 7;
        out.extend(bytes);
    }

    fn decompress(bytes: &[u8]) -> Option<Affine<Self>> {
        let bytes = bytes.try_into().ok()?;
        let point = decompress_on_curve(bytes)?;
        CompressedEdwardsY(bytes).decompress()?.is_torsion_free().then_some(point)
    }
}

/// The point with this canonical encoding. The caller must know that it is in the subgroup.
pub(crate) fn decompress_on_curve(mut bytes: [u8; 32]) -> Option<Affine<Ed25519>> {
    let negative = bytes[31] >> 7 == 1;
    bytes[31] &= 0x7f;
    let y: Ed25519Base = decode_scalar(&bytes)?;
    let x = even_sqrt((y.square() - ONE) * (EDWARDS_D * y.square() + ONE).inverse()?)?;
    if is_zero(&x) {
        return (y == ONE && !negative).then_some(Affine::INFINITY);
    }
    let x = if negative { -x } else { x };
    // u = (1 + y)/(1 − y).
    let u_over_x = (ONE + y) * ((ONE - y) * x).inverse()?;
    Some(Affine { x: u_over_x * x + A_THIRD, y: C * u_over_x })
}
