//! The address in a mailbox (RFC 5322): a bare one, or the one in angle brackets after a display name.
//!
//! A first pass blanks comments and hides what is quoted, so neither can pass for an address. Whatever
//! mail programs read in two ways, such as a name with a bare `@`, is refused.

use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_claims::gadgets::{Automaton, Buffer, logic};
use heirloom_claims::{Context, HiddenText};
use heirloom_r1cs::{Builder, Lc, Size};

use super::{SPAN, hidden_tally, is_blank, tally};

const MAX_NESTING: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Lexeme {
    Plain,
    /// With whether the last byte escapes the next.
    Quoted(bool),
    Comment(u8, bool),
    /// The last byte of each.
    QuoteEnd,
    CommentEnd,
    Broken,
}

const LEXER: Automaton<'_, Lexeme> = Automaton {
    start: Lexeme::Plain,
    step: &|state, byte| match (state, byte) {
        (Lexeme::Broken, _) | (Lexeme::Comment(MAX_NESTING, false), b'(') => Lexeme::Broken,
        (Lexeme::Quoted(false), b'"') => Lexeme::QuoteEnd,
        (Lexeme::Quoted(escapes), _) => Lexeme::Quoted(!escapes && byte == b'\\'),
        (Lexeme::Comment(1, false), b')') => Lexeme::CommentEnd,
        (Lexeme::Comment(depth, false), b')') => Lexeme::Comment(depth - 1, false),
        (Lexeme::Comment(depth, false), b'(') => Lexeme::Comment(depth + 1, false),
        (Lexeme::Comment(depth, escapes), _) => Lexeme::Comment(depth, !escapes && byte == b'\\'),
        (_, b'"') => Lexeme::Quoted(false),
        (_, b'(') => Lexeme::Comment(1, false),
        _ => Lexeme::Plain,
    },
};

impl Lexeme {
    fn is_quoted(self) -> bool {
        matches!(self, Self::Quoted(_) | Self::QuoteEnd)
    }

    fn is_comment(self) -> bool {
        matches!(self, Self::Comment(..) | Self::CommentEnd)
    }

    fn is_closed(self) -> bool {
        matches!(self, Self::Plain | Self::QuoteEnd | Self::CommentEnd)
    }
}

/// Each part of an address says whether that is in angle brackets.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Start,
    Name,
    Open,
    /// If it is not, this may yet be the first word of a name.
    Local(bool),
    At(bool),
    Domain(bool),
    After(bool),
    Broken,
}

const MAILBOX: Automaton<'_, Part> = Automaton {
    start: Part::Start,
    step: &|state, byte| {
        let is_word = byte > b' ' && !b"()<>[]:;@\\,\"\x7f".contains(&byte);
        let is_of_name = is_word || is_blank(byte) || b"\"[]".contains(&byte);
        match (state, byte) {
            (Part::Start | Part::After(_), _) if is_blank(byte) => state,
            (Part::Start, _) if is_word => Part::Local(false),
            (Part::Open, _) if is_word => Part::Local(true),
            (Part::Local(_), _) if is_word => state,
            (Part::Local(is_inside), b'@') => Part::At(is_inside),
            (Part::At(is_inside) | Part::Domain(is_inside), _) if is_word => {
                Part::Domain(is_inside)
            }
            (Part::Domain(true), b'>') => Part::After(true),
            (Part::Domain(false), _) if is_blank(byte) => Part::After(false),
            (Part::Start | Part::Local(false) | Part::Name, b'<') => Part::Open,
            (Part::Start | Part::Local(false) | Part::Name, _) if is_of_name => Part::Name,
            _ => Part::Broken,
        }
    },
};

impl Part {
    fn is_whole(self) -> bool {
        matches!(self, Self::After(_) | Self::Domain(false))
    }
}

