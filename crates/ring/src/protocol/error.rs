//! Errors, sorted by who can act on them.

use thiserror::Error;

/// The keys do not make a ring.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum RingError {
    /// There are none.
    #[error("the ring has no keys")]
    Empty,
    /// There are more than [`MAX_KEYS`](crate::protocol::MAX_KEYS) distinct ones.
    #[error("the ring has more than {} keys", crate::protocol::MAX_KEYS)]
    TooLarge,
    /// Anyone can sign for the identity.
    #[error("a key of the ring is the identity")]
    Identity,
}

/// The signer's inputs give no proof.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignError {
    /// The signer's key is not in the ring.
    #[error("the key is not in the ring")]
    NotAMember,
    /// The ordinary signature is not valid for the key and the bytes to sign.
    #[error("the signature does not verify")]
    InvalidSignature,
}
