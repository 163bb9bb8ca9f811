//! Computes `a` and `b` for every constraint.

use heirloom_curves::Field256;
use heirloom_r1cs::{Block, Circuit, Value, Values, Witness};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::Evaluated;
use super::boolean_rows::BooleanRun;
use super::field_rows::{FieldRows, Run};
use super::integer_rows::{IntegerRows, IntegerRun, LONGEST_RUN};
use crate::layout::{GROUP, Layout, Region, bound};

/// The general rows evaluated as one parallel task.
const GENERAL_RUN: usize = 1 << 10;

/// The `A` and `B` sides of some rows, alternating, with coefficients of type `T`.
struct Program<T> {
    terms: Vec<(u32, T)>,
    /// Where each side begins, and lastly where the final one ends.
    starts: Vec<u32>,
}

impl<T> Program<T> {
    fn new<F: Field256>(block: &Block<F>, rows: &[u32], convert: impl Fn(Value<F>) -> T) -> Self {
        let mut program = Self { terms: Vec::new(), starts: vec![0] };
        for &row in rows {
            for matrix in &block.matrices()[..2] {
                let terms = matrix.row(row as usize).iter();
                let factor = |number: u32| convert(block.coefficients()[number as usize]);
                program.terms.extend(terms.map(|term| (term.slot, factor(term.coefficient))));
                program.starts.push(program.terms.len() as u32);
            }
        }
        program
    }

    fn rows(&self) -> usize {
        self.starts.len() / 2
    }

    /// The two sides of at most `count` rows from `first` on.
    fn sides(&self, first: usize, count: usize) -> impl Iterator<Item = [&[(u32, T)]; 2]> {
        let starts = self.starts[2 * first..].windows(3).step_by(2).take(count);
        starts.map(|at| [0, 1].map(|side| &self.terms[at[side] as usize..at[side + 1] as usize]))
    }
}

struct RegionPrograms<F> {
    /// The slots of the boolean rows that fill whole groups. The other small rows follow.
    bits: Vec<u32>,
    small: Program<i32>,
    general: Program<Factor<F>>,
    /// The largest magnitude of each slot for which the small rows stay small.
    bounds: Vec<u64>,
}

#[derive(Clone, Copy)]
enum Factor<F> {
    One,
    MinusOne,
    Other(F),
}

pub(crate) struct RowPrograms<F>(Vec<RegionPrograms<F>>);

impl<F: Field256> RowPrograms<F> {
    pub(crate) fn new(circuit: &Circuit<F>, layout: &Layout) -> Self {
        let compile = |region: &Region| {
            let block = &circuit.blocks()[region.block];
            let small = |factor: Value<F>| factor.to_int().unwrap_or_default() as i32;
            let general = |factor| match factor {
                Value::Int(1) => Factor::One,
                Value::Int(-1) => Factor::MinusOne,
                other => Factor::Other(other.to_field()),
            };
            let (booleans, others) = region.small_rows.split_at(region.booleans / GROUP * GROUP);
            let slot = |&row: &u32| block.matrices()[0].row(row as usize)[0].slot;
            RegionPrograms {
                bits: booleans.iter().map(slot).collect(),
                small: Program::new(block, others, small),
                general: Program::new(block, &region.general_rows, general),
                bounds: block
                    .slots()
                    .iter()
                    .map(|slot| bound(slot.size).unwrap_or(u64::MAX))
                    .collect(),
            }
        };
        Self(layout.regions.par_iter().map(compile).collect())
    }

    pub(super) fn evaluate(&self, layout: &Layout, witness: &Witness<F>) -> Evaluated<F> {
        let instances = layout.regions.par_iter().zip(&self.0).enumerate().flat_map(
            |(position, (region, programs))| {
                witness.instances(region.block).par_iter().enumerate().map(
                    move |(instance, values)| {
                        let booleans = programs.booleans(position, region, instance, values);
                        (booleans, programs.evaluate(position, region, instance, values))
                    },
                )
            },
        );
        let (booleans, (integers, fields)): (Vec<_>, (Vec<_>, Vec<_>)) = instances.unzip();
        (
            booleans.into_iter().filter(|run: &BooleanRun| !run.groups.is_empty()).collect(),
            IntegerRows(integers.into_iter().flatten().collect()),
            FieldRows::new(fields.into_iter().flatten().collect()),
        )
    }
}

