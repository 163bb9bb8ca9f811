//! The crate's one error type.

use crate::Path;
use crate::visible::{escaping, is_invisible};

/// What went wrong, sorted by who can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The credential does not meet the request: a claim is missing or fails, or it is out of date.
    NotMet,
    /// The credential is unsigned, or its parts do not belong together.
    CredentialRejected,
    /// The presentation is damaged, or does not prove the statement.
    ProofRejected,
    /// A request or a credential is malformed.
    Unreadable,
    /// The input is well formed, but holds something that cannot be proved.
    Unsupported,
    /// An input is larger than a documented limit.
    OverLimit,
    /// A fault in Heirloom, not in the input.
    Internal,
}

/// A failure, with a one-line message. It may name a claim's path, but never holds a value or a length.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

macro_rules! constructors {
    ($($name:ident: $kind:ident),*) => {$(
        pub(crate) fn $name(message: impl Into<String>) -> Self {
            Self { kind: ErrorKind::$kind, message: message.into() }
        }
    )*};
}

impl Error {
    /// The class of the failure.
    #[doc(hidden)]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    constructors!(
        not_met: NotMet,
        credential_rejected: CredentialRejected,
        proof_rejected: ProofRejected,
        unreadable: Unreadable,
        unsupported: Unsupported,
        over_limit: OverLimit,
        internal: Internal
    );

    pub(crate) fn missing(path: &Path) -> Self {
        Self::not_met(format!("the credential has no claim {path}"))
    }

    /// A presentation whose public part no honest holder writes.
    pub(crate) fn damaged(cause: &str) -> Self {
        Self::proof_rejected(format!("the presentation is damaged: {cause}"))
    }

    /// The same failure, with `place` before its message.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<heirloom_r1cs::Error> for Error {
    fn from(error: heirloom_r1cs::Error) -> Self {
        Self::internal(error.to_string())
    }
}

/// Quotes text from an input for a message: short, and with nothing that a terminal acts on.
pub(crate) fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 64;
    let start: String = text.chars().take(MAX_CHARS).collect();
    let quoted = escaping(&format!("{start:?}"), is_invisible);
    format!("{quoted}{}", if start.len() < text.len() { "..." } else { "" })
}
