//! Reading a JSON string's content.
//!
//! The lexer leaves the content in place, with gaps where escapes were.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use super::lexer::{Carried, Lexer};
use crate::gadgets::{Spread, logic};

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

/// **Relation.** `window` starts with a whole string, and the result is that string's content.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    template: Template,
    window: &[Lc<F>],
) -> Spread<F> {
    b.enforce_equal("is a string", &window[0], i64::from(b'"'));
    let (mut state, mut cells) = (State::default(), Vec::new());
    for chunk in window.chunks(STRING_CHUNK) {
        let inputs = [&state.to_inputs()[..], chunk].concat();
        let mut outputs = b.call(template, &inputs).into_iter().map(Lc::from);
        state.resume(&mut outputs);
        cells.extend_from_slice(outputs.collect::<Vec<_>>().as_chunks().0);
    }
    b.enforce_equal("string ends", state.ended, 1);
    Spread(cells)
}
