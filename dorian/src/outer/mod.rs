//! The outer sum-check: `Σₓ eq(τ, x) · (a(x)·b(x) − c(x)) = 0` over all constraints.
//!
//! The prover takes `c = a·b` on every row and never evaluates `C`. If the witness breaks a row,
//! the `c` that it ends with is not the one that the inner sum-check can prove.

mod field_rows;
mod integer_rows;
mod programs;

use heirloom_curves::Field256;
use heirloom_r1cs::Witness;

use self::field_rows::FieldRows;
use self::integer_rows::IntegerRows;
pub(crate) use self::programs::RowPrograms;
use crate::channel::Sender;
use crate::claim::Claim;
use crate::layout::{INTEGER_ROUNDS, Layout};

/// Runs every round, and returns the point reached and `a`, `b` and `c` there.
pub(crate) fn prove<F: Field256>(
    channel: &mut Sender<'_>,
    claim: &mut Claim<F>,
    pads: &[F],
    tau: &[F],
    (layout, programs): (&Layout, &RowPrograms<F>),
    witness: &Witness<F>,
) -> (Vec<F>, [F; 3]) {
    let (integers, mut rows) = programs.evaluate(layout, witness);
    let mut grid = integers.grid(layout, tau);
    let mut point = Vec::with_capacity(tau.len());
    for round in 0..tau.len() {
        let mut polynomial = rows.polynomial(&tau[round + 1..]);
        if round < INTEGER_ROUNDS {
            let from_integers = grid.polynomial(&tau[round + 1..INTEGER_ROUNDS]);
            polynomial = [0, 1].map(|k| polynomial[k] + from_integers[k]);
        }
        let r = claim.send_round(channel, pads, tau[round], polynomial);
        point.push(r);
        rows.bind(r);
        if round < INTEGER_ROUNDS {
            grid.bind(r);
        }
        if point.len() == INTEGER_ROUNDS {
            rows.insert(integers.bind(&point));
        }
    }
    (point, rows.only_row())
}

/// The rows of one proof, by the arithmetic that they need.
type Evaluated<F> = (IntegerRows, FieldRows<F>);
