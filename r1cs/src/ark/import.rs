use std::collections::HashSet;

use ark_ff::PrimeField;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, Matrix, OptimizationGoal,
    R1CS_PREDICATE_LABEL, SynthesisMode,
};
use zeroize::{Zeroize, Zeroizing};

use crate::{Builder, Lc, Phase, Size, Value, Var};

impl<F: PrimeField, P: Phase> Builder<F, P> {
    /// Adds the constraints of an arkworks circuit, with `wires` in the place of its public inputs.
    ///
    /// **Relation.** The synthesizer's constraints can be satisfied when its inputs, in the order
    /// of their allocation, have the values of `wires`. A hidden wire stays hidden. Wires are also
    /// how the synthesizer gets any secret that it cannot compute.
    ///
    /// **Left to the caller.** arkworks' gadgets may trust a public input to be well formed. A
    /// hidden wire is the prover's choice, so its range must be constrained here or elsewhere.
    ///
    /// `synthesizer` receives the values of the wires: zeros now, for the shape, and the real ones
    /// in each proof. As in any arkworks circuit, the shape must not depend on them. An error while
    /// proving shows as a broken constraint. The copies that its gadgets make are not wiped.
    pub fn import<S: ConstraintSynthesizer<F>>(
        &mut self,
        name: &'static str,
        wires: &[Lc<F>],
        synthesizer: impl Fn(&[F]) -> S + Send + Sync + 'static,
    ) {
        self.scope(name, |b| {
            let shape = synthesizer(&vec![F::ZERO; wires.len()]);
            let (matrices, witnesses) = match matrices_of(shape, wires.len()) {
                Ok(found) => found,
                Err(reason) => return b.fail(reason),
            };
            let bits = boolean_columns(&matrices);
            let size = |column| if bits.contains(&column) { Size::Bit } else { Size::Full };
            let private = (1 + wires.len()..).take(witnesses);
            let vars: Vec<Var<F>> =
                private.map(|column| b.witness("imported value", size(column))).collect();

            let mut columns = [&[Lc::from(1)], wires].concat();
            columns.extend(vars.iter().map(|&var| Lc::from(var)));
            for row in 0..matrices[0].len() {
                let [left, right, product] = matrices.each_ref().map(|matrix| {
                    let term = |&(factor, column): &(F, usize)| {
                        &columns[column] * Value::Field(factor).narrowed()
                    };
                    matrix[row].iter().map(term).sum::<Lc<F>>()
                });
                b.enforce("imported row", left, right, product);
            }

            let wires = wires.to_vec();
            if wires.iter().all(|wire| b.owns(wire)) {
                b.hint(move |frame| {
                    let given = wires.iter().map(|wire| frame.eval(wire).to_field());
                    let values = witness_of(synthesizer(&Zeroizing::new(Vec::from_iter(given))));
                    let values = values.iter().copied().chain(std::iter::repeat(F::ZERO));
                    for (&var, value) in vars.iter().zip(values) {
                        frame.set(var, Value::Field(value).narrowed());
                    }
                });
            }
        });
    }
}

fn system<F: PrimeField>(mode: SynthesisMode) -> ConstraintSystemRef<F> {
    let system = ConstraintSystem::new_ref();
    system.set_optimization_goal(OptimizationGoal::Constraints);
    system.set_mode(mode);
    system
}

/// The matrices over `1 ‖ inputs ‖ witness`, and the length of the witness.
fn matrices_of<F: PrimeField>(
    synthesizer: impl ConstraintSynthesizer<F>,
    wires: usize,
) -> Result<([Matrix<F>; 3], usize), String> {
    let failed = |error| format!("the synthesizer failed: {error}");
    let system = system(SynthesisMode::Setup);
    synthesizer.generate_constraints(system.clone()).map_err(failed)?;
    let inputs = system.num_instance_variables() - 1;
    if inputs != wires {
        return Err(format!("the synthesizer has {inputs} inputs but is given {wires} wires"));
    }
    system.inline_all_lcs();
    let matrices = system.to_matrices().map_err(failed)?.remove(R1CS_PREDICATE_LABEL);
    match matrices.and_then(|matrices| <[Matrix<F>; 3]>::try_from(matrices).ok()) {
        Some(matrices) if matrices[0].len() == system.num_constraints() => {
            Ok((matrices, system.num_witness_variables()))
        }
        _ => Err("the synthesizer has constraints that are not of rank one".to_owned()),
    }
}

/// As much of the witness as the synthesizer computes before any error.
fn witness_of<F: PrimeField>(synthesizer: impl ConstraintSynthesizer<F>) -> Zeroizing<Vec<F>> {
    let system =
        system(SynthesisMode::Prove { construct_matrices: false, generate_lc_assignments: true });
    // A hint cannot fail: the constraints alone judge whatever was computed.
    let _ = synthesizer.generate_constraints(system.clone());
    let witness = system.borrow_mut().map(|mut system| {
        system.assignments.instance_assignment.zeroize();
        system.assignments.lc_assignment.zeroize();
        std::mem::take(&mut system.assignments.witness_assignment)
    });
    Zeroizing::new(witness.unwrap_or_default())
}

/// The columns with a row `(1 − x)·x = 0`, which back ends can treat as bits.
fn boolean_columns<F: PrimeField>([a, b, c]: &[Matrix<F>; 3]) -> HashSet<usize> {
    let rows = a.iter().zip(b).zip(c);
    rows.filter_map(|((a, b), c)| match b[..] {
        [(_, x)] if c.is_empty() && a[..] == [(F::ONE, 0), (-F::ONE, x)] => Some(x),
        _ => None,
    })
    .collect()
}
