//! What each gadget of a circuit costs.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Add;

use ark_ff::PrimeField;

use crate::label::{Label, contains};
use crate::{Circuit, Role, Size};

/// Counts of constraints and of prover-supplied values, over all instances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Constraints.
    pub rows: usize,
    /// Values that are bits.
    pub bits: usize,
    /// Values that are small integers.
    pub small: usize,
    /// Full-width values.
    pub full: usize,
}

impl Add for Cost {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            bits: self.bits + other.bits,
            small: self.small + other.small,
            full: self.full + other.full,
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}

/// The cost of a circuit, by gadget path.
#[derive(Clone, Debug)]
pub struct CostReport {
    /// What each gadget makes itself, apart from the gadgets inside it.
    own: BTreeMap<String, Cost>,
}

impl CostReport {
    /// The cost of the whole circuit.
    pub fn total(&self) -> Cost {
        self.own.values().copied().sum()
    }

    /// The cost of everything whose path passes through `gadget`.
    pub fn of(&self, gadget: &str) -> Cost {
        self.own.iter().filter(|(path, _)| contains(path, gadget)).map(|(_, &cost)| cost).sum()
    }

    /// The costs by path, with paths cut to `depth` gadgets. They add up to the total.
    pub fn by_gadget(&self, depth: usize) -> Vec<(String, Cost)> {
        let mut merged = BTreeMap::<String, Cost>::new();
        for (path, &cost) in &self.own {
            let cut = path.split('/').take(depth).collect::<Vec<_>>().join("/");
            let entry = merged.entry(cut).or_default();
            *entry = *entry + cost;
        }
        merged.into_iter().collect()
    }
}

impl<F: PrimeField> Circuit<F> {
    /// Counts constraints and values by gadget.
    pub fn cost(&self) -> CostReport {
        let mut by_scope = BTreeMap::<Label, Cost>::new();
        for block in self.blocks().iter().filter(|block| block.instances > 0) {
            for &label in &block.row_labels {
                by_scope.entry(self.labels.parent(label)).or_default().rows += block.instances;
            }
            for slot in block.slots.iter().filter(|slot| matches!(slot.role, Role::Private(_))) {
                let cost = by_scope.entry(self.labels.parent(slot.label)).or_default();
                *match slot.size {
                    Size::Bit => &mut cost.bits,
                    Size::Small(_) => &mut cost.small,
                    Size::Full => &mut cost.full,
                } += block.instances;
            }
        }
        let mut own = BTreeMap::<String, Cost>::new();
        for (scope, cost) in by_scope {
            let entry = own.entry(self.labels.path(scope)).or_default();
            *entry = *entry + cost;
        }
        CostReport { own }
    }
}
