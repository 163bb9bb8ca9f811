//! A presentation and its bytes.

use std::fmt;

use heirloom_core::{Algorithm, Error, PublicKey, text};
use heirloom_engine::body_fault;

use crate::header::{Header, unknown_issuer};
use crate::joint::{JointHeader, VERSION};
use crate::pseudonym::Pseudonym;
use crate::request::under;
use crate::{Claim, Format, SizeClass};

/// A proof that its maker holds a credential that meets a request.
///
/// Its [disclosure](Self::disclosure) is all that it shows, and only [`check`](crate::check) tells
/// whether that is true. Of several credentials, the other accessors describe the first by name.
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
    /// At least one, in the order of their names.
    pub credentials: Vec<Provenance>,
    /// The revealed claims. With several credentials, each path begins with a name.
    pub claims: Vec<Claim>,
    /// What is said of the hidden claims and of the holder, a printable line each.
    pub facts: Vec<String>,
    /// The holder's name for this audience and scope, if one was asked for.
    pub pseudonym: Option<String>,
}

/// What kind of credential one of a presentation's is, and whose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// The one that the request gave it, if it asked for several.
    pub name: Option<String>,
    /// Its format.
    pub format: Format,
    /// The issuer's algorithm.
    pub algorithm: Algorithm,
    /// The length of the salt in bytes, for RSA-PSS, unless it is hidden.
    pub salt_length: Option<usize>,
    /// The [fingerprint](PublicKey::fingerprint) of the issuer's key, unless it is hidden.
    pub issuer: Option<[u8; 32]>,
    /// That of the root above a shown issuer. Only [`Claims`](crate::Claims) have it.
    pub root: Option<[u8; 32]>,
    /// The size of the issuer's key, which for mail may be only 1,024. Only `Claims` have it.
    pub issuer_bits: Option<usize>,
    /// How many keys or roots a hidden issuer could be, or be under.
    pub hidden_among: Option<usize>,
    /// The one capacity within which its lengths are hidden. An archive has several.
    pub size_classes: Vec<SizeClass>,
    /// Whether the key in it signed.
    pub is_holder_bound: bool,
    /// Whether a list says that it is not revoked.
    pub is_revocation_checked: bool,
}

impl From<&JointHeader> for Disclosure {
    fn from(header: &JointHeader) -> Self {
        let facts = header.parts.iter().flat_map(|own| {
            let name = if own.name.is_empty() {
                String::new()
            } else {
                format!("{}: ", text::quote(&own.name))
            };
            own.describe().into_iter().map(move |fact| format!("{name}{fact}"))
        });
        Self {
            circuit_version: VERSION.into(),
            credentials: header.parts.iter().map(Provenance::from).collect(),
            claims: header
                .parts
                .iter()
                .flat_map(|own| own.claims.iter().map(|claim| under(&own.name, claim)))
                .collect(),
            facts: facts
                .chain(header.describe_ties())
                .chain(header.pseudonym.as_ref().map(Pseudonym::describe))
                .collect(),
            pseudonym: header.pseudonym.as_ref().and_then(|own| own.text(header.curve())),
        }
    }
}

impl From<&Header> for Provenance {
    fn from(header: &Header) -> Self {
        Self {
            name: Some(header.name.clone()).filter(|name| !name.is_empty()),
            format: header.format,
            algorithm: header.algorithm,
            salt_length: header.salt_length(),
            issuer: header.hidden.is_none().then_some(header.fingerprint),
            root: None,
            issuer_bits: None,
            hidden_among: header.hidden.as_ref().map(|own| own.among.count as usize),
            size_classes: vec![SizeClass { name: "credential", bytes: header.class.0 }],
            is_holder_bound: header.holder.is_some(),
            is_revocation_checked: header.status.is_some(),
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
        let (header, body) = JointHeader::read(bytes)?;
        let classes = header.parts.iter().map(|own| own.class.0).sum();
        match body_fault(body, header.curve(), least_variables(classes)) {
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

    pub(crate) fn new(header: &JointHeader, body: &[u8]) -> Self {
        Self { disclosed: header.into(), bytes: [&header.to_bytes(), body].concat() }
    }

    /// All that it shows.
    pub fn disclosure(&self) -> &Disclosure {
        &self.disclosed
    }

    /// The bytes to store or send. Their number depends only on the request, the verifier's keys and
    /// lists, and the disclosure.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The version of the circuits and protocols that it was made with.
    pub fn circuit_version(&self) -> u32 {
        self.disclosed.circuit_version
    }

    /// The credential's format.
    pub fn format(&self) -> Format {
        self.disclosed.credentials[0].format
    }

    /// The issuer's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.disclosed.credentials[0].algorithm
    }

    /// The length of the salt in bytes, for RSA-PSS, unless it is hidden.
    pub fn salt_length(&self) -> Option<usize> {
        self.disclosed.credentials[0].salt_length
    }

    /// The [fingerprint](PublicKey::fingerprint) of the issuer's key, or zeros if it is hidden.
    pub fn issuer_fingerprint(&self) -> [u8; 32] {
        self.disclosed.credentials[0].issuer.unwrap_or_default()
    }

    /// The one of `keys` that this presentation names. The caller must trust every one of them.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if it names none.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        let named = self.disclosed.credentials[0]
            .issuer
            .ok_or_else(|| Error::proof_rejected("the presentation hides its issuer"))?;
        keys.iter().find(|key| key.fingerprint() == named).ok_or_else(|| unknown_issuer(&named))
    }

    /// The one capacity within which it hides the credential's lengths. An archive has several.
    pub fn size_classes(&self) -> &[SizeClass] {
        &self.disclosed.credentials[0].size_classes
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
