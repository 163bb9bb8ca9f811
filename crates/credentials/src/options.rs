//! What holder and verifier choose for themselves, apart from the request.

use heirloom_core::PublicKey;

use crate::{Error, Request, Time};

/// How far a request's time may be from the clock.
pub(crate) const TOLERANCE_SECONDS: u64 = 10 * 60;

/// Options for [`present_with`](crate::present_with).
#[derive(Clone, Debug, Default)]
pub struct PresentOptions {
    pub(crate) clock: Clock,
    pub(crate) holder_keys: Vec<PublicKey>,
    pub(crate) allows_linkable_pseudonym: bool,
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
        Self { clock: Clock(time.into()), ..self }
    }

    /// Adds a key that the holder has. An ID token needs the one that its [nonce](crate::id_token_nonce)
    /// commits to. A call that is given signers takes theirs.
    #[must_use]
    pub fn holder_key(mut self, key: &PublicKey) -> Self {
        self.holder_keys.push(key.clone());
        self
    }

    /// Answers a request for a [pseudonym from a claim](Request::with_pseudonym_from). The issuer, and
    /// anyone who guesses the claim, can tell whose it is.
    #[must_use]
    pub fn allow_linkable_pseudonym(self, is_allowed: bool) -> Self {
        Self { allows_linkable_pseudonym: is_allowed, ..self }
    }
}

/// Options for [`check_with`](crate::check_with).
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    pub(crate) clock: Clock,
    max_capacity: Option<usize>,
    pub(crate) shares_lists: bool,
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

    /// The most bytes that a presentation's circuit may hash, for its size class and the parts beside
    /// it, which bounds the work that a stranger can cause. It holds for each of several credentials.
    ///
    /// By default that is 32 KiB or four times the request's capacity, 1 KiB more for each step of
    /// its paths, and 24 KiB more if it reveals anything.
    #[must_use]
    pub fn max_capacity(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { max_capacity: bytes.into(), ..self }
    }

    pub(crate) fn require_within(
        &self,
        hashed_bytes: usize,
        request: &Request,
    ) -> Result<(), Error> {
        let steps: usize = request.paths().map(|path| path.steps().len()).sum();
        let portrait = if request.revealed().is_empty() { 0 } else { 24 };
        let usual =
            (4 * request.capacity().unwrap_or(0)).max(32 * 1024) + 1024 * (steps + portrait);
        let limit = self.max_capacity.unwrap_or(usual);
        if hashed_bytes <= limit {
            return Ok(());
        }
        Err(Error::over_limit(format!(
            "the presentation's circuit hashes {hashed_bytes} bytes, over the maximum capacity of {limit}"
        )))
    }
}

/// The system's clock, unless a time stands in for it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock(Option<Time>);

impl Clock {
    pub(crate) fn now(self) -> Result<Time, Error> {
        self.0.map_or_else(Time::now, Ok)
    }

    #[cfg(feature = "v1")]
    pub(crate) fn is_the_systems(self) -> bool {
        self.0.is_none()
    }

    /// The seconds are dropped, as they would show how far the holder's clock is off.
    pub(crate) fn minute(self) -> Result<Time, Error> {
        Time::from_unix(self.now()?.unix() / 60 * 60)
    }

    /// Rejects the `time` of a request or a presentation unless it is about now.
    pub(crate) fn require_near(self, time: Time, request: &Request) -> Result<(), Error> {
        let now = self.now()?;
        if time.unix().abs_diff(now.unix()) <= TOLERANCE_SECONDS {
            return Ok(());
        }
        let whose = if request.time().is_some() { "request" } else { "presentation" };
        Err(Error::request_not_met(format!(
            "the {whose}'s time, {time}, is more than ten minutes from the clock's, {now}; use a \
             fresh request, or set the clock"
        )))
    }
}
