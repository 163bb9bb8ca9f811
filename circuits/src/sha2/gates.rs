//! Words as bits whose bitwise operations are gates: only the sums' bits and carries are variables.
//!
//! Each of SHA-2's three equations adds exactly two such operations, so it is one
//! [gate row](Builder::enforce_gates). A word of 64 bits takes a row for each half. The carry between
//! them needs no range check: whatever it is, the rows add up to the equation of the whole word.

use ark_ff::PrimeField;
use heirloom_r1cs::{BitRun, Builder, GATE_BITS, Gate, Lc, Operation, Size, Var};

use super::bits::{BitWords, boolean_run};
use super::function::{Move, Sigma};
use super::rounds::Words;
use super::sum::Sum;

pub(super) struct GateWords(pub(super) BitWords);

/// An operation on whole words, of which no row knows yet.
#[derive(Clone, Copy)]
pub(super) struct WordGate<F>(Operation, [(BitRun<F>, Move); 3]);

impl<F: PrimeField> WordGate<F> {
    fn starting_at(&self, start: u32) -> Gate<F> {
        let operands = self.1.map(|(word, moved)| match moved {
            Move::Rotate(distance) => word.rotated(start + distance),
            Move::Shift(distance) => word.shifted(start + distance),
        });
        Gate { operation: self.0, operands }
    }
}

impl GateWords {
    fn gate<F: PrimeField>(&self, operation: Operation, words: [&BitRun<F>; 3]) -> Sum<F> {
        let operands = words.map(|&word| (word, Move::Shift(0)));
        Sum::of_gate(WordGate(operation, operands), self.0.word_bits)
    }

    /// Where each row's part of a word starts, and its gates.
    fn rows<F: PrimeField>(&self, b: &mut Builder<F>, sum: &Sum<F>) -> Vec<(u32, [Gate<F>; 2])> {
        let &[first, second] = sum.gates() else {
            b.fail("a sum has other than two gates");
            return Vec::new();
        };
        let starts = (0..self.0.word_bits).step_by(GATE_BITS as usize);
        starts.map(|start| (start, [first, second].map(|gate| gate.starting_at(start)))).collect()
    }
}

impl<F: PrimeField> Words<F> for GateWords {
    type Word = BitRun<F>;

    fn pack(&self, b: &mut Builder<F>, bytes: &[Var<F>], moves: &[Move]) -> BitRun<F> {
        self.0.pack(b, bytes, moves)
    }

    fn reduce(&self, b: &mut Builder<F>, sum: Sum<F>, moves: &[Move]) -> BitRun<F> {
        if sum.gates().is_empty() {
            return self.0.reduce(b, sum, moves);
        }
        let word_bits = self.0.word_bits;
        let word = boolean_run(b, "bit", word_bits);
        let carry = boolean_run(b, "carry", sum.carry_bits(word_bits));
        let mut carried = None;
        for (start, gates) in self.rows(b, &sum) {
            let is_last = start + GATE_BITS == word_bits;
            let (part, bits) = (sum.part(start, is_last), word.slice(start, GATE_BITS));
            let middle = (!is_last).then(|| b.witness("middle carry", Size::Small(4)));
            let overflow = middle.map_or_else(|| Sum::of_run(carry).to_lc(), Lc::from);
            // All of the whole word's equation is below 2^68, so it holds for the integers.
            let rest = part.to_lc() + carried.map_or_else(Lc::zero, Lc::from);
            let total = Sum::of_run(bits).to_lc() + overflow * (1i64 << GATE_BITS);
            b.enforce_gates("sum", gates, total - rest);
            b.hint(move |frame| {
                let results = gates.iter().map(|gate| i128::from(gate.result(frame)));
                let carried = carried.map(|carried| i128::from(frame.int(carried)));
                let total = results.chain(carried).fold(part.eval(frame), i128::wrapping_add);
                frame.set_run(bits, total as u64);
                match middle {
                    Some(middle) => frame.set(middle, (total >> GATE_BITS) as i64),
                    None => frame.set_run(carry, (total >> GATE_BITS) as u64),
                }
            });
            carried = middle;
        }
        word
    }

    fn settle(&self, b: &mut Builder<F>, sum: Sum<F>) -> Sum<F> {
        let mut limbs = Vec::new();
        for (start, gates) in self.rows(b, &sum) {
            let limb = b.witness("gates", Size::of_bits(GATE_BITS as usize + 1));
            b.enforce_gates("gates", gates, limb.into());
            b.hint(move |frame| {
                frame
                    .set(limb, gates.iter().map(|gate| i64::from(gate.result(frame))).sum::<i64>());
            });
            limbs.push((limb, start));
        }
        sum.with_gates_as(limbs)
    }

    fn value(&self, word: &BitRun<F>) -> Sum<F> {
        Sum::of_run(*word)
    }

    fn sigma(&self, _: &mut Builder<F>, &word: &BitRun<F>, sigma: Sigma) -> Sum<F> {
        Sum::of_gate(WordGate(Operation::Xor, sigma.map(|moved| (word, moved))), self.0.word_bits)
    }

    fn choose(&self, _: &mut Builder<F>, words: [&BitRun<F>; 3]) -> Sum<F> {
        self.gate(Operation::Choice, words)
    }

    fn majority(&self, _: &mut Builder<F>, words: [&BitRun<F>; 3]) -> Sum<F> {
        self.gate(Operation::Majority, words)
    }
}
