//! A proof that a circuit's inputs determine its other values, for every witness at once.
//!
//! Take any two solutions that agree on the public inputs, the challenges and the *given* values. A
//! column's *span* bounds their difference there, as an integer. Each rule below narrows spans, and a
//! column whose span is zero is determined. The rules are sound and not complete.
//!
//! | A row that is | Shows |
//! |---|---|
//! | Linear in what is not determined | That one unbounded value is within the span of the rest; or that bounded ones are digits of one number |
//! | Quadratic in one linear form | That this form differs by nothing, or by the distance of the two roots |
//! | Linear in one value, beside a few bits | That value, if its factor is zero for none of them |
//! | `f·x = c`, with `f` and `c` determined | `x`, if such `f` cannot all be zero, or another row gives `x` when `f` is |

mod form;
mod row;
mod state;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Round};
use num_bigint::BigUint;

use self::form::Form;
use self::row::{Equation, Row, constants};
use self::state::State;
use crate::rows::{Names, private_wires};

/// A circuit's rows, ready for [`undetermined`](Self::undetermined).
pub struct Determination<F> {
    rows: Vec<Row<F>>,
    /// One for each row. Past the circuit's columns, each has one for the root that its form takes.
    equations: Vec<Equation<F>>,
    /// Further ones, each with the rows that it rests on.
    of_bits: Vec<(Vec<usize>, Equation<F>)>,
    families: Names,
    names: Names,
    private: std::ops::Range<usize>,
}

impl<F: PrimeField> Determination<F> {
    /// Writes `circuit` out.
    pub fn new(circuit: &Circuit<F>) -> Self {
        let (flat, mut distances) = (circuit.flatten(), HashMap::new());
        let rows = Vec::from_iter(flat.rows().zip(flat.products()).map(|(sides, gates)| Row {
            sides: sides.map(Form::of),
            gated: gates.iter().flat_map(|own| own.2).flatten().collect(),
        }));
        let bits = rows
            .iter()
            .enumerate()
            .filter_map(|(position, row)| Some((row.bit()?, position)))
            .collect();
        Self {
            of_bits: rows
                .iter()
                .enumerate()
                .filter_map(|(position, row)| row.of_bits(position, &bits))
                .collect(),
            equations: rows
                .iter()
                .zip(flat.columns()..)
                .map(|(row, root)| row.equation(root, &mut distances))
                .collect(),
            families: Names::new(circuit.constraint_names()),
            names: Names::new(private_wires(circuit).into_iter().map(|wire| circuit.name_of(wire))),
            private: flat.round(Round::Zero).start..flat.columns(),
            rows,
        }
    }

    /// The paths of the values that could not be shown determined, where those whose path `is_given`
    /// are inputs. The row at `without` is taken to be deleted.
    pub fn undetermined(
        &self,
        is_given: impl Fn(&str) -> bool,
        without: Option<usize>,
    ) -> BTreeSet<&str> {
        let name = |column: usize| self.names.of(column - self.private.start);
        let mut spans = vec![Some(BigUint::ZERO); self.private.start];
        spans.extend(
            self.private.clone().map(|column| is_given(name(column)).then_some(BigUint::ZERO)),
        );
        spans.extend(self.rows.iter().map(|_| Some(1u8.into())));
        let mut state = State::new(spans);
        let kept = || (0..self.rows.len()).filter(|&row| Some(row) != without);
        let of_bits =
            self.of_bits.iter().filter(|own| without.is_none_or(|row| !own.0.contains(&row)));
        for own in kept().map(|row| &self.equations[row]).chain(of_bits.map(|own| &own.1)) {
            state.add(own.form.clone(), own.after.clone());
        }
        let (rows, mut derived) =
            (Vec::from_iter(kept().map(|row| &self.rows[row])), HashSet::new());
        let constants = constants(&rows);
        loop {
            state.propagate();
            let mut cases = state.by_cases(&rows, &constants);
            cases.retain(|own| derived.insert(own.clone()));
            if cases.is_empty() {
                return self
                    .private
                    .clone()
                    .filter(|&column| !state.is_known(column))
                    .map(name)
                    .collect();
            }
            cases.into_iter().for_each(|form| state.add(form, Vec::new()));
        }
    }

    /// The last row of each family of constraints.
    pub fn families(&self) -> BTreeMap<&str, usize> {
        (0..self.rows.len()).map(|row| (self.families.of(row), row)).collect()
    }
}
