//! Branch-free Montgomery arithmetic on four limbs, for any odd modulus below 2^256.
//!
//! Operands and results are fully reduced. No routine assumes a spare bit in the modulus.
#![cfg_attr(target_arch = "x86_64", allow(dead_code))]

use super::Limbs;

/// `step` on each pair of limbs, with its carry. It is no loop, which a build for size would keep.
macro_rules! carried {
    ($a:ident, $b:ident, $step:ident) => {{
        let (r0, carry) = $a[0].$step($b[0]);
        let (r1, carry) = carried!($a[1], $b[1], carry, $step);
        let (r2, carry) = carried!($a[2], $b[2], carry, $step);
        let (r3, carry) = carried!($a[3], $b[3], carry, $step);
        ([r0, r1, r2, r3], carry)
    }};
    ($a:expr, $b:expr, $carry:ident, $step:ident) => {{
        let (partial, first) = $a.$step($b);
        let (total, second) = partial.$step($carry as u64);
        (total, first | second)
    }};
}

#[inline(always)]
fn add_limbs(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    carried!(a, b, overflowing_add)
}

#[inline(always)]
fn sub_limbs(a: &Limbs, b: &Limbs) -> (Limbs, bool) {
    carried!(a, b, overflowing_sub)
}

#[inline(always)]
fn add_if(a: &Limbs, b: &Limbs, condition: bool) -> Limbs {
    let mask = u64::from(condition).wrapping_neg();
    add_limbs(a, &[b[0] & mask, b[1] & mask, b[2] & mask, b[3] & mask]).0
}

/// Reduces `value + 2^256·carry`, which must be below `2p`.
#[inline(always)]
pub(crate) fn reduce_once(value: Limbs, carry: bool, p: &Limbs) -> Limbs {
    let (difference, borrow) = sub_limbs(&value, p);
    add_if(&difference, p, borrow & !carry)
}

#[inline(always)]
pub(crate) fn add(a: &Limbs, b: &Limbs, p: &Limbs) -> Limbs {
    let (sum, carry) = add_limbs(a, b);
    reduce_once(sum, carry, p)
}

#[inline(always)]
pub(crate) fn sub(a: &Limbs, b: &Limbs, p: &Limbs) -> Limbs {
    let (difference, borrow) = sub_limbs(a, b);
    add_if(&difference, p, borrow)
}

/// Adds `a · word` to `total` and returns the fifth limb.
#[inline(always)]
fn add_row(total: &mut Limbs, a: &Limbs, word: u64) -> u64 {
    let mut carry = 0;
    for i in 0..4 {
        // (2^64 − 1)² + 2·(2^64 − 1) = 2^128 − 1.
        let wide = u128::from(a[i]) * u128::from(word) + u128::from(total[i]) + u128::from(carry);
        (total[i], carry) = (wide as u64, (wide >> 64) as u64);
    }
    carry
}

/// `a·b / 2^256 mod p`, where `inv = −1/p mod 2^64`.
#[inline(always)]
pub(crate) fn mul(a: &Limbs, b: &Limbs, p: &Limbs, inv: u64) -> Limbs {
    // After each step the total is below (2p + 2·(2^64 − 1)·p) / 2^64 = 2p.
    let (mut total, mut top) = ([0; 4], 0u64);
    for &word in b {
        let first = add_row(&mut total, a, word);
        let multiple = total[0].wrapping_mul(inv);
        let second = add_row(&mut total, p, multiple);
        let high = u128::from(first) + u128::from(second) + u128::from(top);
        (total, top) = ([total[1], total[2], total[3], high as u64], (high >> 64) as u64);
    }
    debug_assert!(top <= 1);
    reduce_once(total, top != 0, p)
}

#[inline(always)]
pub(crate) fn square(a: &Limbs, p: &Limbs, inv: u64) -> Limbs {
    mul(a, a, p, inv)
}
