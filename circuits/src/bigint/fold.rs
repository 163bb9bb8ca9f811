//! Shortening a number modulo a constant, for free.

use ark_ff::PrimeField;
use num_bigint::BigInt;
use num_traits::One;

use super::Number;
use super::modulus::residue;
use super::number::Limb;

/// A number congruent to `number` with no more limbs than `modulus`. Each higher limb, of weight
/// `B^j`, is spread over the lower ones by the digits of `B^j mod modulus`.
pub(super) fn fold<F: PrimeField>(number: &Number<F>, modulus: &BigInt) -> Number<F> {
    let width = number.layout.limb_bits();
    let length = (modulus.bits() as usize).div_ceil(width);
    let part = |limbs: &[Limb<F>]| Number { limbs: limbs.to_vec(), ..*number };
    let mut folded = part(&number.limbs[..length.min(number.limbs.len())]);
    for position in length..number.limbs.len() {
        let mut rest = balanced(&(BigInt::one() << (position * width)), modulus);
        let mut digits = Vec::with_capacity(length);
        for _ in 1..length {
            let digit = balanced(&rest, &(BigInt::one() << width));
            rest = (rest - &digit) >> width;
            digits.push(Limb::constant(digit));
        }
        digits.push(Limb::constant(rest));
        folded = &folded + &part(&number.limbs[position..=position]).times_constant(&part(&digits));
    }
    folded
}

/// The representative nearest to zero.
fn balanced(value: &BigInt, modulus: &BigInt) -> BigInt {
    let half = modulus >> 1;
    residue(&(value + &half), modulus) - half
}
