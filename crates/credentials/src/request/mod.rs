//! What a verifier asks of a credential.

mod json;

use sha2::{Digest, Sha256};

use crate::encoding::Writer;
use crate::limits::{MAX_BYTES, MAX_CLAIMS, MAX_TEXT_BYTES, MAX_TRANSCRIPT_BYTES, require_at_most};
use crate::{Condition, Error, Format, Path, Predicate, Time, mdoc};

const DEFAULT_DOC_TYPE: &str = "org.iso.18013.5.1.mDL";
const HOLDER_LABEL: &[u8] = b"heirloom holder binding 1\0";

/// The claims to reveal and the conditions to prove, for one verifier at one time.
///
/// ```
/// use heirloom_credentials::{Predicate, Request};
///
/// let request = Request::new("n-0S6_WzA2Mj", "https://shop.example", "2026-06-01T00:00:00Z".parse()?)
///     .reveal(["address", "country"])
///     .require("birthdate", Predicate::AtMost("2008-06-01".into()));
/// assert_eq!(Request::from_json(&request.to_json()?)?, request);
/// # Ok::<(), heirloom_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    nonce: String,
    audience: String,
    time: Option<Time>,
    format: Option<Format>,
    reveal: Vec<Path>,
    require: Vec<Condition>,
    holder_binding: Option<bool>,
    doc_type: Option<String>,
    session_transcript: Option<Vec<u8>>,
    /// Whether the last revealed path is the holder's addition.
    shows_issuer: bool,
}

impl Request {
    /// As [`untimed`](Self::untimed), for a credential that is valid at `time`.
    pub fn new(nonce: impl Into<String>, audience: impl Into<String>, time: Time) -> Self {
        Self::untimed(nonce, audience).with_time(time)
    }

    /// Asks only for a credential that is valid when it is presented, and for the signature of its
    /// holder's key. The nonce must be fresh for each request, or a presentation can be replayed.
    pub fn untimed(nonce: impl Into<String>, audience: impl Into<String>) -> Self {
        Self {
            nonce: nonce.into(),
            audience: audience.into(),
            time: None,
            format: None,
            reveal: Vec::new(),
            require: Vec::new(),
            holder_binding: None,
            doc_type: None,
            session_transcript: None,
            shows_issuer: false,
        }
    }

    /// Asks that the credential be valid at `time`.
    #[must_use]
    pub fn with_time(self, time: Time) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Also asks for the value of a claim.
    #[must_use]
    pub fn reveal(mut self, path: impl Into<Path>) -> Self {
        self.reveal.push(path.into());
        self
    }

    /// Also asks that a claim, which stays hidden, meet a predicate.
    #[must_use]
    pub fn require(mut self, path: impl Into<Path>, predicate: impl Into<Predicate>) -> Self {
        self.require.push(Condition { path: path.into(), predicate: predicate.into() });
        self
    }

    /// Takes only a credential of this format. Otherwise any will do but
    /// [`UntypedSdJwt`](Format::UntypedSdJwt).
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Asks that the key inside the credential, which stays hidden, sign this request. That is the
    /// default.
    #[must_use]
    pub fn with_holder_binding(self) -> Self {
        Self { holder_binding: Some(true), ..self }
    }

    /// Takes a bearer credential, which anyone with a copy can present. A session transcript must
    /// still be signed.
    #[must_use]
    pub fn without_holder_binding(self) -> Self {
        Self { holder_binding: Some(false), ..self }
    }

    /// Asks for an mdoc of this type, and takes no other format.
    #[must_use]
    pub fn with_doc_type(self, doc_type: impl Into<String>) -> Self {
        Self { doc_type: Some(doc_type.into()), ..self }
    }

    /// Asks for an mdoc's ISO device authentication over this CBOR `SessionTranscript`.
    #[must_use]
    pub fn with_session_transcript(self, transcript: impl Into<Vec<u8>>) -> Self {
        Self { session_transcript: Some(transcript.into()), ..self }
    }

    /// Also reveals `iss`, for a key that vouches for one issuer only. The result is never hashed as
    /// a verifier's own request is.
    #[doc(hidden)]
    #[must_use]
    pub fn showing_issuer(self) -> Self {
        Self { shows_issuer: true, ..self.reveal("iss") }
    }

    /// The verifier's nonce.
    pub fn nonce(&self) -> &str {
        &self.nonce
    }

    /// Who the presentation is for. A holder should check it before presenting.
    pub fn audience(&self) -> &str {
        &self.audience
    }

    /// When the credential must be valid, if the request says.
    pub fn time(&self) -> Option<Time> {
        self.time
    }

    /// The format that the credential must have, if the request names one.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The paths to reveal.
    pub fn revealed(&self) -> &[Path] {
        &self.reveal
    }

    /// The conditions to prove.
    pub fn conditions(&self) -> &[Condition] {
        &self.require
    }

