//! Instants.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::Offset;

use crate::Error;
use crate::text::escape;

/// An instant from 1970 to 9999, in whole seconds. It parses from and prints as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(Timestamp);

impl Time {
    /// The current time.
    ///
    /// # Errors
    ///
    /// If the system's clock is outside the range of a `Time`.
    pub fn now() -> Result<Self, Error> {
        Self::from_timestamp(Timestamp::now())
    }

    /// The time this many seconds after 1970 began.
    ///
    /// # Errors
    ///
    /// If that is in the last day of the year 9999, or after it.
    pub fn from_unix(seconds: u64) -> Result<Self, Error> {
        let time = seconds.try_into().ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
        time.map(Self).ok_or_else(out_of_range)
    }

    /// The seconds since 1970 began.
    pub fn unix(self) -> u64 {
        self.0.as_second().unsigned_abs()
    }

    /// The number `YYYYMMDDhhmmss` in UTC, which orders as the time does.
    #[doc(hidden)]
    pub fn digits(self) -> i64 {
        let time = Offset::UTC.to_datetime(self.0);
        let pairs = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
        pairs.into_iter().fold(time.year().into(), |high, pair| 100 * high + i64::from(pair))
    }

    fn from_timestamp(time: Timestamp) -> Result<Self, Error> {
        Self::from_unix(time.as_second().try_into().map_err(|_| out_of_range())?)
    }
}

impl FromStr for Time {
    type Err = Error;

    /// Any offset from UTC is taken, with or without its colon, and a space may stand for the `T`.
    /// A fraction of a second is dropped.
    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().ok().and_then(|time| Self::from_timestamp(time).ok()).ok_or_else(|| {
            let text = escape(text);
            Error::unreadable(format!("\"{text}\" is not a time such as \"2026-06-01T00:00:00Z\""))
        })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

fn out_of_range() -> Error {
    Error::unsupported("a time must be in the years 1970 to 9999")
}
