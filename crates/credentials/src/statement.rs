//! What a presentation claims.

use std::borrow::Cow;

use heirloom_dorian::Transcript;

use crate::encoding::Writer;
use crate::{Condition, Custom, Error, Format, Issuer, Predicate, Request, Summary, Time};

/// "I hold a credential from this issuer that meets this request and has this summary."
#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub(crate) issuer: &'a Issuer,
    pub(crate) request: &'a Request,
    pub(crate) summary: &'a Summary,
    pub(crate) time: Time,
    /// Whether the request is hashed without its format.
    is_format_unnamed: bool,
}

impl<'a> Statement<'a> {
    /// Puts the three together.
    ///
    /// # Errors
    ///
    /// If the request is invalid or has no time, or the summary answers another.
    pub fn new(
        issuer: &'a Issuer,
        request: &'a Request,
        summary: &'a Summary,
    ) -> Result<Self, Error> {
        request.validate()?;
        let time = request.required_time()?;
        if let Some(mismatch) = request.format_mismatch(summary.format()) {
            return Err(Error::proof_rejected(mismatch));
        }
        if !summary.answers(request, time) {
            return Err(Error::proof_rejected(
                "the presentation answers another request: its claims, conditions or time differ",
            ));
        }
        Ok(Self { issuer, request, summary, time, is_format_unnamed: false })
    }

    /// For an untyped SD-JWT, this statement as it is hashed under a request without `format`,
    /// which stored presentations may answer. It has the same circuit.
    pub fn with_format_unnamed(&self) -> Option<Self> {
        let is_untyped = self.summary.format() == Format::UntypedSdJwt;
        is_untyped.then_some(Self { is_format_unnamed: true, ..*self })
    }

    fn hashed_request(&self) -> Cow<'a, Request> {
        if self.is_format_unnamed {
            return Cow::Owned(self.request.clone().without_format());
        }
        Cow::Borrowed(self.request)
    }

    pub(crate) fn holder_message(&self) -> Vec<u8> {
        let kind = self.issuer.holder(self.request);
        kind.map_or(Vec::new(), |kind| {
            self.summary.format().holder_message(&self.hashed_request(), kind)
        })
    }

    /// The bytes that the circuit hashes for the credential, which decide most of its size.
    pub fn hashed_bytes(&self) -> usize {
        self.summary.hashed_bytes()
    }

    /// Refuses a statement that hashes more than `limit` bytes, or by default more than any
    /// ordinary answer to its request.
    ///
    /// # Errors
    ///
    /// If it does.
    pub fn require_within(&self, limit: Option<usize>) -> Result<(), Error> {
        let (capacity, limit) =
            (self.hashed_bytes(), limit.unwrap_or(usual_capacity(self.request)));
        if capacity <= limit {
            return Ok(());
        }
        Err(Error::over_limit(format!(
            "the presentation's size classes add up to {capacity} bytes, over the maximum capacity of {limit}"
        )))
    }

    /// Bytes that decide the circuit. There are none if it has a custom predicate's constraints.
    pub fn circuit_key(&self) -> Option<Vec<u8>> {
        self.custom_predicates().is_empty().then(|| self.shape())
    }

    pub(crate) fn custom_predicates(&self) -> Vec<Custom> {
        let custom = |condition: &Condition| match condition.predicate() {
            Predicate::Custom(custom) => Some(custom.clone()),
            _ => None,
        };
        self.request.conditions().iter().filter_map(custom).collect()
    }

    /// All that the circuit depends on, with a custom predicate as its name.
    pub(crate) fn shape(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.issuer.write(&mut out);
        self.request.write_questions(&mut out);
        self.summary.write_shape(&mut out);
        out.number(self.holder_message().len());
        out.finish()
    }

    pub(crate) fn transcript(&self, context: &[u8]) -> Transcript {
        let mut transcript = Transcript::new(b"heirloom presentation 1");
        transcript.append_message(b"context", context);
        transcript.append_message(b"shape", &self.shape());
        transcript.append_message(b"request", &self.hashed_request().encode());
        transcript.append_message(b"summary", &self.summary.to_bytes());
        transcript
    }
}

/// Room for a large signed part, for a disclosure or an item at each step of each path, and for a
/// portrait if anything is revealed.
fn usual_capacity(request: &Request) -> usize {
    let paths = request.revealed().iter().chain(request.conditions().iter().map(Condition::path));
    let steps: usize = paths.map(|path| path.steps().len()).sum();
    1024 * (16 + steps + if request.revealed().is_empty() { 0 } else { 24 })
}
