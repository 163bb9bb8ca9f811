//! A finite automaton over bytes, from the same function that runs it in the clear.
//!
//! **Relation.** The flags are those of the one run over the bytes, each of which is below 256. The
//! prover gives nothing: every value is a bit of a byte, or a product or a sum of earlier flags.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::{Decoder, Logic, WORD_BYTES, logic};

/// A longer sum becomes one variable, or sums would grow with every byte.
const MAX_TERMS: usize = 3;

/// For each high nibble, a bit for each low one.
type ByteSet = [u16; 16];

/// A start, and the state after each state and byte. There are few states.
#[derive(Clone, Copy)]
pub struct Automaton<'a, S> {
    pub start: S,
    pub step: &'a dyn Fn(S, u8) -> S,
}

/// What a run shows.
pub struct Run<S, F, const MARKS: usize> {
    /// For each mark, whether it holds of the state after each byte.
    pub marks: [Vec<Lc<F>>; MARKS],
    last: Vec<(S, Lc<F>)>,
}

impl<S: Copy, F: PrimeField, const MARKS: usize> Run<S, F, MARKS> {
    /// Whether the state is such a one after all the bytes and some zeros, which must not matter.
    pub fn ends_in(&self, is_it: impl Fn(S) -> bool) -> Lc<F> {
        self.last.iter().filter(|own| is_it(own.0)).map(|own| &own.1).sum()
    }
}

impl<S: Copy + PartialEq> Automaton<'_, S> {
    /// The state after each byte.
    pub fn states(self, bytes: &[u8]) -> Vec<S> {
        let step = |state: &mut S, &byte| {
            *state = (self.step)(*state, byte);
            Some(*state)
        };
        bytes.iter().scan(self.start, step).collect()
    }

    pub fn run<F: PrimeField, const MARKS: usize>(
        self,
        b: &mut Builder<F>,
        bytes: &[Lc<F>],
        marks: [&dyn Fn(S) -> bool; MARKS],
    ) -> Run<S, F, MARKS> {
        let (mut states, mut rows) = (vec![self.start], Vec::new());
        while let Some(&state) = states.get(rows.len()) {
            rows.push(std::array::from_fn(|byte| {
                let next = (self.step)(state, byte as u8);
                states.iter().position(|&own| own == next).unwrap_or_else(|| {
                    states.push(next);
                    states.len() - 1
                })
            }));
        }
        let marks = marks.map(|holds| Vec::from_iter(states.iter().map(|&own| holds(own))));
        let (last, mut flags) = Table::new(&rows).run(b, bytes, &marks);
        let marks = std::array::from_fn(|mark| std::mem::take(&mut flags[mark]));
        Run { marks, last: states.into_iter().zip(last).collect() }
    }
}

/// Most bytes take a state to its *usual* next one, which costs no gate.
struct Table {
    usual: Vec<usize>,
    /// By their bytes, their usual next state and their own, the states that have these edges.
    edges: BTreeMap<(ByteSet, usize, usize), Vec<usize>>,
}

impl Table {
    fn new(rows: &[[usize; 256]]) -> Self {
        let mut table = Self { usual: Vec::new(), edges: BTreeMap::new() };
        for (state, row) in rows.iter().enumerate() {
            let mut sets = vec![ByteSet::default(); rows.len()];
            row.iter()
                .enumerate()
                .for_each(|(byte, &next)| sets[next][byte >> 4] |= 1 << (byte & 15));
            let size = |&next: &usize| sets[next].iter().map(|own| own.count_ones()).sum::<u32>();
            let usual = (0..rows.len()).max_by_key(size).unwrap_or(state);
            for next in (0..rows.len()).filter(|next| *next != usual && size(next) > 0) {
                table.edges.entry((sets[next], usual, next)).or_default().push(state);
            }
            table.usual.push(usual);
        }
        table
    }

