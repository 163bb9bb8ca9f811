//! The machine-readable zone of a passport (TD3) or a card (TD1), in the clear and in the circuit.
//! Which of the two it is stays hidden. Check digits are not looked at, as the signature does their job.

use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_claims::gadgets::{Automaton, Buffer, enforce_bytes, read_digits};
use heirloom_claims::{Context, HiddenText, Scalar, Witness, WitnessWires};
use heirloom_r1cs::{Builder, Lc, Size};
use zeroize::Zeroizing;

use super::{CENTURY, IS_CARD};
use crate::holder::key::constants;
use crate::{Error, Path, Time};

const HEADER_BYTES: usize = 5;
const PASSPORT_BYTES: usize = HEADER_BYTES + 88;
pub(super) const CARD_BYTES: usize = HEADER_BYTES + 90;
const FILLER: u8 = b'<';
/// As `YYYYMMDDhhmmss`.
const HUNDRED_YEARS: i64 = 10i64.pow(12);
const DAY: i64 = 10i64.pow(6);
const END_OF_DAY: i64 = 235_959;

/// Where something is in a passport's zone and in a card's. The shorter is padded with fillers.
type Place = [Range<usize>; 2];
const STATE: Place = [2..5, 2..5];
const NAME: Place = [5..44, 60..90];
const NUMBER: Place = [44..53, 5..14];
/// A card's number may go on here, up to its check digit, if a filler has that digit's usual place.
const OVERFLOW: Place = [0..0, 14..30];
const NATIONALITY: Place = [54..57, 45..48];
const BIRTH: Place = [57..63, 30..36];
const SEX: Place = [64..65, 37..38];
const EXPIRY: Place = [65..71, 38..44];

#[derive(Clone, Copy)]
pub(super) enum Field {
    Nationality,
    IssuingState,
    BirthDate,
    ExpiryDate,
    DocumentNumber,
    FamilyName,
    GivenNames,
    Sex,
}

const FIELDS: [(&str, Field); 8] = [
    ("nationality", Field::Nationality),
    ("issuing_state", Field::IssuingState),
    ("birth_date", Field::BirthDate),
    ("expiry_date", Field::ExpiryDate),
    ("document_number", Field::DocumentNumber),
    ("family_name", Field::FamilyName),
    ("given_names", Field::GivenNames),
    ("sex", Field::Sex),
];

impl Field {
    pub(super) fn of(path: &Path) -> Option<Self> {
        FIELDS.into_iter().find(|own| *path == own.0.into()).map(|own| own.1)
    }

    pub(super) fn known() -> String {
        format!("a passport has {}", FIELDS.map(|own| own.0).join(", "))
    }
}

/// The whole of DG1.
#[derive(Clone)]
pub(super) struct Zone {
    group: Zeroizing<String>,
    is_born_since_2000: bool,
}

fn header(length: usize) -> [u8; HEADER_BYTES] {
    [0x61, length as u8 - 2, 0x5f, 0x1f, (length - HEADER_BYTES) as u8]
}

impl Zone {
    pub(super) fn new(group: &[u8]) -> Result<Self, Error> {
        let is_known = [PASSPORT_BYTES, CARD_BYTES].contains(&group.len())
            && group.starts_with(&header(group.len()));
        if !is_known {
            return Err(Error::unsupported(
                "it is cut short, or neither a passport's zone (TD3) nor a card's (TD1); TD2 is not supported",
            ));
        }
        let text = str::from_utf8(group).ok().filter(|own| own.is_ascii());
        let zone = text.map(|own| Self { group: own.to_owned().into(), is_born_since_2000: false });
        zone.filter(|own| own.part(EXPIRY).bytes().all(|it| it.is_ascii_digit()))
            .ok_or_else(|| Error::unreadable("it is not ASCII, or has no date of expiry"))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.group.as_bytes()
    }

    /// With a birth in the hundred years up to `time`.
    pub(super) fn at(&self, time: Time) -> Self {
        let recent = Self { is_born_since_2000: true, ..self.clone() };
        Self { is_born_since_2000: recent.period()[0] <= time.digits(), ..recent }
    }

