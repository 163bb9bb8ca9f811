//! The documented limits, and the ladders of public size classes.

use crate::Error;

/// The longest credential, once it is out of any text encoding, and the longest request.
pub(crate) const MAX_BYTES: usize = 64 * 1024;
/// The deepest nesting of a value, and the longest path.
pub(crate) const MAX_DEPTH: usize = 16;
/// The most revealed paths in a request, and the most conditions.
pub(crate) const MAX_CLAIMS: usize = 64;
/// The longest `in` list.
pub(crate) const MAX_CHOICES: usize = 256;
/// The longest nonce, audience, document type, key in a path, or text in a condition.
pub(crate) const MAX_TEXT_BYTES: usize = 1024;
/// The longest session transcript.
pub(crate) const MAX_TRANSCRIPT_BYTES: usize = 4096;

/// The capacities that a hidden length is rounded up to.
#[derive(Clone, Copy)]
pub(crate) struct Ladder(pub(crate) &'static [usize]);

impl Ladder {
    /// For what the issuer signed. Each capacity fills whole SHA-256 blocks.
    pub(crate) const SIGNED: Self = Self(&[
        503, 759, 1015, 1527, 2039, 3063, 4087, 6135, 8183, 12279, 16375, 24567, 32759, 49143,
        65527,
    ]);
    /// For a separately hashed part, such as a disclosure. Each fills whole SHA-256 blocks.
    pub(crate) const PART: Self =
        Self(&[119, 247, 503, 1015, 2039, 4087, 8183, 16375, 32759, 65527]);
    /// For the longest string that is revealed or tested.
    pub(crate) const TEXT: Self = Self(&[64, 128, 256, 512, 1024, 2048, 4096]);

    pub(crate) fn least(self) -> usize {
        self.0[0]
    }

    /// The least capacity that holds `length` bytes of `what`.
    pub(crate) fn fit(self, what: &str, length: usize) -> Result<usize, Error> {
        self.0.iter().copied().find(|&capacity| length <= capacity).ok_or_else(|| {
            let most = self.0[self.0.len() - 1];
            Error::over_limit(format!("{what} is longer than the limit of {most} bytes"))
        })
    }

    /// The fewest bytes that [`fit`](Self::fit) gives this capacity to.
    pub(crate) fn shortest(self, capacity: usize) -> usize {
        self.0.iter().rfind(|&&smaller| smaller < capacity).map_or(0, |smaller| smaller + 1)
    }

    /// Accepts a capacity from a presentation only if it is on the ladder.
    pub(crate) fn check(self, capacity: usize) -> Result<usize, Error> {
        let known = self.0.contains(&capacity).then_some(capacity);
        known.ok_or_else(|| crate::error::damaged("it states an unknown size class"))
    }
}

/// Refuses a `count` of `what` above `most`. The count may be secret, so the error leaves it out.
pub(crate) fn require_at_most(what: &str, count: usize, most: usize) -> Result<(), Error> {
    if count <= most {
        return Ok(());
    }
    Err(Error::over_limit(format!("{what} is over the limit of {most}")))
}
