//! The matrices at the outer sum-check's point, as one linear functional on the folded witness.

use std::array::from_fn;

use heirloom_curves::{Field256, Group};
use heirloom_r1cs::{Block, Circuit, GATE_BITS, Operation, Role, Value};
use rayon::prelude::*;

use crate::Dorian;
use crate::claim::{SIDES, side_weights};
use crate::eq::{dot, eq_table};
use crate::layout::{Layout, Region};
use crate::lazy::{LazySum, Weight};

/// One block's three matrices, stored by variable.
pub(crate) struct Transposed<F> {
    /// The slot of each boolean row. They have the first places.
    bits: Vec<u32>,
    /// The place and the side of each other row's sides that have an integer.
    sides: Vec<(u32, u8)>,
    /// For each slot, the end of its entries in `integers`.
    ends: Vec<usize>,
    /// A position in `sides`, and the coefficient.
    integers: Vec<(u32, i64)>,
    /// The slot, place, side and coefficient of each entry too large for a lazy sum.
    others: Vec<(u32, u32, u8, F)>,
}

impl<F: Field256> Transposed<F> {
    pub(crate) fn all(circuit: &Circuit<F>, layout: &Layout) -> Vec<Self> {
        layout.regions.par_iter().map(|region| Self::new(circuit, region)).collect()
    }

    fn new(circuit: &Circuit<F>, region: &Region) -> Self {
        let block = &circuit.blocks()[region.block];
        let mut magnitudes = vec![0u64; block.slots().len()];
        let mut ends = vec![0; block.slots().len()];
        let (mut unsorted, mut others) = (Vec::new(), Vec::new());
        let (mut rows, mut sides) = (region.placed_rows(), Vec::new());
        let booleans = rows.by_ref().take(region.booleans);
        let bits = booleans.map(|(_, row)| block.matrices()[0].row(row)[0].slot).collect();
        for (place, row) in rows {
            for (side, matrix) in block.matrices().iter().enumerate() {
                for term in matrix.row(row) {
                    let magnitude = &mut magnitudes[term.slot as usize];
                    match block.coefficients()[term.coefficient as usize] {
                        Value::Int(factor) if *magnitude + factor.unsigned_abs() < 1 << 63 => {
                            *magnitude += factor.unsigned_abs();
                            ends[term.slot as usize] += 1;
                            if sides.last() != Some(&(place as u32, side as u8)) {
                                sides.push((place as u32, side as u8));
                            }
                            unsorted.push((term.slot, sides.len() as u32 - 1, factor));
                        }
                        factor => {
                            others.push((term.slot, place as u32, side as u8, factor.to_field()))
                        }
                    }
                }
            }
        }
        // A counting sort: each count becomes its slot's start, and has moved to its end once filled.
        let mut total = 0;
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        let mut integers = vec![(0, 0); total];
        for (slot, weight, factor) in unsorted {
            integers[ends[slot as usize]] = (weight, factor);
            ends[slot as usize] += 1;
        }
        Self { bits, sides, ends, integers, others }
    }

    /// For each slot, `Σ by_place[place] · (A + ρB + ρ²C)[place, slot]`.
    fn combine(&self, by_place: &[F], rho: F) -> Vec<F> {
        let sides = [F::ONE, rho, rho.square()];
        let scaled = sides.map(|side| side * Weight::scale::<F>());
        let weight = |&(place, side): &(u32, u8)| {
            Weight::of_scaled(by_place[place as usize].times(&scaled[usize::from(side)]))
        };
        let weights: Vec<_> = self.sides.par_iter().with_min_len(1024).map(weight).collect();
        let of_slot = |slot: usize| {
            let start = slot.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            if start == self.ends[slot] {
                return F::ZERO;
            }
            let mut sum = LazySum::default();
            for &(weight, factor) in &self.integers[start..self.ends[slot]] {
                sum.add(&weights[weight as usize], factor);
            }
            sum.reduce()
        };
        let mut combined: Vec<F> =
            (0..self.ends.len()).into_par_iter().with_min_len(1024).map(of_slot).collect();
        let all_sides: F = sides.iter().sum();
        for (&slot, weight) in self.bits.iter().zip(by_place) {
            combined[slot as usize] += weight.times(&all_sides);
        }
        for entries in self.others.chunk_by(|left, right| (left.1, left.2) == (right.1, right.2)) {
            let weight = by_place[entries[0].1 as usize] * sides[usize::from(entries[0].2)];
            entries
                .iter()
                .for_each(|&(slot, _, _, factor)| combined[slot as usize] += weight.times(&factor));
        }
        combined
    }
}

/// `a + ρ·b + … + ρ⁵·z = constant + ⟨matrix, folded witness⟩`.
pub(crate) struct Functional<F> {
    /// What the constant one, the public inputs and the challenges contribute.
    pub(crate) constant: F,
    /// The folded rows, one after another.
    pub(crate) matrix: Vec<F>,
    /// For each region, the weights with which its instances are folded.
    pub(crate) instances: Vec<Vec<F>>,
}