    /// From the birth to the expiry, but under a hundred years. That leaves a birth one century.
    pub(super) fn period(&self) -> [i64; 2] {
        let start = |century, place| {
            let digits =
                self.part(place).chars().map(|own| i64::from(own.to_digit(10).unwrap_or(0)));
            digits.fold(century, |high, low| 10 * high + low) * DAY
        };
        let birth = start(19 + i64::from(self.is_born_since_2000), BIRTH);
        [birth, (start(20, EXPIRY) + END_OF_DAY).min(birth + HUNDRED_YEARS - 1)]
    }

    pub(super) fn text(&self, field: Field) -> String {
        let state = |place| self.part(place).replace("D<<", "DEU");
        let date = |century, place| {
            let digits = self.part(place).replace(|own: char| !own.is_ascii_digit(), "?");
            let century = if digits[..2].contains('?') { "??" } else { century };
            format!("{century}{}-{}-{}", &digits[..2], &digits[2..4], &digits[4..])
        };
        let name = self.part(NAME).trim_end_matches('<');
        let (family, given) = name.split_once("<<").unwrap_or((name, ""));
        match field {
            Field::Nationality => state(NATIONALITY),
            Field::IssuingState => state(STATE),
            Field::BirthDate => date(if self.is_born_since_2000 { "20" } else { "19" }, BIRTH),
            Field::ExpiryDate => date("20", EXPIRY),
            Field::DocumentNumber => {
                match self.part(OVERFLOW).strip_prefix('<').and_then(|own| own.split('<').next()) {
                    Some(rest) if !rest.is_empty() => {
                        [self.part(NUMBER), &rest[..rest.len() - 1]].concat()
                    }
                    _ => self.part(NUMBER).trim_end_matches('<').into(),
                }
            }
            Field::FamilyName => family.replace('<', " "),
            Field::GivenNames => given.replace('<', " "),
            Field::Sex => self.part(SEX).replace('<', "X"),
        }
    }

    pub(super) fn give(&self, witness: &mut Witness) {
        witness.number(IS_CARD, self.is_card().into());
        witness.number(CENTURY, self.is_born_since_2000.into());
    }

    fn is_card(&self) -> bool {
        self.group.len() == CARD_BYTES
    }

    fn part(&self, place: Place) -> &str {
        &self.group[HEADER_BYTES..][place[usize::from(self.is_card())].clone()]
    }
}

pub(super) struct HiddenZone<F> {
    bytes: Vec<Lc<F>>,
    is_card: Lc<F>,
    /// The ten characters of the date of birth.
    birth: Vec<Lc<F>>,
    pub(super) period: [Lc<F>; 2],
}

/// How far a name has come.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    Family,
    Gap,
    Separator,
    Given,
}

/// How far the rest of a card's number has come.
#[derive(Clone, Copy, PartialEq)]
enum Overflow {
    Start,
    Announced,
    First,
    Later,
    Over,
}

