//! A presentation and its bytes.

use std::fmt;

use heirloom_core::{Algorithm, Error, PublicKey, text};
use heirloom_engine::body_fault;

use crate::header::{Header, VERSION};
use crate::{Claim, Format, SizeClass};

/// A proof that its maker holds a credential that meets a request.
///
/// Its accessors tell all that it discloses. Only [`check`](crate::check) tells whether that is true.
#[derive(Clone, PartialEq, Eq)]
pub struct Presentation {
    disclosed: Disclosure,
    pub(crate) bytes: Vec<u8>,
}

/// All that a presentation shows, for its holder to agree to. Nothing here has been verified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disclosure {
    /// The version of the circuits and protocols.
    pub circuit_version: u32,
    /// The credential's format.
    pub format: Format,
    /// The issuer's algorithm.
    pub algorithm: Algorithm,
    /// The length of the salt in bytes, for RSA-PSS, unless it is hidden.
    pub salt_length: Option<usize>,
    /// The [fingerprint](PublicKey::fingerprint) of the issuer's key.
    pub issuer_fingerprint: [u8; 32],
    /// The one capacity within which the credential's lengths are hidden. An archive has several.
    pub size_classes: Vec<SizeClass>,
    /// The revealed claims.
    pub claims: Vec<Claim>,
    /// What is said of the hidden claims and of the holder, a printable line each.
    pub facts: Vec<String>,
}

impl From<&Header> for Disclosure {
    fn from(header: &Header) -> Self {
        Self {
            circuit_version: VERSION.into(),
            format: header.format,
            algorithm: header.algorithm,
            salt_length: header.salt_length(),
            issuer_fingerprint: header.fingerprint,
            size_classes: vec![SizeClass { name: "credential", bytes: header.class.0 }],
            claims: header.claims.clone(),
            facts: header.describe(),
        }
    }
}

/// A number of variables that every circuit has which hashes so many bytes.
pub(crate) fn least_variables(hashed_bytes: usize) -> usize {
    // SHA-256 takes over 6,400 for a block of 64 bytes, and SHA-512 more for each byte.
    100 * hashed_bytes
}

impl Presentation {
    /// No presentation is longer.
    pub const MAX_BYTES: usize = 1024 * 1024;

    /// Reads a presentation, in time and memory proportional to `bytes`. Each has one encoding.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if the header is damaged, unknown, or claims more than
    /// the rest can hold. [`OverLimit`](heirloom_core::ErrorKind::OverLimit) beyond [`Self::MAX_BYTES`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            let message = "the file is over the limit of 1 MiB for a presentation; check the path";
            return Err(Error::over_limit(message));
        }
        #[cfg(feature = "v1")]
        if let Some(disclosed) = crate::archive::read(bytes) {
            return Ok(Self { disclosed: disclosed?, bytes: bytes.to_vec() });
        }
        let (header, body) = Header::read(bytes)?;
        match body_fault(body, header.curve(), least_variables(header.class.0)) {
            Some(fault) => Err(Error::damaged_presentation(fault)),
            None => Ok(Self::new(&header, body)),
        }
    }

    /// As [`from_bytes`](Self::from_bytes), but also takes those bytes as base64url or base64.
    ///
    /// # Errors
    ///
    /// As for `from_bytes`.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let text = (bytes.len() <= Self::MAX_BYTES).then(|| text::decode(bytes));
        let decoded =
            text.and_then(|text| text::decode_base64(text::unfence(&text).trim_matches('"')));
        Self::from_bytes(decoded.as_ref().map_or(bytes, |decoded| decoded))
    }

    pub(crate) fn new(header: &Header, body: &[u8]) -> Self {
        Self { disclosed: header.into(), bytes: [&header.to_bytes(), body].concat() }
    }

    /// All that the other accessors tell.
    pub fn disclosure(&self) -> &Disclosure {
        &self.disclosed
    }

    /// The bytes to store or send. Their number depends only on the request, the issuer's key and
    /// what the accessors return.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The version of the circuits and protocols that it was made with.
    pub fn circuit_version(&self) -> u32 {
        self.disclosed.circuit_version
    }

    /// The credential's format.
    pub fn format(&self) -> Format {
        self.disclosed.format
    }

    /// The issuer's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.disclosed.algorithm
    }

    /// The length of the salt in bytes, for RSA-PSS, unless it is hidden.
    pub fn salt_length(&self) -> Option<usize> {
        self.disclosed.salt_length
    }

    /// The [fingerprint](PublicKey::fingerprint) of the issuer's key.
    pub fn issuer_fingerprint(&self) -> [u8; 32] {
        self.disclosed.issuer_fingerprint
    }

    /// The one of `keys` that this presentation names. The caller must trust every one of them.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if it names none.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        keys.iter().find(|key| key.fingerprint() == self.disclosed.issuer_fingerprint).ok_or_else(
            || {
                Error::proof_rejected(format!(
                    "the presentation is from another issuer, whose key has the fingerprint {}",
                    base16ct::lower::encode_string(&self.disclosed.issuer_fingerprint)
                ))
            },
        )
    }

    /// The one capacity within which it hides the credential's lengths. An archive has several.
    pub fn size_classes(&self) -> &[SizeClass] {
        &self.disclosed.size_classes
    }

    /// The claims that it reveals, which anyone can have written. Trust only those from
    /// [`check`](crate::check).
    pub fn unverified_claims(&self) -> &[Claim] {
        &self.disclosed.claims
    }

    /// What it says of the hidden claims, a printable line each. Anyone can have written these too.
    pub fn unverified_facts(&self) -> &[String] {
        &self.disclosed.facts
    }
}

impl fmt::Debug for Presentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Presentation").field(&self.disclosed).finish_non_exhaustive()
    }
}