    /// Whether the holder's key must sign. A session transcript implies it.
    pub fn holder_binding(&self) -> bool {
        self.binding_flag() || self.session_transcript.is_some()
    }

    /// The type that an mdoc must have, which is `org.iso.18013.5.1.mDL` unless one was given.
    pub fn doc_type(&self) -> &str {
        self.doc_type.as_deref().unwrap_or(DEFAULT_DOC_TYPE)
    }

    /// The transcript for ISO device authentication.
    pub fn session_transcript(&self) -> Option<&[u8]> {
        self.session_transcript.as_deref()
    }

    /// Checks the request against the limits, and each operand against its predicate. Reading,
    /// presenting and checking all do this.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn validate(&self) -> Result<(), Error> {
        let texts =
            [("nonce", self.nonce()), ("audience", self.audience()), ("doc_type", self.doc_type())];
        for (name, text) in texts {
            if text.is_empty() {
                return Err(Error::unreadable(format!("the request's {name} is empty")));
            }
            require_at_most(&format!("the length of the {name}"), text.len(), MAX_TEXT_BYTES)?;
        }
        if let Some(format) =
            self.format.filter(|&it| it != Format::Mdoc && self.has_mdoc_members())
        {
            return Err(Error::unreadable(format!(
                "the request has a doc_type or a session_transcript, so its format cannot be {format}"
            )));
        }
        let transcript = self.session_transcript().map_or(0, <[u8]>::len);
        require_at_most("the length of the session transcript", transcript, MAX_TRANSCRIPT_BYTES)?;
        if let Some(Err(error)) = self.session_transcript().map(mdoc::validate_transcript) {
            return Err(error.about("the request's session_transcript"));
        }
        require_at_most("the number of revealed paths", self.reveal.len(), MAX_CLAIMS)?;
        require_at_most("the number of conditions", self.require.len(), MAX_CLAIMS)?;
        self.reveal.iter().try_for_each(Path::validate)?;
        self.require.iter().try_for_each(Condition::validate)?;
        require_at_most("the size of the request", self.encode().len(), MAX_BYTES)
    }

    /// The time, which must be set by the time that anything is proved or verified.
    pub(crate) fn required_time(&self) -> Result<Time, Error> {
        self.time.ok_or_else(|| Error::unreadable("the request has no time; set one"))
    }

    pub(crate) fn without_format(self) -> Self {
        Self { format: None, ..self }
    }

    /// `holder_binding` as it is hashed. Beside a transcript, which binds by itself, it defaults to
    /// false.
    fn binding_flag(&self) -> bool {
        self.holder_binding.unwrap_or(self.session_transcript.is_none())
    }

    /// Says why a credential in the format `found` will not do, if so.
    pub(crate) fn format_mismatch(&self, found: Format) -> Option<String> {
        match self.format {
            None if found == Format::UntypedSdJwt => Some(
                "the token's header does not call it an SD-JWT, so its disclosures may be forged; \
                 if its issuer makes such tokens, the request must name the format untyped-sd-jwt"
                    .to_owned(),
            ),
            Some(wanted) if wanted != found => Some(format!(
                "the request asks for the format {wanted}, but the credential's is {found}"
            )),
            _ => None,
        }
    }

    fn has_mdoc_members(&self) -> bool {
        self.session_transcript.is_some() || self.doc_type.is_some()
    }

    /// Refuses a request that only an mdoc can meet.
    pub(crate) fn refuse_mdoc_members(&self) -> Result<(), Error> {
        if !self.has_mdoc_members() {
            return Ok(());
        }
        Err(Error::request_not_met(
            "the request has a doc_type or a session_transcript, so it needs an mdoc",
        ))
    }

    /// Every member, in a form that two different requests never share.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bytes("heirloom request 1").bytes(&self.nonce).bytes(&self.audience);
        out.bytes(self.time.map_or(Vec::new(), |time| time.unix().to_be_bytes().into()));
        out.list(&self.session_transcript, |transcript, out| _ = out.bytes(transcript));
        out.list(self.format, |format, out| _ = out.number(format.number()));
        self.write_questions(&mut out);
        if self.shows_issuer {
            out.bytes("iss");
        }
        out.finish()
    }

    /// The members that shape the circuit. The others reach it as public inputs, if at all.
    pub(crate) fn write_questions(&self, out: &mut Writer) {
        out.list(&self.reveal, Path::write).list(&self.require, Condition::write);
        out.number(self.binding_flag().into());
        out.list(&self.doc_type, |doc_type, out| _ = out.bytes(doc_type));
        out.number(self.session_transcript.is_some().into());
    }

    /// What a holder's key signs: a fixed label and a hash, never bytes that a verifier chose.
    pub(crate) fn holder_message(&self) -> Vec<u8> {
        [HOLDER_LABEL, &Sha256::digest(self.encode())].concat()
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.encode() == other.encode()
    }
}

impl Eq for Request {}
