//! The matrices at the outer sum-check's point, as one linear functional on the folded witness.

use heirloom_curves::{Field256, Group};
use heirloom_r1cs::{Circuit, Role, Value};
use rayon::prelude::*;

use crate::Dorian;
use crate::layout::{Layout, Region};
use crate::lazy::{LazySum, Weight};

/// One block's three matrices, stored by variable.
pub(crate) struct Transposed<F> {
    /// For each slot, the end of its entries in `integers`.
    ends: Vec<usize>,
    /// `side · places + place`, and the coefficient.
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
        for (place, row) in region.placed_rows() {
            for (side, matrix) in block.matrices().iter().enumerate() {
                for term in matrix.row(row) {
                    let magnitude = &mut magnitudes[term.slot as usize];
                    match block.coefficients()[term.coefficient as usize] {
                        Value::Int(factor) if *magnitude + factor.unsigned_abs() < 1 << 63 => {
                            *magnitude += factor.unsigned_abs();
                            ends[term.slot as usize] += 1;
                            unsorted.push((
                                term.slot,
                                (side * region.places() + place) as u32,
                                factor,
                            ));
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
        Self { ends, integers, others }
    }

    /// For each slot, `Σ by_place[place] · (A + ρB + ρ²C)[place, slot]`.
    fn combine(&self, by_place: &[F], rho: F) -> Vec<F> {
        let sides = [F::ONE, rho, rho.square()];
        let mut weights = Vec::with_capacity(3 * by_place.len());
        sides.iter().for_each(|&side| weights.extend(Weight::all(by_place, side)));
        let of_slot = |slot: usize| {
            let start = slot.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            let mut sum = LazySum::default();
            for &(weight, factor) in &self.integers[start..self.ends[slot]] {
                sum.add(&weights[weight as usize], factor);
            }
            sum.reduce()
        };
        let mut combined: Vec<F> =
            (0..self.ends.len()).into_par_iter().with_min_len(1024).map(of_slot).collect();
        for entries in self.others.chunk_by(|left, right| (left.1, left.2) == (right.1, right.2)) {
            let weight = by_place[entries[0].1 as usize] * sides[usize::from(entries[0].2)];
            entries
                .iter()
                .for_each(|&(slot, _, _, factor)| combined[slot as usize] += weight * factor);
        }
        combined
    }
}

/// `a + ρ·b + ρ²·c = constant + ⟨matrix, folded witness⟩`.
pub(crate) struct Functional<F> {
    /// What the constant one, the public inputs and the challenges contribute.
    pub(crate) constant: F,
    /// The folded rows, one after another.
    pub(crate) matrix: Vec<F>,
    /// For each region, the weights with which its instances are folded.
    pub(crate) instances: Vec<Vec<F>>,
}

impl<G: Group> Dorian<G> {
    pub(crate) fn functional(
        &self,
        point: &[G::Scalar],
        rho: G::Scalar,
        public_inputs: &[G::Scalar],
        challenges: &[G::Scalar],
    ) -> Functional<G::Scalar> {
        let _span = crate::phase!("matrices");
        let transposed = self.transposed();
        Functional::new(
            &self.circuit,
            &self.layout,
            transposed,
            point,
            rho,
            [public_inputs, challenges],
        )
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
        let mut by_block = vec![Vec::new(); circuit.blocks().len()];
        let mut instances = Vec::new();
        for (region, matrices) in layout.regions.iter().zip(transposed) {
            let (by_place, by_instance) = region.weights(point, 0);
            by_block[region.block] = matrices.combine(&by_place, rho);
            instances.push(by_instance);
        }

        // A port's weight passes to the root variables that each instance binds it to.
        for (region, by_instance) in layout.regions.iter().zip(&instances) {
            for port in circuit.blocks()[region.block].ports() {
                let of_port = by_block[region.block][port.slot()];
                for (instance, &of_instance) in by_instance.iter().enumerate() {
                    let weight = Value::Field(of_port * of_instance);
                    for (slot, factor) in port.binding(instance) {
                        by_block[0][slot] += (factor * weight).to_field();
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
