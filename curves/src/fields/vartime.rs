//! Squares and square roots, in time that depends on the operand.

use std::hint::select_unpredictable;

use ark_ff::{BigInt, BigInteger};

use super::Limbs;
use crate::Field256;

/// The binary algorithm for the Jacobi symbol, several times cheaper than trying to take the root.
pub(crate) fn is_square<F: Field256>(value: &F) -> bool {
    let halves = |[a, b, c, d]: Limbs| {
        (u128::from(c) | u128::from(d) << 64, u128::from(a) | u128::from(b) << 64)
    };
    // The Montgomery factor 2^256 is a square, so it does not change the symbol.
    let (mut a, mut n) = (halves(value.montgomery_limbs()), halves(F::MODULUS.0));
    // Bit 1 is set while the answer is the negative of (a | n).
    let mut sign = 0;
    while a != (0, 0) {
        let zeros = (a.1 as u64 | 1 << 63).trailing_zeros();
        a = (a.0 >> zeros, a.1 >> zeros | a.0 << 64 << (64 - zeros));
        // (2 | n) = −1 when n ≡ ±3 mod 8.
        sign ^= (n.1 as u32 ^ n.1 as u32 >> 1) & zeros << 1;
        if a.1 % 2 == 1 {
            // Reciprocity: swapping negates the symbol when both are 3 mod 4.
            let swap = (a.0 < n.0) | (a.0 == n.0) & (a.1 < n.1);
            sign ^= (a.1 & n.1) as u32 & u32::from(swap) << 1;
            let pick = |x: (u128, u128), y: (u128, u128)| {
                (select_unpredictable(swap, x.0, y.0), select_unpredictable(swap, x.1, y.1))
            };
            (a, n) = (pick(n, a), pick(a, n));
            let (low, borrow) = a.1.overflowing_sub(n.1);
            a = (a.0 - n.0 - u128::from(borrow), low);
        }
    }
    sign & 2 == 0
}

/// Whether the canonical integer is odd, which is what every encoding here uses as a sign.
pub(crate) fn is_odd<F: Field256>(a: &F) -> bool {
    a.into_bigint().is_odd()
}

/// The square root whose canonical integer is even.
pub(crate) fn even_sqrt<F: Field256>(a: F) -> Option<F> {
    let root = match F::MODULUS.0[0] % 8 {
        3 | 7 => pow([a], F::MODULUS >> 2)[0] * a,
        5 => {
            // Atkin's method: 2 is not a square, so i below is a root of −1.
            let [b] = pow([a.double()], F::MODULUS >> 3);
            let i = a.double() * b.square();
            a * b * (i - F::ONE)
        }
        _ => a.sqrt()?,
    };
    made_even(root, a)
}

/// [`even_sqrt`] of every value, unless one has none.
pub(crate) fn even_sqrts<F: Field256>(values: &[F]) -> Option<Vec<F>> {
    if F::MODULUS.0[0] % 4 != 3 {
        return values.iter().copied().map(even_sqrt).collect();
    }
    let root = |(power, &a): (F, &F)| made_even(power * a, a);
    powers(values, F::MODULUS >> 2).into_iter().zip(values).map(root).collect()
}

/// Each of `bases` to one power.
pub(crate) fn powers<F: Field256>(bases: &[F], exponent: BigInt<4>) -> Vec<F> {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    if bases.len() > 2
        && let Some(powers) = crate::x86_64::try_powers(bases, exponent)
    {
        return powers;
    }
    let (pairs, rest) = bases.as_chunks::<2>();
    let pairs = pairs.iter().flat_map(|&pair| pow(pair, exponent));
    pairs.chain(rest.iter().flat_map(|&base| pow([base], exponent))).collect()
}

/// `±root`, if it is a square root of `a`.
fn made_even<F: Field256>(root: F, a: F) -> Option<F> {
    (root.square() == a).then(|| if is_odd(&root) { -root } else { root })
}

/// Exponentiation with four-bit windows, which skips the long runs of zeros in the moduli. The
/// chains of several bases overlap in the processor.
fn pow<F: Field256, const N: usize>(bases: [F; N], exponent: BigInt<4>) -> [F; N] {
    let mut powers = [[F::ONE; N]; 16];
    for i in 1..16 {
        powers[i] = std::array::from_fn(|k| powers[i - 1][k].times(&bases[k]));
    }
    let mut results = powers[0];
    for window in (0..64).rev() {
        for _ in 0..4 {
            for result in &mut results {
                *result = result.squared();
            }
        }
        let digit = (exponent.0[window / 16] >> (window % 16 * 4)) % 16;
        if digit != 0 {
            for (result, power) in results.iter_mut().zip(&powers[digit as usize]) {
                *result = result.times(power);
            }
        }
    }
    results
}
