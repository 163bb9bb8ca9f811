//! The library's errors in three classes, and the end of every panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use heirloom::{Error, ErrorKind};

/// A failure. Its `kind` names one of the library's, and its `reason` holds no secret.
#[derive(Debug, thiserror::Error)]
#[cfg_attr(feature = "uniffi", derive(uniffi::Error))]
#[allow(missing_docs, reason = "the type describes the fields")]
pub enum HeirloomError {
    /// The inputs were understood, and the answer is no.
    #[error("{reason}")]
    Rejected { kind: String, reason: String },
    /// An input is malformed, unsupported or over a limit.
    #[error("{reason}")]
    BadInput { kind: String, reason: String },
    /// A fault in Heirloom or in the system.
    #[error("{reason}")]
    Internal { kind: String, reason: String },
}

impl From<Error> for HeirloomError {
    fn from(error: Error) -> Self {
        let (kind, reason) = (format!("{:?}", error.kind()), error.to_string());
        match error.kind() {
            _ if error.is_rejection() => Self::Rejected { kind, reason },
            ErrorKind::Internal => Self::Internal { kind, reason },
            _ => Self::BadInput { kind, reason },
        }
    }
}

/// Every exported call runs in this. A panic's message might hold a secret, so the error omits it.
/// The process's panic hook is not ours to replace, and by default prints it.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, HeirloomError> {
    Ok(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::bug("a panic")))?)
}

/// Reads one of several inputs, which an error names.
pub(crate) fn read<'b, T>(
    name: &str,
    bytes: &'b [u8],
    parse: impl FnOnce(&'b [u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    parse(bytes).map_err(|error| error.about(name))
}

/// What waits for a signature, until it is finished.
pub(crate) struct Waiting<T>(Mutex<Option<T>>);

impl<T> Waiting<T> {
    pub(crate) fn new(pending: T) -> Self {
        Self(Mutex::new(Some(pending)))
    }

    pub(crate) fn with<R>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R, Error>,
    ) -> Result<R, HeirloomError> {
        guarded(|| {
            work(
                self.0
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .as_mut()
                    .ok_or_else(finished)?,
            )
        })
    }

    pub(crate) fn finish<R>(
        &self,
        work: impl FnOnce(T) -> Result<R, Error>,
    ) -> Result<R, HeirloomError> {
        let pending = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        guarded(|| work(pending.ok_or_else(finished)?))
    }
}

fn finished() -> Error {
    Error::invalid_options("this was already finished; begin again")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[allow(clippy::panic, reason = "it is what is tested")]
    fn a_panic_becomes_an_internal_error_without_its_message() {
        let outcome = guarded::<()>(|| panic!("a secret"));
        assert!(
            matches!(outcome, Err(HeirloomError::Internal { reason, .. }) if !reason.contains("secret"))
        );
    }
}