/// Each mailbox of a header's `value`, and its address unless it is malformed.
pub(super) fn all(value: &[u8]) -> Vec<(Range<usize>, Option<&[u8]>)> {
    let lexemes = LEXER.states(value);
    let is_closed = lexemes.last().is_none_or(|own| own.is_closed());
    let clean = |(&byte, own): (&u8, &Lexeme)| {
        if own.is_quoted() {
            b'"'
        } else if own.is_comment() {
            b' '
        } else {
            byte
        }
    };
    let (cleaned, mut start) = (Vec::from_iter(value.iter().zip(&lexemes).map(clean)), 0);
    let one = |mailbox: &[u8]| {
        let (range, parts) = (start..start + mailbox.len(), MAILBOX.states(mailbox));
        start = range.end + 1;
        let address = parts.last().filter(|own| own.is_whole() && is_closed).map(|&last| {
            let at = range.start + tally(&parts, |own| matches!(own, Part::At(_)))[1];
            let local = tally(&parts, |own| own == Part::Local(last == Part::After(true)))[0];
            &value[at - local..=at + tally(&parts, |own| matches!(own, Part::Domain(_)))[0]]
        });
        (range, address)
    };
    cleaned.split(|&own| own == b',').map(one).collect()
}

/// Where an address is in its header's value.
pub(super) struct Address<F> {
    pub(super) buffer: Buffer<F>,
    /// Each as a start and a length.
    pub(super) whole: [Lc<F>; 2],
    pub(super) domain: [Lc<F>; 2],
}

/// **Relation.** If the flag `guard` is set, `value` is one mailbox, or `is_among_several` has one
/// between its commas that the prover names; and the result is its address. If not, it is empty.
///
/// **Left to the caller.** That zeros follow `value`, which is empty if the flag is clear.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    guard: &Lc<F>,
    value: &HiddenText<F>,
    is_among_several: bool,
) -> Address<F> {
    let lexemes = LEXER.run(b, value.bytes(), [&Lexeme::is_quoted, &Lexeme::is_comment]);
    b.enforce_equal("is closed", lexemes.ends_in(Lexeme::is_closed), 1);
    let mut cleaned: Vec<_> = logic(b, |l| {
        let clean = |(byte, (quoted, comment)): (&Lc<F>, (&Lc<F>, &Lc<F>))| {
            l.gate(
                "cleaned",
                Size::Small(8),
                [&(quoted + comment), &-byte, &(byte + quoted * 34 + comment * 32)],
            )
        };
        value
            .bytes()
            .iter()
            .zip(lexemes.marks[0].iter().zip(&lexemes.marks[1]))
            .map(clean)
            .collect()
    });
    if is_among_several {
        cleaned = b.scope("one of several", |b| one_of_several(b, cx, &cleaned, value.length()));
    }
    let marks: [&dyn Fn(Part) -> bool; 4] = [
        &|own| own == Part::Local(false),
        &|own| own == Part::Local(true),
        &|own| matches!(own, Part::At(_)),
        &|own| matches!(own, Part::Domain(_)),
    ];
    let parts = MAILBOX.run(b, &cleaned, marks);
    b.enforce_equal("is one mailbox", parts.ends_in(Part::is_whole), guard);
    let is_inside = parts.ends_in(|own| own == Part::After(true));
    let [[bare, _], [inside, _], [_, at], [domain, _]] = parts.marks.map(|own| hidden_tally(&own));
    let local =
        logic(b, |l| l.gate("local part", Size::Small(13), [&is_inside, &(inside - &bare), &bare]));
    Address {
        buffer: Buffer::new(b, value.bytes(), 1, value.length().clone()),
        whole: [&at - &local, local + guard + &domain],
        domain: [at + guard, domain],
    }
}

/// **Relation.** The result is `cleaned` with zeros outside a span that commas or the ends bound.
fn one_of_several<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    cleaned: &[Lc<F>],
    length: &Lc<F>,
) -> Vec<Lc<F>> {
    let [start, count] = [(); 2].map(|()| cx.witness.number(b, SPAN));
    let (end, comma) = (&start + count, i64::from(b','));
    let shifted = Buffer::new(b, &[&[comma.into()], cleaned].concat(), 1, length + 1);
    let [before, after] =
        [&start, &(&end + 1)].map(|own| cx.selector.peek(b, &shifted, own, 1).remove(0));
    b.enforce_equal("follows a comma", before, comma);
    b.enforce("ends at a comma", after - comma, &end - length, 0);
    heirloom_claims::gadgets::enforce_at_most(b, "is a span", &start, &end, 13);
    let [head, whole] =
        [start, end].map(|own| HiddenText::new(cleaned.to_vec(), own).zero_padded(b));
    whole.bytes().iter().zip(head.bytes()).map(|(whole, head)| whole - head).collect()
}
