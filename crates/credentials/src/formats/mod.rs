//! The seam between the formats and everything else.
//!
//! A format is a folder with a [`Document`] for the holder, and [`Rules`] for both sides. This file
//! is the only other place that names it.

mod dkim;
mod jwt;
mod mdoc;
pub(crate) mod passport;
mod x509;

use std::fmt;
use std::str::FromStr;

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::gadgets::{INTEGER_BITS, enforce_at_most};
use heirloom_claims::{Context, Read, Room, Scalar, Witness};
use heirloom_core::key::Purpose;
use heirloom_core::text::{self, quote};
use heirloom_core::{Algorithm, PublicKey, Signature};
use heirloom_r1cs::{Builder, Lc, Var};
use sha2::{Digest, Sha256, Sha384, Sha512};

pub(crate) use self::mdoc::{device_signature, validate_transcript};
pub(crate) use self::x509::{Role, Sealed};
use crate::class::Class;
use crate::holder::{Holder, KeyType};
use crate::status::{self, Reference, ReferenceWires, Served};
use crate::{Condition, Error, Path, Request, Step, Time, Value};

/// What is in the names of claims that hold a country's code, in lower case.
const COUNTRY_WORDS: [&str; 3] = ["countr", "nationalit", "citizenship"];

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
    /// The chip of a passport or an identity card (ICAO Doc 9303).
    Passport,
    /// A mail with a DKIM signature.
    Dkim,
}

/// Evaluates `$body` with `$rules` as the format's [`Rules`].
macro_rules! with_rules {
    ($format:expr, $rules:ident => $body:expr) => {
        match $format {
            Format::Jwt | Format::SdJwt | Format::UntypedSdJwt => {
                type $rules = jwt::Token;
                $body
            }
            Format::Mdoc => {
                type $rules = mdoc::Mdoc;
                $body
            }
            Format::X509 => {
                type $rules = x509::Certificate;
                $body
            }
            Format::Passport => {
                type $rules = passport::Passport;
                $body
            }
            Format::Dkim => {
                type $rules = dkim::Mail;
                $body
            }
        }
    };
}

/// A file's document under each of its signatures, of which most have one.
pub(crate) type Parsed = Vec<Result<Box<dyn Document>, Error>>;

/// Recognises the format from the content. A `request` picks among several documents in one file.
pub(crate) fn parse(bytes: &[u8], request: Option<&Request>) -> Parsed {
    // A mail's every byte is signed, so it is not tidied as other text is, unless it was recoded.
    let exact = [dkim::Mail::parse, passport::Passport::parse];
    let tidied =
        [jwt::Token::parse, x509::Certificate::parse, mdoc::Mdoc::parse, dkim::Mail::parse];
    let found = exact.iter().find_map(|parse| parse(bytes, request));
    let found = found.or_else(|| {
        text::unwrapped(bytes, |bytes| tidied.iter().find_map(|parse| parse(bytes, request)))
    });
    found.unwrap_or_else(|| {
        vec![Err(Error::unreadable(if dkim::is_unsigned(bytes) {
            "the mail has no DKIM-Signature; save it as it was received, with all its headers"
        } else {
            "this is not a credential: expected a JWT, an SD-JWT, an mdoc, an X.509 certificate, a \
             passport's files or a signed mail"
        }))]
    })
}

pub(crate) fn parse_passport(files: &[&[u8]]) -> Parsed {
    vec![passport::from_files(files)]
}

/// A certificate of a credential's chain, in DER.
pub(crate) fn parse_certificate(der: &[u8]) -> Result<Box<dyn Document>, Error> {
    x509::certificate::parse(der, Vec::new())
}

/// A status list, an identifier list or CRLs, recognised from the content.
pub(crate) fn parse_list(bytes: &[u8]) -> Result<Vec<Served>, Error> {
    let parsers = [jwt::list::parse, x509::list::parse, mdoc::list::parse];
    parsers.iter().find_map(|parse| parse(bytes)).unwrap_or_else(|| {
        Err(Error::unreadable(
            "this is not a list as its issuer signed it: expected a status list as a JWT or a CWT, an \
             identifier list or a CRL",
        ))
    })
}

/// The part of a statement's shape that a format's circuit depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) class: Class,
    pub(crate) digest: HashFunction,
    /// One of the format's [variants](Rules::variants), or zero.
    pub(crate) variant: u8,
    pub(crate) reads: Vec<Read>,
    pub(crate) holder: Option<Holder>,
    pub(crate) doc_type: String,
    pub(crate) reads_signing_time: bool,
    /// The kind of list whose entry is read.
    pub(crate) status: Option<status::Kind>,
    /// Room for the URI of any of those lists.
    pub(crate) uri_bytes: usize,
    /// What a certificate must be, if it is one of a chain.
    pub(crate) role: Option<Role>,
}

/// What a format's circuit is given.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a, F> {
    pub(crate) layout: &'a Layout,
    /// A flag for each read. One whose flag is clear is *idle*: its claim may be missing, and its
    /// scalar means nothing.
    pub(crate) guards: &'a [Lc<F>],
    /// With holder binding, the bytes that the format must prove to be the document's key.
    pub(crate) holder_key: &'a [Lc<F>],
}

