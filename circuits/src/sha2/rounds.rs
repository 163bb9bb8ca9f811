//! The compression function, described once for every word size and encoding.
//!
//! **Relation.** The inputs are eight state words, each with a few carry bits, and a block of
//! bytes. Every byte is below 256, and the outputs are the next state words modulo the word size.
//! They are left unreduced, since the next block has to take them apart anyway.

use std::array::from_fn;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Size, Var};

use super::function::{Move, Shape, Sigma};
use super::sum::Sum;

/// The carry bits of each state word between blocks. The first and the fifth add up at most eleven
/// words, as the last round reduces nothing; the others add up two.
pub(super) const STATE_CARRY_BITS: [u32; 8] = [4, 1, 1, 1, 4, 1, 1, 1];

/// A way to hold words in a circuit. Each method proves that its result is the only one possible.
pub(super) trait Words<F: PrimeField> {
    /// A reduced word, ready for bitwise operations.
    type Word: Clone;

    /// The word with these big-endian bytes, each proved below 256. It can later make `moves`.
    fn pack(&self, b: &mut Builder<F>, bytes: &[Var<F>], moves: &[Move]) -> Self::Word;

    /// `sum` modulo the word size. It can later make `moves`.
    fn reduce(&self, b: &mut Builder<F>, sum: Sum<F>, moves: &[Move]) -> Self::Word;

    /// `sum`, which is not to be reduced, in a form that is linear.
    fn settle(&self, _: &mut Builder<F>, sum: Sum<F>) -> Sum<F> {
        sum
    }

    /// The word as a number. No rows.
    fn value(&self, word: &Self::Word) -> Sum<F>;

    /// The exclusive or of three moves of `word`.
    fn sigma(&self, b: &mut Builder<F>, word: &Self::Word, sigma: Sigma) -> Sum<F>;

    /// The second word's bits where the first has ones, and the third's elsewhere.
    fn choose(&self, b: &mut Builder<F>, words: [&Self::Word; 3]) -> Sum<F>;

    /// The bitwise majority.
    fn majority(&self, b: &mut Builder<F>, words: [&Self::Word; 3]) -> Sum<F>;
}

/// The body of the template for one block.
pub(super) fn compress<F: PrimeField, W: Words<F>>(b: &mut Builder<F>, shape: &Shape, words: &W) {
    let widths = STATE_CARRY_BITS.map(|carry| shape.word_bits + carry);
    let state: [W::Word; 8] = b.scope("state", |b| {
        from_fn(|i| {
            let input = b.input("input", Size::of_bits(widths[i] as usize));
            let moves: &[Move] = if i % 4 == 0 { &shape.big_sigma[i / 4] } else { &[] };
            words.reduce(b, Sum::of_limbs([(input, 0)], widths[i]), moves)
        })
    });
    let schedule = b.scope("schedule", |b| schedule(b, shape, words));
    let working = b.scope("round", |b| rounds(b, shape, words, state.clone(), schedule));

    for (i, working) in working.into_iter().enumerate() {
        let next = words.value(&state[i]) + working;
        if next.carry_bits(shape.word_bits) > STATE_CARRY_BITS[i] || !next.gates().is_empty() {
            b.fail("a state word outgrows its carry bits, or is not linear");
        }
        b.output("next state", Size::of_bits(widths[i] as usize), next.to_lc());
    }
}

/// The moves that later words of the schedule ask of word `t`.
pub(super) fn schedule_moves(shape: &Shape, t: usize) -> Vec<Move> {
    let read_by = [t + 15, t + 2].into_iter().zip(shape.small_sigma);
    read_by
        .filter(|(later, _)| (16..shape.rounds).contains(later))
        .flat_map(|(_, sigma)| sigma)
        .collect()
}

/// Takes the block's bytes as inputs, and returns one summand a round.
fn schedule<F: PrimeField, W: Words<F>>(
    b: &mut Builder<F>,
    shape: &Shape,
    words: &W,
) -> Vec<Sum<F>> {
    let bytes: Vec<_> = (0..shape.block_bytes()).map(|_| b.input("byte", Size::Small(8))).collect();
    let mut w = Vec::with_capacity(shape.rounds);
    for (t, bytes) in bytes.chunks(shape.word_bytes()).enumerate() {
        w.push(b.scope("bytes", |b| words.pack(b, bytes, &schedule_moves(shape, t))));
    }
    let mut unreduced = Vec::new();
    for t in 16..shape.rounds {
        let sum = b.scope("sigma0", |b| words.sigma(b, &w[t - 15], shape.small_sigma[0]))
            + b.scope("sigma1", |b| words.sigma(b, &w[t - 2], shape.small_sigma[1]))
            + words.value(&w[t - 7])
            + words.value(&w[t - 16]);
        match schedule_moves(shape, t).as_slice() {
            // The last two words are only ever added.
            [] => unreduced.push(words.settle(b, sum)),
            moves => w.push(b.scope("w", |b| words.reduce(b, sum, moves))),
        }
    }
    w.iter().map(|word| words.value(word)).chain(unreduced).collect()
}

/// The working variables after the last round.
fn rounds<F: PrimeField, W: Words<F>>(
    b: &mut Builder<F>,
    shape: &Shape,
    words: &W,
    mut working: [W::Word; 8],
    schedule: Vec<Sum<F>>,
) -> [Sum<F>; 8] {
    let [sigma0, sigma1] = shape.big_sigma;
    let mut summands = schedule.into_iter().zip(shape.round_constants()).peekable();
    while let Some((w, constant)) = summands.next() {
        let [a, b_, c, d, e, f, g, h] = &working;
        let t1 = b.scope("sigma1", |b| words.sigma(b, e, sigma1))
            + b.scope("choose", |b| words.choose(b, [e, f, g]))
            + words.value(h)
            + Sum::constant(constant)
            + w;
        let t2 = b.scope("sigma0", |b| words.sigma(b, a, sigma0))
            + b.scope("majority", |b| words.majority(b, [a, b_, c]));
        let d = words.value(d);

        if summands.peek().is_none() {
            let [a, b_, c, e, f, g] = [a, b_, c, e, f, g].map(|word| words.value(word));
            let [t1, t2] = [t1, t2].map(|sum| words.settle(b, sum));
            return [t1.clone() + t2, a, b_, c, d + t1, e, f, g];
        }
        let e = b.scope("e", |b| words.reduce(b, d.clone() + t1, &sigma1));
        // `e − d` is `t1` in two words instead of five, which saves a carry bit.
        let a = words.value(&e) + d.negated(shape.word_bits) + t2;
        working.rotate_right(1);
        working[0] = b.scope("a", |b| words.reduce(b, a, &sigma0));
        working[4] = e;
    }
    working.map(|word| words.value(&word))
}
