//! Errors that several formats give.

use heirloom_core::Error;
use heirloom_core::text::escape;

use crate::Path;

pub(crate) fn missing(path: &Path) -> Error {
    Error::request_not_met(format!("the credential has no claim {path}"))
}

/// A presentation whose public part no honest holder writes.
pub(crate) fn damaged(cause: &str) -> Error {
    Error::proof_rejected(format!("the presentation is damaged: {cause}"))
}

/// Quotes text from an input for a message.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}
