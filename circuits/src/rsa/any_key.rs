//! RS256 under a key whose length and exponent are hidden too.
//!
//! The powers are taken modulo `N`, the largest multiple of `n` that fits the capacity. So the
//! prover works on numbers of one size whatever the key's, and only the last comparison is modulo `n`.

use std::iter::{once, repeat_n};

use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs};
use num_bigint::BigUint;

use super::key::layout;
use super::padding::{constant, digest_info_header};
use crate::bigint::{Modulus, Multiplier, Number, NumberInput};
use crate::{HashFunction, Message};

/// The prover's handle on the signature that [`verify_rs256_of_any_key`] checks.
pub struct AnyRsaSignature<F> {
    input: NumberInput<F>,
    bits: usize,
}

impl<F: PrimeField> AnyRsaSignature<F> {
    /// Supplies a signature under `modulus`, both big-endian, in variable time. Any bytes are taken;
    /// an invalid signature fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, modulus: &[u8], signature: &[u8]) {
        let modulus = BigUint::from_bytes_be(modulus).max(1u8.into());
        let multiples = ((BigUint::from(1u8) << self.bits) / &modulus).max(1u8.into());
        // The same residue, as long as `N`.
        let lifted = BigUint::from_bytes_be(signature) + (multiples - 1u8) * modulus;
        self.input.assign(inputs, &lifted);
    }
}

/// The encoded message of RS256 in `length` bytes, which is its own signature under the exponent 1.
pub fn rs256_encoding(length: usize, digest: &[u8; 32]) -> Vec<u8> {
    let header = digest_info_header(HashFunction::Sha256);
    let filler = vec![0xff; length.saturating_sub(3 + header.len() + digest.len())];
    [&[0, 1], &filler[..], &[0], &header, digest].concat()
}

/// **Relation.** The prover knows an `s` whose power `s^e` is, modulo `n`, the PKCS#1 v1.5 encoding
/// of the SHA-256 `digest` in as many bytes as `modulus` has. Those bytes spell `n`, little-endian,
/// and `e` is one more than twice `half_exponent`. `digest` is read as a big-endian integer.
///
/// Each bit of `half_exponent` costs a multiplication, and one more unless it is the constant zero.
///
/// **Left to the caller.** To tie the modulus, *its length* and the exponent to a key that the
/// verifier trusts: anyone can sign for `e = 1`. A modulus with fewer bits than the bytes that are
/// always inside `modulus` may have no witness.
pub fn verify_rs256_of_any_key<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    modulus: &Message<F>,
    half_exponent: &[Bit<F>],
    digest: &[Bit<F>],
) -> AnyRsaSignature<F> {
    b.scope("rsa", |b| {
        if digest.len() != 256 || modulus.min_length() < 64 {
            b.fail("the digest is not SHA-256's, or the modulus has no room for it");
        }
        let (layout, bits) = (layout(costs), 8 * modulus.bytes().len());
        let spelt = modulus.bytes().iter().flat_map(|byte| b.to_bits("modulus", byte, 8));
        let own = Number::from_bits(layout, &Vec::from_iter(spelt));
        let own = Modulus::between(own, 8 * modulus.min_length(), bits);

        let ones = own.number_of((BigUint::from(1u8) << bits) - 1u8);
        let excess = own.reduce(b, "excess", &ones);
        own.enforce_canonical(b, "excess is below the modulus", &excess);
        let multiple = Modulus::variable(&ones - &excess, bits);

        let input = NumberInput::secret(b, "signature", layout, bits);
        let power = b.scope("exponentiation", |b| {
            let multiplier = Multiplier::new(b, &multiple);
            // From the low end, so that a short exponent leaves no run of trivial products.
            let (mut square, mut power) = (input.number(), input.number());
            for &bit in half_exponent {
                square = multiplier.multiply(b, &square, &square);
                if bit != Bit::constant(false) {
                    let product = multiplier.multiply(b, &power, &square);
                    power = Number::select(b, "power", bit, &product, &power);
                }
            }
            power
        });
        let encoding = Number::from_bits(layout, &encoding(modulus, digest));
        own.enforce_divides(b, "encoded message", &(&power - &encoding));
        AnyRsaSignature { input, bits }
    })
}

/// The bits of `00 01 ff … ff 00 ‖ DigestInfo`, as long as `modulus`. No rows.
fn encoding<F: PrimeField>(modulus: &Message<F>, digest: &[Bit<F>]) -> Vec<Bit<F>> {
    let header = digest_info_header(HashFunction::Sha256).into_iter().rev().chain([0]);
    let mut bits = Vec::from_iter(digest.iter().copied().chain(header.flat_map(constant)));
    for position in bits.len() / 8..modulus.bytes().len() {
        // A byte is `ff` with two more above it, `01` with one, and else zero.
        let [low, high] = [1, 2].map(|above| modulus.is_inside(position + above));
        bits.extend(once(low).chain(repeat_n(high, 7)));
    }
    bits
}
