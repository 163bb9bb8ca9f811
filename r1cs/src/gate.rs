//! Rows that add up two bitwise operations on words, whose result bits are never variables.
//!
//! Write a bit as the *sign* `1 − 2·bit`. Four times an operation's result is then something linear
//! minus one [product](Operation::factors) of three factors:
//!
//! | Operation | Four times its result, as a bit |
//! |---|---|
//! | Exclusive or | `2 − x·y·2z` |
//! | Majority | `2 − (x + y + z) − x·y·(−z)` |
//! | Choice | `2 − (y + z) − x·1·(z − y)` |
//!
//! So a gate row is `Σ 2^i · product = c`, over both gates and each position `i`, with the linear
//! parts in `c`. Its `a` and `b` are empty.

use std::ops::{Add, Neg, Sub};

use ark_ff::PrimeField;

use crate::{BitRun, Block, Builder, Lc, Phase, Value, Values, Var};

/// The bits in a gate's words.
pub const GATE_BITS: u32 = 32;

/// A function of three bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Whether an odd number of them is set.
    Xor,
    /// Whether two or more are.
    Majority,
    /// The second if the first is set, and otherwise the third.
    Choice,
}

impl Operation {
    /// The factors of its product, which are linear in the operands' signs and in `one`.
    #[inline(always)]
    pub fn factors<T>(self, [x, y, z]: [T; 3], one: T) -> [T; 3]
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Neg<Output = T>,
    {
        match self {
            Self::Xor => [x, y, z + z],
            Self::Majority => [x, y, -z],
            Self::Choice => [x, one, z - y],
        }
    }

    /// The product, for operands that should be bits.
    pub fn product<F: PrimeField>(self, bits: [Value<F>; 3]) -> Value<F> {
        let one = Value::Int(1);
        let [x, y, z] = self.factors(bits.map(|bit| one - bit - bit), one);
        x * y * z
    }

    /// The constant of its linear part, and the factor of each operand as a bit.
    fn linear_part(self) -> (i64, [i64; 3]) {
        match self {
            Self::Xor => (2, [0; 3]),
            Self::Majority => (-1, [2; 3]),
            Self::Choice => (0, [0, 2, 2]),
        }
    }
}

/// The [`GATE_BITS`] bits of a run from some position on.
#[derive(Clone, Copy, Debug)]
pub struct Operand<F> {
    run: BitRun<F>,
    start: u32,
    /// Whether the run begins again after its end. If not, zeros follow.
    wraps: bool,
}

impl<F: PrimeField> BitRun<F> {
    /// The low bits of this word, rotated towards its low end.
    pub fn rotated(self, distance: u32) -> Operand<F> {
        Operand { run: self, start: distance % self.width().max(1), wraps: true }
    }

    /// The low bits of this word, shifted towards its low end.
    pub fn shifted(self, distance: u32) -> Operand<F> {
        Operand { run: self, start: distance.min(self.width()), wraps: false }
    }
}

impl<F: PrimeField> Operand<F> {
    /// The slot of the bit at `position`, unless that is a constant zero.
    #[inline]
    pub fn slot(self, position: u32) -> Option<usize> {
        let (at, width) = (self.start + position, self.run.width());
        let at = if self.wraps && at >= width { at - width } else { at };
        (at < width).then(|| self.run.slots().start + at as usize)
    }

    /// Its value, if its bits are bits.
    #[inline]
    pub fn word(self, values: &Values<F>) -> u32 {
        let word = u128::from(values.run(self.run));
        let again = if self.wraps { word << self.run.width() } else { 0 };
        ((word | again) >> self.start) as u32
    }
}

/// An operation on each position of three words.
#[derive(Clone, Copy, Debug)]
pub struct Gate<F> {
    /// What it computes.
    pub operation: Operation,
    /// Of what.
    pub operands: [Operand<F>; 3],
}

impl<F: PrimeField> Gate<F> {
    /// Its result, for hints.
    #[inline]
    pub fn result(&self, values: &Values<F>) -> u32 {
        let [x, y, z] = self.operands.map(|operand| operand.word(values));
        match self.operation {
            Operation::Xor => x ^ y ^ z,
            Operation::Majority => x & y | z & (x | y),
            Operation::Choice => x & y | !x & z,
        }
    }

