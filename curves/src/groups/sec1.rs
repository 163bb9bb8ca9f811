//! P-256 and T-256: curves of prime order with `a = −3`, in SEC 1's compressed encoding.

use ark_ff::{AdditiveGroup, Field, MontFp};

use crate::curve::{Affine, Curve};
use crate::fields::vartime::{even_sqrts, is_odd};
use crate::fields::{P256Base, P256Scalar, T256Base};
use crate::{decode_scalar, encode_scalar};

/// NIST's P-256, the group of ES256 signatures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct P256;

/// T-256, whose scalars are P-256's coordinates, so that P-256 is native to proofs over it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct T256;

impl P256 {
    /// The constant term of `y² = x³ − 3x + b`.
    pub const B: P256Base =
        MontFp!("0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");

    /// The coordinates `(x, y)`, which the identity does not have.
    pub fn coordinates(point: &Affine<Self>) -> Option<(P256Base, P256Base)> {
        (!point.is_infinity()).then_some((point.x, point.y))
    }

    /// The point `(x, y)`, if it is on the curve.
    pub fn from_coordinates(x: P256Base, y: P256Base) -> Option<Affine<Self>> {
        (y.square() == Affine::<Self>::y_squared(x)).then_some(Affine { x, y })
    }
}

macro_rules! sec1_curve {
    ($group:ty, $name:literal, $base:ty, $scalar:ty, b = $b:expr, x = $x:literal, y = $y:literal) => {
        impl Curve for $group {
            type Base = $base;
            type Exponent = $scalar;
            const CURVE_NAME: &'static str = $name;
            const BYTES: usize = 33;
            const COEFF_A: $base = MontFp!("-3");
            const COEFF_B: $base = $b;
            const A_IS_MINUS_THREE: bool = true;
            const TORSION_DOUBLINGS: u32 = 0;
            const BASE_POINT: Affine<Self> = Affine { x: MontFp!($x), y: MontFp!($y) };

            fn compress(point: &Affine<Self>, out: &mut Vec<u8>) {
                compress(point, out);
            }

            fn decompress(bytes: &[u8]) -> Option<Affine<Self>> {
                Self::decompress_all(&[bytes])?.pop()
            }

            fn decompress_all(encodings: &[&[u8]]) -> Option<Vec<Affine<Self>>> {
                decompress_all(encodings)
            }
        }
    };
}

sec1_curve!(
    P256,
    "P-256",
    P256Base,
    P256Scalar,
    b = P256::B,
    x = "0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296",
    y = "0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"
);

sec1_curve!(
    T256,
    "T-256",
    T256Base,
    P256Base,
    b = MontFp!("0xb441071b12f4a0366fb552f8e21ed4ac36b06aceeb354224863e60f20219fc56"),
    x = "3",
    y = "40902200210088653215032584946694356296222563095503428277299570638400093548589"
);

/// A tag of 2 or 3 for the parity of y, then x in big-endian order. The identity is all zeros.
fn compress<C: Curve>(point: &Affine<C>, out: &mut Vec<u8>) {
    out.push(if point.is_infinity() { 0 } else { 2 + u8::from(is_odd(&point.y)) });
    out.extend(encode_scalar(&point.x).iter().rev());
}

fn decompress_all<C: Curve>(encodings: &[&[u8]]) -> Option<Vec<Affine<C>>> {
    let parts: Vec<_> =
        encodings.iter().map(|bytes| tag_and_x::<C>(bytes)).collect::<Option<_>>()?;
    let square = |&(tag, x)| if tag == 0 { C::Base::ZERO } else { Affine::<C>::y_squared(x) };
    let roots = even_sqrts(&parts.iter().map(square).collect::<Vec<_>>())?;
    // The order is odd, so y is never zero and its two signs are distinct points.
    let point = |((tag, x), y): (_, C::Base)| match tag {
        0 => Affine::INFINITY,
        2 => Affine { x, y },
        _ => Affine { x, y: -y },
    };
    Some(parts.into_iter().zip(roots).map(point).collect())
}

fn tag_and_x<C: Curve>(bytes: &[u8]) -> Option<(u8, C::Base)> {
    let (&tag, x) = bytes.split_first()?;
    let mut x: [u8; 32] = x.try_into().ok()?;
    x.reverse();
    let tagged = matches!(tag, 2 | 3) || (tag == 0 && x == [0; 32]);
    decode_scalar(&x).filter(|_| tagged).map(|x| (tag, x))
}
