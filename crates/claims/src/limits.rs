//! The documented limits.

use crate::Error;

/// The longest part of a credential that is hashed, and the longest request.
pub const MAX_BYTES: usize = 64 * 1024;
/// The longest text or bytes that are revealed.
pub const MAX_REVEALED_BYTES: usize = 32 * 1024;
/// The most values in a credential's file, which bounds the memory for reading it.
pub const MAX_ITEMS: usize = 1 << 17;
/// The deepest nesting of a value, and the longest path.
pub const MAX_DEPTH: usize = 16;
/// The longest nonce, audience, document type, key in a path, or text in a condition.
pub const MAX_TEXT_BYTES: usize = 1024;

/// Refuses a `count` of `what` above `most`. The count may be secret, so the error leaves it out.
pub fn require_at_most(what: &str, count: usize, most: usize) -> Result<(), Error> {
    if count <= most {
        return Ok(());
    }
    Err(Error::over_limit(format!("{what} is over the limit of {most}")))
}
