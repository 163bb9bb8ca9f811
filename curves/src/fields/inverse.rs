//! Modular inversion by Bernstein and Yang's division steps, 62 at a time, in variable time.

use super::Limbs;

const MASK: u64 = (1 << 62) - 1;

/// An integer in base 2^62 whose last digit carries the sign.
type Signed = [i64; 5];

/// `numerator / a mod p`, for a prime `p`, `inv = −1/p mod 2^64` and reduced operands.
pub(super) fn divide_vartime(numerator: &Limbs, a: &Limbs, p: &Limbs, inv: u64) -> Option<Limbs> {
    if *a == [0; 4] {
        return None;
    }
    // Throughout, d·a ≡ f·numerator and e·a ≡ g·numerator. At the end f = ±gcd(p, a) = ±1.
    let p = unpack(p);
    let (mut f, mut g, mut d, mut e) = (p, unpack(a), [0; 5], unpack(numerator));
    let mut delta = 1;
    while g.iter().any(|&digit| digit != 0) {
        let [top, bottom] = steps(&mut delta, f[0], g[0]);
        let exact = |[u, v]: [i64; 2]| shifted_sum([(u, &f), (v, &g)]);
        (f, g) = (exact(top), exact(bottom));
        // As |u| + |v| ≤ 2^62, a round adds less than p to |d| and |e|. There are at most twelve.
        let modular = |[u, v]: [i64; 2]| {
            let low = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0])) as u64;
            shifted_sum([(u, &d), (v, &e), ((low.wrapping_mul(inv) & MASK) as i64, &p)])
        };
        (d, e) = (modular(top), modular(bottom));
    }
    let mut result = add_multiple(&[0; 5], if f[4] < 0 { -1 } else { 1 }, &d);
    while result[4] >= 0 {
        result = add_multiple(&result, -1, &p);
    }
    while result[4] < 0 {
        result = add_multiple(&result, 1, &p);
    }
    Some(pack(&result))
}

/// The matrix that takes `(f, g)` to 2^62 times their values after 62 steps. Only their low bits
/// decide it.
fn steps(delta: &mut i64, mut f: i64, mut g: i64) -> [[i64; 2]; 2] {
    let (mut top, mut bottom) = ([1i64, 0], [0i64, 1]);
    let mut left = 62;
    loop {
        let zeros = (g | 1 << left).trailing_zeros();
        g >>= zeros;
        top = [top[0] << zeros, top[1] << zeros];
        *delta += i64::from(zeros);
        left -= i64::from(zeros);
        if left == 0 {
            return [top, bottom];
        }
        if *delta > 0 {
            (*delta, f, g) = (-*delta, g, f.wrapping_neg());
            (top, bottom) = (bottom, [-top[0], -top[1]]);
        }
        // No swap can occur in the next 1 − delta steps, so clear up to six bits of g at once,
        // using f·(f² − 2) ≡ −1/f mod 64.
        let bits = (1 - *delta).min(left).min(6);
        let minus_inverse = f.wrapping_mul(f.wrapping_mul(f).wrapping_sub(2));
        let multiple = g.wrapping_mul(minus_inverse) & ((1 << bits) - 1);
        g = g.wrapping_add(f.wrapping_mul(multiple));
        bottom = [bottom[0] + top[0] * multiple, bottom[1] + top[1] * multiple];
    }
}

/// `Σ factor·value / 2^62`, which must be an integer.
#[inline(always)]
fn shifted_sum<const N: usize>(terms: [(i64, &Signed); N]) -> Signed {
    let column = |i: usize| -> i128 {
        terms.iter().map(|(factor, value)| i128::from(*factor) * i128::from(value[i])).sum()
    };
    debug_assert_eq!(column(0) as u64 & MASK, 0);
    let (mut result, mut carry) = ([0; 5], column(0) >> 62);
    for i in 1..5 {
        carry += column(i);
        result[i - 1] = (carry as u64 & MASK) as i64;
        carry >>= 62;
    }
    result[4] = carry as i64;
    result
}

/// `a + sign·b`.
fn add_multiple(a: &Signed, sign: i64, b: &Signed) -> Signed {
    let mut result: Signed = std::array::from_fn(|i| a[i] + sign * b[i]);
    for i in 0..4 {
        result[i + 1] += result[i] >> 62;
        result[i] &= MASK as i64;
    }
    result
}

fn unpack(&[a, b, c, d]: &Limbs) -> Signed {
    [a, a >> 62 | b << 2, b >> 60 | c << 4, c >> 58 | d << 6, d >> 56].map(|x| (x & MASK) as i64)
}

fn pack(value: &Signed) -> Limbs {
    let [a, b, c, d, e] = value.map(|digit| digit as u64);
    [a | b << 62, b >> 2 | c << 60, c >> 4 | d << 58, d >> 6 | e << 56]
}
