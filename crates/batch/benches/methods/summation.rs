//! Randomised batch verification of unhinted ECDSA by summation polynomials: algorithm SP_gcd of
//! the thesis on batch verification, kept for comparison.
//!
//! The polynomial of points `P₁ … Pₖ` has the x of every `P₁ ± … ± Pₖ` as its roots, and needs only
//! their x. So `Σ ±z·R = Σ z·(u·G + v·Q)` for some signs exactly when the polynomials of two halves
//! of those points have a common factor.
//!
//! Three things are added to the thesis's algorithm: `r` and `s` are range-checked; each weight has
//! one more bit for each sign that a forger is granted; and an `r` that is not the x of a point is
//! always refused. That test costs a square root, so the weights are applied to the point it yields
//! (the "numeric" randomisation), with additions batched across signatures.

use std::ops::{Add, Mul, Sub};

use ark_ff::{AdditiveGroup, Field, PrimeField, Zero, serial_batch_inversion_and_mul};
use heirloom_curves::fields::{P256Base, P256Scalar};
use heirloom_curves::{Affine, Field256, FixedBaseTable, Group, P256};
use heirloom_curves::{decode_scalar, msm_rows_vartime};
use p256::elliptic_curve::point::AffineCoordinates;
use rand_core::{OsRng, RngCore};
use sha2::{Digest, Sha256};

use super::samples::EcdsaSample;

/// Whether each group of `size` signatures, from 1 to 16, is accepted as a whole. A group that is
/// not would have to be checked singly, as would a valid signature whose nonce has `x = r + n`.
pub(crate) fn check_groups(
    generator: &FixedBaseTable<P256>,
    samples: &[EcdsaSample],
    size: usize,
) -> Vec<bool> {
    let scalar = |bytes| decode::<P256Scalar>(bytes).unwrap_or_default();
    let (rs, mut inverses): (Vec<_>, Vec<_>) =
        samples.iter().map(|x| (scalar(&x.signature[..32]), scalar(&x.signature[32..]))).unzip();
    serial_batch_inversion_and_mul(&mut inverses, &P256Scalar::ONE);
    let xs: Vec<_> = rs.iter().map(|r| (P256Base::new(r.into_bigint()), false)).collect();
    let nonces = P256::lift_many(&xs);
    let is_formed = |i: usize| !rs[i].is_zero() && !inverses[i].is_zero() && nonces[i].is_some();

    let weights = random_weights(samples.len(), 128 + size);
    let mut bases: Vec<_> = nonces.iter().map(|nonce| nonce.unwrap_or(key(&samples[0]))).collect();
    let mut rows: Vec<_> = weights.iter().enumerate().map(|(i, z)| vec![(i, *z)]).collect();
    let mut us = Vec::new();
    let places: Vec<_> = (0..samples.len()).collect();
    for group in places.chunks(size) {
        let (mut u, mut row) = (P256Scalar::ZERO, Vec::new());
        for &i in group {
            let factor = weights[i] * inverses[i];
            u += factor * P256Scalar::from_be_bytes_mod_order(&Sha256::digest(&samples[i].message));
            if i == 0 || samples[i].key != samples[i - 1].key {
                bases.push(key(&samples[i]));
            }
            match row.last_mut() {
                Some((base, v)) if *base == bases.len() - 1 => *v += factor * rs[i],
                _ => row.push((bases.len() - 1, factor * rs[i])),
            }
        }
        us.push(u);
        rows.push(row);
    }
    let mut points = msm_rows_vartime::<P256>(&bases, &rows);
    let targets = points[samples.len()..].iter_mut().zip(generator.mul_many_vartime(&us));
    targets.for_each(|(target, generator_part)| *target += generator_part);
    let xs: Vec<_> = P256::normalize(&points).iter().map(P256::coordinates).collect();

    let check = |(group, target): (&[usize], usize)| {
        let xs: Option<Vec<_>> = group.iter().chain([&target]).map(|&i| Some(xs[i]?.0)).collect();
        group.iter().all(|&i| is_formed(i))
            && xs.is_some_and(|xs| {
                let (front, back) = xs.split_at(xs.len() / 2);
                have_common_factor(summation_polynomial(front), summation_polynomial(back))
            })
    };
    places.chunks(size).zip(samples.len()..).map(check).collect()
}

