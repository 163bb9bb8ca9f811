//! Decimal digits and ISO dates inside the circuit.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::{HiddenText, logic};
use crate::date::{DATE_BYTES, DATE_FIELDS, DATE_TIME_PATTERN};

/// **Relation.** If the flag `guard` is set, `bytes` starts with a match of `pattern`, where `d`
/// is any digit, and the result is the number that the digits spell. If not, it is zero.
pub fn read_digits<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    bytes: &[Lc<F>],
    pattern: &str,
) -> Lc<F> {
    if bytes.len() < pattern.len() {
        b.enforce_equal("pattern", guard, 0);
    }
    logic(b, |l| {
        let mut number = Lc::zero();
        for (byte, wanted) in bytes.iter().zip(pattern.bytes()) {
            if wanted != b'd' {
                l.b.enforce("pattern", byte - i64::from(wanted), guard, 0);
                continue;
            }
            let digit = l.gate("digit", Size::Small(8), [&(byte - 48), guard, &Lc::zero()]);
            let bits = l.bits("digit", &digit, 4);
            l.b.enforce("digit", &bits[3], &bits[2] + &bits[1], 0);
            number = number * 10 + digit;
        }
        number
    })
}

/// A date as numbers that order as it does.
pub struct HiddenDate<F> {
    /// `YYYYMMDD`.
    pub day: Lc<F>,
    /// Whether a time of day is given.
    pub has_time: Lc<F>,
    /// `YYYYMMDDhhmmss`, at midnight if no time is given.
    pub instant: Lc<F>,
}

/// **Relation.** `text` is `YYYY-MM-DD` or `YYYY-MM-DDThh:mm:ssZ`, and none of its year, month
/// and day is zero, which would mean that it is withheld.
pub fn read_date<F: PrimeField>(b: &mut Builder<F>, text: &HiddenText<F>) -> HiddenDate<F> {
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
