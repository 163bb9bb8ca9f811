//! RSA signatures with PKCS#1 v1.5 or PSS padding, as in RFC 8017.
//!
//! The circuit depends on the [`RsaParameters`] and the hash function alone. The modulus is a
//! public input, so one circuit, and one Mirage key, serves every key of the same kind.
//!
//! ```
//! use heirloom_circuits::rsa::{RsaPadding, RsaParameters, RsaPublicKey, verify_rsa};
//! use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
//! use heirloom_lookups::{Costs, finish};
//! use heirloom_r1cs::Builder;
//! # type F = heirloom_curves::fields::P256Base;
//!
//! let parameters = RsaParameters::new(2048, 65537, RsaPadding::Pss { salt_len: 32 })?;
//! let (function, capacity) = (HashFunction::Sha256, 64);
//! let blocks = function.blocks(capacity) + parameters.padding_blocks(function);
//! let mut hasher = Hasher::new(function, HashEncoding::Lookup).expecting_blocks(blocks);
//!
//! let mut b = Builder::<F>::new();
//! let key = RsaPublicKey::public(&mut b, parameters, &Costs::ROWS);
//! let message = Message::hidden(&mut b, capacity);
//! let digest = hasher.digest(&mut b, &message);
//! let signature = verify_rsa(&mut b, &mut hasher, &key, &digest);
//! let (circuit, _plan) = finish(b, &Costs::ROWS)?;
//!
//! let mut inputs = circuit.inputs();
//! key.assign(&mut inputs, &[0xff; 256])?;
//! message.assign(&mut inputs, b"never signed")?;
//! signature.assign(&mut inputs, &[0x01; 256]);
//! assert!(circuit.failures(inputs)?.iter().any(|failure| failure.is_in("encoded message")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_key;
mod key;
mod padding;
mod parameters;
#[cfg(test)]
mod tests;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Inputs};
use num_bigint::BigUint;

pub use self::any_key::{AnyRsaSignature, rs256_encoding, verify_rs256_of_any_key};
pub use self::key::RsaPublicKey;
pub use self::parameters::{RsaError, RsaPadding, RsaParameters};
use crate::bigint::{Multiplier, Number, NumberInput};
use crate::{Digest, Hasher};

/// The prover's handle on the signature that [`verify_rsa`] checks.
#[derive(Clone)]
pub struct RsaSignature<F>(NumberInput<F>);

impl<F: PrimeField> RsaSignature<F> {
    /// Supplies the signature as a big-endian integer. Any bytes are taken; an invalid signature
    /// fails a constraint. This and the hints that follow from it run in variable time.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, signature: &[u8]) {
        self.0.assign(inputs, &BigUint::from_bytes_be(signature));
    }
}

/// Proves that the prover holds an RSA signature `s` under `key` on `digest`.
///
/// **Relation.** `s < n` and `s^e mod n` is, in every bit, the encoding of the digest. `hasher`
/// must be the one that made `digest`; PSS also uses it for the mask and the salted hash.
///
/// **Left to the verifier.** A public key's inputs must come from
/// [`RsaPublicKey::public_inputs`]. That fixes the length of `n`, and an encoding is shorter, so
/// the encoding is the residue itself and not merely congruent to it.
pub fn verify_rsa<F: PrimeField>(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    key: &RsaPublicKey<F>,
    digest: &Digest<F>,
) -> RsaSignature<F> {
    b.scope("rsa", |b| {
        if digest.bytes().len() != hasher.function().digest_bytes() {
            b.fail("the digest comes from another hash function");
        }
        let (parameters, modulus) = (key.parameters(), key.modulus());
        let input = NumberInput::secret(b, "signature", modulus.number().layout(), modulus.bits());
        let signature = input.number();
        modulus.enforce_canonical(b, "below the modulus", &signature);
        let power = b.scope("exponentiation", |b| {
            Multiplier::new(b, &modulus).power(b, &signature, parameters.exponent().into())
        });
        let encoding = match parameters.padding() {
            RsaPadding::Pkcs1 => padding::pkcs1(parameters, hasher.function(), digest),
            RsaPadding::Pss { salt_len } => {
                b.scope("pss", |b| padding::pss(b, hasher, parameters, salt_len, digest, &power))
            }
            RsaPadding::PssHiddenSalt { least } => b.scope("pss", |b| {
                padding::pss_hidden_salt(b, hasher, parameters, least, digest, &power)
            }),
        };
        power.enforce_equal(b, "encoded message", &Number::from_bits(power.layout(), &encoding));
        RsaSignature(input)
    })
}
