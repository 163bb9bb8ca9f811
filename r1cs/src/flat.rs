//! A circuit with every instance written out, for back ends that know nothing of templates.

use std::ops::Range;

use ark_ff::PrimeField;
use zeroize::Zeroizing;

use crate::{Circuit, Operation, Role, Round, Term, Value, Witness};

/// The columns and factors of `a`, `b` and `c` in one constraint. A column may repeat.
pub type FlatRow<F> = [Vec<(usize, F)>; 3];

/// A weight, and the [product](Operation::product) of three columns or zeros.
pub type FlatProduct = (i64, Operation, [Option<usize>; 3]);

/// A plain R1CS over the columns `1 ‖ public inputs ‖ challenges ‖ round zero ‖ round one`.
pub struct FlatCircuit<'c, F: PrimeField> {
    circuit: &'c Circuit<F>,
    /// For each block, each private slot's position among those of its round.
    ranks: Vec<Vec<usize>>,
    /// For each block and round, the columns of the first instance.
    first_instance: Vec<[Range<usize>; 2]>,
    rounds: [Range<usize>; 2],
}

impl<F: PrimeField> Circuit<F> {
    /// Numbers the variables of all instances.
    #[doc(hidden)]
    pub fn flatten(&self) -> FlatCircuit<'_, F> {
        let mut ranks: Vec<Vec<usize>> =
            self.blocks().iter().map(|block| vec![0; block.slots.len()]).collect();
        let mut first_instance = vec![[0..0, 0..0]; ranks.len()];
        let mut next = 1 + self.public_inputs() + self.challenges();
        let rounds = [Round::Zero, Round::One].map(|round| {
            let start = next;
            for (number, block) in self.blocks().iter().enumerate() {
                let mut count = 0;
                for (rank, slot) in ranks[number].iter_mut().zip(&block.slots) {
                    if slot.role == Role::Private(round) {
                        *rank = count;
                        count += 1;
                    }
                }
                first_instance[number][round as usize] = next..next + count;
                next += count * block.instances;
            }
            start..next
        });
        FlatCircuit { circuit: self, ranks, first_instance, rounds }
    }
}

impl<F: PrimeField> FlatCircuit<'_, F> {
    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.rounds[1].end
    }

    /// The columns that the prover commits to in `round`.
    pub fn round(&self, round: Round) -> Range<usize> {
        self.rounds[round as usize].clone()
    }

    /// The constraints: the root's, then each template's by instance. They lack their
    /// [products](Self::products), so a back end must refuse a circuit that has gates.
    pub fn rows(&self) -> impl Iterator<Item = FlatRow<F>> + '_ {
        self.circuit.blocks().iter().enumerate().flat_map(move |(number, block)| {
            (0..block.instances * block.rows()).map(move |index| {
                let (instance, row) = (index / block.rows(), index % block.rows());
                block
                    .matrices
                    .each_ref()
                    .map(|matrix| self.expand(number, instance, matrix.row(row)))
            })
        })
    }

    /// For each of the [rows](Self::rows), the terms that its gates add to `a·b`.
    pub fn products(&self) -> impl Iterator<Item = Vec<FlatProduct>> + '_ {
        self.circuit.blocks().iter().enumerate().flat_map(move |(number, block)| {
            (0..block.instances * block.rows()).map(move |index| {
                let column = |slot: Option<usize>| self.column(number, index / block.rows(), slot?);
                let mut products = Vec::new();
                for gate in block.gates(index % block.rows()) {
                    let product = |(slots, position): ([_; 3], u32)| {
                        (1 << position, gate.operation, slots.map(column))
                    };
                    products.extend(gate.slots().zip(0..).map(product));
                }
                products
            })
        })
    }

    /// The value of every column up to the end of round `through`. Before round one, the
    /// challenges read as zero.
    pub fn assignment(&self, witness: &Witness<F>, through: Round) -> Zeroizing<Vec<F>> {
        let mut columns = Zeroizing::new(vec![F::ZERO; self.round(through).end]);
        for (number, block) in self.circuit.blocks().iter().enumerate() {
            for (instance, values) in witness.instances(number).iter().enumerate() {
                for slot in (0..block.slots.len()).filter(|&slot| values.is_set(slot)) {
                    let column = self.column(number, instance, slot);
                    if let Some(cell) = column.and_then(|column| columns.get_mut(column)) {
                        *cell = values.at(slot).to_field();
                    }
                }
            }
        }
        columns
    }

    /// The column of a slot; a port has none.
    fn column(&self, block: usize, instance: usize, slot: usize) -> Option<usize> {
        match self.circuit.blocks()[block].slots[slot].role {
            Role::One => Some(0),
            Role::Public(number) => Some(1 + number as usize),
            Role::Challenge(number) => Some(1 + self.circuit.public_inputs() + number as usize),
            Role::Port => None,
            Role::Private(round) => {
                let first = &self.first_instance[block][round as usize];
                Some(first.start + instance * first.len() + self.ranks[block][slot])
            }
        }
    }

    fn expand(&self, number: usize, instance: usize, terms: &[Term]) -> Vec<(usize, F)> {
        let block = &self.circuit.blocks()[number];
        let mut entries = Vec::with_capacity(terms.len());
        for term in terms {
            let factor = block.coefficients()[term.coefficient as usize];
            if let Some(column) = self.column(number, instance, term.slot as usize) {
                entries.push((column, factor.to_field()));
                continue;
            }
            let port = &block.ports[block.ports.partition_point(|port| port.slot < term.slot)];
            let bound = |(slot, weight): (usize, Value<F>)| {
                Some((self.column(0, 0, slot)?, (factor * weight).to_field()))
            };
            entries.extend(port.binding(instance).filter_map(bound));
        }
        entries
    }
}
