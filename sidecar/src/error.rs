//! Errors, sorted by who can act on them.

use thiserror::Error;

/// Why no sidecar could be made.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProveError {
    /// Anyone can sign under the identity.
    #[error("the public key is the identity")]
    IdentityKey,
    /// There is nothing to prove possession of.
    #[error("the signature is not valid for this key and message")]
    InvalidSignature,
}

/// Why a sidecar was not accepted.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerifyError {
    /// Anyone can sign under the identity.
    #[error("the public key is the identity")]
    IdentityKey,
    /// The length is wrong, or a part is not the canonical encoding of an allowed value.
    #[error("the sidecar is malformed")]
    Malformed,
    /// The sigma protocol fails for this key and transcript.
    #[error("the sidecar is not valid")]
    Rejected,
}
