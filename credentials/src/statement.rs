//! What a presentation claims.

use heirloom_dorian::Transcript;

use crate::encoding::Writer;
use crate::{Error, Issuer, Request, Summary};

/// Fewer committed values than any hash function takes for one byte.
const LEAST_VARIABLES_PER_BYTE: usize = 200;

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
        if !summary.answers(request) {
            return Err(Error::proof_rejected(
                "the presentation answers another request: its claims, conditions or time differ",
            ));
        }
        Ok(Self { issuer, request, summary })
    }

    /// A length that every proof of this statement reaches, known before any circuit is built.
    pub fn least_proof_len(&self) -> usize {
        let hashed = self.summary.size_classes().iter().filter(|class| class.hashed);
        let variables = LEAST_VARIABLES_PER_BYTE * hashed.map(|class| class.bytes).sum::<usize>();
        // A proof has a point for each row of a matrix at most `2√n` and 8,192 columns wide.
        32 * (variables.isqrt() / 2).max(variables / 8192)
    }

    pub(crate) fn holder_message(&self) -> Vec<u8> {
        self.summary.format().holder_message(self.request)
    }

    /// All that the circuit depends on.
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
        transcript.append_message(b"request", &self.request.encode());
        transcript.append_message(b"summary", &self.summary.to_bytes());
        transcript
    }
}
