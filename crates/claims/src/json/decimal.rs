//! Reading any JSON number, inside the circuit and outside it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Value};
use num_bigint::BigUint;

use super::NUMBER_CHARS;
use super::lexer::is_blank;
use crate::gadgets::{Decoder, Logic, enforce_at_most, logic, multiply_add, one_hot};

/// The digits may be moved by this many places, up or down.
const MAX_SHIFT: i64 = 30;
/// The magnitude of a whole part is below this power of two, as is `10^30`.
const WHOLE_BITS: usize = 100;

/// The plain twin of `template`, for a valid JSON number: its floor, and whether it has a fraction.
pub fn floor_of(literal: &str) -> Option<(i128, bool)> {
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    (literal.len() <= NUMBER_CHARS && shift.abs() <= MAX_SHIFT).then_some(())?;
    let [up, down] = [shift, -shift].map(|places| 10i128.pow(places.max(0) as u32));
    let scaled = [whole, fraction].concat().parse::<i128>().ok()?.checked_mul(up)?;
    ((scaled / down).abs() >> WHOLE_BITS == 0)
        .then(|| (scaled.div_euclid(down), scaled % down != 0))
}

/// Takes a flag and one byte more than the longest number. Returns its floor, and whether it lies
/// above that.
///
/// **Relation.** If the flag is set, the bytes start with a number within these limits, and a
/// delimiter follows it. If not, both results are zero.
///
/// **Left to the issuer.** That signs, the point and the exponent come in JSON's order.
pub(crate) fn template<F: PrimeField>(b: &mut Builder<F>) {
    let mut live = Lc::from(b.input("guard", Size::Bit));
    let bytes = [(); NUMBER_CHARS + 1].map(|()| Lc::from(b.input("byte", Size::Small(8))));
    let [mut past_point, mut past_e, mut places] = [(); 3].map(|()| Lc::zero());
    // For the mantissa and for the exponent.
    let (mut negative, mut digits) = ([Lc::zero(), Lc::zero()], [Vec::new(), Vec::new()]);
    logic(b, |l| {
        for (position, byte) in bytes.iter().enumerate() {
            let bits = l.bits("bit", byte, 8);
            let (mut decoder, guard) = (Decoder::new(bits.clone()), ("in the number", &live));
            let neither = decoder.span(l, 1, 2, 0);
            let above_9 = l.and("digit", &bits[3], &(-neither + 1));
            let in_row = decoder.high_is(l, guard, 3);
            let digit = l.and("digit", &in_row, &(-above_9 + 1));
            let minus = decoder.is(l, guard, b'-');
            let mut goes_on = &digit + &minus;
            negative[position.min(1)] += minus;

            let of_exponent = l.and("digit", &digit, &past_e);
            places += l.and("digit", &(&digit - &of_exponent), &past_point);
            digits[0].push((digit - &of_exponent, Logic::number(&bits[..4])));
            digits[1].push((of_exponent, Logic::number(&bits[..4])));
            let mut ends = Lc::zero();
            if position > 0 {
                let [point, plus, small, capital] = b".+eE".map(|c| decoder.is(l, guard, c));
                goes_on += &point + plus + &small + &capital;
                (past_point, past_e) = (&past_point + point, &past_e + small + capital);
                ends = is_blank(l, &mut decoder, guard);
                ends += b",]}".map(|c| decoder.is(l, guard, c)).into_iter().sum::<Lc<F>>();
            }
            l.b.enforce_equal("is a number", &goes_on + ends, &live);
            live = l.alias("goes on", &goes_on);
        }
    });
    b.enforce_equal("number ends", live, 0);
    let [mantissa, exponent] = digits.map(|digits| {
        digits.iter().fold(Lc::zero(), |high, (counted, digit)| {
            multiply_add(b, "magnitude", [&(&high * 9 + digit), counted, &high])
        })
    });
    let shift = multiply_add(b, "shift", [&exponent, &(&negative[1] * -2 + 1), &-places]);
    let (whole, has_fraction) = shifted(b, &mantissa, &shift);
    let floor = multiply_add(b, "floor", [&(&whole * -2 - &has_fraction), &negative[0], &whole]);
    b.output("floor", Size::Full, floor);
    b.output("has a fraction", Size::Bit, has_fraction);
}

/// The whole part of `mantissa · 10^shift`, and whether there is more. All terms are below `2^201`.
fn shifted<F: PrimeField>(b: &mut Builder<F>, mantissa: &Lc<F>, shift: &Lc<F>) -> (Lc<F>, Lc<F>) {
    let (shifts, position) = (-MAX_SHIFT..=MAX_SHIFT, shift + MAX_SHIFT);
    let flags = one_hot(b, "places", shifts.clone().count(), move |frame| {
        frame.eval(&position).to_bigint().try_into().unwrap_or(0)
    });
    let weighted = |weight: &dyn Fn(i64) -> Value<F>| -> Lc<F> {
        flags.iter().zip(shifts.clone()).map(|(&flag, own)| flag * weight(own)).sum()
    };
    b.enforce_equal("places", shift, weighted(&Value::from));
    let [up, down] = [1, -1].map(|sign| {
        weighted(&|own| {
            Value::from_bigint(&BigUint::from(10u8).pow((sign * own).max(0) as u32).into())
        })
    });
    let scaled = b.product("scaled", Size::Full, mantissa, up);

    let (bits, has_fraction) = (b.bits("whole part", WHOLE_BITS), b.bit("has a fraction"));
    let (whole, divisor) = (Lc::from_bits(&bits), down.clone());
    b.hint(move |frame| {
        let [above, below] =
            [frame.field(scaled), frame.eval(&divisor).to_field()].map(Into::<BigUint>::into);
        let below = below.max(1u8.into());
        frame.set_biguint(&bits, &(&above / &below));
        frame.set_bit(has_fraction, (above % below).bits() > 0);
    });
    let rest = multiply_add(b, "remainder", [&-&whole, &down, &scaled.into()]);
    b.enforce("is whole", &rest, !has_fraction, 0);
    enforce_at_most(b, "remainder", has_fraction, &rest, WHOLE_BITS);
    enforce_at_most(b, "remainder", rest + 1, down, WHOLE_BITS);
    (whole, has_fraction.into())
}
