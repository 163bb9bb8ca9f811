//! Reading bytes at a hidden offset.
//!
//! The bytes are packed once into field-sized words. A read picks a few neighbouring words with a
//! one-hot choice, then unpacks and shifts them inside a template that all reads of its size share.

use std::collections::HashMap;

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size, Template, Value};

use super::{HiddenText, enforce_at_most, logic, one_hot};

/// The bytes in a word, which stays below every field's modulus.
pub const WORD_BYTES: usize = 30;
/// The distances of the shifter's stages. Their subsets add up to every number below a word.
const STAGES: [usize; 5] = [14, 8, 4, 2, 1];
/// Enough for any offset or length.
const OFFSET_BITS: usize = 20;

/// Bytes that can be read at hidden offsets.
pub struct Buffer<F> {
    words: Vec<Lc<F>>,
    /// In how many words a read can start.
    starts: usize,
    length: Lc<F>,
}

impl<F: PrimeField> Buffer<F> {
    /// The bytes of a message. The caller proves them below 256, as hashing the message does.
    pub fn of_message(b: &mut Builder<F>, message: &Message<F>) -> Self {
        Self::new(b, message.bytes(), 1, message.length())
    }

    /// `length` bytes given as little-endian `pieces` of `piece_bytes`, which divides a word.
    /// The caller proves that each piece fits its bytes.
    pub fn new(b: &mut Builder<F>, pieces: &[Lc<F>], piece_bytes: usize, length: Lc<F>) -> Self {
        if !WORD_BYTES.is_multiple_of(piece_bytes) {
            b.fail("pieces must fill a word exactly");
        }
        let weights: Vec<_> = (0..WORD_BYTES)
            .step_by(piece_bytes)
            .map(|byte| Value::power_of_two(8 * byte))
            .collect();
        let word = |pieces: &[Lc<F>]| {
            let packed: Lc<F> = pieces.iter().zip(&weights).map(|(piece, &w)| piece * w).sum();
            b.product("packed word", Size::Full, packed, 1).into()
        };
        let words: Vec<_> = pieces.chunks(weights.len()).map(word).collect();
        Self { starts: words.len() + 1, words, length }
    }

    /// The same bytes for reads that start at `offset` or before, which makes long ones cheaper.
    pub(crate) fn starting_by(&self, offset: usize) -> Self {
        let starts = self.starts.min(offset / WORD_BYTES + 1);
        Self { words: self.words.clone(), starts, length: self.length.clone() }
    }
}

/// The shifter templates of one circuit, by their number of words.
#[derive(Default)]
pub struct Selector(HashMap<usize, Template>);

impl Selector {
    /// **Relation.** The result is the `count` bytes from `offset` on, all within the length.
    pub(crate) fn read<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        buffer: &Buffer<F>,
        offset: &Lc<F>,
        count: usize,
    ) -> Vec<Lc<F>> {
        self.text(b, buffer, offset, &(count as i64).into(), count).bytes().to_vec()
    }

    /// **Relation.** The result is the `length` bytes from `offset` on, all within the buffer's
    /// length, and `0 ≤ length ≤ capacity`.
    pub fn text<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        buffer: &Buffer<F>,
        offset: &Lc<F>,
        length: &Lc<F>,
        capacity: usize,
    ) -> HiddenText<F> {
        if length.as_constant().is_none() {
            enforce_at_most(b, "length is not negative", 0, length, OFFSET_BITS);
            enforce_at_most(b, "length fits", length, capacity as i64, OFFSET_BITS);
        }
        enforce_at_most(b, "within the length", offset + length, &buffer.length, OFFSET_BITS);
        HiddenText::new(self.peek(b, buffer, offset, capacity), length.clone())
    }

    /// **Relation.** `offset` is a small number, not negative, and the result is the `count` bytes
    /// from there on. Past the buffer's capacity they are zero.
    ///
    /// **Left to the caller.** That the bytes which it relies on are within the length.
    pub fn peek<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        buffer: &Buffer<F>,
        offset: &Lc<F>,
        count: usize,
    ) -> Vec<Lc<F>> {
        let words = Self::words_for(count);
        let shifter = *self.0.entry(words).or_insert_with(|| shifter(b, words));
        b.scope("select", |b| {
            let at = offset.clone();
            let position = move |frame: &heirloom_r1cs::Values<F>| {
                usize::try_from(frame.eval(&at).to_int().unwrap_or(0)).unwrap_or(0)
            };
            let first = position.clone();
            let choices = one_hot(b, "first word", buffer.starts, move |f| first(f) / WORD_BYTES);
            let moves = b.bits("shift", STAGES.len());
            let start: Lc<F> = choices.iter().zip(0..).map(|(&choice, word)| choice * word).sum();
            let shift: Lc<F> = moves.iter().zip(STAGES).map(|(&on, by)| on * by as i64).sum();
            b.enforce_equal("offset", offset, start * WORD_BYTES as i64 + shift);

            let chosen: Vec<_> = (0..words).map(|_| b.witness("word", Size::Full)).collect();
            for (first, &choice) in choices.iter().enumerate() {
                for (&word, source) in chosen.iter().zip(first..) {
                    let source = buffer.words.get(source).cloned().unwrap_or_else(Lc::zero);
                    b.enforce("word", word - source, choice, 0);
                }
            }
            let inputs: Vec<Lc<F>> = chosen
                .iter()
                .map(|&word| word.into())
                .chain(moves.iter().map(|&on| on.into()))
                .collect();
            let sources = buffer.words.clone();
            b.hint(move |frame| {
                let first = choices.iter().position(|&choice| frame.bit(choice)).unwrap_or(0);
                for (&word, source) in chosen.iter().zip(first..) {
                    frame.set(word, sources.get(source).map_or(0.into(), |lc| frame.eval(lc)));
                }
                let mut rest = position(frame) % WORD_BYTES;
                for (&on, by) in moves.iter().zip(STAGES) {
                    frame.set_bit(on, rest >= by);
                    rest -= if rest >= by { by } else { 0 };
                }
            });
            b.call(shifter, &inputs).into_iter().take(count).map(Lc::from).collect()
        })
    }

    /// The rows in the root that reading `count` bytes from a buffer of `capacity` takes.
    pub fn rows(capacity: usize, count: usize) -> usize {
        (capacity.div_ceil(WORD_BYTES) + 1) * (Self::words_for(count) + 1)
    }

    /// The words that `count` bytes can touch.
    fn words_for(count: usize) -> usize {
        (count.max(1) + WORD_BYTES - 1).div_ceil(WORD_BYTES)
    }
}

/// Takes words and a bit for each stage, and returns the bytes that every shift leaves in reach.
fn shifter<F: PrimeField>(b: &mut Builder<F>, words: usize) -> Template {
    b.template("shifter", |b| {
        let mut bytes = Vec::new();
        for _ in 0..words {
            let word = b.input("word", Size::Full);
            bytes.extend(b.to_bits("word", word, 8 * WORD_BYTES).chunks(8).map(Lc::from_bits));
        }
        let moves = STAGES.map(|_| Lc::from(b.input("shift", Size::Bit)));
        logic(b, |l| {
            for (on, by) in moves.iter().zip(STAGES) {
                let shifted = |(near, far): (&Lc<F>, &Lc<F>)| {
                    l.gate("byte", Size::Small(8), [&(far - near), on, near])
                };
                bytes = bytes.iter().zip(&bytes[by..]).map(shifted).collect();
            }
        });
        bytes.into_iter().for_each(|byte| b.output("byte", Size::Small(8), byte));
    })
}
