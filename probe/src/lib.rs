//! A search for values that a circuit's constraints leave to the prover.
//!
//! It starts from an honest witness and looks in two ways:
//!
//! - **Changes.** One value is replaced, the hints that follow it run again (lookup counts and the
//!   second round too), and the constraints are checked.
//! - **Directions.** The constraints are linearised at the witness, and eliminated until only the
//!   directions in which several values can move together are left.
//!
//! In a whole statement almost any change spoils the signature, which would hide a missing row. So
//! [`Report::chosen`] also lists the values that no row of their own defends.
//!
//! [`Report::unnoticed`] measures the search itself: it names each family of constraints that could
//! be deleted without either way noticing.
//!
//! An empty report is evidence, not proof. The search cannot see a second solution that lies far
//! from the witness and needs several values chosen together, such as an integer off by the field's
//! modulus. The gadgets' own tests forge those, and [`Determination`] proves for some that there is none.
//!
//! Solving a whole circuit for each of a million values would take days. So a *sweep* first runs
//! only the next few hints, and drops each change that a nearby row already refuses. The rest are
//! *followed* to the end, as many as the [`Depth`] allows. Public inputs are changed too.

mod changes;
mod determine;
mod directions;
mod elimination;
mod rows;
mod sample;
mod schedule;
mod sweep;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Error, Inputs};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rayon::prelude::*;

use crate::changes::Changes;
pub use crate::determine::{Determination, Method};
use crate::directions::Linearised;
use crate::rows::Rows;
use crate::sample::{by_turns, replacements};

/// The values under each name that the quick search sweeps.
const QUICK_SWEEP: usize = 4;
/// The full search follows as many changes as make this many rows in all.
const FULL_ROWS: usize = 100_000_000;

/// How many values are changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Sweeps a seeded sample under each name, and follows one of those that are left.
    Quick,
    /// Sweeps every value. Follows one that is left under each name, and then more by turns.
    Full,
}

impl Depth {
    /// `Full` if the variable `HEIRLOOM_SEARCH` is `full`.
    pub fn from_environment() -> Self {
        match std::env::var_os("HEIRLOOM_SEARCH") {
            Some(depth) if depth == "full" => Self::Full,
            _ => Self::Quick,
        }
    }
}

/// Why a search could not start.
#[derive(Debug)]
pub enum SearchError {
    /// The inputs are incomplete, or belong to another circuit.
    Unsolvable(Error),
    /// The honest witness breaks the constraint with this path.
    Unsatisfied(String),
}

/// How far a search got, in values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// All that the circuit has, public inputs included.
    pub values: usize,
    /// Those whose every change the sweep saw refused.
    pub swept: usize,
    /// Those whose other changes were followed to the end.
    pub followed: usize,
    /// The changes that were judged in either way.
    pub changes: usize,
}

/// What a search found.
pub struct Report<'c, F: PrimeField> {
    circuit: &'c Circuit<F>,
    inputs: Inputs<'c, F>,
    rows: Rows<F>,
    /// The first value under each name, with its quick replacements.
    representatives: Vec<(usize, Vec<F>)>,
    coverage: Coverage,
    changes: Changes,
    linearised: Linearised<F>,
    /// The number of independent free directions, and the values that they move.
    dimension: usize,
    directions: BTreeSet<String>,
}

