//! The constraints linearised at a witness: `b·dA + a·dB − dC = 0` for each row `a·b = c`.
//!
//! Under one fixed challenge a lookup is a single equation, and every value looked up would seem
//! free. It must hold for all challenges, which confines those values to a table. So a row that
//! reads a challenge is taken to hold still the round-zero part of each of its sides. Whether the
//! second round deserves that trust is left to the changes.

use std::collections::{BTreeSet, HashMap};

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Round, Witness};

use crate::elimination::{Equation, NullSpace};

pub(crate) struct Linearised<F> {
    /// Each equation, after the number of its family. Column 0 is the first private value.
    equations: Vec<(usize, Equation<F>)>,
    families: Vec<String>,
    /// For each column, its position in `value_names`.
    columns: Vec<usize>,
    value_names: Vec<String>,
}

impl<F: PrimeField> Linearised<F> {
    pub(crate) fn new(circuit: &Circuit<F>, witness: &Witness<F>) -> Self {
        let flat = circuit.flatten();
        let values = flat.assignment(witness, Round::One);
        let early = flat.round(Round::Zero);
        let challenges = early.start - circuit.challenges()..early.start;

        let (family_numbers, families) = numbered(circuit.constraint_names());
        let mut equations = Vec::new();
        for (sides, family) in flat.rows().zip(family_numbers) {
            let [a, b, _] = sides.each_ref().map(|side| {
                side.iter().map(|&(column, factor)| factor * values[column]).sum::<F>()
            });
            let private = |(side, weight): (&Vec<(usize, F)>, F)| {
                let terms = side.iter().filter(|term| term.0 >= early.start);
                terms
                    .map(|&(column, factor)| (column - early.start, factor * weight))
                    .collect::<Vec<_>>()
            };
            let derivative = sides.iter().zip([b, a, -F::ONE]).flat_map(private);
            equations.push((family, Equation::new(derivative)));

            if sides.iter().flatten().any(|term| challenges.contains(&term.0)) {
                for side in &sides {
                    let held =
                        private((side, F::ONE)).into_iter().filter(|term| term.0 < early.len());
                    equations.push((family, Equation::new(held)));
                }
            }
        }

        let in_column_order = [Round::Zero, Round::One].into_iter().flat_map(|round| {
            circuit.all_wires().filter(move |&wire| circuit.round_of(wire) == round)
        });
        let (columns, value_names) = numbered(in_column_order.map(|wire| circuit.name_of(wire)));
        Self { equations, families, columns, value_names }
    }

    pub(crate) fn families(&self) -> &[String] {
        &self.families
    }

    /// The paths of the values that some free direction moves.
    pub(crate) fn free_values(&self) -> BTreeSet<String> {
        let moved = self.null_space(None).moved_columns();
        moved.map(|column| self.value_names[self.columns[column]].clone()).collect()
    }

    /// The number of independent free directions once a family is deleted.
    pub(crate) fn freedom_without(&self, deleted: Option<usize>) -> usize {
        self.null_space(deleted).dimension()
    }

    fn null_space(&self, deleted: Option<usize>) -> NullSpace<F> {
        let kept = self.equations.iter().filter(|(family, _)| Some(*family) != deleted);
        NullSpace::new(self.columns.len(), &kept.map(|(_, equation)| equation).collect::<Vec<_>>())
    }
}

/// Each name's position among the distinct names, and those in the order of their first use.
fn numbered(names: impl Iterator<Item = String>) -> (Vec<usize>, Vec<String>) {
    let (mut known, mut distinct) = (HashMap::new(), Vec::new());
    let number = |name: String| {
        *known.entry(name).or_insert_with_key(|name: &String| {
            distinct.push(name.clone());
            distinct.len() - 1
        })
    };
    (names.map(number).collect(), distinct)
}
