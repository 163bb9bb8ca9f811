//! The encodings of Ed25519's points, by the maps of [`model`](crate::ed25519::model).

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder};

use super::field::{Foreign, integer};
use super::point::Point;
use crate::bigint::Number;
use crate::ed25519::model::{
    ENCODING_BITS, THIRD_OF_A, Wei25519, X_SCALE, Y_BITS, edwards, set_encoding,
};

/// The canonical encoding of `point`, which must have odd order.
pub(super) fn encode<F: PrimeField>(b: &mut Builder<F>, point: &Point<F>) -> Vec<Bit<F>> {
    let encoding = b.bits("encoding bit", ENCODING_BITS);
    let (targets, source) = (encoding.clone(), point.lazy());
    b.hint(move |frame| set_encoding(frame, &targets, source.value(frame)));
    enforce_encoding(b, point, &encoding);
    encoding
}

/// Proves that `encoding` is the canonical encoding of `point`, which must have odd order.
///
/// Odd order gives `Y ≢ 0`, which pins `x`. The congruence for `y` pins it too, as `u − 1` and
/// `u + 1` are not both zero.
pub(super) fn enforce_encoding<F: PrimeField>(
    b: &mut Builder<F>,
    point: &Point<F>,
    encoding: &[Bit<F>],
) {
    b.scope("encoding", |b| {
        let (layout, prime) = (Wei25519::LAYOUT, Wei25519::prime());
        let (u, one) = (&point.x - &Wei25519::constant(THIRD_OF_A), prime.number_of(1));
        let y = Number::from_bits(layout, &encoding[..Y_BITS]);
        prime.enforce_canonical(b, "y is below the prime", &y);
        prime.enforce_divides(b, "y", &y * &(&u + &one) - &u + &one);

        let source = point.lazy();
        let half = Number::hinted(b, "half of x", layout, Y_BITS - 1, move |values| {
            integer(edwards(source.value(values))[0]) >> 1
        });
        let x = &(&half * 2) + &Number::from_bits(layout, &encoding[Y_BITS..]);
        prime.enforce_canonical(b, "x is below the prime", &x);
        prime.enforce_divides(b, "x", &x * &point.y - &u * &Wei25519::constant(X_SCALE));
    });
}
