//! The check of one signature for each type of key that a ring has.
//!
//! **Relation.** A branch's result is the [`Name`](super::Name) of a key that signed the request.
//!
//! **Left to the caller.** To find one of those names in the ring. Any key passes here.

use ark_ff::PrimeField;
use heirloom_circuits::rsa::{AnyRsaSignature, verify_rs256_of_any_key};
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_core::Error;
use heirloom_core::key::{EcCurve, KeyMaterial};
use heirloom_engine::signature::{
    CircuitField, Key, SignatureShape, SignatureValues, SignatureWires, Signed,
};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Var};
use zeroize::Zeroizing;

use super::circuit::RsaShape;
use super::name::{LEAST_RSA_BYTES, NAME_BYTES};
use super::signed::{SignedWires, assign_bytes};
use super::witness::Answer;
use crate::RingKeyType;

pub(super) enum Branch<F: PrimeField> {
    Curve {
        key: Vec<Var<F>>,
        signature: SignatureWires<F>,
    },
    Rsa {
        /// The bytes of the modulus that every key has, and the whole of it.
        low: Vec<Var<F>>,
        modulus: Message<F>,
        exponent: Vec<Bit<F>>,
        signature: AnyRsaSignature<F>,
    },
}

impl<F: CircuitField> Branch<F> {
    pub(super) fn on_curve(
        b: &mut Builder<F>,
        sha256: &mut Hasher<F>,
        kind: RingKeyType,
        signed: &SignedWires<F>,
    ) -> Result<(Self, Lc<F>), Error> {
        let mut sha512 = Hasher::new(HashFunction::Sha512, HashEncoding::Words);
        let (shape, length, hasher) = match kind {
            RingKeyType::P256 => {
                (SignatureShape::Ecdsa(EcCurve::P256, HashFunction::Sha256), 64, &mut *sha256)
            }
            _ => (SignatureShape::Ed25519, 32, &mut sha512),
        };
        // Hashing the name proves these below 256.
        let (key, bytes) = secret_bytes(b, length);
        let signature = shape.key(b, &Costs::DORIAN, Key::Hidden(&bytes))?.verify(
            b,
            hasher,
            Signed::Message(&Message::fixed(signed.bytes())),
        )?;
        let name = name(b, sha256, kind, &Message::fixed([signed.form(), bytes].concat()));
        Ok((Self::Curve { key, signature }, name))
    }

    /// `request_digest` is SHA-256 of the request, which no RSA key wraps.
    pub(super) fn rsa(
        b: &mut Builder<F>,
        sha256: &mut Hasher<F>,
        shape: RsaShape,
        request_digest: &[Var<F>],
    ) -> (Self, Lc<F>) {
        let (low, bytes) = secret_bytes(b, LEAST_RSA_BYTES);
        let modulus = Message::hidden(b, shape.most_bytes - LEAST_RSA_BYTES).with_prefix(bytes);
        let exponent = Vec::from_iter((0..u32::BITS).map(|position| match position {
            0 => Bit::constant(true),
            _ if shape.exponent_bits >> position & 1 == 1 => b.bit("exponent"),
            _ => Bit::constant(false),
        }));
        let digest = request_digest.iter().rev().flat_map(|&byte| b.to_bits("digest", byte, 8));
        let digest = Vec::from_iter(digest);
        let half = &exponent[1..=shape.exponent_bits.ilog2() as usize];
        let signature = verify_rs256_of_any_key(b, &Costs::DORIAN, &modulus, half, &digest);
        // The hash covers the modulus's length, which the padding follows.
        let key = modulus.with_prefix(exponent.chunks(8).map(Lc::from_bits).collect());
        let name = name(b, sha256, RingKeyType::Rsa, &key);
        (Self::Rsa { low, modulus, exponent, signature }, name)
    }

    pub(super) fn assign(&self, inputs: &mut Inputs<'_, F>, answer: &Answer) -> Result<(), Error> {
        match (self, &answer.key) {
            (Self::Curve { key, signature }, material) => {
                match material {
                    KeyMaterial::P256 { x, y } => assign_bytes(inputs, key, &[*x, *y].concat()),
                    KeyMaterial::Ed25519(point) => assign_bytes(inputs, key, point),
                    _ => return Err(misfit()),
                }
                signature
                    .assign(inputs, SignatureValues { key: material, signature: &answer.signature })
            }
            (
                Self::Rsa { low, modulus, exponent, signature },
                KeyMaterial::Rsa { modulus: n, exponent: e },
            ) => {
                let bytes = Zeroizing::new(Vec::from_iter(n.iter().rev().copied()));
                let high = bytes.get(LEAST_RSA_BYTES..).ok_or_else(misfit)?;
                assign_bytes(inputs, low, &bytes);
                modulus.assign(inputs, high).map_err(|_| misfit())?;
                for (position, &bit) in exponent.iter().enumerate().skip(1) {
                    if bit != Bit::constant(false) {
                        inputs.set_bit(bit, e >> position & 1 == 1);
                    }
                }
                signature.assign(inputs, n, &answer.signature);
                Ok(())
            }
            _ => Err(misfit()),
        }
    }
}

fn secret_bytes<F: PrimeField>(b: &mut Builder<F>, count: usize) -> (Vec<Var<F>>, Vec<Lc<F>>) {
    let vars = Vec::from_iter((0..count).map(|_| b.secret("key byte", Size::Small(8))));
    let bytes = vars.iter().map(|&var| var.into()).collect();
    (vars, bytes)
}

fn name<F: PrimeField>(
    b: &mut Builder<F>,
    sha256: &mut Hasher<F>,
    kind: RingKeyType,
    key: &Message<F>,
) -> Lc<F> {
    let digest =
        b.scope("name", |b| sha256.digest(b, &key.with_prefix(vec![(kind as i64).into()])));
    Lc::from_bits(&digest.bits_le()[..8 * NAME_BYTES])
}

fn misfit() -> Error {
    Error::bug("a key does not suit its branch of the ring's circuit")
}
