//! A presentation and its bytes.

use std::fmt;

use heirloom_core::{Algorithm, Error, PublicKey};
use heirloom_engine::{Curve, body_fault};

use crate::header::{Header, VERSION};
use crate::{Claim, Format, SizeClass};

/// A proof that its maker holds a credential that meets a request.
///
/// Its accessors tell all that it discloses. Only [`check`](crate::check) tells whether that is true.
#[derive(Clone, PartialEq, Eq)]
pub struct Presentation {
    disclosed: Disclosed,
    pub(crate) bytes: Vec<u8>,
}

/// What the accessors tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Disclosed {
    pub(crate) version: u8,
    pub(crate) format: Format,
    pub(crate) algorithm: Algorithm,
    pub(crate) salt_length: Option<usize>,
    pub(crate) fingerprint: [u8; 32],
    pub(crate) size_classes: Vec<SizeClass>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) facts: Vec<String>,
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
        match body_fault(body, Curve::of(header.algorithm), least_variables(header.class.0)) {
            Some(fault) => Err(Error::damaged_presentation(fault)),
            None => Ok(Self::new(header, body)),
        }
    }

    pub(crate) fn new(header: Header, body: &[u8]) -> Self {
        let bytes = [&header.to_bytes(), body].concat();
        let disclosed = Disclosed {
            version: VERSION,
            format: header.format,
            algorithm: header.algorithm,
            salt_length: header.salt_length(),
            fingerprint: header.fingerprint,
            size_classes: vec![SizeClass { name: "credential", bytes: header.class.0 }],
            facts: header.describe(),
            claims: header.claims,
        };
        Self { disclosed, bytes }
    }

    /// The bytes to store or send. Their number depends only on the request, the issuer's key and
    /// what the accessors return.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The version of the circuits and protocols that it was made with.
    pub fn circuit_version(&self) -> u32 {
        self.disclosed.version.into()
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
        self.disclosed.fingerprint
    }

    /// The one of `keys` that this presentation names. The caller must trust every one of them.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if it names none.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        keys.iter().find(|key| key.fingerprint() == self.disclosed.fingerprint).ok_or_else(|| {
            Error::proof_rejected(format!(
                "the presentation is from another issuer, whose key has the fingerprint {}",
                base16ct::lower::encode_string(&self.disclosed.fingerprint)
            ))
        })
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
