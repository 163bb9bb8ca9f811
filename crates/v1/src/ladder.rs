//! The ladders of public size classes.

use heirloom_core::Error;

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

    /// The fewest bytes that need this capacity.
    pub(crate) fn shortest(self, capacity: usize) -> usize {
        self.0.iter().rfind(|&&smaller| smaller < capacity).map_or(0, |smaller| smaller + 1)
    }

    /// Accepts a capacity from a presentation only if it is on the ladder.
    pub(crate) fn check(self, capacity: usize) -> Result<usize, Error> {
        let known = self.0.contains(&capacity).then_some(capacity);
        known.ok_or_else(|| Error::damaged_presentation("it states an unknown size class"))
    }
}
