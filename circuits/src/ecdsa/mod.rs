//! ECDSA on P-256, over the field of its coordinates.
//!
//! A signature `(r, s)` on `h` is valid under `Q` when `0 < r, s < n` and some point `R` has
//! `x(R) ≡ r (mod n)` and `s·R = h·G + r·Q`. That equation may be scaled by anything but zero, and
//! some scale makes the factors of both `Q` and `R` half as long as `n` (Antipa et al.,
//! *Accelerated Verification of ECDSA Signatures*). So the circuit proves
//!
//! ```text
//! t·G = w·Q + v·R        t·r + w·h ≡ 0 (mod n)        0 < w, v < 2^130
//! x(R) ∈ {r, r + n}      x(R) < p                     0 < r < n
//! ```
//!
//! with half the ladder steps. Multiplying the first equation by `r/w` gives back the usual one,
//! with `s = −v·r/w`, which is not zero: whoever knows a witness knows a signature. The sign of `R`
//! is free, so a high `s` needs no special care.
//!
//! Every valid signature has a witness, unless its key or nonce was derived from the ladder's
//! starting point. Nobody knows that point's logarithm, so no signer can do that. A key recovered
//! from such a signature has no private half, and the signature no proof.

mod key;
pub(crate) mod native;
#[cfg(test)]
mod tests;
mod unblind;

use ark_ff::Field;
use heirloom_curves::Affine;
use heirloom_curves::fields::{P256Base as F, P256Scalar as Scalar};
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Value, Var};
pub use key::P256Key;
use native::{P256, ladder_start, nonce_point_vartime, order, signature_factors_vartime};
#[doc(hidden)]
pub use unblind::unblind_p256;
use zeroize::Zeroizing;

use crate::curve::{
    Point, assign_bits, enforce_below, enforce_multiple, generator_multiple, joint_multiple,
};

const SCALAR_BITS: usize = 256;
/// Half a scalar, and one bit for the doubling in [`apart_from_key`].
const FACTOR_BITS: usize = 129;

/// The prover's handle on the signature that [`verify_ecdsa`] checks.
#[derive(Clone)]
pub struct EcdsaSignature {
    r: Vec<Bit<F>>,
    w: Var<F>,
    v: [Bit<F>; FACTOR_BITS],
}

impl EcdsaSignature {
    /// Supplies big-endian `r` and `s`, in variable time. Any bytes are taken; an invalid signature
    /// fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, r: &[u8; 32], s: &[u8; 32]) {
        let mut r_le = Zeroizing::new(*r);
        r_le.reverse();
        assign_bits(inputs, &self.r, &*r_le);
        let [w, v] = signature_factors_vartime(r, s, &order());
        inputs.set_field(self.w, w.into());
        assign_bits(inputs, &self.v, &Zeroizing::new(v.to_bytes_le()));
    }
}

/// Proves that the prover holds an ECDSA signature under `key` on `digest`: 256 bits, least
/// significant first, of any value.
///
/// The caller must prove that `digest` is a hash, since anyone can sign a digest of their choice.
pub fn verify_ecdsa(b: &mut Builder<F>, key: &P256Key, digest: &[Bit<F>]) -> EcdsaSignature {
    b.scope("ecdsa", |b| {
        if digest.len() != SCALAR_BITS {
            b.fail(format!("the digest has {} bits, not {SCALAR_BITS}", digest.len()));
        }
        let signature = EcdsaSignature {
            r: b.bits("r", SCALAR_BITS),
            w: b.secret("w", Size::Full),
            v: std::array::from_fn(|_| b.bit("v")),
        };
        let EcdsaSignature { r, v, .. } = &signature;
        // All three are below `n`, which is below `p`: zero in one field means zero in the other.
        enforce_below(b, "r is below the order", Bit::constant(true), r, &order());
        b.enforce_nonzero("r is not zero", Lc::from_bits(r));
        b.enforce_nonzero("v is not zero", Lc::from_bits(v));
        b.enforce_nonzero("w is not zero", signature.w);

        let nonce = nonce_point(b, key, digest, &signature);
        let (w, nonce) = apart_from_key(b, key, signature.w, &nonce);
        let t = generator_factor(b, r, &w, digest);

        // Both sides carry the ladder's starting point, so neither is the identity.
        let start = ladder_start::<P256>();
        let offset = start * Scalar::from(2).pow([FACTOR_BITS as u64 - 1]);
        let left = generator_multiple(b, &t, offset);
        let right = joint_multiple(b, start, [&w, v], [&key.point, &nonce]);
        b.scope("equation", |b| left.enforce_equal(b, &right));
        signature
    })
}

