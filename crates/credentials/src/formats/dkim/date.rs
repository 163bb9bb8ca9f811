//! A `Date` header as an instant of RFC 3339, so that it can be compared.
//!
//! It is `[Fri, ]1[1] Jul 2003 21:00:37 -0700` or the same with `GMT` or `UTC`, and whatever follows. The test
//! that reads the result checks its digits.

use ark_ff::PrimeField;
use heirloom_claims::HiddenText;
use heirloom_claims::gadgets::{gaps, logic, one_of_if};
use heirloom_r1cs::{Builder, Lc, Size};

use crate::holder::key::constants;

const MONTHS: [&[u8; 3]; 12] = [
    b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec",
];
/// Each start as a pattern in which `.` is any byte: a weekday or none, and a day of two digits or one.
const STARTS: [&[u8]; 4] = [b"..., .. ", b"..., . ", b".. ", b". "];
/// From the month to the end of the zone.
const REST: &[u8] = b"... .... ........ .....";
const ZONE: usize = 18;
/// With what ends each, since `GMT+0900` is another.
const NAMED_ZONES: [&[u8]; 4] = [b"GMT\0", b"GMT ", b"UTC\0", b"UTC "];

fn matches(bytes: &[u8], pattern: &[u8]) -> bool {
    pattern.iter().zip(bytes).all(|(wanted, own)| *wanted == b'.' || wanted == own)
}

/// The instant, from the pieces that it is made of, in the clear or not.
fn spelt<T: Clone>(constant: fn(&[u8]) -> Vec<T>, [day, month, rest, zone]: [&[T]; 4]) -> Vec<T> {
    let [dash, time, colon] = [b"-", b"T", b":"].map(|own| constant(own));
    [&rest[4..8], &dash, month, &dash, day, &time, &rest[9..17], &zone[..3], &colon, &zone[3..]]
        .concat()
}

/// `text` is [unfolded](super::headers::unfolded).
pub(super) fn instant(text: &[u8]) -> Option<Vec<u8>> {
    let text = [text, &[0; 32]].concat();
    let start = STARTS.into_iter().find(|own| matches(&text, &[own, REST].concat()))?;
    let (rest, digit) = (&text[start.len()..], start.len() - 2);
    let day =
        [if digit > 0 && start[digit - 1] == b'.' { text[digit - 1] } else { b'0' }, text[digit]];
    let month = format!("{:02}", MONTHS.iter().position(|own| rest.starts_with(*own))? + 1);
    let zone = match &rest[ZONE..ZONE + 5] {
        own if NAMED_ZONES.iter().any(|name| own.starts_with(name)) => b"+0000",
        own @ [b'+' | b'-', ..] => own,
        _ => return None,
    };
    Some(spelt(<[u8]>::to_vec, [&day, month.as_bytes(), rest, zone]))
}

/// **Relation.** If the flag `guard` is set, the result is [`instant`] of `text`.
///
/// No two patterns match one text that has a month, since each puts a space where another has a letter.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    text: &HiddenText<F>,
) -> HiddenText<F> {
    let fixed = |start: &[u8]| {
        let pattern = [start, REST].concat();
        let fixed = pattern.iter().zip(text.bytes()).filter(|own| *own.0 != b'.');
        fixed.map(|(&wanted, own)| own - i64::from(wanted)).collect()
    };
    let forms = one_of_if(b, "is a date", guard, STARTS.map(fixed).into());
    let mut chosen = |each: &dyn Fn(&[u8]) -> Lc<F>| {
        let cases = forms.iter().zip(STARTS);
        logic(b, |l| {
            cases.fold(Lc::zero(), |sum, (&form, own)| {
                l.gate("date", Size::Small(8), [&form.into(), &each(own), &sum])
            })
        })
    };
    let tens = chosen(&|start| match start.len().checked_sub(3).filter(|&at| start[at] == b'.') {
        Some(at) => text.bytes()[at].clone(),
        None => i64::from(b'0').into(),
    });
    let day = [tens, chosen(&|start| text.bytes()[start.len() - 2].clone())];
    let rest = Vec::from_iter(
        (0..REST.len()).map(|at| chosen(&|start| text.bytes()[start.len() + at].clone())),
    );

    let months = one_of_if(b, "has a month", guard, MONTHS.map(|own| gaps(&rest, own)).into());
    let digit = |of: fn(i64) -> i64| {
        months.iter().zip(1..).map(|(&flag, number)| flag * of(number)).sum::<Lc<F>>() + 48
    };
    let zones =
        [&b"+"[..], b"-"].into_iter().chain(NAMED_ZONES).map(|own| gaps(&rest[ZONE..], own));
    let is_named: Lc<F> = one_of_if(b, "has a zone", guard, zones.collect())[2..]
        .iter()
        .map(|&own| Lc::from(own))
        .sum();
    let zone = |l: &mut heirloom_claims::gadgets::Logic<'_, F>, (own, named): (&Lc<F>, Lc<F>)| {
        l.gate("zone", Size::Small(8), [&is_named, &(named - own), own])
    };
    let zone: Vec<_> = logic(b, |l| {
        rest[ZONE..].iter().zip(constants(b"+0000")).map(|own| zone(l, own)).collect()
    });
    let bytes =
        spelt(constants, [&day, &[digit(|own| own / 10), digit(|own| own % 10)], &rest, &zone]);
    HiddenText::new(bytes.clone(), (bytes.len() as i64).into())
}
