//! The sum-check's first six rounds, over the 32 positions of a word and the two gates of a row.
//!
//! Only the gates' products depend on these variables. The first three rounds are answered from one
//! pass over machine integers: a product is cubic in each variable, so a byte is extended to the
//! grid `{0, 1, −1, ∞}³`. In the next three, an operand is a sum of table entries, one for each of
//! its bytes.

use std::array::from_fn;
use std::sync::LazyLock;

use heirloom_curves::{Field256, sum_of_cubics};
use heirloom_r1cs::{Circuit, Operation, Witness};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::field_rows::{FieldRows, Run, add, line};
use crate::eq::eq_table;
use crate::layout::{Layout, PINNING_PLACES};
use crate::lazy::{LazySum, Weight};

pub(crate) const GATE_ROUNDS: usize = 6;
/// The sum of a row's 64 weights `2^i`, which `eq` divides them by.
pub(crate) const GATE_SCALE: u64 = 2 * u32::MAX as u64;
const BYTE_ROUNDS: usize = 3;
const POINTS: usize = 4usize.pow(BYTE_ROUNDS as u32);
/// On the grid a sign is at most 27, so a row is below `2 · 2·27³ · 2^25 < 2^42`, and this many
/// fit a lazy sum.
const LONGEST_RUN: usize = 1 << 10;
/// The pairs that are summed at once. They stay in the first-level cache.
const BATCH: usize = 64;

/// The `τ` for which `eq(τ, ·)` weighs position `i` of either gate as `2^i`, up to the scale.
pub(crate) fn gate_tau<F: Field256>() -> [F; GATE_ROUNDS] {
    [2, 1 << 2, 1 << 4, 1 << 8, 1 << 16, 1].map(|ratio: u64| F::from(ratio) / F::from(ratio + 1))
}

/// The operands of consecutive gate rows in one instance.
struct WordRun<F> {
    region: usize,
    /// The first row's position among those of its region.
    first: usize,
    /// Its index in the whole sum-check.
    start: usize,
    of_instance: F,
    words: Zeroizing<Vec<[[u32; 3]; 2]>>,
}

/// The operations of a region's gate rows, and their weights in `eq(τ, ·)`.
type Weighted<F> = (Vec<[Operation; 2]>, Vec<F>);

pub(super) struct GateRows<F> {
    regions: Vec<Weighted<F>>,
    runs: Vec<WordRun<F>>,
}

impl<F: Field256> GateRows<F> {
    pub(super) fn new(
        circuit: &Circuit<F>,
        layout: &Layout,
        witness: &Witness<F>,
        tau: &[F],
    ) -> Self {
        let (mut regions, mut runs) = (Vec::new(), Vec::new());
        for region in layout.regions.iter().filter(|region| !region.gate_rows.is_empty()) {
            let (rows, (by_place, by_instance)) =
                (circuit.blocks()[region.block].gate_rows(), region.weights(tau, 0));
            let (position, by_instance) = (regions.len(), &by_instance);
            let instances = witness.instances(region.block).par_iter().enumerate();
            runs.par_extend(instances.flat_map_iter(|(instance, values)| {
                (0..).step_by(LONGEST_RUN).zip(rows.chunks(LONGEST_RUN)).map(
                    move |(first, rows)| {
                        let words = rows.iter().map(|(_, gates)| {
                            gates.each_ref().map(|gate| gate.operands.map(|own| own.word(values)))
                        });
                        WordRun {
                            region: position,
                            first,
                            start: region.start(instance) + region.gate_start() + first,
                            of_instance: by_instance[instance],
                            words: Zeroizing::new(words.collect()),
                        }
                    },
                )
            }));
            let operations = rows.iter().map(|(_, gates)| gates.map(|gate| gate.operation));
            regions.push((operations.collect(), by_place[region.gate_start()..].to_vec()));
        }
        Self { regions, runs }
    }

    /// Runs the six rounds, giving `round` its `τ` and the coefficients `c₀`, `c₂` and `c₃` to get
    /// `r`. Returns `x`, `y`, `z` and `c / K` of every row that has them.
    pub(super) fn prove(
        &self,
        layout: &Layout,
        mut round: impl FnMut(F, [F; 3]) -> F,
    ) -> FieldRows<F, 4> {
        let (tau, mut grid) = (gate_tau::<F>(), self.grid());
        // The rest of the sum, `a·b − c`, is the constant that makes the whole zero.
        let rest = -weigh(&grid, &tau[..BYTE_ROUNDS])[0];
        let mut point = Vec::new();
        for variable in 0..BYTE_ROUNDS {
            let t = weigh(&grid, &tau[variable + 1..BYTE_ROUNDS]);
            let r = round(tau[variable], [t[0] + rest, t[2], t[3]]);
            let at_r = |c: &[F]| c[0] + r * (c[1] + r * (c[2] + r * c[3]));
            grid = Zeroizing::new(grid.chunks(4).map(at_r).collect());
            point.push(r);
        }
        let mut tables = vec![byte_table(&point)];
        for variable in BYTE_ROUNDS..GATE_ROUNDS - 1 {
            let [c0, c2, c3] = self.polynomial(&tables, &tau[variable + 1..]);
            let r = round(tau[variable], [c0 + rest, c2, c3]);
            let scaled =
                |by: F| tables.iter().map(move |table| table.map(|entry| entry.times(&by)));
            tables = scaled(F::ONE - r).chain(scaled(r)).collect();
        }
        let [c0, c2, c3] = self.polynomial(&tables, &[]);
        self.bind(layout, &tables, round(tau[GATE_ROUNDS - 1], [c0 + rest, c2, c3]))
    }

