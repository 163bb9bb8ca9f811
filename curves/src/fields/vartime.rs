//! Inverses, squares and square roots, in time that depends on the operand.

use ark_ff::{BigInt, BigInteger};
use crypto_bigint::{JacobiSymbol, Odd, U256};

use super::Limbs;
use crate::Field256;
use crate::scalar::{bytes_of, limbs_of};

fn integer(limbs: &Limbs) -> U256 {
    U256::from_le_slice(&bytes_of(limbs))
}

/// `1/a mod p` as plain integers.
pub(super) fn invert(a: &Limbs, p: &Limbs) -> Option<Limbs> {
    let p = Odd::new(integer(p)).into_option()?;
    let inverse = integer(a).invert_odd_mod_vartime(&p).into_option()?;
    Some(limbs_of(&inverse.to_le_bytes().into()).0)
}

/// Several times cheaper than trying to take the root.
pub(crate) fn is_square<F: Field256>(a: &F) -> bool {
    // The Montgomery factor 2^256 is a square, so it does not change the symbol.
    Odd::new(integer(&F::MODULUS.0)).into_option().is_some_and(|p| {
        !matches!(integer(&a.montgomery_limbs()).jacobi_symbol_vartime(&p), JacobiSymbol::MinusOne)
    })
}

/// Whether the canonical integer is odd, which is what every encoding here uses as a sign.
pub(crate) fn is_odd<F: Field256>(a: &F) -> bool {
    a.into_bigint().is_odd()
}

/// The square root whose canonical integer is even.
pub(crate) fn even_sqrt<F: Field256>(a: F) -> Option<F> {
    let root = match F::MODULUS.0[0] % 8 {
        3 | 7 => pow(a, F::MODULUS >> 2) * a,
        5 => {
            // Atkin's method: 2 is not a square, so i below is a root of −1.
            let b = pow(a.double(), F::MODULUS >> 3);
            let i = a.double() * b.square();
            a * b * (i - F::ONE)
        }
        _ => a.sqrt()?,
    };
    (root.square() == a).then(|| if is_odd(&root) { -root } else { root })
}

/// Exponentiation with four-bit windows, which skips the long runs of zeros in the moduli.
fn pow<F: Field256>(base: F, exponent: BigInt<4>) -> F {
    let mut powers = [F::ONE; 16];
    for i in 1..16 {
        powers[i] = powers[i - 1] * base;
    }
    let mut result = F::ONE;
    for window in (0..64).rev() {
        for _ in 0..4 {
            result.square_in_place();
        }
        let digit = (exponent.0[window / 16] >> (window % 16 * 4)) % 16;
        if digit != 0 {
            result *= powers[digit as usize];
        }
    }
    result
}
