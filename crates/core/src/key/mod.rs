//! Public keys: checked once, on decoding, whichever form they came in.

mod asn1;
mod certified;
#[cfg(test)]
mod conformance;
mod curve;
mod dkim;
mod dump;
mod entry;
mod file;
mod json;
mod jwk;
mod listing;
mod material;
#[cfg(feature = "openssh")]
mod openssh;
mod pem;
mod restrictions;
mod scanner;
mod set;
mod source;
mod ssh_line;
mod terms;
#[cfg(test)]
mod tests;
mod wide;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use certified::CertifiedKey;
pub use curve::{curve_oid, jwk_curve_names};
pub use dkim::LEAST_MAIL_BITS;
pub use entry::{Entry, Form};
pub use file::{entries, unrecognised};
pub use heirloom_curves::EcCurve;
pub(crate) use jwk::Jwk;
pub use listing::Listing;
pub use material::{KeyMaterial, RSA_BITS, bit_length, trim_zeros, unsupported_type_in};
#[cfg(feature = "openssh")]
pub(crate) use openssh::from_key_data as from_ssh_key_data;
pub use pem::decoded_blocks;
pub use scanner::scan;
pub use set::{KeySet, LeftOut};
pub use terms::{Purpose, TRAVEL_DOCUMENT_YEARS, Terms, Usage};
pub(crate) use wide::WideKey;

use crate::{Algorithm, Error, Signature, signature};

#[cfg(not(feature = "openssh"))]
pub(crate) fn needs_openssh<T>() -> Result<T, Error> {
    Err(Error::unsupported("OpenSSH's keys need the feature `openssh`"))
}

/// The longest spelling of one key.
pub(crate) const MAX_KEY_BYTES: usize = 256 * 1024;

/// An RSA, ECDSA or Ed25519 public key that has passed its checks.
///
/// It keeps the restrictions that its file states, such as a JWK's `alg` or a certificate's dates,
/// and every call that takes it enforces them. Two keys are equal when their numbers are.
#[derive(Clone)]
pub struct PublicKey {
    material: KeyMaterial,
    fingerprint: [u8; 32],
    /// One for each entry that lists the key. Any of them may allow a use, and so does having none.
    terms: Vec<Terms>,
}

impl PublicKey {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = 32 << 20;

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
    /// If the input is damaged or holds several different keys, or its key is unsupported,
    /// invalid or revoked. No such error is a [rejection](Error::is_rejection).
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Listing::read(bytes)
            .map_or_else(|error| dkim::only(bytes).ok_or(error)?, |own| own.only(None))
    }

    /// Reads a key as [`parse`](Self::parse) does, choosing by `kid` among those of a JWKS.
    ///
    /// A sole key that carries no `kid`, such as one in PEM, matches any.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse), and if the keys have ids and none is `kid`.
    pub fn parse_with_kid(bytes: &[u8], kid: &str) -> Result<Self, Error> {
        Listing::read(bytes)?.only(Some(kid))
    }

    /// The key's type and size, such as `RSA-2048`, `P-256` or `Ed25519`.
    pub fn description(&self) -> String {
        match &self.material {
            KeyMaterial::Rsa { modulus, .. } => format!("RSA-{}", bit_length(modulus)),
            KeyMaterial::P256 { .. } => "P-256".to_owned(),
            KeyMaterial::Ec { curve, .. } => curve.to_string(),
            KeyMaterial::Ed25519(_) => "Ed25519".to_owned(),
        }
    }

    /// SHA-256 of the key as a DER SubjectPublicKeyInfo, the same for every form of one key.
    ///
    /// An RSA key is encoded as `rsaEncryption`, and a point uncompressed, on its named curve.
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

    #[doc(hidden)]
    pub fn material(&self) -> &KeyMaterial {
        &self.material
    }

    /// This key with further restrictions.
    fn restricted(mut self, terms: Terms) -> Self {
        if terms != Terms::default() {
            self.terms = vec![self.terms.pop().unwrap_or_default().and(terms)];
        }
        self
    }

    #[doc(hidden)]
    pub fn terms(&self) -> &[Terms] {
        &self.terms
    }

    /// SHA-256 of the application, if its file lists it as one of OpenSSH's security keys.
    #[doc(hidden)]
    pub fn application(&self) -> Option<[u8; 32]> {
        self.terms.first()?.application
    }

    #[doc(hidden)]
    pub fn has_kid(&self, kid: &str) -> bool {
        self.terms.iter().any(|terms| terms.kid.as_deref() == Some(kid))
    }

    /// Whether its file says whose mail it signs, or whose other credentials.
    #[doc(hidden)]
    pub fn names_issuer(&self, of_mail: bool) -> bool {
        self.terms.iter().any(|terms| terms.issuer.is_some() && terms.is_for_mail == of_mail)
    }

    /// The most lenient terms that allow a use, or its rejection if the key's file rules it out.
    #[doc(hidden)]
    pub fn require_allows(&self, usage: &Usage<'_>) -> Result<Terms, Error> {
        let allowing = self.terms.iter().filter(|terms| terms.objection(usage).is_none());
        if let Some(terms) = allowing.min_by_key(|terms| (terms.least_salt, terms.start())) {
            return Ok(terms.clone());
        }
        let unrestricted = self.terms.is_empty().then(Terms::default);
        match self.terms.iter().chain(&unrestricted).find_map(|terms| terms.objection(usage)) {
            Some(reason) => {
                Err(Error::signature_rejected(format!("the key does not count: {reason}")))
            }
            None => Ok(Terms::default()),
        }
    }

    /// Refuses an algorithm that is for another type of key.
    #[doc(hidden)]
    pub fn require_suits(&self, algorithm: Algorithm) -> Result<(), Error> {
        use Algorithm::*;
        let suitable: &[Algorithm] = match self.material {
            KeyMaterial::Rsa { .. } => &[Rs256, Rs384, Rs512, Ps256, Ps384, Ps512],
            KeyMaterial::P256 { .. } | KeyMaterial::Ec { .. } => &[Es256, Es384, Es512],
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

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.material == other.material
    }
}

impl Eq for PublicKey {}

impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.material.hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PublicKey({}, {})",
            self.description(),
            base16ct::lower::encode_string(&self.fingerprint)
        )
    }
}
