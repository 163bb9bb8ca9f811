//! The encodings of Ed25519's points, by the maps of [`model`](crate::ed25519::model).

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_r1cs::{Bit, Builder, Values};
use num_bigint::BigUint;

use super::field::{Foreign, element};
use super::point::Point;
use crate::bigint::Number;
use crate::ed25519::model::{
    ENCODING_BITS, THIRD_OF_A, Wei25519, X_SCALE, Y_BITS, edwards, set_encoding,
};

/// The canonical encoding of `point`, which must have odd order.
pub(super) fn encode<F: PrimeField>(b: &mut Builder<F>, point: &Point<F>) -> Vec<Bit<F>> {
    let encoding = b.bits("encoding bit", ENCODING_BITS);
    let (targets, source) = (encoding.clone(), point.clone());
    b.hint(move |frame| set_encoding(frame, &targets, value(&source, frame)));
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
        let curve = Foreign::ed25519();
        let (layout, prime) = (curve.layout, curve.prime());
        let (u, one) = (&point.x - &curve.constant(&THIRD_OF_A.into()), prime.number_of(1));
        let y = Number::from_bits(layout, &encoding[..Y_BITS]);
        prime.enforce_canonical(b, "y is below the prime", &y);
        prime.enforce_divides(b, "y", &y * &(&u + &one) - &u + &one);

        let source = point.clone();
        let half = Number::hinted(b, "half of x", layout, Y_BITS - 1, move |values| {
            (BigUint::from(edwards(value(&source, values))[0]) >> 1u8).into()
        });
        let x = &(&half * 2) + &Number::from_bits(layout, &encoding[Y_BITS..]);
        prime.enforce_canonical(b, "x is below the prime", &x);
        prime.enforce_divides(b, "x", &x * &point.y - &u * &curve.constant(&X_SCALE.into()));
    });
}

fn value<F: PrimeField>(point: &Point<F>, values: &Values<F>) -> Affine<Wei25519> {
    Affine::unchecked(element(values, &point.x), element(values, &point.y))
}
