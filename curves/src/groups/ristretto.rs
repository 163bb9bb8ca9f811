//! ristretto255 (RFC 9496): the doubles of Curve25519's points, modulo the points of order four.
//!
//! Arithmetic runs on the short Weierstrass form, so that it shares the other groups' batched
//! additions. A point `(u + A/3, v)` there is `(u, v)` on the Montgomery curve and
//! `(x, y) = (c·u/v, (u − 1)/(u + 1))` on the Edwards curve, where `c² = −(A + 2)`.

use ark_ff::{AdditiveGroup, Field, MontFp};

use crate::curve::{Affine, Curve, is_zero};
use crate::fields::vartime::{even_sqrt, is_odd};
use crate::fields::{Ed25519Base, Ed25519Scalar};
use crate::{decode_scalar, encode_scalar};

/// ristretto255, the prime-order group built on Curve25519.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ristretto;

pub(crate) const A_THIRD: Ed25519Base =
    MontFp!("0x2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaad2451");
pub(super) const C: Ed25519Base =
    MontFp!("0x0f26edf460a006bbd27b08dc03fc4f7ec5a1d3d14b7d1a82cc6e04aaff457e06");
pub(super) const EDWARDS_D: Ed25519Base =
    MontFp!("0x52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3");
const SQRT_MINUS_ONE: Ed25519Base = <Ed25519Base as ark_ff::FftField>::TWO_ADIC_ROOT_OF_UNITY;
pub(super) const ONE: Ed25519Base = Ed25519Base::ONE;

impl Curve for Ristretto {
    type Base = Ed25519Base;
    type Exponent = Ed25519Scalar;
    const CURVE_NAME: &'static str = "ristretto255";
    const BYTES: usize = 32;
    const COEFF_A: Ed25519Base =
        MontFp!("0x2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa984914a144");
    const COEFF_B: Ed25519Base =
        MontFp!("0x7b425ed097b425ed097b425ed097b425ed097b425ed097b4260b5e9c7710c864");
    const A_IS_MINUS_THREE: bool = false;
    const TORSION_DOUBLINGS: u32 = 2;
    const BASE_POINT: Affine<Self> = Affine {
        x: MontFp!("0x2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaad245a"),
        y: MontFp!("0x5f51e65e475f794b1fe122d388b72eb36dc2b28192839e4dd6163a5d81312c14"),
    };

    fn compress(point: &Affine<Self>, out: &mut Vec<u8>) {
        out.extend(encode_scalar(&encoding(point).unwrap_or_default()));
    }

    fn decompress(bytes: &[u8]) -> Option<Affine<Self>> {
        let s: Ed25519Base = decode_scalar(bytes.try_into().ok()?).filter(|s| !is_odd(s))?;
        if is_zero(&s) {
            return Some(Affine::INFINITY);
        }
        let (minus, plus) = (ONE - s.square(), ONE + s.square());
        let root = even_sqrt(-EDWARDS_D * minus.square() - plus.square())?;
        let x = s.double() * root.inverse()?;
        let x = if is_odd(&x) { -x } else { x };
        let y = minus * plus.inverse()?;
        if is_odd(&(x * y)) || is_zero(&y) {
            return None;
        }
        // u = (1 + y)/(1 − y) = 1/s².
        let u_over_x = (s.square() * x).inverse()?;
        Some(Affine { x: u_over_x * x + A_THIRD, y: C * u_over_x })
    }
}

/// The field element `s` that encodes the point, or `None` for the identity's four points.
fn encoding(point: &Affine<Ristretto>) -> Option<Ed25519Base> {
    let (u, v) = (point.x - A_THIRD, point.y);
    let inverse = (v * (u + ONE)).inverse()?;
    let (x, y) = (C * u * (u + ONE) * inverse, (u - ONE) * v * inverse);
    if is_zero(&y) {
        return None;
    }
    // Of the element's four points, take the one whose x·y and x are both even.
    let (x, y) = if is_odd(&(x * y)) { (SQRT_MINUS_ONE * y, SQRT_MINUS_ONE * x) } else { (x, y) };
    let y = if is_odd(&x) { -y } else { y };
    even_sqrt((ONE - y) * (ONE + y).inverse()?)
}
