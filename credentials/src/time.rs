//! Instants and ISO dates, outside the circuit.

use std::str::FromStr;
use std::time::{Duration, SystemTime};
use std::{fmt, ops::Range};

use der::DateTime;

use crate::Error;
use crate::error::quote;

/// An instant from 1970 to 9999, in whole seconds. It parses from and prints as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(DateTime);

impl Time {
    /// The current time.
    ///
    /// # Errors
    ///
    /// If the system's clock is outside the range of a `Time`.
    pub fn now() -> Result<Self, Error> {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().map_err(|_| out_of_range())?;
        Self::from_unix(elapsed.as_secs())
    }

    /// The time this many seconds after 1970 began.
    ///
    /// # Errors
    ///
    /// If that is after the year 9999.
    pub fn from_unix(seconds: u64) -> Result<Self, Error> {
        let time = DateTime::from_unix_duration(Duration::from_secs(seconds));
        time.map(Self).map_err(|_| out_of_range())
    }

    /// The seconds since 1970 began.
    pub fn unix(self) -> u64 {
        self.0.unix_duration().as_secs()
    }

    /// The number `YYYYMMDDhhmmss` in UTC, which orders as the time does.
    pub(crate) fn digits(self) -> i64 {
        let Self(time) = self;
        let pairs = [time.month(), time.day(), time.hour(), time.minutes(), time.seconds()];
        pairs.into_iter().fold(time.year().into(), |high, pair| 100 * high + i64::from(pair))
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase().replacen(' ', "T", 1);
        let (local, mut zone) = text.split_at_checked(19)?;
        let local: DateTime = format!("{local}Z").parse().ok()?;
        if let Some(fraction) = zone.strip_prefix('.') {
            zone = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
            (zone.len() < fraction.len()).then_some(())?;
        }
        let ahead = match zone.split_at_checked(1)? {
            ("Z", "") => 0,
            (sign @ ("+" | "-"), offset) => {
                let digits = digits_of(offset, "dd:dd").or(digits_of(offset, "dddd"));
                let digits = digits.filter(|n| n / 100 < 24 && n % 100 < 60)?;
                (digits / 100 * 60 + digits % 100) * if sign == "+" { 60 } else { -60 }
            }
            _ => return None,
        };
        Self::from_unix(local.unix_duration().as_secs().checked_add_signed(-ahead)?).ok()
    }
}

impl FromStr for Time {
    type Err = Error;

    /// Any offset from UTC is taken, with or without its colon, and a space may stand for the `T`.
    /// A fraction of a second is dropped.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| {
            let text = quote(text);
            Error::unreadable(format!("{text} is not a time such as \"2026-06-01T00:00:00Z\""))
        })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn out_of_range() -> Error {
    Error::unsupported("a time must be in the years 1970 to 9999")
}

/// How a date is written, with `d` for a digit. A date without a time ends before the `T`.
pub(crate) const DATE_TIME_PATTERN: &str = "dddd-dd-ddTdd:dd:ddZ";
pub(crate) const DATE_BYTES: usize = 10;
/// Where the year, the month and the day are. A zero in any of them means "withheld".
pub(crate) const DATE_FIELDS: [Range<usize>; 3] = [0..4, 5..7, 8..10];

/// A date in a claim or a condition, as numbers that order as it does.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    /// `YYYYMMDD`.
    pub(crate) day: i64,
    /// `YYYYMMDDhhmmss`, if a time of day is given.
    pub(crate) instant: Option<i64>,
}

impl Date {
    /// Reads `YYYY-MM-DD` or `YYYY-MM-DDThh:mm:ssZ`, unless a part of it is withheld.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let day = digits_of(text.get(..DATE_BYTES)?, &DATE_TIME_PATTERN[..DATE_BYTES])?;
        let instant = digits_of(text, DATE_TIME_PATTERN);
        let is_known = |field: Range<usize>| text[field].bytes().any(|digit| digit != b'0');
        let is_date = instant.is_some() || text.len() == DATE_BYTES;
        (is_date && DATE_FIELDS.into_iter().all(is_known)).then_some(Self { day, instant })
    }
}

/// The number that the digits of `text` spell, if it matches `pattern`, where `d` is any digit.
pub(crate) fn digits_of(text: &str, pattern: &str) -> Option<i64> {
    (text.len() == pattern.len()).then_some(())?;
    text.bytes().zip(pattern.bytes()).try_fold(0, |number, (byte, wanted)| match wanted {
        b'd' => byte.is_ascii_digit().then(|| 10 * number + i64::from(byte - b'0')),
        _ => (byte == wanted).then_some(number),
    })
}
