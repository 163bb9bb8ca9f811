//! What one row says of the difference between two solutions.

use std::collections::HashMap;

use ark_ff::PrimeField;
use heirloom_r1cs::FlatProduct;

use super::form::{Form, inverse};

/// `a·b + gates = c`.
pub(super) struct Row<F> {
    pub(super) sides: [Form<F>; 3],
    pub(super) gates: Vec<FlatProduct>,
}

/// The differences in `form` sum to zero, once the columns of `after` are determined.
pub(super) struct Equation<F> {
    pub(super) form: Form<F>,
    pub(super) after: Vec<usize>,
}

impl<F: PrimeField> Row<F> {
    pub(super) fn equation(
        &self,
        root: usize,
        distances: &mut HashMap<F, Option<F>>,
    ) -> Equation<F> {
        let [a, b, c] = &self.sides;
        let [(alpha, left), (beta, right), (gamma, result)] =
            self.sides.each_ref().map(|own| own.variable().normalised());
        let mut after = Vec::from_iter(self.gates.iter().flat_map(|own| own.2).flatten());
        if alpha.is_zero() || beta.is_zero() {
            let form = Form::of(
                a.times(b.constant()).chain(b.times(a.constant())).chain(c.times(-F::ONE)),
            );
            return Equation { form: form.variable(), after };
        }
        if left == right && (gamma.is_zero() || result == left) && after.is_empty() {
            let (square, linear) =
                (alpha * beta, alpha * b.constant() + beta * a.constant() - gamma);
            let discriminant = linear.square()
                - (square * (a.constant() * b.constant() - c.constant())).double().double();
            if let Some(distance) =
                *distances.entry(discriminant).or_insert_with(|| discriminant.sqrt())
            {
                return Equation {
                    form: Form::of(left.times(square).chain([(root, distance)])),
                    after,
                };
            }
        }
        after.extend(left.0.iter().chain(&right.0).map(|own| own.0));
        Equation { form: c.variable(), after }
    }

    /// The column that it proves to be 0 or 1.
    pub(super) fn bit(&self) -> Option<usize> {
        let [(column, factor)] = self.sides[0].0[..] else { return None };
        let is_it =
            column > 0 && factor.is_one() && self.sides.iter().all(|own| *own == self.sides[0]);
        (is_it && self.gates.is_empty()).then_some(column)
    }

    /// For a row whose `b` has a few bits, and whose other sides have one more column. `bits` has the
    /// row of each bit.
    pub(super) fn of_bits(
        &self,
        position: usize,
        bits: &HashMap<usize, usize>,
    ) -> Option<(Vec<usize>, Equation<F>)> {
        let [a, b, c] = &self.sides;
        let after = Some(Vec::from_iter(b.variable().0.iter().map(|own| own.0)))
            .filter(|own| (1..=3).contains(&own.len()) && self.gates.is_empty())?;
        let rows = after
            .iter()
            .map(|own| bits.get(own).copied())
            .chain([Some(position)])
            .collect::<Option<_>>()?;
        let others = [a, c].map(|side| side.only(|column| column > 0 && !after.contains(&column)));
        let ([(column, factor)], [(again, moved)]) = (&others[0].0[..], &others[1].0[..]) else {
            return None;
        };
        let values = b.variable().0.iter().fold(vec![b.constant()], |all, term| {
            all.iter().flat_map(|&own| [own, own + term.1]).collect()
        });
        let is_solved = column == again && values.iter().all(|&own| own * factor != *moved);
        is_solved.then(|| (rows, Equation { form: Form(vec![(*column, F::ONE)]), after }))
    }
}

/// The normalised forms that a linear row fixes, with their values.
pub(super) fn constants<F: PrimeField>(rows: &[&Row<F>]) -> HashMap<Form<F>, F> {
    let linear = rows
        .iter()
        .filter(|own| own.gates.is_empty() && own.sides[..2].iter().any(|side| side.0.is_empty()));
    let fixed = |row: &&Row<F>| {
        let (scale, form) = row.sides[2].variable().normalised();
        (form, -row.sides[2].constant() * inverse(scale))
    };
    linear.map(fixed).collect()
}
