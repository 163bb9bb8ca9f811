//! ECDSA on any named curve, by the scaled equation that [`ecdsa`](crate::ecdsa) derives. For an
//! order `n` of `2N` bits:
//!
//! ```text
//! t·G = w·Q + v·R        t·r + w·h ≡ 0 (mod n)        0 < w, v < 2^N
//! x(R) ≡ r (mod n)       x(R) < p                     0 < r < n
//! ```

use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc};
use num_bigint::BigUint;
use zeroize::Zeroizing;

use super::field::{Curve, inverse, reduced};
use super::ladder::enforce_combination;
use super::point::Point;
use super::public::EcPoint;
use crate::bigint::{Number, NumberInput};
use crate::curve::assign_bits;
use crate::ecdsa::native::signature_factors_vartime;

/// The prover's handle on the signature that [`verify_ecdsa`] checks.
#[derive(Clone)]
pub struct EcdsaSignature<F> {
    curve: Curve,
    r: NumberInput<F>,
    /// `w` and `v`.
    factors: [Vec<Bit<F>>; 2],
}

impl<F: PrimeField> EcdsaSignature<F> {
    /// Supplies big-endian `r` and `s`, in variable time. Any bytes are taken; an invalid signature
    /// fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, r: &[u8], s: &[u8]) {
        self.r.assign(inputs, &BigUint::from_bytes_be(r));
        let factors = signature_factors_vartime(r, s, &self.curve.numbers.order);
        for (bits, factor) in self.factors.iter().zip(factors) {
            assign_bits(inputs, bits, &Zeroizing::new(factor.to_bytes_le()));
        }
    }
}

/// Proves that `key` is on its curve, and that the prover holds an ECDSA signature under it on
/// `digest`: at most as many bits as the order has, least significant first, of any value. On P-256
/// it accepts what [`crate::ecdsa::verify_ecdsa`] does.
///
/// The caller must prove that `digest` is a hash, since anyone can sign a digest of their choice.
pub fn verify_ecdsa<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    key: &EcPoint<F>,
    digest: &[Bit<F>],
) -> EcdsaSignature<F> {
    b.scope("ecdsa", |b| {
        let (curve, key) = (key.curve, &key.point);
        if digest.len() > curve.scalar_bits() {
            b.fail("the digest is longer than the order");
        }
        let (layout, order, n) = (curve.layout, curve.order(), &curve.numbers.order);
        b.scope("key", |b| key.enforce_on_curve(b, curve));
        let signature = EcdsaSignature {
            curve,
            r: NumberInput::secret(b, "r", layout, curve.scalar_bits()),
            factors: ["w", "v"].map(|name| b.bits(name, curve.factor_bits())),
        };
        let (r, [w_bits, v_bits]) = (signature.r.number(), &signature.factors);
        order.enforce_canonical(b, "r is below the order", &r);
        // No limb is negative, so only zero has limbs that add up to zero.
        b.enforce_nonzero("r is not zero", r.limbs().into_iter().sum::<Lc<F>>());
        b.enforce_nonzero("w is not zero", Lc::from_bits(w_bits));
        b.enforce_nonzero("v is not zero", Lc::from_bits(v_bits));
        let [h, w, v] = [digest, w_bits, v_bits].map(|bits| Number::from_bits(layout, bits));

        let nonce = b.scope("nonce", |b| {
            let (key, scalars) = (key.lazy(), [&h, &r, &w, &v].map(Number::clone));
            let nonce = Point::hinted(b, curve, move |values| {
                let [h, r, w, v] = scalars.each_ref().map(|scalar| scalar.value(values));
                let factor = -w * inverse(v * &r, n);
                let [of_base, of_key] = [h, r].map(|own| reduced(own * &factor, n));
                let (base, key) = (&curve.numbers.generator, &key.value(curve, values));
                curve.numbers.sum_vartime(&[(&of_base, base), (&of_key, key)]).unwrap_or_default()
            });
            curve.prime().enforce_canonical(b, "x is below the prime", &nonce.x);
            order.enforce_divides(b, "x is r", &(&nonce.x - &r));
            nonce
        });

        let (product, divisor) = (&w * &h, r.clone());
        let t = curve.hinted_scalar(b, "t", move |values| {
            -inverse(divisor.value(values), n) * product.value(values)
        });
        order.enforce_divides(b, "congruence", &Number::from_bits(layout, &t) * &r + &w * &h);
        enforce_combination(b, curve, costs, &t, [w_bits, v_bits], [key, &nonce]);
        signature
    })
}
