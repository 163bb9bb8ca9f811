//! The outer sum-check: `Σ eq(τ, ·) · (a·b − c + K·x·y·z) = 0` over all rows and their gates.
//!
//! The prover takes for `c` what makes each row hold, and never evaluates `C`. If the witness breaks
//! a row, the `c` that it ends with is not the one that the inner sum-check can prove.

mod boolean_rows;
mod field_rows;
mod gates;
mod integer_rows;
mod programs;

use heirloom_curves::{Field256, sum_of_cubics};
use heirloom_r1cs::{Circuit, Witness};
use zeroize::Zeroizing;

use self::boolean_rows::{BooleanRows, BooleanRun};
use self::field_rows::{FieldRows, Pairs, add};
use self::gates::GateRows;
pub(crate) use self::gates::{GATE_ROUNDS, GATE_SCALE, gate_tau};
use self::integer_rows::IntegerRows;
pub(crate) use self::programs::RowPrograms;
use crate::claim::SIDES;
use crate::layout::{INTEGER_ROUNDS, Layout};

/// Runs every round, giving `round` its `τ` and the coefficients `c₀`, `c₂` and `c₃` to get `r`.
/// Returns the sides at the point reached.
pub(crate) fn prove<F: Field256>(
    (circuit, layout, programs): (&Circuit<F>, &Layout, &RowPrograms<F>),
    witness: &Witness<F>,
    tau: &[F],
    mut round: impl FnMut(F, [F; 3]) -> F,
) -> [F; SIDES] {
    let span = crate::phase!("gates");
    let mut gates = GateRows::new(circuit, layout, witness, tau).prove(layout, &mut round);
    span.exit();

    let _span = crate::phase!("outer sum-check");
    let (booleans, integers, mut rows) = programs.evaluate(layout, witness);
    let weights = Vec::from_iter(layout.regions.iter().map(|own| own.weights(tau, INTEGER_ROUNDS)));
    let (mut booleans, mut grid) = (BooleanRows::new(booleans, &weights), integers.grid(&weights));
    let (mut point, scale) = (Vec::new(), F::from(GATE_SCALE));
    for variable in 0..tau.len() {
        let later = &tau[variable + 1..];
        let mut plain = rows.polynomial(later, quadratic);
        if variable < INTEGER_ROUNDS {
            let in_group = &tau[variable + 1..INTEGER_ROUNDS];
            plain = add(plain, add(grid.polynomial(in_group), booleans.polynomial(in_group)));
        }
        let [c0, c2, c3] = gates.polynomial(later, cubic).map(|own| own * scale);
        let r = round(tau[variable], [plain[0] + c0, plain[1] + c2, c3]);
        point.push(r);
        rayon::join(|| rows.bind(r), || gates.bind(r));
        if point.len() < INTEGER_ROUNDS {
            grid.bind(r);
            booleans.bind(r);
        } else if point.len() == INTEGER_ROUNDS {
            rows.insert(integers.bind(&point).into_iter().chain(booleans.finish(r)).collect());
        }
    }
    let ([a, b, c], [x, y, z, gates_c]) = (rows.only_row(), gates.only_row());
    [a, b, c + scale * gates_c, x, y, z]
}

/// `c₀` and `c₂` of `Σ weight · (a·b − c)`.
fn quadratic<F: Field256>(pairs: Pairs<'_, F, 3>) -> [F; 2] {
    let [mut at_zero, mut leading] = [F::ZERO; 2];
    for ([[a0, b0, c0], [a1, b1, _]], weight) in pairs {
        at_zero += (a0.times(&b0) - c0).times(&weight);
        leading += (a1 - a0).times(&(b1 - b0)).times(&weight);
    }
    [at_zero, leading]
}

/// `c₀`, `c₂` and `c₃` of `Σ weight · (x·y·z − c)`.
fn cubic<F: Field256>(pairs: Pairs<'_, F, 4>) -> [F; 3] {
    let mut linear = F::ZERO;
    let terms = pairs.map(|([[x0, y0, z0, c], [x1, y1, z1, _]], weight)| {
        linear += c.times(&weight);
        ([[x0, y0, z0], [x1, y1, z1]], weight)
    });
    let [c0, c2, c3] = sum_of_cubics(&Zeroizing::new(Vec::from_iter(terms)));
    [c0 - linear, c2, c3]
}

/// The rows of one proof, by the arithmetic that they need.
type Evaluated<F> = (Vec<BooleanRun>, IntegerRows, FieldRows<F, 3>);
