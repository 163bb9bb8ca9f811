//! The one check of a signature inside a circuit, for issuers and holders alike.

mod fields;
mod foreign;

use ark_ff::PrimeField;
use heirloom_circuits::rsa::{RsaPadding, RsaParameters};
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_core::key::{EcCurve, KeyMaterial, bit_length};
use heirloom_core::{Algorithm, Error};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc};

pub use self::fields::CircuitField;

/// All that decides a signature's constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignatureShape {
    /// With the hash function of the message, which PSS uses too.
    Rsa(RsaParameters, HashFunction),
    /// With the hash function of the message.
    Ecdsa(EcCurve, HashFunction),
    /// Ed25519.
    Ed25519,
}

/// Whose signature is checked.
#[derive(Clone, Copy)]
pub enum Key<'a, F> {
    /// A key among the public inputs, such as an issuer's.
    Public,
    /// A hidden key, such as a holder's: a big-endian modulus or `x‖y`, or Ed25519's encoding. The
    /// caller proves each byte below 256.
    Hidden(&'a [Lc<F>]),
}

/// What a key signed.
#[derive(Clone, Copy)]
pub enum Signed<'a, F> {
    /// It is hashed, which proves its bytes below 256.
    Message(&'a Message<F>),
    /// For ECDSA alone: a big-endian digest's bits, least significant first. The caller proves that
    /// it is a hash.
    Digest(&'a [Bit<F>]),
}

impl<'a, F: PrimeField> Signed<'a, F> {
    fn message(self) -> Option<&'a Message<F>> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }

    /// As much of the digest as ECDSA takes.
    fn leftmost_bits(
        self,
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        curve: EcCurve,
    ) -> Vec<Bit<F>> {
        let mut bits = match self {
            Self::Message(message) => hasher.digest(b, message).bits_be(),
            Self::Digest(bits) => bits.to_vec(),
        };
        bits.split_off(bits.len().saturating_sub(8 * curve.bytes()))
    }
}

/// The values of one signature's check.
#[derive(Clone, Copy)]
pub struct SignatureValues<'a> {
    /// Public or hidden.
    pub key: &'a KeyMaterial,
    /// As long as an RSA modulus, `r‖s` or `R‖s`. Only the constraints judge it.
    pub signature: &'a [u8],
}

impl SignatureValues<'_> {
    fn ed25519(&self) -> Option<(&[u8; 32], &[u8; 64])> {
        let KeyMaterial::Ed25519(point) = self.key else { return None };
        Some((point, self.signature.try_into().ok()?))
    }
}

type Verify<F> =
    dyn FnOnce(&mut Builder<F>, &mut Hasher<F>, Signed<'_, F>) -> Option<SignatureWires<F>>;

/// A key in a circuit, ready to have one signature checked.
pub struct KeyWires<F: PrimeField>(Box<Verify<F>>);

impl<F: PrimeField> KeyWires<F> {
    fn new(
        verify: impl FnOnce(&mut Builder<F>, &mut Hasher<F>, Signed<'_, F>) -> Option<SignatureWires<F>>
        + 'static,
    ) -> Self {
        Self(Box::new(verify))
    }

    /// **Relation.** The prover knows this key's signature on `signed`. `hasher` has the shape's
    /// [function](SignatureShape::hash).
    ///
    /// # Errors
    ///
    /// If the key's algorithm cannot sign a bare digest.
    pub fn verify(
        self,
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        signed: Signed<'_, F>,
    ) -> Result<SignatureWires<F>, Error> {
        (self.0)(b, hasher, signed).ok_or_else(misfit)
    }
}

type Assign<F> = dyn Fn(&mut Inputs<'_, F>, SignatureValues<'_>) -> Option<()> + Send + Sync;

/// The prover's handle on [`KeyWires::verify`].
pub struct SignatureWires<F: PrimeField>(Box<Assign<F>>);

impl<F: PrimeField> SignatureWires<F> {
    fn new(
        assign: impl Fn(&mut Inputs<'_, F>, SignatureValues<'_>) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Box::new(assign))
    }

    /// # Errors
    ///
    /// If the values are of another shape.
    pub fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        values: SignatureValues<'_>,
    ) -> Result<(), Error> {
        (self.0)(inputs, values).ok_or_else(misfit)
    }
}

impl SignatureShape {
    /// `algorithm` must suit `key`. `pss` is the padding to use if it is a PSS algorithm.
    ///
    /// # Errors
    ///
    /// If the salt is too long for the key.
    pub fn new(algorithm: Algorithm, key: &KeyMaterial, pss: RsaPadding) -> Result<Self, Error> {
        match key {
            KeyMaterial::Rsa { modulus, exponent } => {
                Self::rsa(algorithm, bit_length(modulus), *exponent, pss)
            }
            KeyMaterial::P256 { .. } => Ok(Self::Ecdsa(EcCurve::P256, hash_of(algorithm))),
            KeyMaterial::Ec { curve, .. } => Ok(Self::Ecdsa(*curve, hash_of(algorithm))),
            KeyMaterial::Ed25519(_) => Ok(Self::Ed25519),
        }
    }

    /// [`new`](Self::new) for any RSA key of this size and exponent.
    ///
    /// # Errors
    ///
    /// As for `new`.
    pub fn rsa(
        algorithm: Algorithm,
        bits: usize,
        exponent: u32,
        pss: RsaPadding,
    ) -> Result<Self, Error> {
        let (hash, padding) =
            (hash_of(algorithm), if algorithm.is_pss() { pss } else { RsaPadding::Pkcs1 });
        let parameters = RsaParameters::new(bits, exponent, padding).map_err(Error::bug)?;
        if matches!(padding, RsaPadding::Pss { salt_len } | RsaPadding::PssHiddenSalt { least: salt_len } if salt_len > parameters.max_salt_len(hash))
        {
            return Err(Error::unsupported("the PSS salt is too long for the key"));
        }
        Ok(Self::Rsa(parameters, hash))
    }

    /// The function that hashes the message.
    pub fn hash(self) -> HashFunction {
        match self {
            Self::Rsa(_, hash) | Self::Ecdsa(_, hash) => hash,
            Self::Ed25519 => HashFunction::Sha512,
        }
    }

    /// Brings a key of this shape into the circuit.
    ///
    /// **Left to the verifier.** For a public key, the next public inputs must be
    /// [`key_inputs`](Self::key_inputs).
    ///
    /// # Errors
    ///
    /// If a hidden key has the wrong length.
    pub fn key<F: CircuitField>(
        self,
        b: &mut Builder<F>,
        costs: &'static Costs,
        key: Key<'_, F>,
    ) -> Result<KeyWires<F>, Error> {
        F::native_key(b, self, key).or_else(|| foreign::key(b, costs, self, key)).ok_or_else(misfit)
    }

    /// The public inputs of [`Key::Public`], for a key of this shape.
    ///
    /// # Errors
    ///
    /// If the key is not valid.
    pub fn key_inputs<F: CircuitField>(
        self,
        costs: &Costs,
        key: &KeyMaterial,
    ) -> Result<Vec<F>, Error> {
        F::native_inputs(key).or_else(|| foreign::inputs(costs, self, key)).ok_or_else(misfit)
    }
}

pub(crate) fn hash_of(algorithm: Algorithm) -> HashFunction {
    match algorithm.digest_bytes() {
        32 => HashFunction::Sha256,
        48 => HashFunction::Sha384,
        _ => HashFunction::Sha512,
    }
}

pub(crate) fn misfit() -> Error {
    Error::bug("the key or the signature does not suit the circuit")
}