    /// The coefficients of the sum as a polynomial in the first three variables, numbered in base 4.
    fn grid(&self) -> Zeroizing<Vec<F>> {
        let lazy = |(_, weights): &Weighted<F>| Vec::from_iter(Weight::all(weights, F::ONE));
        let weights = Vec::from_iter(self.regions.iter().map(lazy));
        let of_run = |run: &WordRun<F>| {
            let mut sums = [LazySum::default(); POINTS];
            let rows = run.words.iter().zip(&self.regions[run.region].0[run.first..]);
            for ((words, &operations), weight) in rows.zip(&weights[run.region][run.first..]) {
                let values = row_on_grid(operations, words);
                sums.iter_mut().zip(values).for_each(|(sum, value)| sum.add(weight, value));
            }
            sums.map(|sum| sum.reduce::<F>() * run.of_instance)
        };
        let values = self.runs.par_iter().map(of_run).reduce(|| [F::ZERO; POINTS], add);
        // The other variables had their weights as integers; these three are still to be divided.
        let mut grid = Zeroizing::new(values.map(|value| value * F::from(u8::MAX)).to_vec());
        let half = -F::from(F::MODULUS_MINUS_ONE_DIV_TWO);
        for stride in [1, 4, 16] {
            for first in (0..POINTS).filter(|point| point / stride % 4 == 0) {
                let [c0, at_one, at_minus_one, c3] = from_fn(|k| grid[first + k * stride]);
                grid[first + stride] = (at_one - at_minus_one) * half - c3;
                grid[first + 2 * stride] = (at_one + at_minus_one) * half - c0;
            }
        }
        grid
    }

    /// One round from `tables`, with `tau` for the gates' later variables.
    fn polynomial(&self, tables: &[[F; 256]], tau: &[F]) -> [F; 3] {
        let by_pair = eq_table(tau, GATE_SCALE.into(), 1 << tau.len());
        let by_row_and_pair = |(_, by_row): &Weighted<F>| {
            Vec::from_iter(
                by_row.iter().flat_map(|&row| by_pair.iter().map(move |own| row.times(own))),
            )
        };
        let weights = Vec::from_iter(self.regions.iter().map(by_row_and_pair));
        let of_run = |run: &WordRun<F>| {
            let rows = run.words.iter().zip(&self.regions[run.region].0[run.first..]);
            let weights = weights[run.region].chunks(by_pair.len()).skip(run.first);
            let (mut sum, mut terms) = ([F::ZERO; 3], Zeroizing::new(Vec::with_capacity(BATCH)));
            for ((words, &operations), weights) in rows.zip(weights) {
                for (pair, &weight) in weights.iter().enumerate() {
                    let low = factors(tables, operations, words, 2 * pair);
                    terms.push(([low, factors(tables, operations, words, 2 * pair + 1)], weight));
                }
                if terms.len() == BATCH {
                    sum = add(sum, sum_of_cubics(&terms));
                    terms.clear();
                }
            }
            add(sum, sum_of_cubics(&terms)).map(|sum| sum * run.of_instance)
        };
        self.runs.par_iter().map(of_run).reduce(|| [F::ZERO; 3], add)
    }

    /// Fixes the choice of gate at `r`, and adds the rows that pin the pads' products.
    fn bind(&self, layout: &Layout, tables: &[[F; 256]], r: F) -> FieldRows<F, 4> {
        let per_scale = Vec::from_iter(Weight::all(&[F::ONE / F::from(GATE_SCALE)], F::ONE));
        let of_run = |run: &WordRun<F>| {
            let rows = run.words.iter().zip(&self.regions[run.region].0[run.first..]);
            let rows = rows.map(|(words, &operations)| {
                let low = factors(tables, operations, words, 0);
                let [x, y, z] = line(low, &factors(tables, operations, words, 1), &r);
                let mut c = LazySum::default();
                (0..2)
                    .for_each(|gate| c.add(&per_scale[0], products(operations[gate], words[gate])));
                [x, y, z, c.reduce()]
            });
            Run { start: run.start, rows: Zeroizing::new(rows.collect()) }
        };
        let mut runs: Vec<_> = self.runs.par_iter().map(of_run).collect();
        runs.extend(layout.regions.iter().filter(|region| region.block == 0).map(|root| {
            let rows = (0..PINNING_PLACES - 1).map(|row| from_fn(|k| F::from(k == row)));
            Run { start: root.start(0) + root.spare_start(), rows: Zeroizing::new(rows.collect()) }
        }));
        FieldRows::new(runs)
    }
}

