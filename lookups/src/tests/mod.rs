mod argument;
mod planner;
mod ranges;

use ark_ff::AdditiveGroup;
use heirloom_r1cs::{Circuit, Failure, Inputs, Value, Var};

type F = heirloom_curves::fields::P256Base;

fn inputs<'c>(circuit: &'c Circuit<F>, given: &[(Var<F>, Value<F>)]) -> Inputs<'c, F> {
    let mut inputs = circuit.inputs();
    given.iter().for_each(|&(var, value)| inputs.set(var, value));
    inputs
}

/// The paths of the constraints that fail, without repeats.
fn broken(circuit: &Circuit<F>, inputs: Inputs<'_, F>) -> Vec<String> {
    let failures = circuit.failures(inputs).unwrap();
    let mut paths: Vec<String> = failures.iter().map(Failure::path).map(str::to_owned).collect();
    paths.dedup();
    paths
}

/// [`broken`], for a cheat who gives the true inverse of the one query at `site` that is outside
/// its table, where the honest hint would spoil it.
fn broken_by_cheat(circuit: &Circuit<F>, mut inputs: Inputs<'_, F>, site: &str) -> Vec<String> {
    inputs.forge(circuit.wires(&format!("{site}/inverse"))[0], |spoiled| {
        spoiled / F::from(1).double()
    });
    broken(circuit, inputs)
}
