//! Sums of products, and the proof that one is zero.
//!
//! Read each number as a polynomial in its limbs, and let `d(X)` be the expression. With
//! `B = 2^limb_bits`, the integer `d(B)` is zero exactly when `d(X) = (B − X)·c(X)` for an integer
//! polynomial `c`, whose coefficients are the carries. The prover supplies `c`. Both sides have
//! degree below `n`, so agreeing at `n` fixed points makes their coefficients equal in the field:
//!
//! ```text
//! d_j + c_(j−1) ≡ B·c_j        with c_(−1) = c_(n−1) = 0
//! ```
//!
//! Each point takes one row a product. The carries module lifts these to the integers.

use std::ops::{Add, Mul, Neg, Sub};

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Value, Values};
use num_bigint::BigInt;
use zeroize::Zeroizing;

use super::Number;
use super::carries::Carries;
use super::interval::Interval;
use super::number::Limb;

/// A sum of numbers and of products of two numbers, not yet constrained.
///
/// Build one with `&x * &y`, then `+` and `-` with expressions or references to numbers.
#[derive(Clone)]
pub struct Expression<F> {
    products: Vec<[Number<F>; 2]>,
    linear: Number<F>,
}

impl<F: PrimeField> Expression<F> {
    /// The integer, for a hint.
    pub fn value(&self, values: &Values<F>) -> BigInt {
        let products = self.products.iter().map(|[x, y]| x.value(values) * y.value(values));
        products.sum::<BigInt>() + self.linear.value(values)
    }

    /// Proves that the expression is zero over the integers. Fails the build if its limbs are so
    /// large that an equation could hold modulo the field's order alone.
    pub(crate) fn enforce_zero(self, b: &mut Builder<F>, name: &'static str) {
        b.scope(name, |b| {
            if self.is_mixed() {
                return b.fail("numbers with limbs of different widths were combined");
            }
            let (layout, bounds) = (self.linear.layout, self.coefficient_bounds());
            let Some(carries) = Carries::allocate(b, layout, &bounds, !self.products.is_empty())
            else {
                return b.fail("an equation between limbs could wrap around the field");
            };
            let (expression, solver) = (self.clone(), carries.clone());
            b.hint(move |frame| solver.solve(frame, &expression.coefficients(frame)));

            if self.products.is_empty() {
                carries.enforce_groups(b, &self.linear.limbs());
            } else {
                let (carries, base) = (carries.values(), Value::power_of_two(layout.limb_bits()));
                self.enforce_identity(b, |point| evaluate(&carries, point) * (base - point));
            }
        });
    }

    /// The same integer as a number, whose limbs are the coefficients of `d`. No range check.
    pub(super) fn expand(self, b: &mut Builder<F>) -> Number<F> {
        if self.products.is_empty() {
            return self.linear;
        }
        let (mut targets, mut limbs) = (Vec::new(), Vec::new());
        for bounds in self.coefficient_bounds() {
            let var = b.witness("coefficient", Size::of_bits(bounds.magnitude().bits() as usize));
            targets.push(var);
            limbs.push(Limb { value: var.into(), bounds });
        }
        let number = Number { limbs, layout: self.linear.layout, mixed: self.is_mixed() };
        let limbs = number.limbs();
        self.enforce_identity(b, |point| evaluate(&limbs, point));
        b.hint(move |frame| {
            for (&target, &value) in targets.iter().zip(self.coefficients(frame).iter()) {
                frame.set_field(target, value);
            }
        });
        number
    }

    fn is_mixed(&self) -> bool {
        let mut factors = self.products.iter().flatten();
        self.linear.mixed || factors.any(|factor| factor.clashes_with(&self.linear))
    }

    pub(super) fn bounds(&self) -> Interval {
        let products = self.products.iter().map(|[x, y]| &x.bounds() * &y.bounds());
        products.fold(self.linear.bounds(), |sum, product| sum + &product)
    }

    /// The number of coefficients of `d`.
    fn length(&self) -> usize {
        let products = self.products.iter().map(|[x, y]| x.limbs.len() + y.limbs.len() - 1);
        products.fold(self.linear.limbs.len(), usize::max)
    }

