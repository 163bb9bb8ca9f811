//! Finding a header among the signed ones.
//!
//! A header begins at the first byte, and after each CRLF that no white space follows. Nothing else
//! begins one, so no text in a value passes for a name.

use ark_ff::PrimeField;
use heirloom_claims::HiddenText;
use heirloom_claims::gadgets::{Automaton, Spread, logic};
use heirloom_r1cs::{Builder, Lc, Size};

use super::{hidden_tally, is_blank, tally};

/// Where a byte is, in the search for one name.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    /// So many of its letters have come.
    Name(usize),
    /// The first byte of any other header.
    Other,
    Colon,
    /// In that header's value or not.
    Value(bool, End),
}

/// How much of a line's end has come.
#[derive(Clone, Copy, PartialEq)]
enum End {
    None,
    Cr,
    Lf,
}

const START: Line = Line::Value(false, End::Lf);

impl Line {
    fn next(self, name: &str, byte: u8) -> Self {
        let is_letter =
            |count: usize| name.as_bytes().get(count) == Some(&byte.to_ascii_lowercase());
        let value = |is_its| Self::Value(is_its, if byte == b'\r' { End::Cr } else { End::None });
        let is_space = b" \t".contains(&byte);
        match self {
            Self::Value(_, End::Lf) if is_letter(0) => Self::Name(1),
            Self::Value(_, End::Lf) if !is_space => Self::Other,
            Self::Value(is_its, End::Cr) if byte == b'\n' => Self::Value(is_its, End::Lf),
            Self::Value(is_its, _) => value(is_its),
            Self::Colon => value(true),
            Self::Name(count) if is_letter(count) => Self::Name(count + 1),
            Self::Name(count) if count == name.len() && is_space => self,
            Self::Name(count) if count == name.len() && byte == b':' => Self::Colon,
            Self::Name(_) | Self::Other => value(false),
        }
    }

    fn begins_header(self) -> bool {
        matches!(self, Self::Other | Self::Name(1))
    }

    fn is_in_value(self) -> bool {
        matches!(self, Self::Value(true, _))
    }
}

/// How many headers have this name, and if that is one its value.
pub(super) fn value<'h>(headers: &'h [u8], name: &str) -> (usize, &'h [u8]) {
    let states = Automaton { start: START, step: &|state: Line, byte| state.next(name, byte) }
        .states(headers);
    let [count, colon] = tally(&states, |own| own == Line::Colon);
    let length = tally(&states, Line::is_in_value)[0].saturating_sub(2);
    (count, headers.get(colon + 1..colon + 1 + length).unwrap_or_default())
}

pub(super) fn last(headers: &[u8]) -> &[u8] {
    let states =
        Automaton { start: START, step: &|state: Line, byte| state.next("", byte) }.states(headers);
    &headers[states.iter().rposition(|own| own.begins_header()).unwrap_or(0)..]
}

/// Where a header's value is, if its count is one.
pub(super) struct Place<F> {
    pub(super) count: Lc<F>,
    pub(super) start: Lc<F>,
    /// Without the CRLF.
    pub(super) length: Lc<F>,
}

/// **Relation.** The results are where the last header begins, and the place of each of `names`.
///
/// **Left to the caller.** That the last header is the signature's, so that each of these has its end.
pub(super) fn find<F: PrimeField>(
    b: &mut Builder<F>,
    bytes: &[Lc<F>],
    names: &[&str],
) -> (Lc<F>, Vec<Place<F>>) {
    let (mut starts, mut places) = (Vec::new(), Vec::new());
    for name in names.iter().copied().chain(names.is_empty().then_some("")) {
        let automaton =
            Automaton { start: START, step: &|state: Line, byte| state.next(name, byte) };
        let [begins, colons, inside] = automaton
            .run(b, bytes, [&Line::begins_header, &|own| own == Line::Colon, &Line::is_in_value])
            .marks;
        let [count, colon] = hidden_tally(&colons);
        places.push(Place { count, start: colon + 1, length: inside.iter().sum::<Lc<F>>() - 2 });
        starts = begins;
    }
    let later = |l: &mut heirloom_claims::gadgets::Logic<'_, F>,
                 last: Lc<F>,
                 (flag, position): (&Lc<F>, i64)| {
        l.gate("last header", Size::Small(14), [flag, &(-&last + position), &last])
    };
    (logic(b, |l| starts.iter().zip(0..).fold(Lc::zero(), |last, own| later(l, last, own))), places)
}

/// On one line, with one space between its words and none around them, however it was canonicalized.
pub(super) fn unfolded(value: &[u8]) -> Vec<u8> {
    Vec::from_iter(value.split(|&own| is_blank(own)).filter(|own| !own.is_empty())).join(&b' ')
}

/// **Relation.** The result is [`unfolded`] of `bytes`, which end in zeros.
pub(super) fn unfold<F: PrimeField>(b: &mut Builder<F>, bytes: &[Lc<F>]) -> HiddenText<F> {
    // Whether the last byte was ink, once there has been any.
    let step = |state: Option<bool>, byte| {
        if is_blank(byte) { state.and(Some(false)) } else { Some(true) }
    };
    let [ink, gaps] = Automaton { start: None, step: &step }
        .run(b, bytes, [&|own| own == Some(true), &|own| own == Some(false)])
        .marks;
    let cells = logic(b, |l| {
        let cell = |at: usize| {
            let kept = l.gate(
                "is kept",
                Size::Bit,
                [&gaps[at], &ink.get(at + 1).cloned().unwrap_or_default(), &ink[at]],
            );
            [kept, l.gate("byte", Size::Small(8), [&ink[at], &(&bytes[at] - 32), &32.into()])]
        };
        (0..bytes.len()).map(cell).collect()
    });
    Spread(cells).gather(b, bytes.len())
}
