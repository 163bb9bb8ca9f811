//! The seam between the formats and everything else.
//!
//! A format is a module with a parser that yields a [`Document`], a reader of its size classes,
//! and a `build` function. The `match`es below are the only places that name them.

use std::fmt;
use std::str::FromStr;

use ark_ff::PrimeField;
use heirloom_r1cs::Builder;
use zeroize::Zeroizing;

use crate::advice::Advice;
use crate::context::{Context, Signed};
use crate::error::quote;
use crate::{Error, HolderKind, Request, Statement, Time, Value, jwt, mdoc, x509};

/// The kinds of credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A compact JWT.
    Jwt,
    /// An SD-JWT or SD-JWT VC (RFC 9901) whose header gives a type such as `dc+sd-jwt`.
    SdJwt,
    /// An ISO/IEC 18013-5 mobile document.
    Mdoc,
    /// An X.509 certificate.
    X509,
    /// An SD-JWT whose header does not say that it is one. Any plain JWT can be read as this, with
    /// claims added if its holder could put a member named `_sd` or `...` in it.
    UntypedSdJwt,
}

/// One public size of a presentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeClass {
    pub(crate) name: &'static str,
    pub(crate) bytes: usize,
    /// Whether the circuit hashes that many bytes, which sets a least length for its proof.
    pub(crate) hashed: bool,
}

impl SizeClass {
    /// What it is the size of.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The capacity. The true length is hidden within it.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

/// A parsed credential whose signature nobody has checked yet.
pub(crate) trait Document: Send + Sync {
    fn format(&self) -> Format;

    /// The JOSE name of the issuer's algorithm.
    fn algorithm(&self) -> &str;

    /// The `kid` that picks the issuer's key from a set.
    fn key_id(&self) -> Option<&str>;

    /// Exactly the bytes that the issuer signed.
    fn signed_bytes(&self) -> &[u8];

    /// The issuer's signature, as the format stores it.
    fn signature(&self) -> &[u8];

    /// Checks in the clear all that the circuit will check, so that failures have plain messages,
    /// and gathers the prover's inputs. `holder` is set if the request asks for holder binding.
    fn answer(&self, request: &Request, holder: Option<HolderKind>) -> Result<Answer, Error>;

    /// An mdoc's `validityInfo.signed`.
    fn signed_at(&self) -> Option<Time> {
        None
    }

    /// An mdoc's `DeviceSigned`, if it came with one.
    fn device_signed(&self) -> Option<&[u8]> {
        None
    }
}

/// A credential's answer to a request.
pub(crate) struct Answer {
    /// Public: the size classes, as the format's own `size_classes` and `build` read them.
    pub(crate) sizes: Vec<usize>,
    /// Public: a value for each path that the request reveals.
    pub(crate) revealed: Vec<Value>,
    pub(crate) advice: Advice,
    /// With holder binding, the bytes of [`Signed::holder_key`].
    pub(crate) holder_key: Option<Zeroizing<Vec<u8>>>,
}

/// Recognises the format from the content.
pub(crate) fn parse(bytes: &[u8]) -> Result<Box<dyn Document>, Error> {
    if x509::recognises(bytes) {
        return x509::parse(bytes);
    }
    if jwt::recognises(bytes) {
        return jwt::parse(bytes);
    }
    if mdoc::recognises(bytes) {
        return mdoc::parse(bytes, None);
    }
    Err(Error::unreadable(
        "this is not a credential: expected a compact JWT, an SD-JWT, an mdoc or an X.509 certificate",
    ))
}

impl Format {
    /// A format's position here is its number in a presentation, so new ones go last.
    pub(crate) const ALL: [Self; 5] =
        [Self::Jwt, Self::SdJwt, Self::Mdoc, Self::X509, Self::UntypedSdJwt];

    pub(crate) fn has_disclosures(self) -> bool {
        matches!(self, Self::SdJwt | Self::UntypedSdJwt)
    }

    pub(crate) fn number(self) -> usize {
        Self::ALL.iter().take_while(|&&format| format != self).count()
    }

    /// Names the sizes from a presentation, refusing any that no holder states.
    pub(crate) fn size_classes(self, sizes: &[usize]) -> Result<Vec<SizeClass>, Error> {
        match self {
            Self::Jwt | Self::SdJwt | Self::UntypedSdJwt => jwt::size_classes(self, sizes),
            Self::Mdoc => mdoc::size_classes(sizes),
            Self::X509 => x509::size_classes(sizes),
        }
    }

    /// What the holder's key signs.
    pub(crate) fn holder_message(self, request: &Request, kind: HolderKind) -> Vec<u8> {
        match self {
            Self::Mdoc => mdoc::holder_message(request, kind),
            _ => request.holder_message(),
        }
    }

    /// Proves the statement's queries and the credential's validity over a hidden message.
    ///
    /// The constraints may depend on the summary's sizes and claims and on
    /// [`Request::write_questions`], but not on the nonce, the audience or the time. The summary
    /// comes from the prover, so the work done here must be bounded whatever it holds.
    pub(crate) fn build<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        statement: &Statement<'_>,
    ) -> Result<Signed<F>, Error> {
        match self {
            Self::Jwt | Self::SdJwt | Self::UntypedSdJwt => jwt::build(b, cx, statement),
            Self::Mdoc => mdoc::build(b, cx, statement),
            Self::X509 => x509::build(b, cx, statement),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a format's name, whatever its case and punctuation, or its OpenID4VP identifier.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_', '.', ' '], "");
        let given = plain(text);
        let name = match given.as_str() {
            "dc+sdjwt" | "vc+sdjwt" | "sdjwtvc" => "sdjwt",
            "msomdoc" => "mdoc",
            name => name,
        };
        Self::ALL.into_iter().find(|format| plain(&format.to_string()) == name).ok_or_else(|| {
            let known = Self::ALL.map(|format| format.to_string()).join(", ");
            Error::unreadable(format!("unknown format {}; choose from {known}", quote(text)))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Jwt => "JWT",
            Self::SdJwt => "SD-JWT",
            Self::Mdoc => "mdoc",
            Self::X509 => "X.509",
            Self::UntypedSdJwt => "untyped SD-JWT",
        })
    }
}
