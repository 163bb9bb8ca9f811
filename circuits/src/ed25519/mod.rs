//! Ed25519, over the field of its coordinates.
//!
//! For a key `A` of prime order `ℓ`, a message `M` and a signature `R ‖ s`, the circuit proves
//!
//! ```text
//! c = SHA-512(R ‖ A ‖ M)        s < ℓ        R is the canonical encoding of s·B − c·A
//! ```
//!
//! The point `s·B − c·A` lies in the prime-order subgroup, and is not the identity because it has
//! affine coordinates. So this is `verify_strict` of `ed25519-dalek`, except that keys and nonces
//! of mixed order are refused.
//!
//! A valid signature lacks a witness only if `c` falls in a set fixed by `R` and `A`: the few values
//! for which a checked addition has equal operands, and those whose ladder would need a 253rd step.
//! A hash does so with probability below `2^-127`.

mod key;
pub(crate) mod model;
#[cfg(test)]
mod tests;
mod unblind;

use ark_ff::PrimeField;
use heirloom_curves::Point as Projective;
use heirloom_curves::fields::{Ed25519Base as F, Ed25519Scalar as Scalar};
use heirloom_r1cs::{Bit, Builder, Inputs, Lc};
pub use key::Ed25519Key;
use model::{ENCODING_BITS, enforce_encoding};
use num_bigint::BigUint;
#[doc(hidden)]
pub use unblind::unblind_ed25519;

use crate::curve::{
    assign_bits, constant_bits, enforce_below, enforce_multiple, generator_multiple,
    shifted_multiple,
};
use crate::{HashFunction, Hasher, Message};

/// The order is only just above this power of two.
const LADDER_BITS: usize = 252;

/// The prover's handle on the signature that [`verify_ed25519`] checks.
pub struct Ed25519Signature {
    nonce: Vec<Bit<F>>,
    s: Vec<Bit<F>>,
}

impl Ed25519Signature {
    /// Supplies `R ‖ s`. Any bytes are taken; an invalid signature fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, signature: &[u8; 64]) {
        assign_bits(inputs, &self.nonce, &signature[..32]);
        assign_bits(inputs, &self.s, &signature[32..]);
    }
}

/// Proves that the prover holds an Ed25519 signature under `key` on `message`.
///
/// `hasher` must compute SHA-512. It is given 64 bytes more than the message.
pub fn verify_ed25519(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    key: &Ed25519Key,
    message: &Message<F>,
) -> Ed25519Signature {
    if hasher.function() != HashFunction::Sha512 {
        b.fail("Ed25519 hashes with SHA-512");
    }
    let signature = b.scope("ed25519", |b| Ed25519Signature {
        nonce: b.bits("R", ENCODING_BITS),
        s: b.bits("s", ENCODING_BITS),
    });
    let prefix = signature.nonce.chunks(8).chain(key.encoding().chunks(8)).map(Lc::from_bits);
    let challenge = hasher.digest(b, &message.with_prefix(prefix.collect())).bits_le();

    b.scope("ed25519", |b| {
        let Ed25519Signature { nonce, s } = &signature;
        enforce_below(b, "s is below the order", Bit::constant(true), s, &Scalar::MODULUS.into());
        let s = &s[..Scalar::MODULUS_BIT_SIZE as usize];
        let from_base = generator_multiple(b, s, Projective::INFINITY);
        let digits = ladder_digits(b, &challenge);
        let from_key = shifted_multiple(b, &digits, &key.point);
        let point = from_base.add(b, &from_key);
        enforce_encoding(b, &point, nonce);
    });
    signature
}

/// The `k` that makes the ladder multiply by `−c`: `2^252 + 2k + 1 + c ≡ 0 (mod ℓ)`.
fn ladder_digits(b: &mut Builder<F>, challenge: &[Bit<F>]) -> Vec<Bit<F>> {
    let k = b.bits("digit", LADDER_BITS);
    let shift = (BigUint::from(1u8) << LADDER_BITS) + 1u8;
    let [one, two, shift_bits] = [&1u8.into(), &2u8.into(), &shift].map(constant_bits);
    let (targets, c) = (k.clone(), challenge.to_vec());
    b.hint(move |frame| {
        let k = -Scalar::from(frame.biguint(&c) + &shift) / Scalar::from(2);
        frame.set_biguint(&targets, &k.into());
    });
    let terms = [[&shift_bits[..], &one], [&k, &two], [challenge, &one]];
    enforce_multiple(b, &terms, &Scalar::MODULUS.into());
    k
}