    /// The operands' slots at each position.
    pub fn slots(&self) -> impl Iterator<Item = [Option<usize>; 3]> + '_ {
        (0..GATE_BITS).map(|position| self.operands.map(|operand| operand.slot(position)))
    }

    /// `Σ 2^i · product`, whatever the operands hold.
    pub(crate) fn products(&self, values: &Values<F>) -> Value<F> {
        let read = |slot: Option<usize>| slot.map_or(Value::Int(0), |slot| values.at(slot));
        self.slots().zip(0..).fold(Value::Int(0), |sum, (slots, position)| {
            sum + self.operation.product(slots.map(read)) * Value::Int(1 << position)
        })
    }

    pub(crate) fn describe(&self) -> impl Iterator<Item = u32> {
        let describe = |Operand { run, start, wraps }: Operand<F>| {
            [run.slots().start as u32, run.width(), start, wraps.into()]
        };
        self.operands.map(describe).into_iter().flatten().chain([self.operation as u32])
    }
}

impl<F: PrimeField> Block<F> {
    /// The rows that have gates, in order.
    pub fn gate_rows(&self) -> &[(u32, [Gate<F>; 2])] {
        &self.gate_rows
    }

    /// The gates of one row, if it has any.
    pub fn gates(&self, row: usize) -> &[Gate<F>] {
        let position = self.gate_rows.binary_search_by_key(&row, |own| own.0 as usize);
        position.map_or(&[], |position| &self.gate_rows[position].1)
    }
}

impl<F: PrimeField, P: Phase> Builder<F, P> {
    /// **Relation.** The results of the two gates, as numbers, add up to `sum`.
    ///
    /// **Left to the caller.** That the operands are bits. Only Dorian proves such a row.
    pub fn enforce_gates(&mut self, name: &'static str, gates: [Gate<F>; 2], sum: Lc<F>) {
        let (mut linear, block) = (sum * -4, self.draft.site.block);
        for Gate { operation, operands } in gates {
            let (constant, factors) = operation.linear_part();
            linear += constant * i64::from(u32::MAX);
            for (operand, factor) in operands.into_iter().zip(factors) {
                if operand.run.width() < GATE_BITS || operand.run.block() != block {
                    return self.fail("a gate's operand is too short, or of another block");
                }
                for position in (0..GATE_BITS).filter(|_| factor != 0) {
                    let var = operand.slot(position).map(|slot| Var::new(block, slot as u32));
                    var.into_iter().for_each(|var| linear.push(var, factor << position));
                }
            }
        }
        let row = self.block_mut().rows() as u32;
        self.block_mut().gate_rows.push((row, gates));
        self.enforce(name, Lc::zero(), Lc::zero(), linear);
    }
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::P256Base as F;

    use super::Operation::*;
    use super::*;
    use crate::Size;

    #[test]
    fn a_row_admits_only_the_sum_of_its_gates_results() {
        const WORDS: [u64; 3] =
            [0x9e37_79b9_7f4a_7c15, 0xf0f0_ff00_0123_4567, 0x8000_0001_cafe_f00d];
        let [x, y, z] = [WORDS[0].rotate_right(41), WORDS[1] >> 39, WORDS[2]].map(|it| it as u32);
        let results =
            [(Xor, x ^ y ^ z), (Majority, x & y | x & z | y & z), (Choice, z ^ (x & (y ^ z)))];
        for (first, second) in
            [(0, 0), (0, 1), (1, 2), (2, 2)].map(|(i, j)| (results[i], results[j]))
        {
            let mut b = Builder::<F>::new();
            let (runs, sum) = (WORDS.map(|_| b.bit_run("bit", 64)), b.secret("sum", Size::Full));
            b.hint(move |frame| runs.into_iter().zip(WORDS).for_each(|(r, w)| frame.set_run(r, w)));
            let operands = [runs[0].rotated(41), runs[1].shifted(39), runs[2].shifted(0)];
            let gates = [first.0, second.0].map(|operation| Gate { operation, operands });
            b.enforce_gates("gates", gates, sum.into());
            let circuit = b.finish().unwrap();
            for error in [0, 1, -1, 1 << 31, 1 << 32] {
                let mut inputs = circuit.inputs();
                inputs.set(sum, i64::from(first.1) + i64::from(second.1) + error);
                let witness = circuit.simulate(inputs).unwrap();
                assert_eq!(circuit.check(&witness).is_empty(), error == 0);
                assert_eq!(gates.map(|gate| gate.result(witness.root())), [first.1, second.1]);
            }
        }
    }

    #[test]
    fn the_digest_covers_each_gate() {
        let digest = |operation, distance, wraps| {
            let mut b = Builder::<F>::new();
            let run = b.bit_run("bit", 32);
            let operands =
                [Operand { run, start: distance, wraps }, run.shifted(0), run.shifted(0)];
            b.enforce_gates("gates", [Gate { operation, operands }; 2], Lc::zero());
            b.finish().unwrap().digest()
        };
        let others = [digest(Choice, 1, true), digest(Xor, 2, true), digest(Xor, 1, false)];
        assert!(!others.contains(&digest(Xor, 1, true)));
    }
}
