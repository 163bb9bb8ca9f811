//! The one public size of a presentation, from which every other capacity follows.

use heirloom_claims::Room;

use crate::Error;

/// The most bytes that the issuer can have signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(pub(crate) usize);

impl Class {
    pub(crate) const LADDER: [Self; 6] =
        [Self(2048), Self(4096), Self(8192), Self(16384), Self(32768), Self::LARGEST];
    pub(crate) const LARGEST: Self = Self(65536);

    pub(crate) fn of(bytes: usize) -> Result<Self, Error> {
        Self::LADDER.into_iter().find(|class| class.0 == bytes).ok_or_else(|| {
            let known = Self::LADDER.map(|class| class.0.to_string()).join(", ");
            Error::unreadable(format!("{bytes} is no size class; choose a capacity from {known}"))
        })
    }

    /// The room for hidden text.
    pub(crate) fn text(self) -> usize {
        (self.0 / 16).max(Room::SHORT)
    }

    /// The room for the largest part that is hashed by itself, such as a disclosure. Small classes
    /// give it little, as most credentials pay for it; the last gives it all, so that any fits.
    pub(crate) fn part(self) -> usize {
        match self.0 {
            ..=4096 => self.0 / 4,
            4097..=32768 => self.0 / 2,
            _ => self.0,
        }
    }

    /// Refuses `what` unless it `fits`. Its length is hidden, so the error names only the class.
    pub(crate) fn require(self, what: &str, fits: bool) -> Result<(), Error> {
        if fits {
            return Ok(());
        }
        Err(Error::over_limit(format!("{what} is too long for the size class of {} bytes", self.0)))
    }
}

/// The most that a hashed part holds for the price of `bytes`: it fills whole SHA-256 blocks.
pub(crate) fn whole_blocks(bytes: usize) -> usize {
    const PADDING: usize = 9;
    (bytes + PADDING).next_multiple_of(64).min(1 << 16) - PADDING
}

/// One public size of a presentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeClass {
    pub(crate) name: &'static str,
    pub(crate) bytes: usize,
}

impl SizeClass {
    /// What it is the size of.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The capacity. The true length is hidden within it.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
