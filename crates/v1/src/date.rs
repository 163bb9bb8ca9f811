//! Dates as version 1 read them: whole, in UTC and to the second.

use ark_ff::PrimeField;
use heirloom_claims::HiddenText;
use heirloom_claims::date::{DATE_FIELDS, digits_of};
use heirloom_claims::gadgets::read_digits;
use heirloom_r1cs::{Builder, Lc};

/// How a date is written, with `d` for a digit. A date without a time ends before the `T`.
pub(crate) const DATE_TIME_PATTERN: &str = "dddd-dd-ddTdd:dd:ddZ";
const DATE_BYTES: usize = 10;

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
        let is_known =
            |field: std::ops::Range<usize>| text[field].bytes().any(|digit| digit != b'0');
        let is_date = instant.is_some() || text.len() == DATE_BYTES;
        (is_date && DATE_FIELDS.into_iter().all(is_known)).then_some(Self { day, instant })
    }
}

/// A date as numbers that order as it does.
pub(crate) struct HiddenDate<F> {
    /// `YYYYMMDD`.
    pub(crate) day: Lc<F>,
    /// Whether a time of day is given.
    pub(crate) has_time: Lc<F>,
    /// `YYYYMMDDhhmmss`, at midnight if no time is given.
    pub(crate) instant: Lc<F>,
}

/// **Relation.** `text` is `YYYY-MM-DD` or `YYYY-MM-DDThh:mm:ssZ`, and none of its year, month
/// and day is zero, which would mean that it is withheld.
pub(crate) fn read_date<F: PrimeField>(b: &mut Builder<F>, text: &HiddenText<F>) -> HiddenDate<F> {
    b.scope("date", |b| {
        let (length, time_bytes) = (text.length().clone(), DATE_TIME_PATTERN.len() - DATE_BYTES);
        let has_time = b.bit("has a time");
        b.enforce_equal("length", &length, has_time * time_bytes as i64 + DATE_BYTES as i64);
        b.hint(move |frame| {
            frame.set_bit(has_time, frame.eval(&length).to_int() > Some(DATE_BYTES as i64));
        });

        let (date, time) = text.bytes().split_at(DATE_BYTES.min(text.bytes().len()));
        let day = read_digits(b, &1.into(), date, &DATE_TIME_PATTERN[..DATE_BYTES]);
        let time = read_digits(b, &has_time.into(), time, &DATE_TIME_PATTERN[DATE_BYTES..]);
        for field in DATE_FIELDS {
            let digits = date.get(field).unwrap_or_default().iter().map(|byte| byte - 48);
            b.enforce_nonzero("not withheld", digits.sum::<Lc<F>>());
        }
        HiddenDate { instant: &day * 1_000_000 + time, day, has_time: has_time.into() }
    })
}
