//! Reading a JSON string's content.
//!
//! The lexer leaves the content in place, with gaps where escapes were. The content without gaps
//! is fixed in round zero, and the two are compared as polynomials at a challenge.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, RoundOne, Size, Template};

use super::lexer::{Carried, Lexer};
use crate::gadgets::{HiddenText, logic, multiply_add};

/// The bytes of spelling that one call of the template takes.
pub const STRING_CHUNK: usize = 32;

#[derive(Default)]
struct State<F> {
    lexer: Lexer<F>,
    ended: Lc<F>,
}

impl<F: PrimeField> Carried<F> for State<F> {
    fn flags(&mut self) -> impl Iterator<Item = &mut Lc<F>> {
        self.lexer.flags().chain([&mut self.ended])
    }
}

/// Takes the state and the bytes. Returns the state, then for each byte a flag and its content.
pub(super) fn template<F: PrimeField>(b: &mut Builder<F>) {
    let mut state = State::default();
    state.take_inputs(b);
    let bytes = [(); STRING_CHUNK].map(|()| Lc::from(b.input("byte", Size::Small(8))));
    let cells = logic(b, |l| {
        bytes.map(|byte| {
            let raw = l.bits("bit", &byte, 8);
            let (lexed, open) = (state.lexer.step(l, &raw), -&state.ended + 1);
            state.ended = l.gate("ended", Size::Bit, [&lexed.closes, &open, &state.ended]);
            (l.and("kept", &lexed.content, &open), lexed.byte)
        })
    });
    state.give_outputs(b);
    for (kept, byte) in cells {
        b.output("kept", Size::Bit, kept);
        b.output("content", Size::Small(8), byte);
    }
}

/// The content of a string: a flag for each position of its spelling, and the byte there.
pub(super) struct Spread<F>(Vec<[Lc<F>; 2]>);

impl<F: PrimeField> Spread<F> {
    /// **Relation.** `window` starts with a whole string, and the result is that string's content.
    pub(super) fn read(b: &mut Builder<F>, template: Template, window: &[Lc<F>]) -> Self {
        b.enforce_equal("is a string", &window[0], i64::from(b'"'));
        let (mut state, mut cells) = (State::default(), Vec::new());
        for chunk in window.chunks(STRING_CHUNK) {
            let inputs = [&state.to_inputs()[..], chunk].concat();
            let mut outputs = b.call(template, &inputs).into_iter().map(Lc::from);
            state.resume(&mut outputs);
            cells.extend_from_slice(outputs.collect::<Vec<_>>().as_chunks().0);
        }
        b.enforce_equal("string ends", state.ended, 1);
        Self(cells)
    }

    /// **Relation.** The content is `text`.
    pub(super) fn enforce_equal(self, b: &mut Builder<F>, text: &str) {
        b.enforce_equal("string length", self.length(), text.len() as i64);
        self.enforce_spells(b, text.bytes().map(|byte| i64::from(byte).into()).collect());
    }

    /// **Relation.** The result is the content, then zeros.
    pub(super) fn gather(self, b: &mut Builder<F>) -> HiddenText<F> {
        let quotes = 2;
        let bytes: Vec<_> =
            self.0[quotes..].iter().map(|_| b.witness("text", Size::Small(8))).collect();
        let (cells, targets) = (self.0.clone(), bytes.clone());
        b.hint(move |frame| {
            let mut cells = cells.iter();
            for &target in &targets {
                let kept = cells.find(|[kept, _]| !frame.eval(kept).is_zero());
                frame.set(target, kept.map_or(0.into(), |[_, byte]| frame.eval(byte)));
            }
        });
        let length = b.product("text length", Size::Small(13), self.length(), 1);
        let bytes: Vec<_> = bytes.into_iter().map(Lc::from).collect();
        self.enforce_spells(b, bytes.clone());
        HiddenText::new(bytes, length.into())
    }

    fn length(&self) -> Lc<F> {
        self.0.iter().map(|[kept, _]| kept).sum()
    }

    /// The polynomials are equal only coefficient by coefficient, so `bytes` needs no range check.
    fn enforce_spells(self, b: &mut Builder<F>, bytes: Vec<Lc<F>>) {
        b.defer(move |b: &mut Builder<F, RoundOne>| {
            let challenge = b.challenge();
            let point = Lc::from(b.read(challenge));
            let spread = self.0.iter().rev().fold(Lc::zero(), |later, [kept, byte]| {
                let change = multiply_add(b, "fingerprint", [&later, &(&point - 1), byte]);
                multiply_add(b, "fingerprint", [&change, kept, &later])
            });
            let gathered = (bytes.iter().rev()).fold(Lc::zero(), |later, byte| {
                multiply_add(b, "fingerprint", [&later, &point, byte])
            });
            b.enforce_equal("string content", spread, gathered);
        });
    }
}
