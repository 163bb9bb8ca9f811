//! Errors as the user meets them: a message and an exit status.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;

use super::output;

/// Why a command did not succeed. Text from outside is escaped before it goes in.
#[derive(Debug)]
pub(crate) struct Failure {
    is_rejection: bool,
    message: String,
}

impl Failure {
    /// Status 1: a verdict on a signature, credential or proof.
    pub(crate) fn rejected(message: impl Into<String>) -> Self {
        Self { is_rejection: true, message: message.into() }
    }

    /// Status 2: wrong usage, or an input that is unreadable, unsupported or over a limit.
    pub(crate) fn unusable(message: impl Into<String>) -> Self {
        Self { is_rejection: false, message: message.into() }
    }

    pub(crate) fn is_rejection(&self) -> bool {
        self.is_rejection
    }

    /// Names the file that is at fault.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { message: format!("{}: {}", output::path(path), self.message), ..self }
    }

    /// Prints the message, and gives the status to exit with.
    pub(crate) fn exit(&self) -> ExitCode {
        output::note(self);
        ExitCode::from(if self.is_rejection { 1 } else { 2 })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<heirloom::Error> for Failure {
    fn from(error: heirloom::Error) -> Self {
        Self { is_rejection: error.is_rejection(), message: error.to_string() }
    }
}

/// [`Failure::in_file`] for results.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Failure>;
}

impl<T, E: Into<Failure>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Failure> {
        self.map_err(|error| error.into().in_file(path))
    }
}