/// A point whose `x`, as an integer below `p`, is `r` or `r + n`.
fn nonce_point(
    b: &mut Builder<F>,
    key: &P256Key,
    digest: &[Bit<F>],
    signature: &EcdsaSignature,
) -> Point<P256> {
    b.scope("nonce", |b| {
        let n = F::from(order());
        let wraps = b.bit("x is r + n");
        let y = b.witness("y", Size::Full);
        let (key, digest) = (key.point.reader(), digest.to_vec());
        let EcdsaSignature { r, w, v } = signature.clone();
        b.hint(move |frame| {
            let numbers = [
                frame.biguint(&digest),
                frame.biguint(&r),
                frame.field(w).into(),
                frame.biguint(&v),
            ];
            let r = F::from(numbers[1].clone());
            let nonce = nonce_point_vartime(key(frame), numbers.map(Scalar::from));
            frame.set_bit(wraps, nonce.x() == r + n);
            // An invalid signature gets as far as it can: to the equation, if `r` names a point.
            let x = if frame.bit(wraps) { r + n } else { r };
            let lifted = || Affine::lift_vartime(x).unwrap_or(nonce);
            frame.set_field(y, if nonce.x() == x { nonce.y() } else { lifted().y() });
        });
        enforce_below(b, "x is below the prime", wraps, &signature.r, &(-n).into());
        let x =
            b.product("x", Size::Full, Lc::from_bits(&signature.r) + wraps * Value::Field(n), 1);
        Point::on_curve(b, x.into(), y.into())
    })
}

/// `(w, R)`, or `(2w, 2R)` when `R = ±Q`, which the ladder cannot take. The second is the same
/// equation with both `w` and `v` doubled, so it stands for the same `s`.
fn apart_from_key(
    b: &mut Builder<F>,
    key: &P256Key,
    w: Var<F>,
    nonce: &Point<P256>,
) -> ([Bit<F>; FACTOR_BITS], Point<P256>) {
    b.scope("rescale", |b| {
        let doubled = b.bit("doubled");
        let gap = nonce.x() - key.point.x();
        b.enforce("only at the key", &gap, doubled, 0);
        b.hint(move |frame| frame.set_bit(doubled, frame.eval(&gap).is_zero()));
        let scaled = b.product("scaled w", Size::Full, w, doubled + 1);
        let bits = b.to_bits("w", scaled, FACTOR_BITS);
        let twice = nonce.double(b);
        (std::array::from_fn(|position| bits[position]), nonce.or(b, doubled, &twice))
    })
}

/// A `t` with `t·r + w·h ≡ 0 (mod n)`. Only its residue matters, so it is not proved reduced.
fn generator_factor(b: &mut Builder<F>, r: &[Bit<F>], w: &[Bit<F>], h: &[Bit<F>]) -> Vec<Bit<F>> {
    let t = b.bits("t", SCALAR_BITS);
    let (targets, operands) = (t.clone(), [r, w, h].map(<[_]>::to_vec));
    b.hint(move |frame| {
        let [r, w, h] = operands.each_ref().map(|bits| Scalar::from(frame.biguint(bits)));
        frame.set_biguint(&targets, &(-w * h * r.inverse().unwrap_or_default()).into());
    });
    enforce_multiple(b, &[[&t, r], [w, h]], &order());
    t
}
