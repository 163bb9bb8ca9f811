//! All of the unsafe code: the operations of [`portable`] in x86-64 assembly, and the way into the
//! safe vector code of [`crate::lanes`].
//!
//! Addition and subtraction use baseline instructions. Multiplication uses BMI2 and ADX once they
//! have been detected, and the portable routine otherwise. Nothing branches on an operand, and the
//! only memory touched is read through references to whole limb arrays.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::__m512i;
use std::mem::transmute;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::curve::{Affine, Curve};
use crate::fields::{Limbs, portable};
use crate::msm::adder::Chord;
use crate::msm::ifma;
use crate::{CubicTerm, Field256, cubic};

/// Set only after detecting both extensions. One plain load is cheaper than asking every time.
static HAS_BMI2_AND_ADX: AtomicBool = AtomicBool::new(false);

const P256: Limbs = [u64::MAX, 0xffff_ffff, 0, 0xffff_ffff_0000_0001];

/// Whether the processor has the vector multiplier, and `HEIRLOOM_SIMD` is not `off`.
static USES_IFMA: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("HEIRLOOM_SIMD").is_none_or(|value| value != "off")
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512ifma")
});

/// Completes the additions with AVX-512 and returns true, if that is in use.
pub(crate) fn try_complete<C: Curve>(chords: &[Chord<C::Base>], points: &mut [Affine<C>]) -> bool {
    // SAFETY: both extensions were detected.
    USES_IFMA.then(|| unsafe { ifma::complete(chords, points) }).is_some()
}

pub(crate) fn try_powers<F: Field256>(bases: &[F], exponent: ark_ff::BigInt<4>) -> Option<Vec<F>> {
    // SAFETY: both extensions were detected.
    USES_IFMA.then(|| unsafe { crate::lanes::powers(bases, exponent) })
}

pub(crate) fn try_sum_of_cubics<F: Field256>(terms: &[CubicTerm<F>]) -> Option<[F; 3]> {
    // SAFETY: both extensions were detected.
    USES_IFMA.then(|| unsafe { cubic::by_lanes(terms) })
}

#[inline(always)]
pub(crate) fn to_vectors(rows: [Limbs; 8]) -> [__m512i; 4] {
    // SAFETY: both types are 256 bytes of plain integers.
    unsafe { transmute(rows) }
}

#[inline(always)]
pub(crate) fn from_vectors(vectors: [__m512i; 4]) -> [Limbs; 8] {
    // SAFETY: both types are 256 bytes of plain integers.
    unsafe { transmute(vectors) }
}

#[inline(always)]
pub(crate) fn add(a: &Limbs, b: &Limbs, p: &Limbs) -> Limbs {
    let [mut r0, mut r1, mut r2, mut r3] = *a;
    // SAFETY: baseline instructions, which read 32 bytes at `p` and write only declared registers.
    unsafe {
        asm!(
            "xor {c:e}, {c:e}",
            "add {r0}, {s0}", "adc {r1}, {s1}", "adc {r2}, {s2}", "adc {r3}, {s3}", "adc {c}, 0",
            "mov {s0}, {r0}", "mov {s1}, {r1}", "mov {s2}, {r2}", "mov {s3}, {r3}",
            "sub {r0}, [{p}]", "sbb {r1}, [{p}+8]", "sbb {r2}, [{p}+16]", "sbb {r3}, [{p}+24]",
            "sbb {c}, 0",
            "cmovc {r0}, {s0}", "cmovc {r1}, {s1}", "cmovc {r2}, {s2}", "cmovc {r3}, {s3}",
            r0 = inout(reg) r0, r1 = inout(reg) r1, r2 = inout(reg) r2, r3 = inout(reg) r3,
            s0 = inout(reg) b[0] => _, s1 = inout(reg) b[1] => _,
            s2 = inout(reg) b[2] => _, s3 = inout(reg) b[3] => _,
            c = out(reg) _, p = in(reg) p,
            options(pure, readonly, nostack),
        );
    }
    [r0, r1, r2, r3]
}

#[inline(always)]
pub(crate) fn sub(a: &Limbs, b: &Limbs, p: &Limbs) -> Limbs {
    let [mut r0, mut r1, mut r2, mut r3] = *a;
    // SAFETY: baseline instructions, which read 32 bytes at `p` and write only declared registers.
    unsafe {
        asm!(
            "sub {r0}, {s0}", "sbb {r1}, {s1}", "sbb {r2}, {s2}", "sbb {r3}, {s3}",
            "sbb {s0}, {s0}", "mov {s1}, {s0}", "mov {s2}, {s0}", "mov {s3}, {s0}",
            "and {s0}, [{p}]", "and {s1}, [{p}+8]", "and {s2}, [{p}+16]", "and {s3}, [{p}+24]",
            "add {r0}, {s0}", "adc {r1}, {s1}", "adc {r2}, {s2}", "adc {r3}, {s3}",
            r0 = inout(reg) r0, r1 = inout(reg) r1, r2 = inout(reg) r2, r3 = inout(reg) r3,
            s0 = inout(reg) b[0] => _, s1 = inout(reg) b[1] => _,
            s2 = inout(reg) b[2] => _, s3 = inout(reg) b[3] => _,
            p = in(reg) p,
            options(pure, readonly, nostack),
        );
    }
    [r0, r1, r2, r3]
}

