//! Checks a witness directly, and says which constraints it breaks.

use std::fmt;

use ark_ff::PrimeField;
use sha2::{Digest, Sha256};
use zeroize::Zeroize;

use crate::label::{contains, ends_with};
use crate::{Block, Circuit, Error, Inputs, Term, Value, Values, Witness};

/// A constraint that a witness breaks. It prints its place, never its values.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure<F: PrimeField> {
    path: String,
    instance: usize,
    row: usize,
    sides: [F; 3],
}

impl<F: PrimeField> Failure<F> {
    /// The gadgets and the constraint's own name, joined by `/`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the path ends with `name`, such as `carry` or `add/carry`.
    pub fn is(&self, name: &str) -> bool {
        ends_with(&self.path, name)
    }

    /// Whether the path passes through `gadget`.
    pub fn is_in(&self, gadget: &str) -> bool {
        contains(&self.path, gadget)
    }

    /// The instance of the constraint's block.
    pub fn instance(&self) -> usize {
        self.instance
    }

    /// The values of `a`, `b` and `c`, which are as secret as the witness.
    pub fn sides(&self) -> [F; 3] {
        self.sides
    }
}

impl<F: PrimeField> Drop for Failure<F> {
    fn drop(&mut self) {
        self.sides.iter_mut().zeroize();
    }
}

impl<F: PrimeField> fmt::Display for Failure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (row {} of instance {})", self.path, self.row, self.instance)
    }
}

impl<F: PrimeField> fmt::Debug for Failure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<F: PrimeField> Block<F> {
    /// The value of one matrix row in one instance.
    pub fn eval(&self, row: &[Term], values: &Values<F>) -> Value<F> {
        row.iter().fold(Value::Int(0), |sum, term| {
            sum + self.coefficients()[term.coefficient as usize] * values.at(term.slot as usize)
        })
    }

    /// The values of `a`, `b` and `c`, if one instance breaks this row.
    pub fn broken(&self, row: usize, values: &Values<F>) -> Option<[Value<F>; 3]> {
        let [a, b, c] = self.matrices.each_ref().map(|matrix| self.eval(matrix.row(row), values));
        let error = self.gates(row).iter().fold(a * b - c, |sum, gate| sum + gate.products(values));
        (!error.is_zero()).then_some([a, b, c])
    }
}

impl<F: PrimeField> Circuit<F> {
    /// Solves both rounds with no back end, for checking. The challenges are fixed by the circuit,
    /// so they stand in for a verifier only against witnesses that were not built from them.
    pub fn simulate(&self, inputs: Inputs<'_, F>) -> Result<Witness<F>, Error> {
        let challenge = |number: u64| {
            let hash = Sha256::new_with_prefix(self.digest()).chain_update(number.to_le_bytes());
            F::from_le_bytes_mod_order(&hash.finalize())
        };
        let open = inputs.solve()?;
        if open.circuit().digest() != self.digest() {
            return Err(Error::Mismatch("inputs"));
        }
        open.complete(&(0..self.challenges() as u64).map(challenge).collect::<Vec<F>>())
    }

    /// [`simulate`](Self::simulate), then [`check`](Self::check).
    pub fn failures(&self, inputs: Inputs<'_, F>) -> Result<Vec<Failure<F>>, Error> {
        Ok(self.check(&self.simulate(inputs)?))
    }

    /// Every constraint that a witness of this circuit breaks: the root's first, then each
    /// template's by instance.
    pub fn check(&self, witness: &Witness<F>) -> Vec<Failure<F>> {
        let mut failures = Vec::new();
        for (number, block) in self.blocks().iter().enumerate() {
            for (instance, values) in witness.instances(number).iter().enumerate() {
                for (row, &label) in block.row_labels.iter().enumerate() {
                    if let Some(sides) = block.broken(row, values) {
                        let sides = sides.map(Value::to_field);
                        failures.push(Failure {
                            path: self.labels.path(label),
                            instance,
                            row,
                            sides,
                        });
                    }
                }
            }
        }
        failures
    }
}
