//! The same question in SMT-LIB, for cvc5.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::process::{Command, Stdio};

use ark_ff::PrimeField;
use heirloom_r1cs::FlatProduct;

use super::Determination;
use super::form::Form;

const PYTHON: &str = "HEIRLOOM_CVC5";
const CHECK: &str = "(check-sat)\n";

impl<F: PrimeField> Determination<F> {
    /// Every row twice, over the circuit's own field, for two solutions that share the inputs and
    /// differ elsewhere. So `unsat` says what an empty [`undetermined`](Self::undetermined) does.
    pub fn to_smt_lib(&self, is_given: impl Fn(&str) -> bool, without: Option<usize>) -> String {
        let is_shared =
            |column: usize| !self.private.contains(&column) || is_given(self.name(column));
        let mut text =
            format!("(set-logic QF_FF)\n(define-sort F () (_ FiniteField {}))\n", F::MODULUS);
        for copy in ['x', 'y'] {
            let name = |column: usize| match column {
                0 => constant(F::ONE),
                _ => format!("{}{column}", if is_shared(column) { 'x' } else { copy }),
            };
            let sum = |form: &Form<F>| {
                let terms = form.0.iter().map(|&(column, factor)| {
                    format!(" (ff.mul {} {})", constant(factor), name(column))
                });
                format!("(ff.add {0} {0}{1})", constant(F::ZERO), String::from_iter(terms))
            };
            for column in (1..self.private.end).filter(|&own| copy == 'x' || !is_shared(own)) {
                let _ = writeln!(text, "(declare-const {} F)", name(column));
            }
            for (position, row) in self.rows.iter().enumerate().filter(|own| Some(own.0) != without)
            {
                let [a, b, c] = row.sides.each_ref().map(sum);
                let gate = |own: &FlatProduct| {
                    format!(
                        " (ff.mul {} {})",
                        constant(F::from(own.0)),
                        factors(own).each_ref().map(sum).join(" ")
                    )
                };
                let (gates, zero) =
                    (String::from_iter(row.gates.iter().map(gate)), constant(F::ZERO));
                let _ = writeln!(
                    text,
                    "(assert (= (ff.add {zero} (ff.mul {a} {b}){gates}) {c})) ; {}",
                    self.families.of(position)
                );
            }
        }
        let differences = self
            .private
            .clone()
            .filter(|&own| !is_shared(own))
            .map(|own| format!(" (distinct x{own} y{own})"));
        text + &format!("(assert (or false false{}))\n{CHECK}", String::from_iter(differences))
    }

    /// Without a row, a guess comes first, which is far quicker: some inputs, and two values for the
    /// last private column of that row.
    pub(super) fn has_second_solution(
        &self,
        is_given: impl Fn(&str) -> bool,
        without: Option<usize>,
    ) -> io::Result<bool> {
        let query = self.to_smt_lib(&is_given, without);
        let sides = without.iter().flat_map(|&row| &self.rows[row].sides);
        let columns = sides.flat_map(|form| &form.0).map(|term| term.0);
        let is_open = |own: &usize| self.private.contains(own) && !is_given(self.name(*own));
        let Some(freed) = columns.filter(is_open).max() else { return is_satisfiable(&query) };
        let inputs = (1..self.private.start).map(|own| ('x', own, own * own));
        let pins =
            inputs.chain([('x', freed, 7), ('y', freed, 11)]).map(|(copy, column, value)| {
                format!("(assert (= {copy}{column} {}))\n", constant(F::from(value as u64)))
            });
        let guess = query.replace(CHECK, &(String::from_iter(pins) + CHECK));
        Ok(is_satisfiable(&guess)? || is_satisfiable(&query)?)
    }
}

fn constant<F: PrimeField>(value: F) -> String {
    format!("(as ff{} F)", value.into_bigint())
}

/// A gate's three factors, which are linear in one and in each operand's sign, `1 − 2·bit`.
fn factors<F: PrimeField>(&(_, operation, operands): &FlatProduct) -> [Form<F>; 3] {
    let at_zero = operation.factors([F::ONE; 3], F::ONE);
    let slopes = [0, 1, 2].map(|own| {
        operation.factors([0, 1, 2].map(|it| F::from(-2 * i64::from(it == own))), F::ZERO)
    });
    [0, 1, 2].map(|factor| {
        let terms = operands
            .iter()
            .zip(&slopes)
            .filter_map(|(column, slope)| Some(((*column)?, slope[factor])));
        Form::of(terms.chain([(0, at_zero[factor])]))
    })
}

/// cvc5's verdict. Giving up is an error.
fn is_satisfiable(query: &str) -> io::Result<bool> {
    let python = std::env::var_os(PYTHON).ok_or_else(|| {
        io::Error::other(format!("set {PYTHON} to a Python that has the package cvc5-gpl"))
    })?;
    let mut solver = Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/solve.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    solver.stdin.take().map_or(Ok(()), |mut own| own.write_all(query.as_bytes()))?;
    let output = solver.wait_with_output()?;
    match output.stdout.trim_ascii() {
        b"sat" => Ok(true),
        b"unsat" => Ok(false),
        other => Err(io::Error::other(format!(
            "cvc5 gave no verdict ({}): {}",
            output.status,
            other.escape_ascii()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::P256Base as F;
    use heirloom_r1cs::Operation::{Choice, Majority, Xor};

    use super::*;

    #[test]
    fn a_gate_is_exported_as_the_product_that_it_is() {
        let values = [1, 5, 0, 11].map(F::from);
        for gate in [Xor, Majority, Choice].map(|own| (1, own, [Some(1), None, Some(3)])) {
            let at = |form: &Form<F>| form.0.iter().map(|own| own.1 * values[own.0]).sum::<F>();
            let exported: F = factors(&gate).iter().map(at).product();
            assert_eq!(exported, crate::rows::product(&gate, [values[1], values[2], values[3]]));
        }
    }
}