#[inline(always)]
pub(crate) fn mul(a: &Limbs, b: &Limbs, p: &Limbs, inv: u64) -> Limbs {
    if HAS_BMI2_AND_ADX.load(Relaxed) {
        // SAFETY: the extensions were detected.
        unsafe { reduce(wide_product(a, b), p, inv) }
    } else {
        let [r0, r1, r2, r3] = detect_then_mul([a[0], a[1], a[2], a[3]], b, p, inv);
        [r0, r1, r2, r3]
    }
}

#[inline(always)]
pub(crate) fn square(a: &Limbs, p: &Limbs, inv: u64) -> Limbs {
    if HAS_BMI2_AND_ADX.load(Relaxed) {
        // SAFETY: the extensions were detected.
        unsafe { reduce(wide_square(a), p, inv) }
    } else {
        let [r0, r1, r2, r3] = detect_then_mul([a[0], a[1], a[2], a[3]], a, p, inv);
        [r0, r1, r2, r3]
    }
}

#[cold]
#[inline(never)]
fn detect_then_mul(a: Limbs, b: &Limbs, p: &Limbs, inv: u64) -> Limbs {
    if is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx") {
        HAS_BMI2_AND_ADX.store(true, Relaxed);
    }
    portable::mul(&a, b, p, inv)
}

/// Adds `rdx · [m]` to four limbs on two carry chains, leaving a fifth limb in `$top`. The sum is
/// at most (2^256 − 1)·2^64, so nothing carries out. `$top` may be `$t0` if that becomes zero.
#[rustfmt::skip]
macro_rules! add_row {
    ($t0:literal, $t1:literal, $t2:literal, $t3:literal, $top:literal) => { concat!(
        "mulx {hi}, {lo}, [{m}]\n    adcx ", $t0, ", {lo}\n adox ", $t1, ", {hi}\n",
        "mulx {hi}, {lo}, [{m}+8]\n  adcx ", $t1, ", {lo}\n adox ", $t2, ", {hi}\n",
        "mulx {hi}, {lo}, [{m}+16]\n adcx ", $t2, ", {lo}\n adox ", $t3, ", {hi}\n",
        "mulx {hi}, {lo}, [{m}+24]\n adcx ", $t3, ", {lo}\n adox {hi}, ", $top, "\n",
        "adcx ", $top, ", {hi}",
    ) };
}

/// One step of reduction by P-256's modulus. As `p ≡ −1 mod 2^64` the multiplier is the low limb
/// `t0` itself, and `(t0 + t0·p) / 2^64 = t0·2^32 + t0·p[3]·2^128`.
#[rustfmt::skip]
macro_rules! p256_step {
    ($t0:literal, $t1:literal, $t2:literal, $t3:literal) => { concat!(
        "mov rdx, ", $t0, "\n mov {hi}, rdx\n mulx ", $t0, ", {lo}, [{m}+24]\n",
        "shl rdx, 32\n shr {hi}, 32\n",
        "add ", $t1, ", rdx\n adc ", $t2, ", {hi}\n adc ", $t3, ", {lo}\n adc ", $t0, ", 0",
    ) };
}

/// The low and high halves of `a·b`. The processor must have BMI2 and ADX.
#[inline(always)]
unsafe fn wide_product(a: &Limbs, b: &Limbs) -> (Limbs, Limbs) {
    let (t0, t1, t2, t3, t4, t5, t6, t7);
    // SAFETY: the caller vouches for the extensions; the block reads the 32 bytes of `b`.
    unsafe {
        asm!(
            "mulx {t1}, {t0}, [{m}]",
            "mulx {t2}, {lo}, [{m}+8]", "add {t1}, {lo}",
            "mulx {t3}, {lo}, [{m}+16]", "adc {t2}, {lo}",
            "mulx {t4}, {lo}, [{m}+24]", "adc {t3}, {lo}", "adc {t4}, 0",
            "mov rdx, {t5}", "xor {t5:e}, {t5:e}", add_row!("{t1}", "{t2}", "{t3}", "{t4}", "{t5}"),
            "mov rdx, {t6}", "xor {t6:e}, {t6:e}", add_row!("{t2}", "{t3}", "{t4}", "{t5}", "{t6}"),
            "mov rdx, {t7}", "xor {t7:e}, {t7:e}", add_row!("{t3}", "{t4}", "{t5}", "{t6}", "{t7}"),
            t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3, t4 = out(reg) t4,
            t5 = inout(reg) a[1] => t5, t6 = inout(reg) a[2] => t6, t7 = inout(reg) a[3] => t7,
            lo = out(reg) _, hi = out(reg) _, m = in(reg) b, inout("rdx") a[0] => _,
            options(readonly, nostack),
        );
    }
    ([t0, t1, t2, t3], [t4, t5, t6, t7])
}

