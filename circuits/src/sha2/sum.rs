//! Sums of words that have not been reduced yet.

use std::ops::Add;

use ark_ff::PrimeField;
use heirloom_r1cs::{BitRun, GATE_BITS, Lc, Value, Values, Var};

use super::gates::WordGate;

/// A non-negative integer that is linear in the variables, but for its gates. Unlike an [`Lc`] it
/// knows its bound, and a hint evaluates it a word at a time.
#[derive(Clone)]
pub(super) struct Sum<F> {
    /// Each with its sign.
    runs: Vec<(BitRun<F>, i64)>,
    /// Each with its weight.
    limbs: Vec<(Var<F>, i128)>,
    gates: Vec<WordGate<F>>,
    constant: i128,
    max: i128,
}

impl<F: PrimeField> Sum<F> {
    pub(super) fn constant(value: u64) -> Self {
        let (runs, limbs, gates) = Default::default();
        Self { runs, limbs, gates, constant: value.into(), max: value.into() }
    }

    pub(super) fn of_gate(gate: WordGate<F>, word_bits: u32) -> Self {
        Self { gates: vec![gate], max: (1 << word_bits) - 1, ..Self::constant(0) }
    }

    pub(super) fn gates(&self) -> &[WordGate<F>] {
        &self.gates
    }

    /// The same number, where the gates' results add up to these limbs at their offsets.
    pub(super) fn with_gates_as(mut self, limbs: Vec<(Var<F>, u32)>) -> Self {
        self.limbs.extend(limbs.into_iter().map(|(limb, offset)| (limb, 1 << offset)));
        Self { gates: Vec::new(), ..self }
    }

    /// The terms of one gate row, which has the bits from `start` on. The parts, each at its start,
    /// add up to all but the gates.
    pub(super) fn part(&self, start: u32, is_last: bool) -> Self {
        let width = if is_last { u64::BITS } else { GATE_BITS };
        let digits = |number: i128| number >> start & ((1 << width) - 1);
        let runs = self.runs.iter().map(|&(run, sign)| (run.slice(start, width), sign));
        let limbs =
            self.limbs.iter().map(|&(limb, weight)| (limb, weight.signum() * digits(weight.abs())));
        let (runs, limbs) = (runs.collect(), limbs.filter(|limb| limb.1 != 0).collect());
        Self { runs, limbs, constant: digits(self.constant), ..Self::constant(0) }
    }

    pub(super) fn of_run(run: BitRun<F>) -> Self {
        Self { runs: vec![(run, 1)], max: (1 << run.vars().len()) - 1, ..Self::constant(0) }
    }

    /// The number below `2^bits` that has each limb at its offset.
    pub(super) fn of_limbs(limbs: impl IntoIterator<Item = (Var<F>, u32)>, bits: u32) -> Self {
        let limbs = limbs.into_iter().map(|(limb, offset)| (limb, 1 << offset)).collect();
        Self { limbs, max: (1 << bits) - 1, ..Self::constant(0) }
    }

    /// `2^word_bits − self`, for a reduced word: its negative, kept above zero.
    pub(super) fn negated(mut self, word_bits: u32) -> Self {
        self.runs.iter_mut().for_each(|(_, sign)| *sign = -*sign);
        self.limbs.iter_mut().for_each(|(_, weight)| *weight = -*weight);
        Self { constant: (1 << word_bits) - self.constant, max: 1 << word_bits, ..self }
    }

    /// How many bits the sum can have above those of a word.
    pub(super) fn carry_bits(&self, word_bits: u32) -> u32 {
        i128::BITS - (self.max >> word_bits).leading_zeros()
    }

    /// All but the gates.
    pub(super) fn to_lc(&self) -> Lc<F> {
        let mut lc = Lc::from(value_of(self.constant));
        for &(run, sign) in &self.runs {
            for (position, bit) in run.vars().enumerate() {
                lc.push(bit, value_of(i128::from(sign) << position));
            }
        }
        self.limbs.iter().for_each(|&(limb, weight)| lc.push(limb, value_of(weight)));
        lc
    }

    /// The value of that. It wraps if a dishonest prover has left the bound.
    pub(super) fn eval(&self, values: &Values<F>) -> i128 {
        let runs =
            self.runs.iter().map(|&(run, sign)| i128::from(sign) * i128::from(values.run(run)));
        let limbs = self.limbs.iter();
        let limbs = limbs.map(|&(limb, weight)| weight.wrapping_mul(integer_of(values.get(limb))));
        runs.chain(limbs).fold(self.constant, i128::wrapping_add)
    }
}

impl<F> Add for Sum<F> {
    type Output = Self;
    fn add(mut self, mut other: Self) -> Self {
        self.runs.append(&mut other.runs);
        self.limbs.append(&mut other.limbs);
        self.gates.append(&mut other.gates);
        Self { constant: self.constant + other.constant, max: self.max + other.max, ..self }
    }
}

/// The residue of an integer.
pub(super) fn value_of<F: PrimeField>(integer: i128) -> Value<F> {
    i64::try_from(integer).map_or_else(|_| Value::Field(F::from(integer)), Value::Int)
}

/// The low 128 bits of a value.
fn integer_of<F: PrimeField>(value: Value<F>) -> i128 {
    match value {
        Value::Int(integer) => integer.into(),
        Value::Field(element) => {
            let digits = element.into_bigint();
            digits.as_ref().iter().take(2).rev().fold(0, |high, &low| high << 64 | i128::from(low))
        }
    }
}
