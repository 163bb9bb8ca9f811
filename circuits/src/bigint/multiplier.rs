//! Modular multiplication as a template, for circuits that repeat it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Template};

use super::modulus::residue;
use super::number::Limb;
use super::{Modulus, Number, NumberInput};

/// Proves `x · y ≡ remainder` for short numbers, with one copy of the matrices for all calls.
pub struct Multiplier<F> {
    template: Template,
    modulus: Modulus<F>,
    /// A number with the bounds that the template assumes of its factors.
    short: Number<F>,
}

impl<F: PrimeField> Multiplier<F> {
    /// Defines the template, under the name `multiply`. Only the root can.
    pub fn new(b: &mut Builder<F>, modulus: &Modulus<F>) -> Self {
        let (layout, bits) = (modulus.number().layout, modulus.bits());
        let short = Number::pinned(layout, layout.limbs(bits).map(|_| Lc::zero()).collect(), bits);
        let template = b.template("multiply", |b| {
            let [x, y, divisor] = [("x", &short), ("y", &short), ("modulus", modulus.number())]
                .map(|(name, like)| ports(b, name, like));
            // An input rather than an output, which would cost a row and a second variable.
            let remainder = NumberInput::unchecked(layout, bits, |size| b.input("remainder", size));
            remainder.digits.range_check(b, "remainder", 0);
            let difference = &x * &y - &remainder.number();
            Modulus::variable(divisor, bits).enforce_divides(b, "congruence", difference);
        });
        Self { template, modulus: modulus.clone(), short }
    }

    /// A short number congruent to `x · y`. Fails the build unless both factors are short, with
    /// every limb within its width.
    pub(crate) fn multiply(&self, b: &mut Builder<F>, x: &Number<F>, y: &Number<F>) -> Number<F> {
        let mut inputs = [x, y].map(|factor| self.short_limbs(b, factor)).concat();
        let (layout, bits) = (self.short.layout, self.modulus.bits());
        let remainder = NumberInput::unchecked(layout, bits, |size| b.witness("remainder", size));
        inputs.extend(self.modulus.number().limbs());
        inputs.extend(remainder.digits.0.iter().map(|&(digit, _)| Lc::from(digit)));

        let (product, modulus, result) = (x * y, self.modulus.number().clone(), remainder.number());
        b.hint(move |frame| {
            remainder.digits.set(frame, residue(&product.value(frame), &modulus.value(frame)));
        });
        b.call(self.template, &inputs);
        result
    }

    /// A short number congruent to `base^exponent`, by squaring and multiplying. The exponent is
    /// part of the circuit. Fails the build unless `base` is short.
    pub(crate) fn power(&self, b: &mut Builder<F>, base: &Number<F>, exponent: u64) -> Number<F> {
        // With an exponent of one, no multiplication would check it.
        self.short_limbs(b, base);
        let Some(top) = exponent.checked_ilog2() else { return self.modulus.number_of(1) };
        (0..top).rev().fold(base.clone(), |power, bit| {
            let square = self.multiply(b, &power, &power);
            if exponent >> bit & 1 == 1 { self.multiply(b, &square, base) } else { square }
        })
    }

    /// The limbs that the template takes for `factor`. Fails the build unless it is short.
    fn short_limbs(&self, b: &mut Builder<F>, factor: &Number<F>) -> Vec<Lc<F>> {
        let mut fits = true;
        let padded = self.short.zip_with(factor, |allowed, limb| {
            fits &= allowed.bounds.hull(&limb.bounds) == allowed.bounds;
            limb.clone()
        });
        if !fits || padded.mixed {
            b.fail("a factor is outside the bounds that the multiplier was built for");
        }
        padded.limbs().into_iter().take(self.short.limbs.len()).collect()
    }
}

/// Template inputs that stand for a number with the bounds of `like`.
fn ports<F: PrimeField>(b: &mut Builder<F>, name: &'static str, like: &Number<F>) -> Number<F> {
    let port = |limb: &Limb<F>| Limb {
        value: b.input(name, limb.size()).into(),
        bounds: limb.bounds.clone(),
    };
    Number { limbs: like.limbs.iter().map(port).collect(), ..*like }
}