/// The low and high halves of `a²`. The processor must have BMI2 and ADX.
#[inline(always)]
unsafe fn wide_square(a: &Limbs) -> (Limbs, Limbs) {
    let (t0, t1, t2, t3, t4, t5, t6, t7);
    // SAFETY: the caller vouches for the extensions; the block reads the 32 bytes of `a`.
    unsafe {
        asm!(
            // The six products of distinct limbs, whose sum is below 2^448.
            "mov rdx, [{m}]", "xor {t7:e}, {t7:e}",
            "mulx {t2}, {t1}, [{m}+8]",
            "mulx {t3}, {lo}, [{m}+16]", "adcx {t2}, {lo}",
            "mulx {t4}, {lo}, [{m}+24]", "adcx {t3}, {lo}",
            "mov rdx, [{m}+8]",
            "mulx {hi}, {lo}, [{m}+16]", "adox {t3}, {lo}", "adcx {t4}, {hi}",
            "mulx {t5}, {lo}, [{m}+24]", "adox {t4}, {lo}",
            "mov rdx, [{m}+16]",
            "mulx {t6}, {lo}, [{m}+24]", "adcx {t5}, {lo}", "adox {t5}, {t7}",
            "adcx {t6}, {t7}", "adox {t6}, {t7}",
            // Double them on one carry chain and add the four squares on the other.
            "mov rdx, [{m}]", "xor {t7:e}, {t7:e}",
            "mulx {hi}, {t0}, rdx", "adcx {t1}, {t1}", "adox {t1}, {hi}",
            "mov rdx, [{m}+8]", "mulx {hi}, {lo}, rdx",
            "adcx {t2}, {t2}", "adox {t2}, {lo}", "adcx {t3}, {t3}", "adox {t3}, {hi}",
            "mov rdx, [{m}+16]", "mulx {hi}, {lo}, rdx",
            "adcx {t4}, {t4}", "adox {t4}, {lo}", "adcx {t5}, {t5}", "adox {t5}, {hi}",
            "mov rdx, [{m}+24]", "mulx {hi}, {lo}, rdx",
            "adcx {t6}, {t6}", "adox {t6}, {lo}", "adcx {t7}, {t7}", "adox {t7}, {hi}",
            t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
            t4 = out(reg) t4, t5 = out(reg) t5, t6 = out(reg) t6, t7 = out(reg) t7,
            lo = out(reg) _, hi = out(reg) _, m = in(reg) a, out("rdx") _,
            options(readonly, nostack),
        );
    }
    ([t0, t1, t2, t3], [t4, t5, t6, t7])
}

/// `(low + 2^256·high) / 2^256 mod p` for `high < p`. The processor must have BMI2 and ADX.
#[inline(always)]
unsafe fn reduce((low, high): (Limbs, Limbs), p: &Limbs, inv: u64) -> Limbs {
    let [mut t0, mut t1, mut t2, mut t3] = low;
    // The modulus is a constant wherever this is inlined, so only one arm is compiled.
    if matches!(*p, P256) {
        // SAFETY: the caller vouches for the extensions; the block reads the last limb of `p`.
        unsafe {
            asm!(
                p256_step!("{t0}", "{t1}", "{t2}", "{t3}"),
                p256_step!("{t1}", "{t2}", "{t3}", "{t0}"),
                p256_step!("{t2}", "{t3}", "{t0}", "{t1}"),
                p256_step!("{t3}", "{t0}", "{t1}", "{t2}"),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                lo = out(reg) _, hi = out(reg) _, m = in(reg) p, out("rdx") _,
                options(readonly, nostack),
            );
        }
    } else {
        for _ in 0..4 {
            let multiplier = t0.wrapping_mul(inv);
            // SAFETY: the caller vouches for the extensions; the block reads the 32 bytes of `p`.
            unsafe {
                asm!(
                    "xor {lo:e}, {lo:e}", add_row!("{t0}", "{t1}", "{t2}", "{t3}", "{t0}"),
                    t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                    lo = out(reg) _, hi = out(reg) _, m = in(reg) p, in("rdx") multiplier,
                    options(readonly, nostack),
                );
            }
            (t0, t1, t2, t3) = (t1, t2, t3, t0);
        }
    }
    // (low + k·p) / 2^256 ≤ p for k < 2^256, so the sum is below 2p, as `add` needs.
    add(&[t0, t1, t2, t3], &high, p)
}
