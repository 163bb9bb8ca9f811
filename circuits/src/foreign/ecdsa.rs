//! ECDSA on P-256, by the scaled equation that [`ecdsa`](crate::ecdsa) derives:
//!
//! ```text
//! t·G = w·Q + v·R        t·r + w·h ≡ 0 (mod n)        0 < w, v < 2^128
//! x(R) ≡ r (mod n)       x(R) < p                     0 < r < n
//! ```

use ark_ff::{Field, PrimeField};
use heirloom_curves::fields::P256Scalar as Scalar;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc};
use num_bigint::BigUint;
use zeroize::Zeroizing;

use super::field::{Foreign, SCALAR_BITS, residue};
use super::ladder::{Factor, enforce_combination};
use super::point::Point;
use super::public::P256Point;
use crate::bigint::{Number, NumberInput};
use crate::curve::assign_bits;
use crate::ecdsa::native::{P256, nonce_point_vartime, signature_factors_vartime};

/// The prover's handle on the signature that [`verify_ecdsa`] checks.
#[derive(Clone)]
pub struct EcdsaSignature<F> {
    r: NumberInput<F>,
    /// `w` and `v`.
    factors: [Factor<F>; 2],
}

impl<F: PrimeField> EcdsaSignature<F> {
    /// Supplies big-endian `r` and `s`, in variable time. Any bytes are taken; an invalid signature
    /// fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, r: &[u8; 32], s: &[u8; 32]) {
        self.r.assign(inputs, &BigUint::from_bytes_be(r));
        for (bits, factor) in self.factors.iter().zip(signature_factors_vartime(r, s)) {
            assign_bits(inputs, bits, &Zeroizing::new(factor.to_bytes_le()));
        }
    }
}

/// Proves that the prover holds an ECDSA signature under `key` on `digest`: 256 bits, least
/// significant first, of any value. It accepts what [`crate::ecdsa::verify_ecdsa`] does.
///
/// The caller must prove that `digest` is a hash, since anyone can sign a digest of their choice.
pub fn verify_ecdsa<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    key: &P256Point<F>,
    digest: &[Bit<F>],
) -> EcdsaSignature<F> {
    b.scope("ecdsa", |b| {
        if digest.len() != SCALAR_BITS {
            b.fail(format!("the digest has {} bits, not {SCALAR_BITS}", digest.len()));
        }
        let (layout, order, key) = (P256::LAYOUT, P256::order(), key.point());
        b.scope("key", |b| key.enforce_on_curve::<P256>(b));
        let signature = EcdsaSignature {
            r: NumberInput::secret(b, "r", layout, SCALAR_BITS),
            factors: ["w", "v"].map(|name| std::array::from_fn(|_| b.bit(name))),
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
            let nonce = Point::hinted(b, move |values| {
                let scalars = scalars.each_ref().map(|scalar| residue(values, scalar));
                nonce_point_vartime(key.value(values), scalars)
            });
            P256::prime().enforce_canonical(b, "x is below the prime", &nonce.x);
            order.enforce_divides(b, "x is r", &(&nonce.x - &r));
            nonce
        });

        let (product, divisor) = (&w * &h, r.clone());
        let t = P256::hinted_scalar(b, "t", move |values| {
            let inverse = residue::<Scalar, F>(values, &divisor).inverse().unwrap_or_default();
            -inverse * residue::<Scalar, F>(values, product.clone())
        });
        order.enforce_divides(b, "congruence", &Number::from_bits(layout, &t) * &r + &w * &h);
        enforce_combination::<P256, F>(b, costs, &t, [w_bits, v_bits], [&key, &nonce]);
        signature
    })
}
