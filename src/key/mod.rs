//! Public keys: checked once, on decoding, whichever form they came in.

mod asn1;
#[cfg(test)]
mod conformance;
mod file;
mod jwk;
mod material;
mod openssh;
mod pem;
mod set;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use jwk::{is_for_signatures as jwk_is_for_signatures, secret as jwk_secret};
pub(crate) use material::{KeyMaterial, RSA_BITS, bit_length, unsupported_type_in};
pub(crate) use openssh::{from_key_data as from_ssh_key_data, key_fields as ssh_key_fields};
pub(crate) use pem::blocks as pem_blocks;

use crate::{Algorithm, Error, Signature, signature};

/// An RSA, P-256 or Ed25519 public key that has passed its checks.
///
/// Two keys are equal when their numbers are, whatever files they were read from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey {
    material: KeyMaterial,
    fingerprint: [u8; 32],
}

impl PublicKey {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = 256 * 1024;

    /// Reads a key, recognising its form from the content.
    ///
    /// The forms are SPKI and PKCS#1 in PEM or DER, a certificate, a JWK, a JWKS with one signing
    /// key, an OpenSSH line, a bare P-256 point, and an unencrypted private key, of which only the
    /// public half is kept.
    ///
    /// ```
    /// let key = heirloom::PublicKey::parse(
    ///     br#"{"kty": "OKP", "crv": "Ed25519", "x": "WGZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmY"}"#,
    /// )?;
    /// assert_eq!(key.description(), "Ed25519");
    /// # Ok::<(), heirloom::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is damaged or holds several different keys, or its key is unsupported or
    /// invalid. No such error is a [rejection](Error::is_rejection).
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        file::read(bytes, None)
    }

    /// Reads a key as [`parse`](Self::parse) does, choosing by `kid` among those of a JWKS.
    ///
    /// A sole key that carries no `kid`, such as one in PEM, matches any.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse), and if the keys have ids and none is `kid`.
    pub fn parse_with_kid(bytes: &[u8], kid: &str) -> Result<Self, Error> {
        file::read(bytes, Some(kid))
    }

    /// The key's type and size, such as `RSA-2048`, `P-256` or `Ed25519`.
    pub fn description(&self) -> String {
        match &self.material {
            KeyMaterial::Rsa { modulus, .. } => format!("RSA-{}", bit_length(modulus)),
            KeyMaterial::P256 { .. } => "P-256".to_owned(),
            KeyMaterial::Ed25519(_) => "Ed25519".to_owned(),
        }
    }

    /// SHA-256 of the key as a DER SubjectPublicKeyInfo, the same for every form of one key.
    ///
    /// An RSA key is encoded as `rsaEncryption`, and a P-256 point uncompressed.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    /// Checks a signature in the clear, and returns the algorithm that it was made with.
    ///
    /// `message` is the signed bytes, exactly. Without `algorithm`, any that suits the key passes.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if the signature is not valid. Another kind of error if
    /// it uses an unsupported hash, or if `algorithm` is for another type of key.
    pub fn verify_signature(
        &self,
        message: &[u8],
        signature: &Signature,
        algorithm: Option<Algorithm>,
    ) -> Result<Algorithm, Error> {
        signature::check(self, message, signature, algorithm).map(|checked| checked.algorithm())
    }

    pub(crate) fn material(&self) -> &KeyMaterial {
        &self.material
    }

    /// Refuses an algorithm that is for another type of key.
    pub(crate) fn require_suits(&self, algorithm: Algorithm) -> Result<(), Error> {
        use Algorithm::*;
        let suitable: &[Algorithm] = match self.material {
            KeyMaterial::Rsa { .. } => &[Rs256, Rs384, Rs512, Ps256, Ps384, Ps512],
            KeyMaterial::P256 { .. } => &[Es256],
            KeyMaterial::Ed25519(_) => &[EdDsa],
        };
        if suitable.contains(&algorithm) {
            return Ok(());
        }
        Err(Error::invalid_options(format!(
            "{algorithm} does not suit this {} key, which signs with {}",
            self.description(),
            Algorithm::list(suitable)
        )))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({}, {})", self.description(), hex::encode(self.fingerprint))
    }
}