    /// The flag of each last state, and those of each mark.
    fn run<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        bytes: &[Lc<F>],
        marks: &[Vec<bool>],
    ) -> (Vec<Lc<F>>, Vec<Vec<Lc<F>>>) {
        let template = b.template("automaton", |b| {
            let mut states =
                Vec::from_iter(self.usual.iter().map(|_| Lc::from(b.input("state", Size::Bit))));
            let bytes =
                Vec::from_iter((0..WORD_BYTES).map(|_| Lc::from(b.input("byte", Size::Small(8)))));
            let mut flags = Vec::<Lc<F>>::new();
            logic(b, |l| {
                for byte in &bytes {
                    states = self.step(l, &states, byte);
                    let flag = |mark: &Vec<bool>| {
                        states.iter().zip(mark).filter(|own| *own.1).map(|own| own.0).sum()
                    };
                    flags.extend(marks.iter().map(flag));
                }
            });
            states.iter().chain(&flags).for_each(|own| b.output("flag", Size::Bit, own));
        });

        let mut states =
            Vec::from_iter((0..self.usual.len()).map(|own| Lc::from(i64::from(own == 0))));
        let mut flags = vec![Vec::new(); marks.len()];
        for chunk in bytes.chunks(WORD_BYTES) {
            let padded =
                chunk.iter().cloned().chain(std::iter::repeat(Lc::zero())).take(WORD_BYTES);
            let inputs = Vec::from_iter(states.into_iter().chain(padded));
            let mut outputs = b.call(template, &inputs).into_iter().map(Lc::from);
            states = outputs.by_ref().take(self.usual.len()).collect();
            let own = outputs.take(chunk.len() * marks.len()).enumerate();
            own.for_each(|(position, flag)| flags[position % marks.len()].push(flag));
        }
        (states, flags)
    }

    fn step<F: PrimeField>(
        &self,
        l: &mut Logic<'_, F>,
        states: &[Lc<F>],
        byte: &Lc<F>,
    ) -> Vec<Lc<F>> {
        let (mut decoder, mut known) = (Decoder::new(l.bits("byte", byte, 8)), BTreeMap::new());
        let mut next = vec![Lc::zero(); states.len()];
        states.iter().zip(&self.usual).for_each(|(state, &usual)| next[usual] += state);
        for (&(set, usual, target), sources) in &self.edges {
            let is_in = known.entry(set).or_insert_with(|| is_in(l, &mut decoder, set));
            let taken = l.and("edge", &sources.iter().map(|&own| &states[own]).sum(), is_in);
            next[target] += &taken;
            next[usual] -= &taken;
        }
        let short =
            |sum: Lc<F>| if sum.terms().len() > MAX_TERMS { l.alias("state", &sum) } else { sum };
        next.into_iter().map(Lc::merged).map(short).collect()
    }
}

/// One gate for each pattern of low nibbles, beside those of the nibbles themselves.
fn is_in<F: PrimeField>(l: &mut Logic<'_, F>, decoder: &mut Decoder<F>, set: ByteSet) -> Lc<F> {
    let mut highs = BTreeMap::<u16, Lc<F>>::new();
    for (nibble, lows) in (0..).zip(set).filter(|own| own.1 != 0) {
        *highs.entry(lows).or_default() += decoder.span(l, 4, 4, nibble);
    }
    let with_lows = |(lows, high): (u16, Lc<F>)| {
        let is_most = lows.count_ones() > 8;
        let listed = (0..16).filter(|nibble| (lows >> nibble & 1 == 1) != is_most);
        let listed: Lc<F> = listed.map(|nibble| decoder.span(l, 0, 4, nibble)).sum();
        l.and("class", &high, &if is_most { -listed + 1 } else { listed })
    };
    highs.into_iter().map(with_lows).sum()
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::P256Base as F;

    use super::*;

    #[test]
    fn a_run_is_the_plain_one_on_every_byte_and_leaves_the_prover_no_choice() {
        let step = |state: u8, byte: u8| match byte {
            0 => state,
            b'a'..=b'z' | 0xf0.. => (state + 1) % 5,
            _ => (state * (byte % 3) + u8::from(byte.is_multiple_of(41))) % 5,
        };
        let automaton = Automaton { start: 2, step: &step };
        let text = Vec::from_iter((0..512u32).map(|own| (own * 77 + own / 256) as u8));
        let mut b = Builder::<F>::new();
        let vars = Vec::from_iter(text.iter().map(|_| b.secret("text", Size::Small(8))));
        let bytes = Vec::from_iter(vars.iter().map(|&own| Lc::from(own)));
        let run = automaton.run(&mut b, &bytes, [&|own| own % 2 == 1, &|own| own > 2]);
        let states = automaton.states(&text);
        for (position, &state) in states.iter().enumerate() {
            b.enforce_equal("is odd", &run.marks[0][position], i64::from(state % 2));
            b.enforce_equal("is large", &run.marks[1][position], i64::from(state > 2));
        }
        b.enforce_equal("is last", run.ends_in(|own| own == states[511]), 1);
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        vars.iter().zip(&text).for_each(|(&var, &byte)| inputs.set(var, i64::from(byte)));
        assert_eq!(circuit.failures(inputs.clone()).unwrap(), []);

        for name in ["automaton/byte", "pair", "nibble", "class", "edge", "state", "flag"] {
            let wires = circuit.wires(name);
            let is_noticed = |&wire| {
                let mut inputs = inputs.clone();
                inputs.forge(wire, |honest| honest + F::from(2));
                !circuit.failures(inputs).unwrap().is_empty()
            };
            assert!(
                wires.len() > 30 && wires.iter().step_by(wires.len() / 7).all(is_noticed),
                "{name}"
            );
        }
    }
}
