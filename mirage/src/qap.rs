//! A circuit as a quadratic arithmetic program, laid out as ark-groth16's reduction lays it out.
//!
//! The columns are `1 ‖ public inputs ‖ challenges ‖ binding ‖ round zero ‖ round one`. Those up to
//! the binding are the *instance*, which the verifier supplies. After the circuit's rows, each of
//! them has a row `column · 0 = 0` to itself, which makes their polynomials independent.

use ark_ff::AdditiveGroup;
use heirloom_r1cs::{Circuit, FlatCircuit, Round, Witness};
use rayon::prelude::*;

use crate::domain::Domain;
use crate::{Fr, Secrets};

pub(crate) struct Qap<'c> {
    circuit: &'c Circuit<Fr>,
    flat: FlatCircuit<'c, Fr>,
}

impl<'c> Qap<'c> {
    pub(crate) fn new(circuit: &'c Circuit<Fr>) -> Self {
        Self { circuit, flat: circuit.flatten() }
    }

    pub(crate) fn domain(&self) -> Option<Domain> {
        Domain::new(self.circuit.rows() + self.instance_len())
    }

    pub(crate) fn columns(&self) -> usize {
        self.flat.columns() + 1
    }

    pub(crate) fn instance_len(&self) -> usize {
        self.flat.round(Round::Zero).start + 1
    }

    pub(crate) fn round_zero_len(&self) -> usize {
        self.flat.round(Round::Zero).len()
    }

    /// The values of the private columns, up to the end of round `through`.
    pub(crate) fn private(&self, witness: &Witness<Fr>, through: Round) -> Secrets {
        let mut values = self.flat.assignment(witness, through);
        values.drain(..self.flat.round(Round::Zero).start);
        values
    }

    /// `u(τ)`, `v(τ)` and `w(τ)` for every column, given the Lagrange polynomials at `τ`.
    pub(crate) fn columns_at(&self, lagrange: &[Fr]) -> [Secrets; 3] {
        let binding = self.instance_len() - 1;
        let mut sides = [(); 3].map(|()| Secrets::new(vec![Fr::ZERO; self.columns()]));
        sides[0][..=binding].copy_from_slice(&lagrange[self.circuit.rows()..][..=binding]);
        for (row, weight) in self.flat.rows().zip(lagrange) {
            for (side, entries) in sides.iter_mut().zip(row) {
                for (column, factor) in entries {
                    side[column + usize::from(column >= binding)] += factor * weight;
                }
            }
        }
        sides
    }

    /// `a`, `b` and `c` in each of `size` rows. Templates are evaluated in place, mostly on machine
    /// integers, so the prover never writes the matrices out.
    pub(crate) fn sides(
        &self,
        witness: &Witness<Fr>,
        instance: &[Fr],
        size: usize,
    ) -> [Secrets; 3] {
        let mut sides = [0, 1, 2].map(|side| {
            let mut column = Secrets::new(Vec::with_capacity(size));
            for (number, block) in self.circuit.blocks().iter().enumerate() {
                let (instances, rows) = (witness.instances(number), block.rows());
                let indices = (0..instances.len() * rows).into_par_iter().with_min_len(1024);
                column.par_extend(indices.map(|index| {
                    let row = block.matrices()[side].row(index % rows);
                    block.eval(row, &instances[index / rows]).to_field()
                }));
            }
            column
        });
        sides[0].extend_from_slice(instance);
        sides.iter_mut().for_each(|side| side.resize(size, Fr::ZERO));
        sides
    }
}
