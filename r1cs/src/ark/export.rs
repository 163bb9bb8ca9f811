use ark_ff::PrimeField;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystemRef, LinearCombination, SynthesisError, Variable,
};
use zeroize::Zeroizing;

use crate::{Circuit, Error, FlatCircuit, Inputs, Round};

/// A circuit as an arkworks [`ConstraintSynthesizer`], with the same public inputs in the same order.
pub struct Exported<'c, F: PrimeField> {
    flat: FlatCircuit<'c, F>,
    values: Option<Zeroizing<Vec<F>>>,
}

impl<F: PrimeField> Circuit<F> {
    /// This circuit for arkworks: solved for `inputs`, or only its shape, as a set-up needs it.
    ///
    /// A circuit with challenges is refused, because arkworks would let the prover choose them.
    pub fn export(&self, inputs: Option<Inputs<'_, F>>) -> Result<Exported<'_, F>, Error> {
        if self.challenges() > 0 {
            return Err(Error::Interactive);
        }
        if self.has_gates() {
            return Err(Error::Gates);
        }
        let (flat, witness) = (self.flatten(), inputs.map(|inputs| self.simulate(inputs)));
        let values = witness.transpose()?.map(|witness| flat.assignment(&witness, Round::One));
        Ok(Exported { flat, values })
    }
}

impl<F: PrimeField> ConstraintSynthesizer<F> for Exported<'_, F> {
    fn generate_constraints(self, system: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let mut variables = vec![Variable::one()];
        for column in 1..self.flat.columns() {
            let value = self.values.as_ref().map(|values| values[column]);
            let value = || value.ok_or(SynthesisError::AssignmentMissing);
            variables.push(if column < self.flat.round(Round::Zero).start {
                system.new_input_variable(value)?
            } else {
                system.new_witness_variable(value)?
            });
        }
        for row in self.flat.rows() {
            let [a, b, c] = row.map(|entries| {
                let terms = entries.into_iter().map(|(column, factor)| (factor, variables[column]));
                let mut combination = LinearCombination(terms.collect());
                combination.compactify();
                combination
            });
            system.enforce_r1cs_constraint(|| a, || b, || c)?;
        }
        Ok(())
    }
}
