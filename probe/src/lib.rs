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
//! modulus. The gadgets' own tests forge those.
//!
//! By default a seeded sample of the values under each name is changed. With `HEIRLOOM_SEARCH=full`,
//! every value of the root and of each template's first instance is, and a sample of the others.

mod changes;
mod directions;
mod elimination;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Error, Inputs};
use rayon::prelude::*;

use crate::changes::Changes;
use crate::directions::Linearised;
use crate::rows::Rows;

/// How many values are changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// A seeded sample under each name.
    Quick,
    /// All but the repeats of a template, which are sampled.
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

/// What a search found.
pub struct Report<F> {
    changes: Changes,
    linearised: Linearised<F>,
    families: Vec<String>,
    /// The number of independent free directions, and the values that they move.
    dimension: usize,
    directions: BTreeSet<String>,
}

/// Searches around the witness that `inputs` leads to.
pub fn search<F: PrimeField>(
    circuit: &Circuit<F>,
    inputs: &Inputs<'_, F>,
    depth: Depth,
) -> Result<Report<F>, SearchError> {
    let witness = circuit.simulate(inputs.clone()).map_err(SearchError::Unsolvable)?;
    if let Some(failure) = circuit.check(&witness).first() {
        return Err(SearchError::Unsatisfied(failure.path().to_owned()));
    }
    let rows = Rows::new(circuit, &witness);
    let (changes, linearised) =
        (Changes::new(circuit, inputs, &rows, depth), Linearised::new(&rows));
    let (dimension, directions) = linearised.freedom(&rows);
    Ok(Report { changes, linearised, families: rows.families.distinct, dimension, directions })
}

impl<F: PrimeField> Report<F> {
    /// The paths of the values that either way found free.
    pub fn free(&self) -> BTreeSet<&str> {
        self.changes.survivors.iter().chain(&self.directions).map(String::as_str).collect()
    }

    /// The paths of the values whose change breaks only rows that do not mention them. The secrets
    /// belong here. A value that a gadget computes does not, unless its row is missing.
    pub fn chosen(&self) -> BTreeSet<&str> {
        self.changes.chosen.iter().map(String::as_str).collect()
    }

    /// How many changed witnesses were checked.
    pub fn changes(&self) -> usize {
        self.changes.tried
    }

    /// The paths of the families of constraints.
    pub fn families(&self) -> &[String] {
        &self.families
    }

    /// The families whose deletion would add nothing to what the search reports.
    pub fn unnoticed(&self) -> Vec<&str> {
        let unnoticed = self.families.par_iter().enumerate().filter(|&(number, family)| {
            !self.changes.rely_on(family)
                && self.linearised.freedom_without(number) == self.dimension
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
pub fn assert_pinned<F: PrimeField>(
    name: &str,
    circuit: &Circuit<F>,
    inputs: &Inputs<'_, F>,
    harmless: &[&str],
) {
    let depth = Depth::from_environment();
    let report = search(circuit, inputs, depth).unwrap_or_else(|error| panic!("{name}: {error:?}"));
    let (changes, families) = (report.changes(), report.families().len());
    println!("{name}: {} rows in {families} families, {changes} changes", circuit.rows());
    println!("{name}: free: {:?}; chosen: {:?}", report.free(), report.chosen());
    if depth == Depth::Full {
        println!("{name}: deletions that go unnoticed: {:?}", report.unnoticed());
    }
    let free = unlisted(report.free(), harmless);
    assert!(free.is_empty(), "{name} leaves values to the prover: {free:#?}");
}

/// The `paths` that do not end with the segments of one of `listed`.
pub fn unlisted<'a>(paths: impl IntoIterator<Item = &'a str>, listed: &[&str]) -> Vec<&'a str> {
    let is_listed =
        |path| listed.iter().any(|end| format!("/{path}").ends_with(&format!("/{end}")));
    paths.into_iter().filter(|&path| !is_listed(path)).collect()
}
