//! Decimal digits and ISO dates inside the circuit.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Size};

use super::{Decoder, HiddenText, Logic, enforce_at_most, logic, one_hot_if};
use crate::date::{
    DATE_BYTES, DATE_FIELDS, DAYS_FROM_MARCH, EPOCH_DAY, FRACTION_DIGITS, TICKS, UNKNOWN,
};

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

/// The circuit's twin of [`Date`](crate::date::Date).
pub struct HiddenDate<F> {
    pub days: [Lc<F>; 2],
    /// Whether a time of day is given. If not, the next two mean nothing.
    pub has_time: Lc<F>,
    /// The whole seconds since 1970.
    pub second: Lc<F>,
    pub ticks: Lc<F>,
}

/// **Relation.** If the flag `guard` is set, `text` is a date that
/// [`Date::parse`](crate::date::Date::parse) reads, and the result is what that gives.
pub fn read_date<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    text: &HiddenText<F>,
) -> HiddenDate<F> {
    b.scope("date", |b| {
        let (mut bytes, length) = (text.bytes().to_vec(), text.length().clone());
        bytes.resize(DATE_BYTES, Lc::zero());
        let forms = one_hot_if(b, "form", guard, 4, move |frame| {
            let length = frame.eval(&length).to_int();
            DATE_FIELDS.iter().position(|field| length == Some(field.end as i64)).unwrap_or(3)
        });
        let [_, has_month, has_day, has_time] = [0, 1, 2, 3].map(|least| sum(&forms[least..]));
        read_digits(b, &has_month, &bytes[4..], "-");
        read_digits(b, &has_day, &bytes[7..], "-");
        let guards = [guard, &has_month, &has_day];
        let [year, month, day] =
            [0, 1, 2].map(|at| read_field(b, guards[at], &bytes[DATE_FIELDS[at].clone()], at > 0));
        enforce_at_most(b, "not withheld", guard, &year[1], 14);
        enforce_at_most(b, "is a month", &month[0], 12, 4);
        enforce_at_most(b, "is a day", &day[0], 31, 5);
        let days = [0, 1].map(|end| &year[end] * 10_000 + &month[end] * 100 + &day[end]);
        b.enforce("an instant is known", &days[1] - &days[0], &has_time, 0);

        let (clock_bytes, seconds, fraction) = read_clock(b, &has_time, &bytes[10..]);
        let spelt = (has_month + has_day) * 3 + 4 + clock_bytes;
        b.enforce("length", text.length() - spelt, guard, 0);
        let second =
            days_since_1970(b, &has_time, [&year[0], &month[0], &day[0]]) * 86_400 + seconds;
        HiddenDate { days, has_time, ticks: &second * TICKS + fraction, second }
    })
}

fn sum<F: PrimeField>(flags: &[Bit<F>]) -> Lc<F> {
    flags.iter().copied().sum()
}

/// The least and the most that digits, some perhaps unknown, can spell.
fn read_field<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    bytes: &[Lc<F>],
    zero_is_unknown: bool,
) -> [Lc<F>; 2] {
    let (mut low, mut high) = (Lc::zero(), Lc::zero());
    for byte in bytes {
        let is_unknown = logic(b, |l| {
            let case = [(guard.clone(), byte.clone())];
            l.hinted("is unknown", &case, |byte| (byte == i64::from(UNKNOWN)).into(), 1).remove(0)
        });
        b.enforce("is unknown", byte - i64::from(UNKNOWN), &is_unknown, 0);
        b.enforce("is unknown", -guard + 1, &is_unknown, 0);
        let digit = read_digits(b, &(guard - &is_unknown), std::slice::from_ref(byte), "d");
        (low, high) = (low * 10 + &digit, high * 10 + digit + is_unknown * 9);
    }
    if zero_is_unknown {
        let case = [(1.into(), high.clone())];
        let is_zero = logic(b, |l| l.hinted("is zero", &case, |it| (it == 0).into(), 1).remove(0));
        b.enforce("is zero", &high, &is_zero, 0);
        enforce_at_most(b, "is not zero", -&is_zero + 1, &high, 7);
        high += is_zero * 99;
    }
    [low, high]
}

