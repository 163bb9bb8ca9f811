//! Words as bits: many rows, but every prover value is 0 or 1.
//!
//! Each bitwise operation takes one row a bit. The row is linear in its result `z`, with a factor
//! that no boolean inputs make zero, so it leaves `z` one value and `z` needs no row of its own.
//! Sums go in the `C` matrix alone, which keeps `A` and `B` on tiny integers.

use ark_ff::PrimeField;
use heirloom_r1cs::{BitRun, Builder, Lc, Var};

use super::function::{Move, Sigma, majority_of, sigma_of};
use super::rounds::Words;
use super::sum::{Sum, value_of};

pub(super) struct BitWords {
    pub(super) word_bits: u32,
}

impl<F: PrimeField> Words<F> for BitWords {
    type Word = BitRun<F>;

    fn pack(&self, b: &mut Builder<F>, bytes: &[Var<F>], _: &[Move]) -> BitRun<F> {
        let word = boolean_run(b, "bit", self.word_bits);
        let mut bits = word.vars();
        for &byte in bytes.iter().rev() {
            let spelt = combine((0..8).map(|position| 1 << position).zip(&mut bits));
            b.enforce_equal("byte", byte, spelt);
        }
        let bytes = bytes.to_vec();
        b.hint(move |frame| {
            let append = |high: u64, &byte| high << 8 | u64::from(frame.int(byte) as u8);
            let value = bytes.iter().fold(0, append);
            frame.set_run(word, value);
        });
        word
    }

    fn reduce(&self, b: &mut Builder<F>, sum: Sum<F>, _: &[Move]) -> BitRun<F> {
        let word_bits = self.word_bits;
        let word = boolean_run(b, "bit", word_bits);
        let carry = boolean_run(b, "carry", sum.carry_bits(word_bits));
        // Both sides are below 2^68, so they are equal as integers.
        let overflow = Sum::of_run(carry).to_lc() * value_of(1 << word_bits);
        b.enforce_equal("sum", sum.to_lc(), Sum::of_run(word).to_lc() + overflow);
        b.hint(move |frame| {
            let total = sum.eval(frame);
            frame.set_run(word, total as u64);
            frame.set_run(carry, (total >> word_bits) as u64);
        });
        word
    }

    fn value(&self, word: &BitRun<F>) -> Sum<F> {
        Sum::of_run(*word)
    }

    fn sigma(&self, b: &mut Builder<F>, &word: &BitRun<F>, sigma: Sigma) -> Sum<F> {
        let word_bits = self.word_bits;
        let mut sources = vec![[None; 3]; word_bits as usize];
        for (position, bit) in (0..).zip(word.vars()) {
            for (operand, moved) in sigma.iter().enumerate() {
                if let Some(target) = moved.target(position, word_bits) {
                    sources[target as usize][operand] = Some(bit);
                }
            }
        }
        let result = b.bit_run("xor", word_bits);
        for (z, sources) in result.vars().zip(sources) {
            match sources {
                [Some(x), Some(y), Some(w)] => xor3_row(b, [x, y, w], z),
                [Some(x), Some(y), None] => xor2_row(b, [x, y], z),
                _ => b.fail("only the third move of a sigma may be a shift"),
            }
        }
        b.hint(move |frame| frame.set_run(result, sigma_of(sigma, frame.run(word), word_bits)));
        Sum::of_run(result)
    }

    fn choose(&self, b: &mut Builder<F>, words: [&BitRun<F>; 3]) -> Sum<F> {
        self.bitwise(b, "choice", words, choice_row, |[e, f, g]| e & f | !e & g)
    }

    fn majority(&self, b: &mut Builder<F>, words: [&BitRun<F>; 3]) -> Sum<F> {
        self.bitwise(b, "vote", words, majority_row, majority_of)
    }
}

impl BitWords {
    fn bitwise<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        words: [&BitRun<F>; 3],
        row: impl Fn(&mut Builder<F>, [Var<F>; 3], Var<F>),
        native: impl Fn([u64; 3]) -> u64 + Send + Sync + 'static,
    ) -> Sum<F> {
        let words = words.map(|&word| word);
        let result = b.bit_run(name, self.word_bits);
        let [first, second, third] = words.map(BitRun::vars);
        for (((x, y), w), z) in first.zip(second).zip(third).zip(result.vars()) {
            row(b, [x, y, w], z);
        }
        b.hint(move |frame| frame.set_run(result, native(words.map(|word| frame.run(word)))));
        Sum::of_run(result)
    }
}

pub(super) fn boolean_run<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    width: u32,
) -> BitRun<F> {
    let run = b.bit_run(name, width);
    run.vars().for_each(|bit| b.enforce(name, bit, bit, bit));
    run
}

fn combine<F: PrimeField>(terms: impl IntoIterator<Item = (i64, Var<F>)>) -> Lc<F> {
    let mut lc = Lc::zero();
    terms.into_iter().for_each(|(factor, var)| lc.push(var, factor));
    lc
}

/// `z = x ⊕ y`.
pub(super) fn xor2_row<F: PrimeField>(b: &mut Builder<F>, [x, y]: [Var<F>; 2], z: Var<F>) {
    b.enforce("xor", combine([(2, x)]), y, combine([(1, x), (1, y), (-1, z)]));
}

/// `z = x ⊕ y ⊕ w`, as `(5z − 4x + 3y)·s = 15z − 18x + 17y + 10w` for `s = 4y + 5w − 3x`.
///
/// The factor of `z` is `5(s − 3)`, and `s` is one of −3, 0, 1, 2, 4, 5, 6 and 9. The prover
/// evaluates `A` and `B` in every block, so the row is chosen to have few terms there.
pub(super) fn xor3_row<F: PrimeField>(b: &mut Builder<F>, [x, y, w]: [Var<F>; 3], z: Var<F>) {
    b.enforce(
        "xor",
        combine([(-4, x), (3, y), (5, z)]),
        combine([(-3, x), (4, y), (5, w)]),
        combine([(-18, x), (17, y), (10, w), (15, z)]),
    );
}

/// `z` is the majority of `x`, `y` and `w`, as `(4z − s)·s = 6z − s` for `s = x + y + w`.
///
/// The factor of `z` is `4s − 6`, which is ±2 or ±6.
pub(super) fn majority_row<F: PrimeField>(b: &mut Builder<F>, [x, y, w]: [Var<F>; 3], z: Var<F>) {
    let minus_sum_plus = |factor| combine([(-1, w), (-1, y), (-1, x), (factor, z)]);
    b.enforce("vote", minus_sum_plus(4), combine([(1, w), (1, y), (1, x)]), minus_sum_plus(6));
}

/// `z = if e { f } else { g }`.
pub(super) fn choice_row<F: PrimeField>(b: &mut Builder<F>, [e, f, g]: [Var<F>; 3], z: Var<F>) {
    b.enforce("choice", e, combine([(-1, g), (1, f)]), combine([(-1, g), (1, z)]));
}
