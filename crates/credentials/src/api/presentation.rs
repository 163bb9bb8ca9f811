//! A presentation and its bytes.

use std::fmt;

use heirloom_core::envelope::Reader;
use heirloom_core::{Algorithm, Error, FileKind, PublicKey};

use super::Scheme;
use crate::{Claim, Format, SizeClass, Summary};

/// Rises with any change that would make earlier presentations fail.
const CIRCUIT_VERSION: u8 = 1;

/// A proof that its maker holds a credential that meets a request.
///
/// Its accessors tell all that it discloses. Only [`check`](crate::check) tells whether that is true.
#[derive(Clone, PartialEq, Eq)]
pub struct Presentation {
    pub(super) scheme: Scheme,
    pub(super) fingerprint: [u8; 32],
    pub(super) summary: Summary,
    pub(super) body: Vec<u8>,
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
        let mut reader = Reader::open(bytes, FileKind::Presentation)?;
        reader.choice("circuit version", &[CIRCUIT_VERSION], |version| version)?;
        let algorithm = reader.choice("algorithm", &Algorithm::ALL, Algorithm::code)?;
        let salt_length = algorithm.is_pss().then(|| reader.u16().map(usize::from)).transpose()?;
        let mut fingerprint = [0; 32];
        fingerprint.copy_from_slice(reader.bytes(32)?);
        let length = reader.u32()? as usize;
        let summary = Summary::from_bytes(reader.bytes(length)?)?;
        let scheme = Scheme { algorithm, salt_length };
        if !scheme.suits(summary.format()) {
            return Err(reader.damaged("its salt length does not suit its format"));
        }
        if let Some(fault) = heirloom_engine::body_fault(
            reader.rest(),
            heirloom_engine::Curve::of(algorithm),
            summary.least_variables(),
        ) {
            return Err(reader.damaged(fault));
        }
        Ok(Self { scheme, fingerprint, summary, body: reader.rest().to_vec() })
    }

    /// The bytes to store or send. Their number depends only on the request, the issuer's key and
    /// what the accessors return.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.header()[..], &self.body].concat()
    }

    /// The version of the circuits and protocols that it was made with.
    pub fn circuit_version(&self) -> u32 {
        CIRCUIT_VERSION.into()
    }

    /// The credential's format.
    pub fn format(&self) -> Format {
        self.summary.format()
    }

    /// The issuer's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.scheme.algorithm
    }

    /// The length of the salt in bytes, for RSA-PSS.
    pub fn salt_length(&self) -> Option<usize> {
        self.scheme.salt_length
    }

    /// The [fingerprint](PublicKey::fingerprint) of the issuer's key.
    pub fn issuer_fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    /// The one of `keys` that this presentation names. The caller must trust every one of them.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if it names none.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        keys.iter().find(|key| key.fingerprint() == self.fingerprint).ok_or_else(|| {
            Error::proof_rejected(format!(
                "the presentation is from another issuer, whose key has the fingerprint {}",
                base16ct::lower::encode_string(&self.fingerprint)
            ))
        })
    }

    /// The capacities within which it hides the credential's lengths.
    pub fn size_classes(&self) -> &[SizeClass] {
        self.summary.size_classes()
    }

    /// The claims that it reveals, which anyone can have written. Trust only those from
    /// [`check`](crate::check).
    pub fn unverified_claims(&self) -> &[Claim] {
        self.summary.claims()
    }

    /// What it says of the hidden claims, a printable line each. Anyone can have written these too.
    pub fn unverified_facts(&self) -> &[String] {
        self.summary.facts()
    }

    /// All but the proof, whose every challenge covers it.
    pub(super) fn header(&self) -> Vec<u8> {
        let (mut bytes, summary) = (FileKind::Presentation.prefix(), self.summary.to_bytes());
        bytes.extend([CIRCUIT_VERSION, self.scheme.algorithm.code()]);
        bytes.extend(self.scheme.salt_length.iter().flat_map(|&salt| (salt as u16).to_be_bytes()));
        bytes.extend(self.fingerprint);
        bytes.extend((summary.len() as u32).to_be_bytes());
        bytes.extend(summary);
        bytes
    }
}

impl fmt::Debug for Presentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Presentation");
        fields.field("scheme", &self.scheme).field("summary", &self.summary).finish_non_exhaustive()
    }
}
