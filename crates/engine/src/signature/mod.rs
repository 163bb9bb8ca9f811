//! The one check of a signature inside a circuit, for issuers and holders alike.

mod fields;

use ark_ff::PrimeField;
use heirloom_circuits::rsa::{RsaPadding, RsaParameters, RsaPublicKey, verify_rsa};
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_core::key::{KeyMaterial, bit_length};
use heirloom_core::{Algorithm, Error};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs, Lc};

pub use self::fields::CircuitField;

/// All that decides a signature's constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignatureShape {
    /// With the hash function of the message, which PSS uses too.
    Rsa(RsaParameters, HashFunction),
    /// ES256.
    Ecdsa,
    /// Ed25519.
    Ed25519,
}

/// Whose signature is checked, on what.
pub enum Signed<'a, F> {
    /// A key among the public inputs signed a hidden message, as an issuer does.
    ByPublicKey(&'a Message<F>),
    /// A hidden key signed a public message of `length` bytes, as a holder does. The key's bytes are
    /// big-endian `x‖y` for P-256, or the encoding for Ed25519.
    ByHiddenKey {
        /// The caller proves each below 256.
        key: &'a [Lc<F>],
        /// Only Ed25519's constraints depend on it.
        length: usize,
    },
}

/// The values of one signature's check.
#[derive(Clone, Copy)]
pub struct SignatureValues<'a> {
    /// Public or hidden.
    pub key: &'a KeyMaterial,
    /// As long as an RSA modulus, `r‖s` or `R‖s`. Only the constraints judge it.
    pub signature: &'a [u8],
    /// What a hidden key signed.
    pub public_message: &'a [u8],
}

type Assign<F> = dyn Fn(&mut Inputs<'_, F>, SignatureValues<'_>) -> Option<()> + Send + Sync;

/// The prover's handle on [`SignatureShape::verify_signature`].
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
            KeyMaterial::P256 { .. } => Ok(Self::Ecdsa),
            KeyMaterial::Ed25519(_) => Ok(Self::Ed25519),
        }
    }

    pub(crate) fn rsa(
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

    /// The function that the `hasher` of [`verify_signature`](Self::verify_signature) must have.
    pub fn hash(self) -> HashFunction {
        match self {
            Self::Rsa(_, hash) => hash,
            Self::Ecdsa => HashFunction::Sha256,
            Self::Ed25519 => HashFunction::Sha512,
        }
    }

    /// **Relation.** The prover knows a valid signature as `signed` describes it. A hidden message
    /// is hashed, which proves its bytes below 256.
    ///
    /// **Left to the verifier.** The next public inputs must be [`key_inputs`](Self::key_inputs), or
    /// for a hidden key [`message_inputs`](Self::message_inputs).
    ///
    /// # Errors
    ///
    /// If this field has no such check.
    pub fn verify_signature<F: CircuitField>(
        self,
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        costs: &Costs,
        signed: Signed<'_, F>,
    ) -> Result<SignatureWires<F>, Error> {
        let wires = match (self, signed) {
            (Self::Rsa(parameters, _), Signed::ByPublicKey(message)) => {
                let key = RsaPublicKey::public(b, parameters, costs);
                let digest = hasher.digest(b, message);
                let signature = verify_rsa(b, hasher, &key, &digest);
                Some(SignatureWires::new(move |inputs, values| {
                    signature.assign(inputs, values.signature);
                    key.assign(inputs, modulus(values.key)?).ok()
                }))
            }
            (Self::Rsa(..), Signed::ByHiddenKey { .. }) => None,
            (Self::Ecdsa, signed) => F::ecdsa(b, hasher, costs, signed),
            (Self::Ed25519, signed) => F::ed25519(b, hasher, costs, signed),
        };
        wires.ok_or_else(misfit)
    }

    /// The public inputs of [`Signed::ByPublicKey`].
    ///
    /// # Errors
    ///
    /// If the key is of another shape.
    pub fn key_inputs<F: CircuitField>(
        self,
        costs: &Costs,
        key: &KeyMaterial,
    ) -> Result<Vec<F>, Error> {
        let inputs = match (self, key) {
            // The key's gadget adds no rows, so a spare builder gives its limbs at no cost.
            (Self::Rsa(parameters, _), KeyMaterial::Rsa { modulus, .. }) => {
                RsaPublicKey::public(&mut Builder::new(), parameters, costs)
                    .public_inputs(modulus)
                    .ok()
            }
            (Self::Ecdsa, KeyMaterial::P256 { .. }) | (Self::Ed25519, KeyMaterial::Ed25519(_)) => {
                F::point_inputs(key)
            }
            _ => None,
        };
        inputs.ok_or_else(misfit)
    }

    /// The public inputs of [`Signed::ByHiddenKey`]. ECDSA needs only the digest.
    pub fn message_inputs<F: PrimeField>(self, message: &[u8]) -> Vec<F> {
        use sha2::{Digest, Sha256};
        if self == Self::Ed25519 {
            return message.iter().map(|&byte| byte.into()).collect();
        }
        Sha256::digest(message).rchunks(16).map(F::from_be_bytes_mod_order).collect()
    }
}

impl From<crate::Curve> for SignatureShape {
    fn from(curve: crate::Curve) -> Self {
        match curve {
            crate::Curve::P256 => Self::Ecdsa,
            crate::Curve::Ed25519 => Self::Ed25519,
        }
    }
}

pub(crate) fn hash_of(algorithm: Algorithm) -> HashFunction {
    match algorithm.digest_bytes() {
        32 => HashFunction::Sha256,
        48 => HashFunction::Sha384,
        _ => HashFunction::Sha512,
    }
}

fn modulus(key: &KeyMaterial) -> Option<&[u8]> {
    if let KeyMaterial::Rsa { modulus, .. } = key { Some(modulus) } else { None }
}

pub(crate) fn misfit() -> Error {
    Error::bug("the key or the signature does not suit the circuit")
}
