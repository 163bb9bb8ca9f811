//! What holder and verifier choose for themselves, apart from the request.

use heirloom_core::{Error, Time};

/// How far a request's time may be from the clock.
const TOLERANCE_SECONDS: u64 = 10 * 60;

/// Options for [`present_with`](crate::present_with).
#[derive(Clone, Debug, Default)]
pub struct PresentOptions {
    pub(super) clock: Clock,
}

impl PresentOptions {
    /// The system's clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stands in for the clock, for tests. Never take it from the request: a verifier who chooses
    /// the time can search for the credential's hidden dates.
    #[must_use]
    pub fn now(self, time: impl Into<Option<Time>>) -> Self {
        Self { clock: Clock(time.into()) }
    }
}

/// Options for [`check_with`](crate::check_with).
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    pub(super) clock: Clock,
    pub(super) max_capacity: Option<usize>,
}

impl CheckOptions {
    /// The system's clock, and a maximum capacity that follows from the request.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stands in for the clock, for archives and tests.
    #[must_use]
    pub fn now(self, time: impl Into<Option<Time>>) -> Self {
        Self { clock: Clock(time.into()), ..self }
    }

    /// The most bytes that a presentation's hashed [size classes](crate::SizeClass) may add up to,
    /// which bounds the work that a stranger can cause.
    ///
    /// By default that is 16 KiB, 1 KiB more for each step of the request's paths, and 24 KiB more
    /// if it reveals anything.
    #[must_use]
    pub fn max_capacity(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { max_capacity: bytes.into(), ..self }
    }
}

/// The system's clock, unless a time stands in for it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock(Option<Time>);

impl Clock {
    fn now(self) -> Result<Time, Error> {
        self.0.map_or_else(Time::now, Ok)
    }

    /// The seconds are dropped, as they would show how far the holder's clock is off.
    pub(super) fn minute(self) -> Result<Time, Error> {
        Time::from_unix(self.now()?.unix() / 60 * 60)
    }

    /// Rejects the `time` of a request or a presentation unless it is about now.
    pub(super) fn require_near(self, time: Time, whose: &str) -> Result<(), Error> {
        let now = self.now()?;
        if time.unix().abs_diff(now.unix()) <= TOLERANCE_SECONDS {
            return Ok(());
        }
        Err(Error::request_not_met(format!(
            "the {whose}'s time, {time}, is more than ten minutes from the clock's, {now}; use a \
             fresh request, or set the clock"
        )))
    }
}
