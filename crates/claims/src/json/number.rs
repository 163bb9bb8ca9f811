//! Reading a JSON number that has no exponent, as the circuits of version 1 do.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::lexer::is_blank;
use crate::gadgets::{Decoder, Logic, logic, multiply_add};

/// The longest number that can be read. Its magnitude is below `10^30 < 2^100`.
pub const NUMBER_CHARS: usize = 30;

/// Takes a flag and one byte more than the longest number. Returns the whole part, rounded
/// towards zero, and whether a fraction follows it.
///
/// **Relation.** If the flag is set, the bytes start with such a number, and a delimiter follows
/// it. If not, both results are zero.
pub(super) fn template<F: PrimeField>(b: &mut Builder<F>) {
    let mut whole = Lc::from(b.input("guard", Size::Bit));
    let bytes = [(); NUMBER_CHARS + 1].map(|()| Lc::from(b.input("byte", Size::Small(8))));
    let (mut fraction, mut has_fraction, mut negative) = (Lc::zero(), Lc::zero(), Lc::zero());
    let mut digits = Vec::new();
    logic(b, |l| {
        for (position, byte) in bytes.iter().enumerate() {
            let bits = l.bits("bit", byte, 8);
            let (mut decoder, live) = (Decoder::new(bits.clone()), &whole + &fraction);
            let guard = ("in the number", &live);
            let neither = decoder.span(l, 1, 2, 0);
            let above_9 = l.and("digit", &bits[3], &(-neither + 1));
            let in_row = decoder.high_is(l, guard, 3);
            let digit = l.and("digit", &in_row, &(-above_9 + 1));
            let counted = l.and("digit", &digit, &whole);
            let point = decoder.is(l, guard, b'.');
            let mut allowed = &digit + &point;
            whole = counted.clone();
            if position == 0 {
                negative = decoder.is(l, guard, b'-');
                whole += &negative;
                allowed = whole.clone();
            } else {
                allowed += is_blank(l, &mut decoder, guard);
                allowed += b",]}".map(|c| decoder.is(l, guard, c)).into_iter().sum::<Lc<F>>();
            }
            l.b.enforce_equal("is a plain number", allowed, &live);
            fraction = digit - &counted + &point;
            has_fraction += point;
            digits.push((counted, Logic::number(&bits[..4])));
        }
    });
    b.enforce_equal("number ends", whole + fraction, 0);
    let magnitude = digits.iter().fold(Lc::zero(), |high, (counted, digit)| {
        multiply_add(b, "magnitude", [&(&high * 9 + digit), counted, &high])
    });
    let value = b.product("value", Size::Full, magnitude, negative * -2 + 1);
    b.output("value", Size::Full, value);
    b.output("has a fraction", Size::Bit, has_fraction);
}
