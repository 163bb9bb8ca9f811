//! Long runs of squarings modulo 2^255 − 19, on five 51-bit digits.
//!
//! Reducing by `2^255 ≡ 19` needs 15 wide products where Montgomery's method needs 26, which repays
//! the conversions after a few squarings.

use ark_ff::{MontFp, PrimeField};

use super::Ed25519Base;
use crate::Field256;

const MASK: u64 = (1 << 51) - 1;

/// Least significant first. The second is below 2^52 and the others below 2^51.
type Digits = [u64; 5];

/// Each value to the power `2^count`.
pub(crate) fn square_repeatedly(values: &[Ed25519Base], count: usize) -> Vec<Ed25519Base> {
    let mut powers: Vec<_> = values.iter().map(split).collect();
    for _ in 0..count {
        powers.iter_mut().for_each(|power| *power = square(*power));
    }
    powers.into_iter().map(join).collect()
}

fn split(value: &Ed25519Base) -> Digits {
    let [a, b, c, d] = value.into_bigint().0;
    [a, a >> 51 | b << 13, b >> 38 | c << 26, c >> 25 | d << 39, d >> 12].map(|digit| digit & MASK)
}

fn join(digits: Digits) -> Ed25519Base {
    const TWO_TO_THE_256: Ed25519Base = MontFp!("38");
    let [a, b, c, d, e] = digits.map(u128::from);
    let first = a + (b << 51);
    let second = (first >> 64) + (c << 38);
    let third = (second >> 64) + (d << 25);
    let fourth = (third >> 64) + (e << 12);
    Ed25519Base::from_montgomery_limbs([first, second, third, fourth].map(|limb| limb as u64))
        * TWO_TO_THE_256
}

/// With digits below 2^52, a column is below 78·2^104 < 2^111, so each carry fits 60 bits. The last
/// column is below 6·2^104, so 19 times its carry is below 2^61 and adds under 2^11 to digit one.
#[inline(always)]
fn square([a, b, c, d, e]: Digits) -> Digits {
    debug_assert!((a | b | c | d | e) >> 52 == 0);
    let wide = |x: u64, y: u64| u128::from(x) * u128::from(y);
    let carry = |column: u128| u128::from((column >> 51) as u64);
    let c0 = wide(a, a) + wide(2 * b, 19 * e) + wide(2 * c, 19 * d);
    let c1 = wide(2 * a, b) + wide(2 * c, 19 * e) + wide(d, 19 * d) + carry(c0);
    let c2 = wide(2 * a, c) + wide(b, b) + wide(2 * d, 19 * e) + carry(c1);
    let c3 = wide(2 * a, d) + wide(2 * b, c) + wide(e, 19 * e) + carry(c2);
    let c4 = wide(2 * a, e) + wide(2 * b, d) + wide(c, c) + carry(c3);
    let digit = |column: u128| column as u64 & MASK;
    let low = digit(c0) + 19 * carry(c4) as u64;
    [low & MASK, digit(c1) + (low >> 51), digit(c2), digit(c3), digit(c4)]
}