/// From the `T` on: the bytes that it takes, the seconds since midnight in UTC, and the ticks.
fn read_clock<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    bytes: &[Lc<F>],
) -> (Lc<F>, Lc<F>, Lc<F>) {
    let [hour, minute, second] = [(0, "Tdd"), (3, ":dd"), (6, ":dd")]
        .map(|(at, form)| read_digits(b, guard, &bytes[at..], form));
    let zone_at = |digits: usize| if digits == 0 { 9 } else { 10 + digits };
    let seen = bytes.to_vec();
    let counts = one_hot_if(b, "fraction", guard, FRACTION_DIGITS + 1, move |frame| {
        let begins_zone = |byte: Option<i64>| b"Z+-".iter().any(|&own| byte == Some(own.into()));
        (0..=FRACTION_DIGITS)
            .find(|&it| begins_zone(frame.eval(&seen[zone_at(it)]).to_int()))
            .unwrap_or(0)
    });
    read_digits(b, &sum(&counts[1..]), &bytes[9..], ".");
    let ticks = (1..=FRACTION_DIGITS).fold(Lc::zero(), |high, at| {
        high * 10 + read_digits(b, &sum(&counts[at..]), &bytes[9 + at..], "d")
    });

    let (zone, has_offset, is_west) = logic(b, |l| {
        let zone = [0, 1, 2, 3, 4, 5].map(|at| {
            let cases = counts
                .iter()
                .zip(0..)
                .map(|(&it, digits)| (it.into(), bytes[zone_at(digits) + at].clone()));
            let cases = Vec::from_iter(cases.chain([(-guard + 1, Lc::zero())]));
            l.pick("zone", Size::Small(8), &cases)
        });
        let mut first = Decoder::new(l.bits("zone", &zone[0], 8));
        let [is_utc, is_east, is_west] = b"Z+-".map(|c| first.is(l, ("zone", &1.into()), c));
        l.b.enforce_equal("has a zone", is_utc + &is_east + &is_west, guard);
        (zone, is_east + &is_west, is_west)
    });
    let offset = read_digits(b, &has_offset, &zone[1..], "dd") * 60
        + read_digits(b, &has_offset, &zone[3..], ":dd");
    let west = b.product("offset", Size::Small(14), &offset, is_west);
    let length = counts.iter().zip(0..).map(|(&it, digits)| it * (zone_at(digits) as i64 + 1));
    let minutes = hour * 60 + minute - offset + west * 2;
    (length.sum::<Lc<F>>() + has_offset * 5, minutes * 60 + second, ticks)
}

/// If the flag `guard` is set, the month is one of twelve. The year is at least 1 then.
fn days_since_1970<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    [year, month, day]: [&Lc<F>; 3],
) -> Lc<F> {
    let own = month.clone();
    let months = one_hot_if(b, "month", guard, 12, move |frame| {
        (frame.eval(&own).to_int().unwrap_or(0) as usize).wrapping_sub(1)
    });
    b.enforce(
        "month",
        month,
        guard,
        months.iter().zip(1..).map(|(&it, number)| it * number).sum::<Lc<F>>(),
    );
    let year = year - sum(&months[..2]);
    type Divide = fn(i64) -> i64;
    let divisions: [(i64, Divide); 3] =
        [(4, |it| it / 4), (100, |it| it / 100), (400, |it| it / 400)];
    let [fourth, hundredth, four_hundredth] = divisions.map(|(divisor, divide)| {
        let case = [(1.into(), year.clone())];
        let quotient = Logic::number(&logic(b, |l| l.hinted("leap years", &case, divide, 12)));
        enforce_at_most(b, "leap years", &quotient * divisor, &year, 9);
        enforce_at_most(b, "leap years", &year, &quotient * divisor + (divisor - 1), 9);
        quotient
    });
    let from_march = months.iter().zip(DAYS_FROM_MARCH).map(|(&it, days)| it * days);
    year * 365 + fourth - hundredth + four_hundredth + from_march.sum::<Lc<F>>() + day - EPOCH_DAY
}