    fn coefficient_bounds(&self) -> Vec<Interval> {
        let mut sums: Vec<_> = self.linear.limbs.iter().map(|limb| limb.bounds.clone()).collect();
        sums.resize(self.length(), Interval::default());
        for [x, y] in &self.products {
            for (shift, left) in x.limbs.iter().enumerate() {
                for (sum, right) in sums[shift..].iter_mut().zip(&y.limbs) {
                    *sum = &left.bounds * &right.bounds + sum;
                }
            }
        }
        sums
    }

    fn coefficients(&self, values: &Values<F>) -> Zeroizing<Vec<F>> {
        let limbs = |number: &Number<F>, length: usize| {
            let mut limbs = Zeroizing::new(vec![F::ZERO; length]);
            for (element, limb) in limbs.iter_mut().zip(&number.limbs) {
                *element = values.eval(&limb.value).to_field();
            }
            limbs
        };
        let mut sums = limbs(&self.linear, self.length());
        for factors in &self.products {
            let [x, y] = factors.each_ref().map(|factor| limbs(factor, factor.limbs.len()));
            for (shift, &left) in x.iter().enumerate() {
                sums[shift..]
                    .iter_mut()
                    .zip(y.iter())
                    .for_each(|(sum, right)| *sum += left * right);
            }
        }
        sums
    }

    /// Checks `d(X) = expected(X)` at `0, 1, −1, 2, −2, …`, for a polynomial no longer than `d`.
    fn enforce_identity(&self, b: &mut Builder<F>, expected: impl Fn(Value<F>) -> Lc<F>) {
        let factors: Vec<_> =
            self.products.iter().map(|pair| pair.each_ref().map(Number::limbs)).collect();
        let linear = self.linear.limbs();
        for number in 0..self.length() as i64 {
            let point = Value::Int(if number % 2 == 0 { -number / 2 } else { number / 2 + 1 });
            let mut rest = expected(point) - evaluate(&linear, point);
            for [x, y] in &factors[1..] {
                rest -= b.product("product", Size::Full, evaluate(x, point), evaluate(y, point));
            }
            let [x, y] = &factors[0];
            b.enforce("identity", evaluate(x, point), evaluate(y, point), rest);
        }
    }
}

/// `Σ coefficients[i] · point^i`.
pub(super) fn evaluate<F: PrimeField>(coefficients: &[Lc<F>], point: Value<F>) -> Lc<F> {
    let (mut sum, mut power) = (Lc::zero(), Value::Int(1));
    for coefficient in coefficients {
        coefficient.terms().iter().for_each(|&(var, factor)| sum.push(var, factor * power));
        power = power * point;
    }
    sum
}

impl<F: PrimeField> From<&Number<F>> for Expression<F> {
    fn from(number: &Number<F>) -> Self {
        Self { products: Vec::new(), linear: number.clone() }
    }
}

impl<F: PrimeField> Mul for &Number<F> {
    type Output = Expression<F>;
    fn mul(self, other: Self) -> Expression<F> {
        let (products, linear) = match (self.is_constant(), other.is_constant()) {
            (_, true) => (Vec::new(), self.times_constant(other)),
            (true, _) => (Vec::new(), other.times_constant(self)),
            _ => (vec![[self.clone(), other.clone()]], Number::constant(self.layout, 0)),
        };
        Expression { products, linear }
    }
}

impl<F: PrimeField, T: Into<Self>> Add<T> for Expression<F> {
    type Output = Self;
    fn add(mut self, other: T) -> Self {
        let other = other.into();
        self.products.extend(other.products);
        Self { products: self.products, linear: &self.linear + &other.linear }
    }
}

impl<F: PrimeField, T: Into<Self>> Sub<T> for Expression<F> {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<F: PrimeField> Neg for Expression<F> {
    type Output = Self;
    fn neg(self) -> Self {
        let products = self.products.into_iter().map(|[x, y]| [-&x, y]).collect();
        Self { products, linear: -&self.linear }
    }
}
