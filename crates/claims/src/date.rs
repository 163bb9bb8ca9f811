//! ISO dates in claims, outside the circuit.

use std::ops::Range;

/// How a date is written, with `d` for a digit. A date without a time ends before the `T`.
pub const DATE_TIME_PATTERN: &str = "dddd-dd-ddTdd:dd:ddZ";
pub(crate) const DATE_BYTES: usize = 10;
/// Where the year, the month and the day are. A zero in any of them means "withheld".
pub(crate) const DATE_FIELDS: [Range<usize>; 3] = [0..4, 5..7, 8..10];

/// A date in a claim or a condition, as numbers that order as it does.
#[derive(Clone, Copy)]
pub struct Date {
    /// `YYYYMMDD`.
    pub day: i64,
    /// `YYYYMMDDhhmmss`, if a time of day is given.
    pub instant: Option<i64>,
}

impl Date {
    /// Reads `YYYY-MM-DD` or `YYYY-MM-DDThh:mm:ssZ`, unless a part of it is withheld.
    pub fn parse(text: &str) -> Option<Self> {
        let day = digits_of(text.get(..DATE_BYTES)?, &DATE_TIME_PATTERN[..DATE_BYTES])?;
        let instant = digits_of(text, DATE_TIME_PATTERN);
        let is_known = |field: Range<usize>| text[field].bytes().any(|digit| digit != b'0');
        let is_date = instant.is_some() || text.len() == DATE_BYTES;
        (is_date && DATE_FIELDS.into_iter().all(is_known)).then_some(Self { day, instant })
    }
}

/// The number that the digits of `text` spell, if it matches `pattern`, where `d` is any digit.
pub fn digits_of(text: &str, pattern: &str) -> Option<i64> {
    (text.len() == pattern.len()).then_some(())?;
    text.bytes().zip(pattern.bytes()).try_fold(0, |number, (byte, wanted)| match wanted {
        b'd' => byte.is_ascii_digit().then(|| 10 * number + i64::from(byte - b'0')),
        _ => (byte == wanted).then_some(number),
    })
}
