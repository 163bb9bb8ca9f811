//! Polynomials over the smallest subgroup of size `2^k` or `3·2^k` that has a point for each row.

use ark_ff::{FftField, Field};
use ark_poly::{EvaluationDomain, MixedRadixEvaluationDomain, Radix2EvaluationDomain};
use heirloom_r1cs::invert_all;
use rayon::prelude::*;

use crate::{Fr, Secrets};

/// The powers of a root of unity `ω`, on which `t(X) = X^n − 1` vanishes.
#[derive(Clone, Copy)]
pub(crate) struct Domain {
    whole: MixedRadixEvaluationDomain<Fr>,
    /// The whole, or a third of it. arkworks' mixed-radix transform is serial and recomputes its
    /// twiddles, so a single radix-3 step over three radix-2 transforms replaces it.
    binary: Radix2EvaluationDomain<Fr>,
    /// `g^−1` and `t(g)^−1`, for the coset of the field's generator `g`.
    coset_inverses: [Fr; 2],
}

impl Domain {
    pub(crate) fn new(rows: usize) -> Option<Self> {
        let whole = MixedRadixEvaluationDomain::new(rows.max(4))?;
        let binary = Radix2EvaluationDomain::new(1 << whole.log_size_of_group)?;
        let vanishing: Fr = whole.evaluate_vanishing_polynomial(Fr::GENERATOR);
        let coset_inverses = [Fr::GENERATOR.inverse()?, vanishing.inverse()?];
        Some(Self { whole, binary, coset_inverses })
    }

    pub(crate) fn size(&self) -> usize {
        self.whole.size()
    }

    /// `t(τ)`.
    pub(crate) fn vanishing(&self, tau: Fr) -> Fr {
        self.whole.evaluate_vanishing_polynomial(tau)
    }

    /// Every Lagrange polynomial at a `τ` outside the domain: `t(τ)·ω^i / (n·(τ − ω^i))`.
    pub(crate) fn lagrange(&self, tau: Fr) -> Secrets {
        let mut values = Secrets::new(Vec::with_capacity(self.size()));
        values.extend(self.whole.elements().map(|point| tau - point));
        invert_all(&mut values);
        scale(&mut values, self.vanishing(tau) * self.whole.size_inv, self.whole.group_gen);
        values
    }

    /// The `n − 1` coefficients of `h = (a·b − c) / t`, from values with `a·b = c` on the domain.
    ///
    /// On the coset `t` is the constant `t(g)`, so interpolating `a·b` there gives `h·t(g) + c`, and
    /// `c` never has to be evaluated on it.
    pub(crate) fn quotient(&self, [mut a, mut b, mut c]: [Secrets; 3]) -> Secrets {
        let [shift_back, over_vanishing] = self.coset_inverses;
        let to_coset = |values: &mut Vec<Fr>| {
            self.interpolate(values, Fr::ONE, Fr::GENERATOR);
            self.transform(values);
        };
        let product = || {
            rayon::join(|| to_coset(&mut a), || to_coset(&mut b));
            a.iter_mut().zip(b.iter()).for_each(|(a, b)| *a *= b);
            self.interpolate(&mut a, over_vanishing, shift_back);
        };
        rayon::join(product, || self.interpolate(&mut c, over_vanishing, Fr::ONE));
        a.iter_mut().zip(c.iter()).for_each(|(h, c)| *h -= c);
        a.pop();
        a
    }

    /// From values to coefficients, of which number `i` is then multiplied by `factor·ratio^i`.
    fn interpolate(&self, values: &mut Vec<Fr>, factor: Fr, ratio: Fr) {
        self.transform(values);
        values[1..].reverse();
        scale(values, factor * self.whole.size_inv, ratio);
    }

    /// From coefficients to values.
    fn transform(&self, values: &mut Vec<Fr>) {
        let third = self.binary.size();
        if third == self.size() {
            return self.binary.fft_in_place(values);
        }
        let residue = |start: usize| {
            let mut part = Secrets::new(values[start..].iter().step_by(3).copied().collect());
            self.binary.fft_in_place(&mut part);
            part
        };
        let parts: Vec<Secrets> = (0..3).into_par_iter().map(residue).collect();
        // A cube root of unity: ζ² = −1 − ζ leaves one multiplication by it.
        let zeta = self.whole.element(third);
        for (i, twiddle) in self.whole.elements().take(third).enumerate() {
            let (p, x, y) = (parts[0][i], parts[1][i] * twiddle, parts[2][i] * twiddle.square());
            let turned = zeta * (x - y);
            values[i] = p + x + y;
            values[i + third] = p - y + turned;
            values[i + 2 * third] = p - x - turned;
        }
    }
}

/// Multiplies value number `i` by `factor·ratio^i`.
pub(crate) fn scale(values: &mut [Fr], factor: Fr, ratio: Fr) {
    const CHUNK: usize = 4096;
    values.par_chunks_mut(CHUNK).enumerate().for_each(|(number, chunk)| {
        let mut weight = factor * ratio.pow([(number * CHUNK) as u64]);
        for value in chunk {
            *value *= weight;
            weight *= ratio;
        }
    });
}
