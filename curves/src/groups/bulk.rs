//! Decoding and encoding many signatures' points at once, with shared inversions.

use ark_ff::{AdditiveGroup, MontFp, serial_batch_inversion_and_mul};

use super::ristretto::{A_THIRD, C, EDWARDS_D, ONE};
use super::{Ed25519, P256};
use crate::Field256;
use crate::curve::{Affine, is_zero};
use crate::fields::vartime::is_odd;
use crate::fields::{Ed25519Base, P256Base, chains};
use crate::{decode_scalar, encode_scalar};

impl P256 {
    /// For each `(x, odd)`, the point with that x whose y has that parity, if there is one.
    #[doc(hidden)]
    pub fn lift_many(abscissas: &[(P256Base, bool)]) -> Vec<Option<Affine<Self>>> {
        let squares: Vec<_> =
            abscissas.iter().map(|&(x, _)| Affine::<Self>::y_squared(x)).collect();
        let roots = abscissas.iter().zip(chains::p256_roots(&squares));
        roots.map(|(&(x, odd), y)| Some(Affine { x, y: with_parity(y?, odd) })).collect()
    }
}

impl Ed25519 {
    /// What [`Group::decode`](crate::Group::decode) gives for each encoding, at three
    /// exponentiations each: one to decompress and two to test the subgroup by halving.
    #[doc(hidden)]
    pub fn decode_many(encodings: &[[u8; 32]]) -> Vec<Option<Affine<Self>>> {
        let points = montgomery_points(encodings);
        let members = have_prime_order(&points);
        let decode = |((encoding, (u, v)), member): ((&[u8; 32], (Ed25519Base, _)), bool)| {
            if member {
                Some(Affine { x: u + A_THIRD, y: v })
            } else {
                (*encoding == encode_scalar(&ONE)).then_some(Affine::INFINITY)
            }
        };
        encodings.iter().zip(points).zip(members).map(decode).collect()
    }

    /// What [`Group::encode`](crate::Group::encode) gives for each point.
    #[doc(hidden)]
    pub fn encode_many(points: &[Affine<Self>]) -> Vec<[u8; 32]> {
        let inverses = inverses(points.iter().map(|point| point.y * (point.x - A_THIRD + ONE)));
        let encode = |(point, inverse): (&Affine<Self>, Ed25519Base)| {
            if point.is_infinity() {
                return encode_scalar(&ONE);
            }
            let u = point.x - A_THIRD;
            let mut bytes = encode_scalar(&((u - ONE) * point.y * inverse));
            bytes[31] |= u8::from(is_odd(&(C * u * (u + ONE) * inverse))) << 7;
            bytes
        };
        points.iter().zip(inverses).map(encode).collect()
    }
}

fn with_parity<F: Field256>(value: F, odd: bool) -> F {
    if is_odd(&value) == odd { value } else { -value }
}

/// Zero is left as it is.
fn inverses(values: impl Iterator<Item = Ed25519Base>) -> Vec<Ed25519Base> {
    let mut values: Vec<_> = values.collect();
    serial_batch_inversion_and_mul(&mut values, &ONE);
    values
}

/// Each point as `(u, v)` on `v² = u³ + Au² + u`. The identity and all bytes that are not a
/// canonical encoding become `(0, 0)`, the point of order two.
fn montgomery_points(encodings: &[[u8; 32]]) -> Vec<(Ed25519Base, Ed25519Base)> {
    let ordinate = |&(mut bytes): &[u8; 32]| {
        bytes[31] &= 0x7f;
        decode_scalar(&bytes).unwrap_or(ONE)
    };
    let ys: Vec<_> = encodings.iter().map(ordinate).collect();
    let mut squares = inverses(ys.iter().map(|y| EDWARDS_D * y.squared() + ONE));
    squares.iter_mut().zip(&ys).for_each(|(square, y)| *square *= y.squared() - ONE);
    let roots = chains::ed25519_roots(&squares).into_iter().zip(encodings);
    let xs: Vec<_> =
        roots.map(|(x, bytes)| with_parity(x.unwrap_or_default(), bytes[31] >> 7 == 1)).collect();
    // u = (1 + y)/(1 − y) and v = c·u/x. Where x is zero, so are the inverse and both results.
    let inverses = inverses(xs.iter().zip(&ys).map(|(x, y)| (ONE - y) * x));
    let ratios = ys.iter().zip(inverses).map(|(y, inverse)| (ONE + y) * inverse);
    ratios.zip(xs).map(|(u_over_x, x)| (u_over_x * x, C * u_over_x)).collect()
}

/// Whether each point `(u, v)` of the Montgomery curve has order ℓ.
///
/// The curve's group is cyclic of order 8ℓ, so the question is whether the point can be halved
/// three times.
///
/// 1. It is a double exactly when `u` has a root `w`. It then comes, through an isogeny with kernel
///    `{O, (0, 0)}`, from the point `X = A + 2u + 2v/w`, `Y = 2wX` of
///    `Y² = X(X − A + 2)(X − A − 2)`, whose group is `Z/2 × Z/4 × Z/ℓ`.
/// 2. The other two halvings exist exactly when that point is in the kernel, up to a part of
///    order ℓ. The Tate pairing with a point `T` of order four is a character of order four, and
///    for the right `T` it is trivial on just those points. With `2T = (A + 2, 0)` and λ the slope
///    of the tangent at `T`, it asks whether `(Y − λ(X − A − 2))² / (X − A − 2)` is a fourth power.
///
/// The value tested is that one times a fourth power that clears its denominators. It vanishes only
/// for points of small order, and zero is refused.
fn have_prime_order(points: &[(Ed25519Base, Ed25519Base)]) -> Vec<bool> {
    const A_PLUS_TWO: Ed25519Base = MontFp!("486664");
    /// `2 + √(A + 2)`, with the root for which the pairing is trivial at `(0, 0)`.
    const SLOPE: Ed25519Base =
        MontFp!("0x141b0b6806563d503de05885280b59109ca5ee38d7b56c9c165db7106377bbda");

    let us: Vec<_> = points.iter().map(|&(u, _)| u).collect();
    let pairing = |(&(u, v), w): (&(Ed25519Base, Ed25519Base), Option<Ed25519Base>)| {
        let Some(w) = w.filter(|w| !is_zero(w)) else { return Ed25519Base::ZERO };
        // Both are w times what they are named for.
        let vertical = ((u - ONE) * w + v).double();
        let tangent = (vertical + A_PLUS_TWO * w).double() * w - SLOPE * vertical;
        let base = vertical * w;
        (tangent * base).squared() * base
    };
    let values: Vec<_> = points.iter().zip(chains::ed25519_roots(&us)).map(pairing).collect();
    chains::ed25519_fourth_powers(&values)
}
