//! The `birth_date` of ISO/IEC 23220-2: a date, or a map of one and perhaps a mask of its unknown digits.

use ark_ff::PrimeField;
use heirloom_claims::cbor::{Item, Major, Parser, Source};
use heirloom_claims::date::{DATE_FIELDS, UNKNOWN};
use heirloom_claims::gadgets::one_of_if;
use heirloom_claims::{Form, Room, Scalar};
use heirloom_r1cs::{Builder, Lc, Size};

use crate::{Error, Step, Value};

const DATE: &str = "birth_date";
const MASK: &str = "approximate_mask";
const MASK_BYTES: usize = 8;

/// Whether a read is of such a date: by the path of the date in its map, or for a test by the element's.
pub(super) fn is_read(identifier: &str, steps: &[Step], form: &Form) -> bool {
    let Form::Scalar(_, room) = form else { return false };
    identifier == DATE
        && (steps.is_empty() && *room != Room::Revealed
            || matches!(steps, [Step::Key(key)] if key == DATE))
}

/// A test that is not ordered would take an unknown digit for one that differs.
fn takes_mask(room: Room) -> bool {
    matches!(room, Room::Date | Room::Revealed)
}

/// **Relation.** The item at `at` is a map of the date alone, or of that and its mask. Unless it
/// `must_be_a_map`, it may be the date itself. The result is the date with its masked digits unknown,
/// of which only an ordered test or a revealed date can have any.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    (source, at): (&Source<F>, &Lc<F>),
    must_be_a_map: bool,
    (room, capacity): (Room, usize),
) -> Scalar<F> {
    // What is not there is read at the item's own head, where any read succeeds.
    let either = |b: &mut Builder<F>, flag: &Lc<F>, set: &Lc<F>, clear: &Lc<F>| {
        clear + b.product("offset", Size::Small(20), set - clear, flag)
    };
    let head = p.skip_tag(b, source, at);
    let map = p.token(b, source, &head, 0);
    let is_map = &map.head.is_map;
    if must_be_a_map {
        b.enforce_equal("is a map", is_map, 1);
    }
    let has_mask = Lc::from(b.product("has a mask", Size::Bit, &map.argument - 1, is_map));
    b.enforce("has no other member", &has_mask, &has_mask, &has_mask);

    let first_key = either(b, is_map, &map.end, &head);
    let first_key = p.token(b, source, &first_key, MASK.len());
    let first = either(b, is_map, &first_key.end, at);
    let untagged = p.skip_tag(b, source, &first);
    let first_value = p.token(b, source, &untagged, 0);
    b.enforce("is text", &first_value.head.major - Major::Text as i64, &has_mask, 0);
    let second_key = either(b, &has_mask, &first_value.end, &head);
    let second_key = p.token(b, source, &second_key, MASK.len());
    let second = either(b, &has_mask, &second_key.end, at);

    let orders = [[DATE, MASK], [MASK, DATE]].map(|[one, other]| {
        [first_key.named(one).concat(), second_key.named(other).concat()].concat()
    });
    let mask_is_first = Lc::from(one_of_if(b, "are the keys", &has_mask, orders.into())[1]);
    one_of_if(b, "is the key", &(is_map - &has_mask), first_key.named(DATE));

    let mask = either(b, &mask_is_first, &first, &second);
    let mask = p.token(b, source, &mask, MASK_BYTES);
    one_of_if(b, "is a mask", &has_mask, vec![mask.gaps((Major::Text, MASK_BYTES as u64), &[])]);
    let most = i64::from(takes_mask(room));
    let flags = mask.bytes.iter().map(|digit| {
        let flag = Lc::from(b.product("mask", Size::Bit, digit - i64::from(b'0'), &has_mask));
        b.enforce("only an order takes a mask", &flag, &flag - most, 0);
        flag
    });
    let flags = Vec::from_iter(flags);
    let date = either(b, &mask_is_first, &second, &first);
    p.scalar(b, source, &date, capacity).masked(b, &flags)
}

/// The plain twin of [`read`], which also gives the date's own item.
pub(super) fn value_of<'i, 'a>(
    item: &'i Item<'a>,
    room: Room,
) -> Result<(&'i Item<'a>, Value), Error> {
    let map = item.untagged();
    if !map.is_map() {
        return Ok((item, item.to_value()?));
    }
    let mask = map.get(MASK).map(|mask| mask.as_text().unwrap_or_default());
    let is_mask =
        |mask: &str| mask.len() == MASK_BYTES && mask.bytes().all(|digit| b"01".contains(&digit));
    let is_plain =
        map.members().count() == 1 + usize::from(mask.is_some()) && mask.is_none_or(is_mask);
    let date = map.get(DATE).filter(|_| is_plain);
    let (Some(date), Some(text)) = (date, date.and_then(|own| own.untagged().as_text())) else {
        return Err(Error::unsupported(format!(
            "a map of ISO/IEC 23220-2 has a {DATE}, perhaps an {MASK} of eight digits 0 or 1, and nothing else"
        )));
    };
    let mut bytes = text.as_bytes().to_vec();
    let digits = DATE_FIELDS.into_iter().flatten().zip(mask.unwrap_or_default().bytes());
    for (position, _) in digits.filter(|&(_, digit)| digit == b'1') {
        if !takes_mask(room) {
            return Err(Error::request_not_met(
                "the date is approximate, so it meets only ordered tests",
            ));
        }
        if let Some(byte) = bytes.get_mut(position) {
            *byte = UNKNOWN;
        } else if room == Room::Revealed {
            return Err(Error::unsupported(
                "its mask is longer than the date; reveal the whole map",
            ));
        }
    }
    Ok((date, String::from_utf8_lossy(&bytes).into_owned().into()))
}
