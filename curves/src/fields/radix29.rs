//! Montgomery multiplication for WebAssembly and 32-bit processors, which have no 128-bit product.
//!
//! Operands are split into nine limbs of 29 bits. A column then has at most 18 products below 2^58 and
//! one carry, so it stays below 2^63 and needs no carry of its own. Nothing branches.

use ark_ff::MontConfig;

use super::Limbs;

const BITS: usize = 29;
const MASK: u64 = (1 << BITS) - 1;
const COUNT: usize = 9;
/// Nine rounds divide by 2^261, so the product is first shifted by the difference to 2^256.
const SHIFT: usize = COUNT * BITS - 256;

type Narrow = [u64; COUNT];

/// Repeats a block with a constant, which loops of this length are not reliably unrolled to have.
macro_rules! for_each_limb {
    ($i:ident $body:block) => { for_each_limb!($i $body 0 1 2 3 4 5 6 7 8) };
    ($i:ident $body:block $($value:literal)+) => { $({ let $i: usize = $value; $body })+ };
}

/// The limbs of `a · 2^shift`.
#[inline(always)]
const fn split(a: &Limbs, shift: usize) -> Narrow {
    let mut narrow = [a[0] << shift & MASK; COUNT];
    for_each_limb!(i {
        let start = BITS * i - shift;
        let (word, bit) = (start / 64, start % 64);
        let high = if bit + BITS > 64 && word < 3 { a[(word + 1) % 4] << ((64 - bit) % 64) } else { 0 };
        narrow[i] = (a[word] >> bit | high) & MASK;
    } 1 2 3 4 5 6 7 8);
    narrow
}

/// `a·b / 2^256 mod p`, for reduced operands.
#[inline(never)]
pub(crate) fn mul<C: MontConfig<4>>(a: &Limbs, b: &Limbs) -> Limbs {
    let (a, b, mut columns) = (split(a, SHIFT), split(b, 0), [0; 2 * COUNT]);
    for_each_limb!(i {
        for_each_limb!(j { columns[i + j] += a[i] * b[j]; });
        clear::<C>(&mut columns, i);
    });
    join::<C>(&columns)
}

/// Adds the multiple of `p` that makes column `i` a carry.
#[inline(always)]
fn clear<C: MontConfig<4>>(columns: &mut [u64; 2 * COUNT], i: usize) {
    let (p, multiple) =
        (const { split(&C::MODULUS.0, 0) }, columns[i].wrapping_mul(C::INV & MASK) & MASK);
    for_each_limb!(j { columns[i + j] += multiple * p[j]; });
    columns[i + 1] += columns[i] >> BITS;
}

/// The upper columns are below `(32·p² + 2^261·p) / 2^261 < 2p`. A first pass finds the sign of their
/// difference to `p`, and a second subtracts and carries.
#[inline(always)]
fn join<C: MontConfig<4>>(columns: &[u64; 2 * COUNT]) -> Limbs {
    let (p, mut difference) = (const { split(&C::MODULUS.0, 0) }, 0i64);
    for_each_limb!(i {
        difference = (difference >> BITS) + columns[COUNT + i] as i64 - p[i] as i64;
    });
    let (is_above, mut wide, mut carry) = (!(difference >> 63) as u64, [0; 5], 0i64);
    for_each_limb!(i {
        carry = (carry >> BITS) + columns[COUNT + i] as i64 - (p[i] & is_above) as i64;
        let (limb, word, bit) = (carry as u64 & MASK, BITS * i / 64, BITS * i % 64);
        wide[word] |= limb << bit;
        wide[word + 1] |= limb >> 1 >> (63 - bit);
    });
    debug_assert!(carry >> BITS == 0 && wide[4] == 0);
    [wide[0], wide[1], wide[2], wide[3]]
}

#[cfg(test)]
mod tests {
    use ark_ff::{Fp256, MontBackend};

    use super::*;
    use crate::Field256;
    use crate::fields::*;
    use crate::tests::{operands, seeded};

    fn matches_the_native_path<C: MontConfig<4>>() {
        let values = [operands::<Fp256<MontBackend<C, 4>>>(), seeded(100)].concat();
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            assert_eq!(
                super::mul::<C>(&a.montgomery_limbs(), &b.montgomery_limbs()),
                (*a * b).montgomery_limbs()
            );
        }
    }

    #[test]
    fn products_match_the_native_path_in_every_field() {
        matches_the_native_path::<P256BaseConfig>();
        matches_the_native_path::<P256ScalarConfig>();
        matches_the_native_path::<T256BaseConfig>();
        matches_the_native_path::<Ed25519BaseConfig>();
        matches_the_native_path::<Ed25519ScalarConfig>();
        matches_the_native_path::<T25519BaseConfig>();
    }
}