impl<F: PrimeField> HiddenZone<F> {
    /// **Relation.** `group` is a DG1 of either size, and the period is [`Zone::period`] for a century
    /// that the prover gives.
    ///
    /// **Left to the caller.** To hash `group`; and that the time is in the period, which pins the century.
    pub(super) fn new(
        b: &mut Builder<F>,
        witness: &mut WitnessWires<F>,
        group: &Message<F>,
    ) -> Self {
        let [is_card, is_recent] = [IS_CARD, CENTURY].map(|name| {
            let flag = witness.number(b, name);
            b.enforce(name, &flag, &flag, &flag);
            flag
        });
        b.enforce_equal("has its length", group.length(), &is_card * 2 + PASSPORT_BYTES as i64);
        enforce_bytes(b, "has its header", &is_card, group.bytes(), &header(CARD_BYTES));
        enforce_bytes(
            b,
            "has its header",
            &(-&is_card + 1),
            group.bytes(),
            &header(PASSPORT_BYTES),
        );
        let bytes = group.bytes()[HEADER_BYTES..].to_vec();
        let zone = Self { bytes, is_card, birth: Vec::new(), period: Default::default() };

        let (written, mut number, mut shown) = (zone.part(b, BIRTH), &is_recent + 19, Vec::new());
        let are_digits = flags(b, &written, |own| own.is_ascii_digit());
        for (byte, is_digit) in written.iter().zip(&are_digits) {
            let digit = Lc::from(b.product("digit", Size::Small(4), byte - 48, is_digit));
            shown.push(&digit + is_digit * (48 - 63) + 63);
            number = number * 10 + digit;
        }
        let is_known = b.product("has a year", Size::Bit, &are_digits[0], &are_digits[1]).into();
        let century = [&is_recent + 49, &is_recent * -9 + 57]
            .map(|own| choose(b, &is_known, &own, &63.into()));

        let expiry = zone.part(b, EXPIRY);
        let expiry = (read_digits(b, &1.into(), &expiry, "dddddd") + 20 * DAY) * DAY + END_OF_DAY;
        let (birth, oldest) = (&number * DAY, &number * DAY + (HUNDRED_YEARS - 1));
        let expires_first = b.to_bits("expires first", &oldest - &expiry + (1i64 << 48), 49)[48];
        let end = &oldest + b.product("end", Size::Full, expiry - &oldest, Lc::from(expires_first));
        Self { birth: dashed(&century, &shown), period: [birth, end], ..zone }
    }

    /// **Relation.** The result is [`Zone::text`]. There is such a field, or the flag `guard` is clear.
    pub(super) fn read(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        guard: &Lc<F>,
        field: Option<Field>,
    ) -> Scalar<F> {
        let whole = |bytes: Vec<Lc<F>>| HiddenText::new(bytes.clone(), (bytes.len() as i64).into());
        let text = match field {
            Some(Field::Nationality) => whole(self.state(b, NATIONALITY)),
            Some(Field::IssuingState) => whole(self.state(b, STATE)),
            Some(Field::BirthDate) => whole(self.birth.clone()),
            Some(Field::ExpiryDate) => whole(dashed(&constants(b"20"), &self.part(b, EXPIRY))),
            Some(Field::DocumentNumber) => self.number(b),
            Some(Field::FamilyName) => self.names(b, cx).0,
            Some(Field::GivenNames) => self.names(b, cx).1,
            Some(Field::Sex) => {
                let written = self.part(b, SEX);
                whole(replaced(b, &written, b'X'))
            }
            None => {
                b.enforce_equal("is a field", guard, 0);
                whole(Vec::new())
            }
        };
        Scalar::of_text(b, &text)
    }

    fn part(&self, b: &mut Builder<F>, place: Place) -> Vec<Lc<F>> {
        let byte = |range: &Range<usize>, at| {
            range.clone().nth(at).map_or(i64::from(FILLER).into(), |own| self.bytes[own].clone())
        };
        let length = place[0].len().max(place[1].len());
        (0..length)
            .map(|at| choose(b, &self.is_card, &byte(&place[1], at), &byte(&place[0], at)))
            .collect()
    }

    fn state(&self, b: &mut Builder<F>, place: Place) -> Vec<Lc<F>> {
        let bytes = self.part(b, place);
        let step =
            |matched: usize, byte| if b"D<<".get(matched) == Some(&byte) { matched + 1 } else { 4 };
        let [matched] = Automaton { start: 0, step: &step }.run(b, &bytes, [&|own| own == 3]).marks;
        let spelt = |(byte, (short, long)): (Lc<F>, (&u8, &u8))| {
            byte + &matched[2] * (i64::from(*long) - i64::from(*short))
        };
        bytes.into_iter().zip(b"D<<".iter().zip(b"DEU")).map(spelt).collect()
    }