impl<F: Field256> RegionPrograms<F> {
    /// Only the lowest bit is read. If a value has others, the inner sum-check fails as it should.
    fn booleans(
        &self,
        position: usize,
        region: &Region,
        instance: usize,
        values: &Values<F>,
    ) -> BooleanRun {
        let bit = |byte: u8, &slot: &u32| byte << 1 | values.integers()[slot as usize] as u8 & 1;
        let byte = |slots: &[u32]| slots.iter().rev().fold(0, bit);
        let groups = self.bits.chunks_exact(GROUP).map(|own| [byte(&own[..8]), byte(&own[8..])]);
        let (start, groups) = (region.start(instance), Zeroizing::new(groups.collect()));
        BooleanRun { region: position, instance, start, groups }
    }

    fn evaluate(
        &self,
        position: usize,
        region: &Region,
        instance: usize,
        values: &Values<F>,
    ) -> (Vec<IntegerRun>, Vec<Run<F, 3>>) {
        let (start, integers) = (region.start(instance), values.integers());
        let within_bounds =
            integers.iter().zip(&self.bounds).all(|(value, &bound)| value.unsigned_abs() <= bound);
        let element = |slot: u32| values.at(slot as usize).to_field();
        let general = |&(slot, factor): &(u32, Factor<F>)| match (integers[slot as usize], factor) {
            (0, _) => F::ZERO,
            (1, Factor::One) => F::ONE,
            (1, Factor::Other(factor)) => factor,
            (_, Factor::One) => element(slot),
            (_, Factor::MinusOne) => -element(slot),
            (_, Factor::Other(factor)) => factor.times(&element(slot)),
        };
        let mut runs = field_runs(&self.general, start + region.general_start(), general);
        if !within_bounds {
            // A size is only a promise. Where it is broken, the small rows take the field path.
            let small = |&(slot, factor): &(u32, i32)| F::from(factor) * element(slot);
            runs.extend(field_runs(&self.small, start + self.bits.len(), small));
            return (Vec::new(), runs);
        }

        let integer_run = |first: usize| {
            let count = LONGEST_RUN.min(self.small.rows() - first);
            let term = |&(slot, factor): &(u32, i32)| factor * integers[slot as usize] as i32;
            let mut rows = Zeroizing::new(vec![[0; 2]; count.next_multiple_of(GROUP)]);
            let ends = &self.small.starts[2 * first..=2 * (first + count)];
            // One pass over all terms, and a side is the difference of two running totals. A loop
            // for each would be mispredicted at its end.
            let mut totals = Zeroizing::new(vec![0i32; (ends[2 * count] - ends[0]) as usize + 1]);
            let mut total = 0i32;
            for (own, next) in totals[1..].iter_mut().zip(&self.small.terms[ends[0] as usize..]) {
                total = total.wrapping_add(term(next));
                *own = total;
            }
            let at = |end: u32| totals[(end - ends[0]) as usize];
            for (side, ends) in rows.as_flattened_mut().iter_mut().zip(ends.windows(2)) {
                *side = at(ends[1]).wrapping_sub(at(ends[0]));
            }
            let place = self.bits.len() + first;
            IntegerRun { region: position, instance, place, start: start + place, rows }
        };
        (
            (0..self.small.rows()).into_par_iter().step_by(LONGEST_RUN).map(integer_run).collect(),
            runs,
        )
    }
}

fn field_runs<F: Field256, T: Sync>(
    program: &Program<T>,
    start: usize,
    term: impl Fn(&(u32, T)) -> F + Sync,
) -> Vec<Run<F, 3>> {
    let run = |first: usize| {
        let mut rows = Zeroizing::new(Vec::with_capacity(GENERAL_RUN.min(program.rows() - first)));
        for sides in program.sides(first, GENERAL_RUN) {
            let [a, b]: [F; 2] = sides.map(|terms| terms.iter().map(&term).sum());
            rows.push([a, b, a * b]);
        }
        Run { start: start + first, rows }
    };
    (0..program.rows()).into_par_iter().step_by(GENERAL_RUN).map(run).collect()
}