/// What a format's circuit has proved about a hidden message. Times are on the format's
/// [scale](Rules::time_number).
pub(crate) struct SignedDocument<F> {
    /// What the issuer signed. It is hashed afterwards, which proves its bytes below 256.
    pub(crate) message: Message<F>,
    /// One for each of the layout's reads that is a scalar. The others are proved exactly.
    pub(crate) claims: Vec<Scalar<F>>,
    /// The first and the last instant at which it is valid.
    pub(crate) period: [Lc<F>; 2],
    pub(crate) signed_at: Option<Lc<F>>,
    pub(crate) status: Option<ReferenceWires<F>>,
}

impl<F: PrimeField> SignedDocument<F> {
    pub(crate) fn enforce_valid_at(&self, b: &mut Builder<F>, time: Var<F>) {
        enforce_at_most(b, "has begun", &self.period[0], time, INTEGER_BITS);
        enforce_at_most(b, "has not expired", time, &self.period[1], INTEGER_BITS);
    }
}

/// What holder and verifier both know of a format.
trait Rules {
    /// What the issuer's key must be allowed to sign.
    const PURPOSE: Purpose = Purpose::Statement;
    /// Whether a PSS salt must be as long as the digest. If not, its length is hidden.
    const FIXES_SALT: bool = false;
    const HAS_SIGNING_TIME: bool = false;
    /// The kinds of list that can revoke it.
    const LISTS: &[status::Kind] = &[status::Kind::Index];
    /// The claim that names the issuer, where a key's file names one.
    const ISSUER: &str = "iss";

    /// Reads a file, unless it is of another format.
    fn parse(bytes: &[u8], request: Option<&Request>) -> Option<Parsed>;

    /// The forms of the format that this algorithm can sign, if it has several.
    fn variants(_: Algorithm) -> &'static [u8] {
        &[]
    }

    /// Whether the claim counts only under a key whose file names its issuer.
    fn needs_named_issuer(_: &Path) -> bool {
        false
    }

    /// The bytes that the circuit hashes. This refuses a layout that is too much work to build.
    fn hashed_bytes(layout: &Layout) -> Result<usize, Error>;

    /// It allocates no public input.
    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error>;

    /// A number that orders as times do.
    fn time_number(time: Time) -> i128;

    /// The condition that is tested in place of this one. By default a test that excludes countries
    /// ignores case, as another spelling would otherwise pass it.
    fn adapt(condition: &Condition) -> Result<Condition, Error> {
        let is_country = |step: &Step| {
            let Step::Key(key) = step else { return false };
            COUNTRY_WORDS.iter().any(|word| key.to_ascii_lowercase().contains(word))
        };
        let is_about_countries = condition.path().steps().iter().any(is_country);
        Ok(condition.adapted(is_about_countries && condition.predicate().excludes(), Value::clone))
    }

    /// What the holder's key may sign. One who has the choice signs the first.
    fn holder_messages(request: &Request, _: KeyType) -> Vec<Vec<u8>> {
        vec![request.holder_message()]
    }
}

/// One of the values that a read may choose from.
pub(crate) struct Candidate {
    pub(crate) value: Result<Value, Error>,
    /// What is hashed for this one alone, such as the disclosures on the way to it.
    pub(crate) hashed_bytes: usize,
}

/// A parsed credential whose signature nobody has checked yet.
pub(crate) trait Document: Send + Sync {
    fn format(&self) -> Format;

    /// The JOSE name of the issuer's algorithm.
    fn algorithm(&self) -> &str;

    /// Exactly the bytes that the issuer signed.
    fn signed_bytes(&self) -> &[u8];

    /// The issuer's signature, as the format stores it.
    fn signature(&self) -> &[u8];

    /// The plain twin of [`SignedDocument::period`].
    fn period(&self) -> Result<[i128; 2], Error>;

    /// The key that it names, if it names one.
    fn holder_key(&self) -> Result<Option<PublicKey>, Error>;

    /// Whether it is a token whose `nonce` commits to `key`.
    fn commits_to(&self, _key: &PublicKey) -> bool {
        false
    }

    /// The claim as it is revealed.
    fn value(&self, path: &Path) -> Result<Value, Error>;

    /// The values at `path`, as a read with this `room` finds them.
    fn candidates(&self, path: &Path, room: Room) -> Result<Vec<Candidate>, Error>;

    /// The circuit's secret inputs, where each read takes the candidate in `choices`, or is idle. An
    /// error of the kind `OverLimit` has the caller try the next size class.
    fn witness(&self, layout: &Layout, choices: &[Option<usize>]) -> Result<Witness, Error>;

    /// The certificates that it came with, in DER. Nobody has checked them either.
    fn chain(&self) -> Result<Vec<Vec<u8>>, Error>;

    /// The plain twin of [`SignedDocument::status`], for one of the format's kinds of list.
    fn status(&self, kind: status::Kind) -> Result<Option<Reference>, Error>;

    /// Whatever else the circuit demands.
    fn require_usable(&self, _: &Request) -> Result<(), Error> {
        Ok(())
    }

