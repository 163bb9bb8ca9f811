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
//! | A lookup's query | That each value is a sum of bits, with its table's weights |

mod form;
mod lookup;
mod row;
mod solver;
mod state;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Round};
use num_bigint::BigUint;
use rayon::prelude::*;

use self::form::Form;
use self::lookup::{Lookup, Spellings, difference, is_of_argument};
use self::row::{Equation, Row, constants};
use self::state::State;
use crate::rows::{Names, private_wires};

/// What shows that a gadget's values are determined.
#[derive(Clone, Copy)]
pub enum Method {
    /// The rules above, which scale to whole hashes.
    Propagation,
    /// The solver, in the Python that `HEIRLOOM_CVC5` names. It takes a few dozen rows.
    Cvc5,
}

/// A circuit's rows, ready for [`undetermined`](Self::undetermined).
pub struct Determination<F> {
    rows: Vec<Row<F>>,
    /// One for each row. Past the circuit's columns, each has one for the root that its form takes.
    equations: Vec<Equation<F>>,
    /// Further ones, each with the rows that it rests on.
    of_bits: Vec<(Vec<usize>, Equation<F>)>,
    lookups: Vec<Lookup<F>>,
    /// With the roots and the lookups' bits.
    columns: usize,
    families: Names,
    names: Names,
    private: std::ops::Range<usize>,
}

impl<F: PrimeField> Determination<F> {
    /// Writes `circuit` out.
    pub fn new(circuit: &Circuit<F>) -> Self {
        let (flat, mut distances) = (circuit.flatten(), HashMap::new());
        let rows = Vec::from_iter(
            flat.rows()
                .zip(flat.products())
                .map(|(sides, gates)| Row { sides: sides.map(Form::of), gates }),
        );
        let bits = rows
            .iter()
            .enumerate()
            .filter_map(|(position, row)| Some((row.bit()?, position)))
            .collect();
        let (families, first) =
            (Names::new(circuit.constraint_names()), flat.round(Round::Zero).start);
        let mut columns = flat.columns() + rows.len();
        Self {
            lookups: Lookup::all(
                &rows,
                &families,
                first - circuit.challenges()..first,
                &mut columns,
            ),
            columns,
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
            families,
            names: Names::new(private_wires(circuit).into_iter().map(|wire| circuit.name_of(wire))),
            private: first..flat.columns(),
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
        let name = |column: usize| self.name(column);
        let mut spans = vec![Some(BigUint::ZERO); self.private.start];
        spans.extend(
            self.private.clone().map(|column| is_given(name(column)).then_some(BigUint::ZERO)),
        );
        spans.resize(self.columns, Some(1u8.into()));
        let mut state = State::new(spans);
        let lookups =
            self.lookups.iter().filter(|own| without.is_none_or(|row| !own.rows.contains(&row)));
        let sums = Vec::from_iter(lookups.flat_map(|own| &own.sums));
        let spellings = Spellings::new(sums.iter().copied());
        for own in sums.into_iter().map(difference) {
            state.add(spellings.spell(&own), Vec::new());
            state.add(own, Vec::new());
        }
        let kept = || {
            (0..self.rows.len())
                .filter(|&row| Some(row) != without && !is_of_argument(self.families.of(row)))
        };
        let of_bits =
            self.of_bits.iter().filter(|own| without.is_none_or(|row| !own.0.contains(&row)));
        for own in kept().map(|row| &self.equations[row]).chain(of_bits.map(|own| &own.1)) {
            state.add(spellings.spell(&own.form), own.after.clone());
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
                    .filter(|own| !is_of_argument(own))
                    .collect();
            }
            cases.into_iter().for_each(|form| state.add(form, Vec::new()));
        }
    }

    /// Proves that all but the values under `given` are determined, and no longer without the last
    /// row of any family but `checks`. Those only refuse inputs, or another row says as much.
    ///
    /// # Panics
    ///
    /// If that is not so, or cannot be shown.
    #[track_caller]
    pub fn assert(&self, method: Method, given: &[&str], checks: &[&str]) {
        let is_given = |path: &str| path.split('/').any(|part| given.contains(&part));
        let open = |without| match method {
            Method::Propagation => Ok(Vec::from_iter(self.undetermined(is_given, without))),
            Method::Cvc5 => self
                .has_second_solution(is_given, without)
                .map(|own| Vec::from_iter(own.then_some("a second solution")))
                .map_err(|cause| cause.to_string()),
        };
        assert_eq!(open(None), Ok(Vec::new()));
        let mut families =
            BTreeMap::from_iter((0..self.rows.len()).map(|row| (self.families.of(row), row)));
        let is_query = |row: usize| self.lookups.iter().any(|own| own.rows.end == row + 1);
        families.retain(|path, row| !is_given(path) && (!is_of_argument(path) || is_query(*row)));
        let needless = families.into_par_iter().filter_map(|(path, row)| match open(Some(row)) {
            Ok(values) => values.is_empty().then(|| path.to_owned()),
            Err(cause) => Some(format!("{path}: {cause}")),
        });
        assert_eq!(needless.collect::<Vec<_>>(), checks);
    }

    fn name(&self, column: usize) -> &str {
        self.names.of(column - self.private.start)
    }
}