    fn number(&self, b: &mut Builder<F>) -> HiddenText<F> {
        let (first, overflow) = (self.part(b, NUMBER), self.part(b, OVERFLOW));
        let step = |state, byte| match (state, byte == FILLER) {
            (Overflow::Start, true) => Overflow::Announced,
            (Overflow::Announced, false) => Overflow::First,
            (Overflow::First | Overflow::Later, false) => Overflow::Later,
            _ => Overflow::Over,
        };
        let run = Automaton { start: Overflow::Start, step: &step };
        let [is_long, later] = run
            .run(b, &overflow, [&|own| own == Overflow::First, &|own| own == Overflow::Later])
            .marks;
        let short: Lc<F> = before_padding(b, &first).iter().sum();
        let length = choose(b, &is_long[1], &(first.len() as i64).into(), &short)
            + later.iter().sum::<Lc<F>>();
        HiddenText::new([&first, &overflow[1..]].concat(), length)
    }

    fn names(&self, b: &mut Builder<F>, cx: &mut Context<F>) -> (HiddenText<F>, HiddenText<F>) {
        let bytes = [self.part(b, NAME), constants(b"<<")].concat();
        let step = |state, byte| match (state, byte == FILLER) {
            (Name::Family, true) => Name::Gap,
            (Name::Gap, true) => Name::Separator,
            (Name::Family | Name::Gap, false) => Name::Family,
            _ => Name::Given,
        };
        let marks: [&dyn Fn(Name) -> bool; 2] =
            [&|own| own == Name::Family || own == Name::Gap, &|own| own == Name::Given];
        let [family, given] =
            Automaton { start: Name::Family, step: &step }.run(b, &bytes, marks).marks;
        let family = family.iter().sum::<Lc<F>>() - 1;
        let inside = before_padding(b, &bytes);
        let given: Lc<F> = given
            .iter()
            .zip(&inside)
            .map(|(own, inside)| b.product("is given", Size::Bit, own, inside))
            .sum();
        let spaced = replaced(b, &bytes, b' ');
        let buffer = Buffer::new(b, &spaced, 1, (spaced.len() as i64).into());
        let rest = cx.selector.peek(b, &buffer, &(&family + 2), spaced.len());
        (HiddenText::new(spaced, family), HiddenText::new(rest, given))
    }
}

/// One of two small numbers, by a flag.
fn choose<F: PrimeField>(
    b: &mut Builder<F>,
    flag: &Lc<F>,
    if_set: &Lc<F>,
    otherwise: &Lc<F>,
) -> Lc<F> {
    heirloom_claims::gadgets::logic(b, |l| {
        l.gate("chosen", Size::Small(8), [flag, &(if_set - otherwise), otherwise])
    })
}

fn flags<F: PrimeField>(b: &mut Builder<F>, bytes: &[Lc<F>], holds: fn(u8) -> bool) -> Vec<Lc<F>> {
    let [flags] =
        Automaton { start: false, step: &|_, byte| holds(byte) }.run(b, bytes, [&|own| own]).marks;
    flags
}

/// With `other` for each filler.
fn replaced<F: PrimeField>(b: &mut Builder<F>, bytes: &[Lc<F>], other: u8) -> Vec<Lc<F>> {
    let fillers = flags(b, bytes, |own| own == FILLER);
    bytes
        .iter()
        .zip(fillers)
        .map(|(byte, flag)| byte + flag * (i64::from(other) - i64::from(FILLER)))
        .collect()
}

/// Whether each byte is before the fillers at the end.
fn before_padding<F: PrimeField>(b: &mut Builder<F>, bytes: &[Lc<F>]) -> Vec<Lc<F>> {
    let backwards = Vec::from_iter(bytes.iter().rev().cloned());
    let automaton =
        Automaton { start: false, step: &|is_inside, byte| is_inside || byte != FILLER };
    let [flags] = automaton.run(b, &backwards, [&|own| own]).marks;
    flags.into_iter().rev().collect()
}

fn dashed<F: PrimeField>(century: &[Lc<F>], digits: &[Lc<F>]) -> Vec<Lc<F>> {
    let dash = &constants(b"-")[..];
    [century, &digits[..2], dash, &digits[2..4], dash, &digits[4..]].concat()
}