fn decode<F: Field256>(big_endian: &[u8]) -> Option<F> {
    decode_scalar(&std::array::from_fn(|i| big_endian[31 - i]))
}

fn key(sample: &EcdsaSample) -> Affine<P256> {
    let point = sample.signer.as_affine();
    P256::from_coordinates(decode(&point.x()).unwrap(), decode(&point.y()).unwrap()).unwrap()
}

fn random_weights(count: usize, bits: usize) -> Vec<P256Scalar> {
    let mut bytes = vec![0; count * bits.div_ceil(8)];
    OsRng.fill_bytes(&mut bytes);
    bytes.chunks(bits.div_ceil(8)).map(P256Scalar::from_le_bytes_mod_order).collect()
}

/// Semaev's `f(xs…, X)`, of degree `2^(k − 1)` for k points, by one resultant for each new point.
fn summation_polynomial(xs: &[P256Base]) -> Polynomial {
    let (a, b) = (P256Base::from(-3), P256::B);
    xs[1..].iter().fold(Polynomial(vec![-xs[0], P256Base::ONE]), |known, &x| {
        // f₃(x, X, Y), as a quadratic in Y whose coefficients are quadratics in X.
        let (xx, mixed) = (x.square(), -(a * x + b.double()).double());
        let linear = -(xx + a).double();
        let quadratic = [
            [a.square() - b.double().double() * x, mixed, xx],
            [mixed, linear, -x.double()],
            [xx, -x.double(), P256Base::ONE],
        ];
        resultant(&known, &quadratic.map(|coefficients| Polynomial(coefficients.to_vec())))
    })
}

/// The resultant in Y of `known(Y)`, of degree d, and `aY² + bY + c`, whose `a` is monic.
fn resultant(known: &Polynomial, [c, b, a]: &[Polynomial; 3]) -> Polynomial {
    let mut coefficients = known.0.iter().rev().map(|&k| Polynomial(vec![k]));
    let (mut p, mut q) = (coefficients.next().unwrap(), coefficients.next().unwrap());
    // Horner's rule modulo the quadratic ends with power·known ≡ pY + q, for power = a^(d − 1).
    let mut power = Polynomial(vec![P256Base::ONE]);
    for coefficient in coefficients {
        power = &power * a;
        (p, q) = (a * &q - b * &p, &coefficient * &power - c * &p);
    }
    let norm = &p * &(c * &p - b * &q) + &q * &(a * &q);
    norm.divide(&power).0
}

/// Euclid's algorithm, in place of the last and largest resultant.
fn have_common_factor(mut a: Polynomial, mut b: Polynomial) -> bool {
    while !b.0.is_empty() {
        let remainder = a.divide(&b).1;
        (a, b) = (b, remainder);
    }
    a.0.len() > 1
}

/// Coefficients from the constant term up.
struct Polynomial(Vec<P256Base>);

impl Polynomial {
    /// The quotient and the remainder, both without leading zeros. The divisor must have none.
    fn divide(mut self, divisor: &Self) -> (Self, Self) {
        let (leading, lower) = divisor.0.split_last().unwrap();
        let inverse = if *leading == P256Base::ONE { *leading } else { leading.inverse().unwrap() };
        let mut quotient = vec![P256Base::ZERO; self.0.len().saturating_sub(lower.len())];
        for (shift, digit) in quotient.iter_mut().enumerate().rev() {
            *digit = self.0.pop().unwrap() * inverse;
            self.0[shift..].iter_mut().zip(lower).for_each(|(rest, k)| *rest -= *digit * k);
        }
        (Self(quotient).trimmed(), self.trimmed())
    }

    fn trimmed(mut self) -> Self {
        while self.0.pop_if(|leading| leading.is_zero()).is_some() {}
        self
    }

    fn combine(mut self, other: &Self, op: impl Fn(P256Base, P256Base) -> P256Base) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), P256Base::ZERO);
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a = op(*a, *b));
        self
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(&other, Add::add)
    }
}

impl Sub for Polynomial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(&other, Sub::sub)
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = vec![P256Base::ZERO; self.0.len() + other.0.len() - 1];
        for (shift, a) in self.0.iter().enumerate() {
            product[shift..].iter_mut().zip(&other.0).for_each(|(sum, b)| *sum += *a * b);
        }
        Polynomial(product)
    }
}
