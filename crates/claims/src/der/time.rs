//! A time, inside the circuit.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::reader::{Reader, Span};
use super::tag;
use crate::gadgets::read_digits;

/// A time after its century, with `d` for a digit.
const PATTERN: &str = "ddddddddddddZ";

/// **Relation.** The next element is a UTCTime or a GeneralizedTime, in UTC and to the second. The
/// result is its `YYYYMMDDhhmmss`, where two digits of a year stand for 1950 to 2049.
pub fn read_time<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    rest: &mut Span<F>,
) -> Lc<F> {
    let (tag, content) = reader.any(b, rest);
    let has_century = &tag - i64::from(tag::UTC_TIME);
    b.enforce("tag", &has_century, tag - i64::from(tag::GENERALIZED_TIME), 0);
    b.enforce_equal("length", content.length(), &has_century * 2 + PATTERN.len() as i64);

    let bytes = reader.peek(b, &(content.end - (2 + PATTERN.len()) as i64), 2 + PATTERN.len());
    let written = read_digits(b, &has_century, &bytes, "dd");
    let in_century = read_digits(b, &1.into(), &bytes[2..], PATTERN);
    // Adding 3 to the decade carries into the fourth bit from the fifties on.
    let is_past = b.to_bits("decade", &bytes[2] - i64::from(b'0') + 3, 4)[3];
    let implied = b.product("century", Size::Small(8), -has_century + 1, -Lc::from(is_past) + 20);
    (written + implied) * 10i64.pow(12) + in_century
}