/// The factors at one of a row's entries, each of which covers a byte for each table.
#[inline(always)]
fn factors<F: Field256>(
    tables: &[[F; 256]],
    operations: [Operation; 2],
    words: &[[u32; 3]; 2],
    entry: usize,
) -> [F; 3] {
    let (gate, first) = (entry * tables.len() / 4, entry * tables.len() % 4);
    let [x, y, z] = words[gate];
    let shift = 8 * first;
    let signs =
        [operand(tables, x >> shift), operand(tables, y >> shift), operand(tables, z >> shift)];
    operations[gate].factors(signs, F::ONE)
}

#[inline(always)]
fn operand<F: Field256>(tables: &[[F; 256]], word: u32) -> F {
    let mut sum = tables[0][usize::from(word as u8)];
    for (table, byte) in tables[1..].iter().zip(&word.to_le_bytes()[1..]) {
        sum += table[usize::from(*byte)];
    }
    sum
}

/// `Σ 2^i · product`. A product of signs is the sign of an exclusive or.
fn products(operation: Operation, [x, y, z]: [u32; 3]) -> i64 {
    let signs = |word: u32| i64::from(u32::MAX) - 2 * i64::from(word);
    match operation {
        Operation::Xor => 2 * signs(x ^ y ^ z),
        Operation::Majority => -signs(x ^ y ^ z),
        Operation::Choice => signs(x ^ z) - signs(x ^ y),
    }
}

/// Each byte's signs, extended to `point`.
fn byte_table<F: Field256>(point: &[F]) -> [F; 256] {
    let (weights, mut table) = (eq_table(point, F::from(2u8), 8), [F::ONE; 256]);
    for byte in 1..256usize {
        table[byte] = table[byte & (byte - 1)] - weights[byte.trailing_zeros() as usize];
    }
    table
}

/// Sums the last variables out of a polynomial's coefficients, with the weights `1 − τ` and `τ`.
fn weigh<F: Field256>(coefficients: &[F], tau: &[F]) -> Zeroizing<Vec<F>> {
    tau.iter().rev().fold(Zeroizing::new(coefficients.to_vec()), |all, &tau| {
        let quarter = all.len() / 4;
        let weighed = |at| all[at] + tau * (1..4).map(|k| all[at + k * quarter]).sum::<F>();
        Zeroizing::new((0..quarter).map(weighed).collect())
    })
}

/// Each byte's signs on the grid.
static ON_GRID: LazyLock<Vec<[i16; POINTS]>> = LazyLock::new(|| {
    const FROM_LINE: [[i16; 2]; 4] = [[1, 0], [0, 1], [2, -1], [-1, 1]];
    let at = |byte: usize, point: usize| -> i16 {
        let factor = |bit: usize, k: usize| FROM_LINE[point >> (2 * k) & 3][bit >> k & 1];
        let sign = |bit: usize| 1 - 2 * (byte >> bit & 1) as i16;
        (0..8).map(|bit| sign(bit) * factor(bit, 0) * factor(bit, 1) * factor(bit, 2)).sum()
    };
    (0..256).map(|byte| from_fn(|point| at(byte, point))).collect()
});

/// Both gates' products on the grid, with byte `k` weighed by `256^k`.
#[inline]
fn row_on_grid(operations: [Operation; 2], words: &[[u32; 3]; 2]) -> [i64; POINTS] {
    let table = &ON_GRID[..256];
    // The constant factor of a choice is a line of height one, whose leading coefficient is zero.
    let one = &table[0];
    let mut halves = [[0i32; POINTS]; 2];
    for (operation, operands) in operations.into_iter().zip(words) {
        for byte in 0..4 {
            let [x, y, z] = operands.map(|word| &table[usize::from((word >> (8 * byte)) as u8)]);
            let (sums, weight) = (&mut halves[byte / 2], 1i16 << (8 * (byte % 2)));
            let mut accumulate = |operation: Operation| {
                for point in 0..POINTS {
                    let [x, y, z] = operation.factors([x[point], y[point], z[point]], one[point]);
                    sums[point] += i32::from(x * y) * i32::from(z * weight);
                }
            };
            // With the operation a constant, each loop becomes vector instructions.
            match operation {
                Operation::Xor => accumulate(Operation::Xor),
                Operation::Majority => accumulate(Operation::Majority),
                Operation::Choice => accumulate(Operation::Choice),
            }
        }
    }
    from_fn(|point| i64::from(halves[0][point]) + (i64::from(halves[1][point]) << 16))
}
