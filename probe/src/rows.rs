//! A circuit written out row by row, with the names of its rows and values.

use std::collections::HashMap;
use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, FlatRow, Round, Wire, Witness};

/// A column is a position in the flat assignment. A *value* is a private column, counted from zero.
pub(crate) struct Rows<F> {
    pub(crate) rows: Vec<FlatRow<F>>,
    /// The family of each row.
    pub(crate) families: Names,
    /// The wire of each value.
    pub(crate) wires: Vec<Wire>,
    /// The name of each value.
    pub(crate) names: Names,
    pub(crate) challenges: Range<usize>,
    pub(crate) round_zero: Range<usize>,
    /// The honest assignment.
    pub(crate) honest: Vec<F>,
    /// For each value, the rows that mention it.
    readers: Vec<Vec<usize>>,
}

impl<F: PrimeField> Rows<F> {
    pub(crate) fn new(circuit: &Circuit<F>, witness: &Witness<F>) -> Self {
        let flat = circuit.flatten();
        let round_zero = flat.round(Round::Zero);
        let mut wires: Vec<Wire> = circuit.all_wires().collect();
        wires.sort_by_key(|&wire| circuit.round_of(wire) as u8);
        let rows: Vec<FlatRow<F>> = flat.rows().collect();
        let mut readers = vec![Vec::new(); wires.len()];
        for (row, sides) in rows.iter().enumerate() {
            for &(column, _) in sides.iter().flatten().filter(|term| term.0 >= round_zero.start) {
                readers[column - round_zero.start].push(row);
            }
        }
        readers.iter_mut().for_each(Vec::dedup);
        Self {
            families: Names::new(circuit.constraint_names()),
            names: Names::new(wires.iter().map(|&wire| circuit.name_of(wire))),
            challenges: round_zero.start - circuit.challenges()..round_zero.start,
            honest: flat.assignment(witness, Round::One).to_vec(),
            rows,
            wires,
            round_zero,
            readers,
        }
    }

    /// The families of the rows that mention `value` and that `witness` breaks.
    pub(crate) fn objectors(&self, value: usize, witness: &Witness<F>) -> Vec<&str> {
        let read = |column: usize| match column.checked_sub(self.round_zero.start) {
            Some(value) => witness.get(self.wires[value]),
            None => self.honest[column],
        };
        let broken = self.readers[value].iter().filter(|&&row| {
            let [a, b, c] = sides(&self.rows[row], read);
            a * b != c
        });
        broken.map(|&row| self.families.of(row)).collect()
    }
}

/// The values of `a`, `b` and `c`.
pub(crate) fn sides<F: PrimeField>(row: &FlatRow<F>, read: impl Fn(usize) -> F) -> [F; 3] {
    row.each_ref().map(|side| side.iter().map(|&(column, factor)| factor * read(column)).sum())
}

/// A long list of paths, few of which differ.
pub(crate) struct Names {
    /// In the order of their first use.
    pub(crate) distinct: Vec<String>,
    /// The list, as positions in `distinct`.
    pub(crate) numbers: Vec<usize>,
}

impl Names {
    fn new(names: impl Iterator<Item = String>) -> Self {
        let (mut known, mut distinct) = (HashMap::new(), Vec::new());
        let number = |name: String| {
            *known.entry(name).or_insert_with_key(|name: &String| {
                distinct.push(name.clone());
                distinct.len() - 1
            })
        };
        Self { numbers: names.map(number).collect(), distinct }
    }

    pub(crate) fn of(&self, position: usize) -> &str {
        &self.distinct[self.numbers[position]]
    }
}
