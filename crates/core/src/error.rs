//! The crate's one error type.

/// What went wrong, sorted by who can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The signature is not valid for this key and message.
    SignatureRejected,
    /// The proof is damaged, or does not prove the statement.
    ProofRejected,
    /// The credential does not meet the request.
    RequestNotMet,
    /// An input is damaged, or is not what it was passed as.
    Unreadable,
    /// An input uses an algorithm or a format that Heirloom does not handle.
    Unsupported,
    /// An input is larger than a documented limit.
    OverLimit,
    /// The options contradict each other or the inputs, or leave a choice open.
    InvalidOptions,
    /// A private key is encrypted, and its passphrase is missing or wrong.
    PassphraseNeeded,
    /// A [`Signer`](crate::Signer) could not be reached, or declined to sign.
    SignerFailed,
    /// A fault in Heirloom or in the operating system, not in the input.
    Internal,
}

/// A failure, with a one-line message that names the cause and, where there is one, the remedy.
///
/// The message holds no secret, and any text that it quotes from an input is escaped and cut short.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether this is a verdict on a signature or a proof, rather than a failure to reach one.
    ///
    /// The command line exits with status 1 for a rejection, and with 2 otherwise.
    pub fn is_rejection(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::SignatureRejected | ErrorKind::ProofRejected | ErrorKind::RequestNotMet
        )
    }

    /// The error for a [`Signer`](crate::Signer) to return. `cause` must hold no secret.
    pub fn signer_failed(cause: impl std::fmt::Display) -> Self {
        Self::signer(format!("the signer failed: {}", crate::text::escape(&cause.to_string())))
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    #[doc(hidden)]
    pub fn signature_rejected(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::SignatureRejected, message)
    }

    #[doc(hidden)]
    pub fn proof_rejected(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::ProofRejected, message)
    }

    #[doc(hidden)]
    pub fn request_not_met(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::RequestNotMet, message)
    }

    #[doc(hidden)]
    pub fn unreadable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unreadable, message)
    }

    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    #[doc(hidden)]
    pub fn over_limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::OverLimit, message)
    }

    #[doc(hidden)]
    pub fn invalid_options(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidOptions, message)
    }

    #[doc(hidden)]
    pub fn passphrase_needed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::PassphraseNeeded, message)
    }

    #[doc(hidden)]
    pub fn signer(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::SignerFailed, message)
    }

    #[doc(hidden)]
    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    /// The same failure, with the input that it concerns named first.
    #[doc(hidden)]
    pub fn about(self, input: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{input}: {}", self.message))
    }

    #[doc(hidden)]
    pub fn noting(self, note: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{}; {note}", self.message))
    }

    #[doc(hidden)]
    pub fn at_line(self, line: usize) -> Self {
        self.about(format!("line {line}"))
    }

    /// For a public part that no honest holder writes.
    #[doc(hidden)]
    pub fn damaged_presentation(cause: &str) -> Self {
        Self::proof_rejected(format!("the presentation is damaged: {cause}"))
    }

    /// For a failure that the checks before it should have ruled out.
    #[doc(hidden)]
    pub fn bug(cause: impl std::fmt::Display) -> Self {
        Self::internal(format!("{cause}; this is a fault in Heirloom, so please report it"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_verdicts_are_rejections() {
        assert!(Error::signature_rejected("").is_rejection());
        assert!(Error::proof_rejected("").is_rejection());
        for error in [
            Error::unreadable(""),
            Error::unsupported(""),
            Error::over_limit(""),
            Error::invalid_options(""),
            Error::internal(""),
        ] {
            assert!(!error.is_rejection(), "{:?}", error.kind());
        }
    }
}
