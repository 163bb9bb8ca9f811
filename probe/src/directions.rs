//! The constraints linearised at a witness: `b·dA + a·dB − dC = 0` for each row `a·b = c`.
//!
//! Under one fixed challenge a lookup is a single equation, and every value looked up would seem
//! free. It must hold for all challenges, which confines those values to a table. So a row that
//! reads a challenge is taken to hold still the round-zero part of each of its sides. Whether the
//! second round deserves that trust is left to the changes.

use std::collections::BTreeSet;

use ark_ff::PrimeField;

use crate::elimination::{Equation, NullSpace};
use crate::rows::{Rows, operands, product, sides};

pub(crate) struct Linearised<F> {
    /// Each equation, after the number of its family. Its columns are the private values.
    equations: Vec<(usize, Equation<F>)>,
    columns: usize,
}

impl<F: PrimeField> Linearised<F> {
    pub(crate) fn new(rows: &Rows<F>) -> Self {
        let early = &rows.round_zero;
        let private = |(side, weight): (&Vec<(usize, F)>, F)| {
            let terms = side.iter().filter(|term| term.0 >= early.start && !weight.is_zero());
            terms
                .map(|&(column, factor)| (column - early.start, factor * weight))
                .collect::<Vec<_>>()
        };
        let mut equations = Vec::new();
        for ((row, products), &family) in
            rows.rows.iter().zip(&rows.products).zip(&rows.families.numbers)
        {
            let [a, b, _] = sides(row, |column| rows.honest[column]);
            let derivative = row.iter().zip([b, a, -F::ONE]).flat_map(private);
            // A product is linear in each operand, so a difference is its derivative.
            let slopes = products.iter().flat_map(|own| {
                let honest = operands(own, |column| rows.honest[column]);
                (0..3).filter_map(move |operand| {
                    let at = |bit| {
                        product(
                            own,
                            std::array::from_fn(|k| if k == operand { bit } else { honest[k] }),
                        )
                    };
                    Some((own.2[operand]? - early.start, at(F::ONE) - at(F::ZERO)))
                })
            });
            equations.push((family, Equation::new(derivative.chain(slopes))));

            if row.iter().flatten().any(|term| rows.challenges.contains(&term.0)) {
                for side in row {
                    let held =
                        private((side, F::ONE)).into_iter().filter(|term| term.0 < early.len());
                    equations.push((family, Equation::new(held)));
                }
            }
        }
        Self { equations, columns: rows.private() }
    }

    /// The number of independent free directions, and the paths of the values that they move.
    pub(crate) fn freedom(&self, rows: &Rows<F>) -> (usize, BTreeSet<String>) {
        let space = NullSpace::new(self.columns, &self.without(None));
        let dimension = space.dimension();
        (dimension, space.moved_columns().map(|value| rows.names.of(value).to_owned()).collect())
    }

    /// The number of independent free directions once a family is deleted.
    pub(crate) fn freedom_without(&self, family: usize) -> usize {
        NullSpace::new(self.columns, &self.without(Some(family))).dimension()
    }

    fn without(&self, deleted: Option<usize>) -> Vec<&Equation<F>> {
        let kept = self.equations.iter().filter(|(family, _)| Some(*family) != deleted);
        kept.map(|(_, equation)| equation).collect()
    }
}
