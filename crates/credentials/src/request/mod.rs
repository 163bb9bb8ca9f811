//! What a verifier asks of a credential.

mod json;
mod several;
mod trust;

use heirloom_claims::Stated;
use heirloom_claims::encoding::{write_bytes, write_list, write_path};
use heirloom_claims::limits::{MAX_BYTES, MAX_TEXT_BYTES, require_at_most};
use sha2::{Digest, Sha256};

pub use self::json::{MAX_REQUEST_BYTES, parse_request};
pub(crate) use self::several::{MAX_NAMES, under};
use crate::class::Class;
use crate::formats::validate_transcript;
use crate::header::Binding;
use crate::pseudonym::Scope;
use crate::{Condition, Error, Format, Path, Predicate, Step, Time, Value};

/// The most revealed paths, and the most conditions.
const MAX_CLAIMS: usize = 64;
const MAX_TRANSCRIPT_BYTES: usize = 4096;
/// The encoding spends up to five times the bytes of JSON on a short value.
const MAX_ENCODED_BYTES: usize = 5 * MAX_BYTES;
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
    pub(crate) nonce: String,
    pub(crate) audience: String,
    pub(crate) time: Option<Time>,
    pub(crate) format: Option<Format>,
    pub(crate) reveal: Vec<Path>,
    pub(crate) require: Vec<Condition>,
    pub(crate) holder_binding: Option<bool>,
    pub(crate) doc_type: Option<String>,
    pub(crate) session_transcript: Option<Vec<u8>>,
    pub(crate) capacity: Option<usize>,
    pub(crate) vct: Option<Vec<String>>,
    pub(crate) hide_issuer: Option<bool>,
    pub(crate) not_revoked: Option<bool>,
    pub(crate) issuers: Option<Vec<[u8; 32]>>,
    pub(crate) pseudonym: Option<Scope>,
    /// What is asked of each of several credentials, with what it leaves to this request unset.
    pub(crate) credentials: Vec<(String, Self)>,
    pub(crate) same: Vec<Vec<Path>>,
    pub(crate) separate_keys: bool,
    /// Set in what [`parts`](Self::parts) returns.
    pub(crate) part: Option<several::Part>,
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
            capacity: None,
            vct: None,
            hide_issuer: None,
            not_revoked: None,
            issuers: None,
            pseudonym: None,
            credentials: Vec::new(),
            same: Vec::new(),
            separate_keys: false,
            part: None,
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
    pub fn require(self, path: impl Into<Path>, predicate: impl Into<Predicate>) -> Self {
        self.require_that(Condition::new(path.into(), predicate.into()))
    }

    /// [`require`](Self::require) for any condition, such as one of several.
    ///
    /// ```
    /// # use heirloom_credentials::{Condition, Predicate, Request};
    /// let resident = Condition::new("country".into(), Predicate::Equal("de".into())).ignoring_case();
    /// let citizen = Condition::new("nationalities".into(), Predicate::Contains("DE".into()));
    /// Request::untimed("nonce", "audience").require_that(Condition::any([resident, citizen])).validate()?;
    /// # Ok::<(), heirloom_core::Error>(())
    /// ```
    #[must_use]
    pub fn require_that(mut self, condition: Condition) -> Self {
        self.require.push(condition);
        self
    }

    /// Asks for an SD-JWT VC of one of these types. Which one stays hidden.
    #[must_use]
    pub fn with_vct(self, types: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { vct: Some(types.into_iter().map(Into::into).collect()), ..self }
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

    /// Takes only a presentation in this size class: 2,048 bytes, or a double of that up to 65,536.
    /// Holders are then not told apart by their credentials' sizes.
    #[must_use]
    pub fn with_capacity(self, bytes: usize) -> Self {
        Self { capacity: Some(bytes), ..self }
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

    /// Whether the holder's key must sign, for every credential. A session transcript implies it.
    pub fn holder_binding(&self) -> bool {
        self.all(|own| own.binding() != Binding::None)
    }

    /// The type that an mdoc must have, which is `org.iso.18013.5.1.mDL` unless one was given.
    pub fn doc_type(&self) -> &str {
        self.doc_type.as_deref().unwrap_or(DEFAULT_DOC_TYPE)
    }

    /// The types of which an SD-JWT VC must have one, if the request names any.
    pub fn vct(&self) -> Option<&[String]> {
        self.vct.as_deref()
    }

    /// The transcript for ISO device authentication.
    pub fn session_transcript(&self) -> Option<&[u8]> {
        self.session_transcript.as_deref()
    }

    /// The size class that a presentation must have, if the request pins one.
    pub fn capacity(&self) -> Option<usize> {
        self.capacity
    }

    /// Checks the request against the limits, and each operand against its predicate. Reading,
    /// presenting and checking all do this.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_several()?;
        self.parts()
            .iter()
            .try_for_each(|part| part.validate_one().map_err(|error| part.naming(error)))?;
        self.validate_pseudonym()?;
        require_at_most("the size of the request", self.encode().len(), MAX_ENCODED_BYTES)
    }

    fn validate_one(&self) -> Result<(), Error> {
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
        if self.vct.is_some()
            && (self.has_mdoc_members() || self.format.is_some_and(|it| !it.is_sd_jwt()))
        {
            return Err(Error::unreadable(
                "the request has a vct, so it can ask only for an SD-JWT",
            ));
        }
        if self.reveal.iter().any(|path| path.steps().contains(&Step::Any)) {
            return Err(Error::unreadable(
                "only a condition's path can have null; reveal the array or an index",
            ));
        }
        let transcript = self.session_transcript().map_or(0, <[u8]>::len);
        require_at_most("the length of the session transcript", transcript, MAX_TRANSCRIPT_BYTES)?;
        if let Some(Err(error)) = self.session_transcript().map(validate_transcript) {
            return Err(error.about("the request's session_transcript"));
        }
        require_at_most("the number of revealed paths", self.reveal.len(), MAX_CLAIMS)?;
        let tests = self.require.iter().map(|own| own.alternatives().len().max(1));
        require_at_most("the number of conditions", tests.sum(), MAX_CLAIMS)?;
        self.capacity.map(Class::of).transpose()?;
        self.reveal.iter().try_for_each(Path::validate)?;
        self.linked().iter().try_for_each(Path::validate)?;
        if self.issuers.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::unreadable("the request's list of issuers is empty"));
        }
        self.all_conditions().iter().try_for_each(Condition::validate)
    }

    /// That of every claim which it speaks of.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let tested = self.require.iter().flat_map(Condition::alternatives).map(Condition::path);
        self.reveal.iter().chain(tested).chain(self.linked())
    }

    /// Its conditions, and then the one that its `vct` stands for.
    pub(crate) fn all_conditions(&self) -> Vec<Condition> {
        let types = self.vct().map(|all| all.iter().map(|own| Value::from(&**own)).collect());
        let is_of_type = types.map(|types| Condition::new("vct".into(), Predicate::In(types)));
        self.require.iter().cloned().chain(is_of_type).collect()
    }

    /// Whether it names exactly the clients that an ID token may have been issued to.
    pub(crate) fn names_client(&self) -> bool {
        let names_it = |own: &Condition| {
            ["aud", "azp"].map(Path::from).contains(own.path())
                && matches!(own.predicate(), Predicate::Equal(_) | Predicate::In(_))
                && !own.ignores_case()
        };
        self.require.iter().any(|own| own.alternatives().into_iter().all(names_it))
    }

    pub(crate) fn binding(&self) -> Binding {
        match (&self.session_transcript, self.holder_binding) {
            (Some(_), _) => Binding::SessionTranscript,
            (None, Some(false)) => Binding::None,
            (None, _) => Binding::Request,
        }
    }

    /// Says why a credential in the format `found` will not do, if so.
    pub(crate) fn format_mismatch(&self, found: Format) -> Option<String> {
        match self.format {
            _ if self.has_mdoc_members() && found != Format::Mdoc => Some(
                "the request has a doc_type or a session_transcript, so it needs an mdoc"
                    .to_owned(),
            ),
            _ if self.vct.is_some() && !found.is_sd_jwt() => {
                Some("the request has a vct, so it needs an SD-JWT".to_owned())
            }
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

    /// Every member, in a form that two different requests never share.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let Self {
            nonce,
            audience,
            time,
            format,
            reveal,
            require,
            holder_binding: _,
            doc_type,
            session_transcript,
            capacity,
            vct,
            hide_issuer: _,
            not_revoked: _,
            issuers,
            pseudonym,
            credentials,
            same,
            separate_keys,
            part: _,
        } = self;
        let mut bytes = b"heirloom request 2".to_vec();
        let out = &mut bytes;
        write_list(out, [nonce, audience], write_bytes);
        write_list(out, time, |out, time| out.extend(time.unix().to_be_bytes()));
        write_list(out, format, |out, format| out.push(format.code()));
        write_list(out, reveal, write_path);
        write_list(out, require, |out, condition| Stated::from(condition).write(out));
        out.push(self.binding() as u8);
        write_list(out, doc_type, write_bytes);
        write_list(out, session_transcript, write_bytes);
        write_list(out, capacity, |out, &bytes| out.extend((bytes as u64).to_be_bytes()));
        write_list(out, vct, |out, types| write_list(out, types, write_bytes));
        out.extend([self.hides_issuer(), self.checks_revocation(), *separate_keys].map(u8::from));
        write_list(out, issuers, |out, all| write_list(out, all, write_bytes));
        write_list(out, pseudonym, |out, scope| scope.write(out));
        let parts = if credentials.is_empty() { Vec::new() } else { self.parts() };
        write_list(out, parts, |out, part| {
            write_list(out, [part.name().as_bytes(), &part.encode()], write_bytes)
        });
        write_list(out, same, |out, group| write_list(out, group, write_path));
        bytes
    }

    /// What a holder's key signs: a fixed label and a hash, never bytes that a verifier chose.
    pub(crate) fn holder_message(&self) -> Vec<u8> {
        let whole = self.part.as_ref().map_or(self, |part| &part.whole);
        [HOLDER_LABEL, &Sha256::digest(Self { time: self.time, ..whole.clone() }.encode())].concat()
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.encode() == other.encode()
    }
}

impl Eq for Request {}
