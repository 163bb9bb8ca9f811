//! What a presentation claims.

use heirloom_dorian::Transcript;

use crate::encoding::Writer;
use crate::{Error, Issuer, Request, Summary};

/// "I hold a credential from this issuer that meets this request and has this summary."
#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub(crate) issuer: &'a Issuer,
    pub(crate) request: &'a Request,
    pub(crate) summary: &'a Summary,
}

impl<'a> Statement<'a> {
    /// Puts the three together.
    ///
    /// # Errors
    ///
    /// If the request is invalid, or the summary answers another.
    pub fn new(
        issuer: &'a Issuer,
        request: &'a Request,
        summary: &'a Summary,
    ) -> Result<Self, Error> {
        request.validate()?;
        if let Some(mismatch) = request.format_mismatch(summary.format()) {
            return Err(Error::proof_rejected(mismatch));
        }
        if !summary.answers(request) {
            return Err(Error::proof_rejected(
                "the presentation answers another request: its claims, conditions or time differ",
            ));
        }
        Ok(Self { issuer, request, summary })
    }

    pub(crate) fn holder_message(&self) -> Vec<u8> {
        let kind = self.issuer.holder(self.request);
        kind.map_or(Vec::new(), |kind| self.summary.format().holder_message(self.request, kind))
    }

    /// The bytes that the circuit hashes for the credential, which decide most of its size.
    pub fn hashed_bytes(&self) -> usize {
        self.summary.hashed_bytes()
    }

    /// All that the circuit depends on.
    pub fn shape(&self) -> Vec<u8> {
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
        transcript.append_message(b"request", &self.request.encode());
        transcript.append_message(b"summary", &self.summary.to_bytes());
        transcript
    }
}
