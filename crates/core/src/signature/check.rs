//! The native check, which turns a signature's bytes into the values that a circuit needs.

use zeroize::Zeroizing;

use super::{Signature, ecdsa, ed25519, line_ends, rsa};
use crate::key::{EcCurve, KeyMaterial, Usage, WideKey};
use crate::{Algorithm, Error, PublicKey};

/// A signature that verified. It has no `Debug`, and its material is zeroised on drop.
pub struct CheckedSignature {
    pub(super) algorithm: Algorithm,
    pub(super) salt_length: Option<usize>,
    pub(super) material: SignatureMaterial,
}

/// The numbers of a signature.
pub enum SignatureMaterial {
    /// Big-endian, as long as the modulus and below it.
    Rsa(Zeroizing<Vec<u8>>),
    /// Big-endian `r‖s`, each from 1 to the group's order less one. `s` is as signed, high or low.
    Ecdsa(Zeroizing<Vec<u8>>),
    /// `R‖s` as in RFC 8032, with `R` canonical and of prime order, and `s` reduced.
    Ed25519(Zeroizing<[u8; 64]>),
}

impl SignatureMaterial {
    /// As long as an RSA modulus, `r‖s` or `R‖s`.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(match self {
            Self::Rsa(bytes) | Self::Ecdsa(bytes) => bytes.to_vec(),
            Self::Ed25519(bytes) => bytes.to_vec(),
        })
    }
}

impl CheckedSignature {
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The salt's length in bytes for RSA-PSS, and `None` for every other algorithm.
    pub fn salt_length(&self) -> Option<usize> {
        self.salt_length
    }

    pub fn material(&self) -> &SignatureMaterial {
        &self.material
    }
}

/// Verifies `signature` over exactly `message`, under `pinned` or any algorithm that suits `key`.
pub fn check(
    key: &PublicKey,
    message: &[u8],
    signature: &Signature,
    pinned: Option<Algorithm>,
) -> Result<CheckedSignature, Error> {
    if let Some(algorithm) = pinned {
        key.require_suits(algorithm)?;
    }
    let Some(checked) = verify(key, message, signature)? else {
        let change = match key.material().as_point() {
            Some(point) => ecdsa::explain(point, message, &signature.bytes)?,
            None => line_ends::find_change(message, |other| holds(key, other, signature)),
        };
        return Err(Error::signature_rejected(match change {
            Some(change) => format!(
                "the signature does not verify, but it would with {change}; the message must be \
                 exactly the bytes that were signed"
            ),
            None => format!(
                "the signature does not verify; check that this {} key made it, over exactly \
                 this message",
                key.description()
            ),
        }));
    };
    match pinned {
        Some(pinned) if pinned != checked.algorithm => Err(Error::signature_rejected(format!(
            "the signature does not verify as {pinned}, but it would as {}",
            checked.algorithm
        ))),
        _ => {
            key.require_allows(&Usage::new(checked.algorithm, checked.salt_length)).map(|_| checked)
        }
    }
}

/// Whether `key` made the signature, without the cost of saying why not.
pub fn holds(key: &PublicKey, message: &[u8], signature: &Signature) -> bool {
    matches!(verify(key, message, signature), Ok(Some(_)))
}

/// `None` is a well-formed signature that does not match; an error has a more precise cause.
pub(crate) fn verify(
    key: &PublicKey,
    message: &[u8],
    signature: &Signature,
) -> Result<Option<CheckedSignature>, Error> {
    let bytes = &signature.bytes;
    match key.material() {
        KeyMaterial::Rsa { modulus, exponent } => rsa::verify(modulus, *exponent, message, bytes),
        KeyMaterial::P256 { x, y } => ecdsa::verify((EcCurve::P256, [x, y]), message, bytes),
        KeyMaterial::Ec { curve, x, y } => ecdsa::verify((*curve, [x, y]), message, bytes),
        KeyMaterial::Ed25519(point) => ed25519::verify(point, message, bytes),
    }
}

/// The length of the salt, if there is one, if `key` made this signature with `algorithm`.
pub(crate) fn wide(
    key: &WideKey,
    message: &[u8],
    bytes: &[u8],
    algorithm: Algorithm,
) -> Option<Option<usize>> {
    match key {
        WideKey::Rsa { modulus, exponent } => {
            let checked = rsa::verify(modulus, *exponent, message, bytes).ok()??;
            (checked.algorithm == algorithm).then_some(checked.salt_length)
        }
        WideKey::Ec { curve, point } => {
            ecdsa::holds_on((curve, point), algorithm, message, bytes).then_some(None)
        }
    }
}

/// The rejection of a signature whose shape rules out this key.
pub(super) fn wrong_shape(expected: &str) -> Error {
    Error::signature_rejected(format!(
        "this key's signatures are {expected}, and this one is not; it is damaged, or another key \
         made it"
    ))
}

/// The refusal of a signature that uses a hash or a scheme outside [`Algorithm`].
pub(super) fn unsupported_scheme(scheme: &str) -> Error {
    Error::unsupported(format!(
        "the signature uses {scheme}, which is not supported; sign again with SHA-256"
    ))
}

/// For a key that passed our checks and that a verifier still refuses.
pub(super) fn unusable_key<Cause>(_: Cause) -> Error {
    Error::internal("a checked key could not be loaded for verification")
}