impl<G: Group> Dorian<G> {
    /// `point` has the gates' variables and then the rows'. Version 1 had none for gates.
    pub(crate) fn functional(
        &self,
        point: &[G::Scalar],
        rho: G::Scalar,
        public_inputs: &[G::Scalar],
        challenges: &[G::Scalar],
    ) -> Functional<G::Scalar> {
        let _span = crate::phase!("matrices");
        let known = [public_inputs, challenges];
        Functional::new(&self.circuit, &self.layout, self.transposed(), point, rho, known)
    }
}

/// Adds `ρ³·x + ρ⁴·y + ρ⁵·z` of a region's gates to the weights of its slots.
fn add_gates<F: Field256>(
    by_slot: &mut [F],
    (block, region): (&Block<F>, &Region),
    (by_lane, by_place): (&[F], &[F]),
    sides: &[F],
) {
    // The rows that pin the pads' products have one factor each.
    by_slot[0] += dot(sides, &by_place[region.spare_start()..]);
    let by_gate = by_lane.chunks(GATE_BITS as usize).map(|own| (own, own.iter().sum::<F>()));
    let by_gate = Vec::from_iter(by_gate);
    // For each operation, the weight of the constant and of each operand. A sign is `1 − 2·bit`.
    let by_operation = [Operation::Xor, Operation::Majority, Operation::Choice].map(|operation| {
        let weigh = |signs, one| dot(sides, &operation.factors(signs, one));
        let of_bit = |k| -weigh(from_fn(|own| F::from(own == k)), F::ZERO).double();
        (weigh([F::ONE; 3], F::ONE), from_fn::<_, 3, _>(of_bit))
    });
    for ((_, gates), of_row) in block.gate_rows().iter().zip(&by_place[region.gate_start()..]) {
        for (gate, &(by_position, total)) in gates.iter().zip(&by_gate) {
            let (constant, by_operand) = by_operation[gate.operation as usize];
            by_slot[0] += total * constant * of_row;
            for (operand, of_operand) in gate.operands.iter().zip(by_operand) {
                let of_operand = of_operand.times(of_row);
                for (position, weight) in (0..).zip(by_position) {
                    if let Some(slot) = operand.slot(position) {
                        by_slot[slot] += of_operand.times(weight);
                    }
                }
            }
        }
    }
}

impl<F: Field256> Functional<F> {
    fn new(
        circuit: &Circuit<F>,
        layout: &Layout,
        transposed: &[Transposed<F>],
        point: &[F],
        rho: F,
        [public_inputs, challenges]: [&[F]; 2],
    ) -> Self {
        let (lanes, point) = point.split_at(point.len() - layout.outer_rounds);
        let (by_lane, sides) = (eq_table(lanes, F::ONE, 1 << lanes.len()), side_weights(rho));
        let mut by_block = vec![Vec::new(); circuit.blocks().len()];
        let mut instances = Vec::new();
        for (region, matrices) in layout.regions.iter().zip(transposed) {
            let (by_place, by_instance) = region.weights(point, 0);
            by_block[region.block] = matrices.combine(&by_place, rho);
            if !lanes.is_empty() {
                let own = (&circuit.blocks()[region.block], region);
                let weights = (&by_lane[..], &by_place[..]);
                add_gates(&mut by_block[region.block], own, weights, &sides[SIDES / 2..]);
            }
            instances.push(by_instance);
        }

        // A port's weight passes to the root variables that each instance binds it to.
        for (region, by_instance) in layout.regions.iter().zip(&instances) {
            for port in circuit.blocks()[region.block].ports() {
                let of_port = by_block[region.block][port.slot()];
                for (instance, &of_instance) in by_instance.iter().enumerate() {
                    let weight = of_port.times(&of_instance);
                    for (slot, factor) in port.binding(instance) {
                        by_block[0][slot] += match factor {
                            Value::Int(1) => weight,
                            factor => weight.times(&factor.to_field()),
                        };
                    }
                }
            }
        }

        let mut constant = F::ZERO;
        for (region, by_instance) in layout.regions.iter().zip(&instances) {
            let slots = circuit.blocks()[region.block].slots().iter().zip(&by_block[region.block]);
            let known = slots.filter_map(|(slot, &weight)| match slot.role {
                Role::One => Some(weight),
                Role::Public(number) => Some(weight * public_inputs[number as usize]),
                Role::Challenge(number) => Some(weight * challenges[number as usize]),
                Role::Port | Role::Private(_) => None,
            });
            constant += known.sum::<F>() * by_instance.iter().sum::<F>();
        }

        let mut matrix = Vec::with_capacity(layout.folded_rows() * layout.width);
        for segment in &layout.segments {
            matrix.extend(segment.slots.iter().map(|&slot| by_block[segment.block][slot as usize]));
            matrix.resize(matrix.len().next_multiple_of(layout.width), F::ZERO);
        }
        matrix.resize(layout.folded_rows() * layout.width, F::ZERO);
        Self { constant, matrix, instances }
    }
}