    /// The `kid` that picks the issuer's key from a set.
    fn key_id(&self) -> Option<&str> {
        None
    }

    fn digest(&self) -> Result<HashFunction, Error> {
        Ok(HashFunction::Sha256)
    }

    fn variant(&self) -> u8 {
        0
    }

    /// The document as it reads at `time`, if that matters.
    fn at(&self, _time: Time) -> Option<Box<dyn Document>> {
        None
    }

    /// Where there are too many candidates to list: one of the size that `condition` needs, and one
    /// that meets it.
    fn search(&self, _condition: &Condition) -> Option<(usize, Result<usize, Error>)> {
        None
    }

    fn signed_at(&self) -> Result<Time, Error> {
        Err(Error::unsupported("the credential does not say when it was signed"))
    }

    /// The holder's signature on a session transcript, if the file came with one.
    fn device_signature(&self) -> Result<Option<Signature>, Error> {
        Ok(None)
    }
}

impl Layout {
    pub(crate) fn hashed_bytes(&self) -> Result<usize, Error> {
        with_rules!(self.format, R => R::hashed_bytes(self))
    }

    /// For a format that has no other digests.
    fn require_sha_256(&self) -> Result<(), Error> {
        let is_it = (self.digest == HashFunction::Sha256).then_some(());
        is_it.ok_or_else(|| Error::damaged_presentation("its format has no such digests"))
    }
}

impl<F: PrimeField> Asked<'_, F> {
    pub(crate) fn constrain(
        self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
    ) -> Result<SignedDocument<F>, Error> {
        with_rules!(self.layout.format, R => R::constrain(b, cx, self))
    }
}

impl Format {
    /// A format's position here is its code in a presentation, so new ones go last.
    pub(crate) const ALL: [Self; 7] = [
        Self::Jwt,
        Self::SdJwt,
        Self::Mdoc,
        Self::X509,
        Self::UntypedSdJwt,
        Self::Passport,
        Self::Dkim,
    ];

    pub(crate) fn code(self) -> u8 {
        Self::ALL.iter().take_while(|&&format| format != self).count() as u8
    }

    /// Only a verifier that asks for a passport lets a signer outlive its certificate.
    pub(crate) fn purpose(self, request: &Request) -> Purpose {
        match with_rules!(self, R => R::PURPOSE) {
            Purpose::TravelDocument if request.format() != Some(self) => Purpose::Statement,
            own => own,
        }
    }

    pub(crate) fn variants(self, algorithm: Algorithm) -> &'static [u8] {
        with_rules!(self, R => R::variants(algorithm))
    }

    pub(crate) fn issuer_claim(self) -> Path {
        with_rules!(self, R => R::ISSUER.into())
    }

    /// Whether the claim is proved to be under its issuer's name, and so means the same under any key.
    pub(crate) fn is_under_issuers_name(self, path: &Path) -> bool {
        with_rules!(self, R => R::needs_named_issuer(path))
    }

    pub(crate) fn needs_named_issuer(self, request: &Request) -> bool {
        request.paths().any(|path| self.is_under_issuers_name(path))
    }

    pub(crate) fn fixed_salt(self, algorithm: Algorithm) -> Option<usize> {
        (algorithm.is_pss() && with_rules!(self, R => R::FIXES_SALT))
            .then(|| algorithm.digest_bytes())
    }

    pub(crate) fn hides_salt(self, algorithm: Algorithm) -> bool {
        algorithm.is_pss() && self.fixed_salt(algorithm).is_none()
    }

    pub(crate) fn has_signing_time(self) -> bool {
        with_rules!(self, R => R::HAS_SIGNING_TIME)
    }

    pub(crate) fn lists(self) -> &'static [status::Kind] {
        with_rules!(self, R => R::LISTS)
    }

    pub(crate) fn time_number(self, time: Time) -> i128 {
        with_rules!(self, R => R::time_number(time))
    }

    pub(crate) fn adapt(self, condition: &Condition) -> Result<Condition, Error> {
        with_rules!(self, R => R::adapt(condition))
    }

    pub(crate) fn holder_messages(self, request: &Request, key: KeyType) -> Vec<Vec<u8>> {
        with_rules!(self, R => R::holder_messages(request, key))
    }

    pub(crate) fn has_issuer_claim(self) -> bool {
        matches!(self, Self::Jwt | Self::Dkim) || self.is_sd_jwt()
    }

    pub(crate) fn is_sd_jwt(self) -> bool {
        matches!(self, Self::SdJwt | Self::UntypedSdJwt)
    }
}

/// The digest of a part that the issuer signs by it.
pub(crate) fn digest_of(function: HashFunction, part: &[u8]) -> Vec<u8> {
    match function {
        HashFunction::Sha256 => Sha256::digest(part).to_vec(),
        HashFunction::Sha384 => Sha384::digest(part).to_vec(),
        _ => Sha512::digest(part).to_vec(),
    }
}

fn missing(path: &Path) -> Error {
    Error::request_not_met(format!("the credential has no claim {path}"))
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
            Self::Passport => "passport",
            Self::Dkim => "DKIM",
        })
    }
}
