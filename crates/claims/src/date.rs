//! ISO dates in claims, outside the circuit.

use std::ops::Range;

/// The digits of a fraction of a second that are read.
pub(crate) const FRACTION_DIGITS: usize = 18;
/// An instant is counted in these parts of a second.
pub const TICKS: i64 = 10i64.pow(FRACTION_DIGITS as u32);
/// The longest date: an instant with all those digits and an offset.
pub const DATE_BYTES: usize = 26 + FRACTION_DIGITS;
/// Where the year, the month and the day are.
pub const DATE_FIELDS: [Range<usize>; 3] = [0..4, 5..7, 8..10];
/// Stands for a digit of those that is not known.
pub const UNKNOWN: u8 = b'?';
/// For January to December, the days since the last first of March.
pub(crate) const DAYS_FROM_MARCH: [i64; 12] =
    [306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275];
/// The count of days from March of the year 0 that stands for 1970-01-01.
pub(crate) const EPOCH_DAY: i64 = 719_469;

/// A date in a claim or a condition, as numbers that order as it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    /// The least and the most that its `YYYYMMDD` can be. An unknown month or day is 0 and 99.
    pub days: [i64; 2],
    /// The seconds since 1970 and the [`TICKS`] after them, if a time of day is given.
    pub instant: Option<[i64; 2]>,
}

impl Date {
    /// Reads `YYYY`, `YYYY-MM`, `YYYY-MM-DD` or an instant of RFC 3339. A month or a day of zero is
    /// unknown. A year of zero is withheld, and makes it no date.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, clock) = text.split_at_checked(text.len().min(10))?;
        let pattern =
            ["dddd", "dddd-dd", "dddd-dd-dd"].into_iter().find(|it| it.len() == date.len())?;
        let [low, high] = ["0", "9"].map(|digit| {
            let number = digits_of(&date.replace(char::from(UNKNOWN), digit), pattern)?;
            Some(number * 100i64.pow((10 - date.len() as u32) / 3))
        });
        let low = low.filter(|low| low / 100 % 100 <= 12 && low % 100 <= 31)?;
        let mut high = high.filter(|&high| high >= 10_000)?;
        high += [1, 100].into_iter().filter(|unit| high / unit % 100 == 0).sum::<i64>() * 99;
        let instant = match clock {
            "" => None,
            _ => Some(instant(low, clock).filter(|_| low == high)?),
        };
        Some(Self { days: [low, high], instant })
    }

    /// The instant as one number.
    pub fn ticks(self) -> Option<i128> {
        self.instant
            .map(|[second, ticks]| i128::from(second) * i128::from(TICKS) + i128::from(ticks))
    }
}

fn instant(day: i64, clock: &str) -> Option<[i64; 2]> {
    let (time, rest) = clock.split_at_checked(9)?;
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let ticks = match fraction.strip_prefix('.') {
        Some(digits) if !digits.is_empty() => {
            digits_of(&format!("{digits:0<FRACTION_DIGITS$}"), &"d".repeat(FRACTION_DIGITS))?
        }
        _ => fraction.is_empty().then_some(0)?,
    };
    let seconds = |hhmmss: i64| hhmmss / 10_000 * 3600 + hhmmss / 100 % 100 * 60 + hhmmss % 100;
    let offset = match zone.split_at(1) {
        ("Z", "") => 0,
        ("+", offset) => seconds(100 * digits_of(offset, "dd:dd")?),
        ("-", offset) => -seconds(100 * digits_of(offset, "dd:dd")?),
        _ => return None,
    };
    Some([86_400 * days_since_1970(day)? + seconds(digits_of(time, "Tdd:dd:dd")?) - offset, ticks])
}

/// The circuit's own formula, which lets a day run over into the next month.
fn days_since_1970(day: i64) -> Option<i64> {
    let month = usize::try_from(day / 100 % 100 - 1).ok()?;
    let year = day / 10_000 - i64::from(month < 2);
    let leaps = year / 4 - year / 100 + year / 400;
    Some(365 * year + leaps + DAYS_FROM_MARCH.get(month)? + day % 100 - EPOCH_DAY)
}

/// A `YYYYMMDD` beside `day`, after it if `sign` is positive, with no real day between the two.
/// Whole months and years that end or begin with `day` lie on its side.
pub(crate) fn neighbour(day: i64, sign: i64) -> i64 {
    let (year, month) = (day / 10_000, day / 100 % 100);
    let next_month = if month >= 12 { (year + 1) * 10_000 + 101 } else { day / 100 * 100 + 101 };
    match (sign > 0, day % 100) {
        (true, _) if days_since_1970(day + 1) < days_since_1970(next_month) => day + 1,
        (true, _) => next_month,
        (false, 1) if month == 1 => (year - 1) * 10_000 + 1231,
        (false, 1) => day - 70,
        (false, _) => day - 1,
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