/// Searches around the witness that `inputs` leads to.
pub fn search<'c, F: PrimeField>(
    circuit: &'c Circuit<F>,
    inputs: &Inputs<'c, F>,
    depth: Depth,
) -> Result<Report<'c, F>, SearchError> {
    let witness = circuit.simulate(inputs.clone()).map_err(SearchError::Unsolvable)?;
    if let Some(failure) = circuit.check(&witness).first() {
        return Err(SearchError::Unsatisfied(failure.path().to_owned()));
    }
    let rows = Rows::new(circuit, &witness);
    let mut rng = ChaCha8Rng::from_seed(circuit.digest());
    let (values, arbitrary) = (rows.wires.len(), F::rand(&mut rng));
    let honest = |value: usize| rows.honest[rows.column_of(value)];

    let (mut is_swept, mut representatives) = (vec![false; values], Vec::new());
    for (turn, value) in by_turns(0..values, &rows.names, &mut rng) {
        is_swept[value] = depth == Depth::Full || turn < QUICK_SWEEP;
        if turn == 0 {
            representatives.push((value, replacements(honest(value), arbitrary, Depth::Quick)));
        }
    }
    let forged = |value: usize| match is_swept[value] {
        true => replacements(honest(value), arbitrary, depth),
        false => Vec::new(),
    };
    let mut left = BTreeMap::from_iter(sweep::unrefused(circuit, &witness, &rows, forged));
    let swept = is_swept.iter().filter(|&&is_swept| is_swept).count() - left.len();

    let mut allowed = if depth == Depth::Full { FULL_ROWS / circuit.rows().max(1) } else { 0 };
    let mut trials = Vec::new();
    for (turn, value) in by_turns(left.keys().copied(), &rows.names, &mut rng) {
        if turn > 0 && allowed == 0 {
            break;
        }
        let forged = left.remove(&value).unwrap_or_default();
        allowed = allowed.saturating_sub(forged.len());
        trials.push((value, forged));
    }
    let changes = (0..values).map(|value| forged(value).len()).sum::<usize>()
        - left.values().map(Vec::len).sum::<usize>();
    let coverage = Coverage { values, swept, followed: trials.len(), changes };

    let changes = Changes::new(circuit, inputs, &rows, &trials);
    let linearised = Linearised::new(&rows);
    let (dimension, directions) = linearised.freedom(&rows);
    let inputs = inputs.clone();
    Ok(Report {
        circuit,
        inputs,
        rows,
        representatives,
        coverage,
        changes,
        linearised,
        dimension,
        directions,
    })
}

impl<F: PrimeField> Report<'_, F> {
    /// The paths of the values that either way found free.
    pub fn free(&self) -> BTreeSet<&str> {
        self.changes.survivors.iter().chain(&self.directions).map(String::as_str).collect()
    }

    /// The paths of the values whose change breaks only rows that do not mention them. The secrets
    /// belong here. A value that a gadget computes does not, unless its row is missing.
    pub fn chosen(&self) -> BTreeSet<&str> {
        self.changes.chosen.iter().map(String::as_str).collect()
    }

    /// How many values were changed.
    pub(crate) fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// The paths of the families of constraints.
    pub(crate) fn families(&self) -> &[String] {
        &self.rows.families.distinct
    }

    /// The families whose deletion would add nothing to what the search reports. It follows one
    /// value under each name to the end, to learn all the rows that object.
    pub fn unnoticed(&self) -> Vec<&str> {
        let changes = Changes::new(self.circuit, &self.inputs, &self.rows, &self.representatives)
            .merged(self.changes.clone());
        let (linearised, dimension) = (&self.linearised, self.dimension);
        let unnoticed = self.families().par_iter().enumerate().filter(|&(number, family)| {
            !changes.rely_on(family) && linearised.freedom_without(number) == dimension
        });
        unnoticed.map(|(_, family)| family.as_str()).collect()
    }
}

/// For tests: searches at the environment's depth, and prints a summary.
///
/// # Panics
///
/// If the honest witness fails, or a free value's path does not end with one of `harmless`.
#[expect(clippy::panic, reason = "this is an assertion")]
pub fn assert_pinned<'c, F: PrimeField>(
    name: &str,
    circuit: &'c Circuit<F>,
    inputs: &Inputs<'c, F>,
    harmless: &[&str],
) {
    let depth = Depth::from_environment();
    let report = search(circuit, inputs, depth).unwrap_or_else(|error| panic!("{name}: {error:?}"));
    let (rows, families) = (circuit.rows(), report.families().len());
    println!("{name}: {rows} rows in {families} families; {:?}", report.coverage());
    println!("{name}: free: {:?}; chosen: {:?}", report.free(), report.chosen());
    let free = unlisted(report.free(), harmless);
    assert!(free.is_empty(), "{name} leaves values to the prover: {free:#?}");
}

/// The `paths` that do not end with the segments of one of `listed`.
pub fn unlisted<'a>(paths: impl IntoIterator<Item = &'a str>, listed: &[&str]) -> Vec<&'a str> {
    let is_listed =
        |path| listed.iter().any(|end| format!("/{path}").ends_with(&format!("/{end}")));
    paths.into_iter().filter(|&path| !is_listed(path)).collect()
}
