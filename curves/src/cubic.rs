//! The sum of many products of three lines, which is a round of a cubic sum-check.

use crate::Field256;

/// Three factors at 0, the same at 1, and a weight.
pub type CubicTerm<F> = ([[F; 3]; 2], F);

/// The coefficients `c₀`, `c₂` and `c₃` of `Σ weight · x(t)·y(t)·z(t)`.
pub fn sum_of_cubics<F: Field256>(terms: &[CubicTerm<F>]) -> [F; 3] {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    if let Some(sums) = crate::x86_64::try_sum_of_cubics(terms) {
        return sums;
    }
    one_by_one(terms)
}

pub(crate) fn one_by_one<F: Field256>(terms: &[CubicTerm<F>]) -> [F; 3] {
    let [mut c0, mut c2, mut c3] = [F::ZERO; 3];
    for ([[x0, y0, z0], [x1, y1, z1]], weight) in terms {
        let (constant, leading) = (x0.times(y0), (*x1 - x0).times(&(*y1 - y0)));
        let middle = x1.times(y1) - constant - leading;
        let (z, slope) = (z0.times(weight), (*z1 - z0).times(weight));
        c0 += constant.times(&z);
        c2 += leading.times(&z) + middle.times(&slope);
        c3 += leading.times(&slope);
    }
    [c0, c2, c3]
}

/// Does what [`one_by_one`] does.
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
#[target_feature(enable = "avx512f,avx512ifma")]
pub(crate) fn by_lanes<F: Field256>(terms: &[CubicTerm<F>]) -> [F; 3] {
    use crate::lanes::{Lanes, lanes};

    let (p, (groups, rest)) = (Lanes::<F>::modulus(), terms.as_chunks::<8>());
    let [mut c0, mut c2, mut c3] = [Lanes::of([&F::ZERO; 8]); 3];
    for group in groups {
        macro_rules! line {
            ($factor:literal) => {{
                let low = Lanes::of(lanes!(|i| &group[i].0[0][$factor]));
                let high = Lanes::of(lanes!(|i| &group[i].0[1][$factor]));
                (low, high, high.add(&p).sub(&low).carry())
            }};
        }
        let ((x0, x1, dx), (y0, y1, dy), (z0, _, dz)) = (line!(0), line!(1), line!(2));
        let weight = Lanes::of(lanes!(|i| &group[i].1));
        // Slopes are below 2p, so their products are below 1.25p and `middle` is in 0..4.1p.
        let (constant, leading) = (x0.mul(&y0), dx.mul(&dy));
        let middle = x1.mul(&y1).add(&p).add(&p).add(&p).sub(&constant).sub(&leading).carry();
        let (z, slope) = (z0.mul(&weight), dz.mul(&weight));
        // Each of these products is below 1.3p, so each sum is below 4p.
        c0 = c0.add(&constant.mul(&z)).canonical();
        c2 = c2.add(&leading.mul(&z)).add(&middle.mul(&slope)).canonical();
        c3 = c3.add(&leading.mul(&slope)).canonical();
    }
    // Each of three multiplications divided by 16 more than the field's does.
    let (sums, rest) = ([c0.store(), c2.store(), c3.store()], one_by_one(rest));
    std::array::from_fn(|k| sums[k].iter().sum::<F>() * F::from(4096u64) + rest[k])
}
