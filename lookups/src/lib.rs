//! Log-derivative lookups, range checks, and the planner that sizes them.
//!
//! Gadgets queue their lookups and range checks through [`Lookups`], in the root or in a
//! template. [`finish`] then chooses how to split every range check, under the [`Costs`] of a back
//! end, and settles the whole queue against shared [`Table`]s. [`notes`] derives the argument.
//!
//! ```
//! use heirloom_lookups::{Costs, Lookups, finish};
//! use heirloom_r1cs::{Builder, Size};
//! # type F = heirloom_curves::fields::P256Base;
//!
//! let mut b = Builder::<F>::new();
//! let age = b.secret("age", Size::Small(8));
//! b.range_check("adult", age - 18, 7);
//! let (circuit, _plan) = finish(b, &Costs::ROWS)?;
//!
//! let mut inputs = circuit.inputs();
//! inputs.set(age, 17);
//! assert!(circuit.failures(inputs)?[0].is_in("adult"));
//! # Ok::<(), heirloom_r1cs::Error>(())
//! ```

mod argument;
mod costs;
pub mod notes;
mod plan;
mod planner;
mod queue;
mod range;
mod table;
#[cfg(test)]
mod tests;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Circuit, Error};

pub use costs::Costs;
pub use plan::Plan;
use plan::TableUse;
pub use planner::{Piece, RangeClass, Sizing, plan_range_checks};
pub use queue::Lookups;
pub use table::Table;

/// Plans the range checks, settles every lookup and finishes the circuit. Use it in place of
/// [`Builder::finish`], which refuses a circuit with unsettled lookups.
///
/// The plan depends on the circuit and the costs alone, so prover and verifier reach the same one.
pub fn finish<F: PrimeField>(
    mut b: Builder<F>,
    costs: &Costs,
) -> Result<(Circuit<F>, Plan), Error> {
    let queue::Queue { mut lookups, mut ranges } = b.take_pending::<queue::Queue<F>>();
    // A template that is never called must not open a table.
    lookups.retain(|lookup| b.instances(lookup.site) > 0);
    ranges.retain(|range| b.instances(range.site) > 0);

    let sizing = range::settle(&mut b, ranges, &mut lookups, costs);
    let tables = argument::settle(&mut b, lookups);
    Ok((b.finish()?, Plan { tables, sizing }))
}
