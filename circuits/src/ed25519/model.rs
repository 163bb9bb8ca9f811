//! Ed25519's curve in short Weierstrass form, and the way between its points and their encodings.
//!
//! The point `(X, Y)` has the Montgomery coordinate `u = X − A/3`, and the Edwards coordinates
//! `x = √−(A + 2)·u/Y` and `y = (u − 1)/(u + 1)` (RFC 7748, section 4.1).

use ark_ff::{BigInteger, Field, MontFp, PrimeField};
use heirloom_curves::Affine;
pub(crate) use heirloom_curves::Ed25519 as Wei25519;
use heirloom_curves::fields::Ed25519Base as F;
use heirloom_r1cs::{Bit, Builder, Frame, Lc};
use num_bigint::BigUint;

use crate::curve::{Curve, Point, enforce_below, quotient};

/// The bits of `y`, then the parity of `x`.
pub(crate) const ENCODING_BITS: usize = 256;
pub(crate) const Y_BITS: usize = ENCODING_BITS - 1;

pub(crate) const THIRD_OF_A: F =
    MontFp!("0x2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaad2451");
/// `√−(A + 2)`.
pub(crate) const X_SCALE: F =
    MontFp!("0x0f26edf460a006bbd27b08dc03fc4f7ec5a1d3d14b7d1a82cc6e04aaff457e06");

impl Curve for Wei25519 {
    type F = F;
}

/// The point that an encoding names, if it is canonical and `x ≠ 0`. That leaves out the identity
/// and the point of order two.
pub(crate) fn decode_vartime(encoding: &BigUint) -> Option<Affine<Wei25519>> {
    let mut y = encoding.clone();
    y.set_bit(Y_BITS as u64, false);
    let y = F::from_bigint(y.try_into().ok()?)?;
    let u = (F::ONE + y) * (F::ONE - y).inverse()?;
    let point = Affine::<Wei25519>::lift_vartime(u + THIRD_OF_A)?;
    let x = X_SCALE * u * point.y().inverse()?;
    Some(if x.into_bigint().is_odd() == encoding.bit(Y_BITS as u64) { point } else { -point })
}

/// The Edwards coordinates `[x, y]`, for a hint.
pub(crate) fn edwards(point: Affine<Wei25519>) -> [F; 2] {
    let u = point.x() - THIRD_OF_A;
    [(X_SCALE * u, point.y()), (u - F::ONE, u + F::ONE)]
        .map(|(numerator, denominator)| numerator * denominator.inverse().unwrap_or_default())
}

/// Writes the encoding of `point`, for a hint in a circuit over any field.
pub(crate) fn set_encoding<N: PrimeField>(
    frame: &mut Frame<'_, N>,
    encoding: &[Bit<N>],
    point: Affine<Wei25519>,
) {
    let [x, y] = edwards(point);
    frame.set_biguint(&encoding[..Y_BITS], &BigUint::from(y));
    frame.set_bit(encoding[Y_BITS], x.into_bigint().is_odd());
}

/// Proves that `encoding` is the canonical encoding of `point`, which must have odd order.
///
/// Odd order gives `Y ≠ 0`, which pins `x`. The row for `y` pins it too, as `u − 1` and `u + 1`
/// are not both zero.
pub(super) fn enforce_encoding(b: &mut Builder<F>, point: &Point<Wei25519>, encoding: &[Bit<F>]) {
    b.scope("encoding", |b| {
        let (y, sign) = (&encoding[..Y_BITS], encoding[Y_BITS]);
        let (always, prime) = (Bit::constant(true), BigUint::from(F::MODULUS));
        let u = point.x() - Lc::constant(THIRD_OF_A);
        enforce_below(b, "y is below the prime", always, y, &prime);
        b.enforce("y", Lc::from_bits(y), &u + 1, &u - 1);

        let x = quotient(b, "x", u.scale(X_SCALE), point.y().clone());
        let upper = b.bits("x bit", Y_BITS - 1);
        let x_bits = [&[sign], &upper[..]].concat();
        b.enforce_equal("sign", x, Lc::from_bits(&x_bits));
        b.hint(move |frame| frame.set_biguint(&upper, &(frame.get(x).to_biguint() >> 1)));
        enforce_below(b, "x is below the prime", always, &x_bits, &prime);
    });
}
