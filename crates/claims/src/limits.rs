//! The documented limits.

use crate::Error;

/// The longest credential, once it is out of any text encoding, and the longest request.
pub const MAX_BYTES: usize = 64 * 1024;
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
