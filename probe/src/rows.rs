//! A circuit written out row by row, with the names of its rows and values.

use std::collections::HashMap;
use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, FlatProduct, FlatRow, Replay, Role, Round, Value, Wire, Witness};

/// A column is a position in the flat assignment. A *value* is a private column, counted from zero.
/// The public inputs follow as further values.
pub(crate) struct Rows<F> {
    pub(crate) rows: Vec<FlatRow<F>>,
    /// What each row's gates add to `a·b`.
    pub(crate) products: Vec<Vec<FlatProduct>>,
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
    /// The values in the order of their wires.
    by_wire: Vec<usize>,
    /// For each column, the rows that mention it.
    readers: Vec<Vec<usize>>,
}

impl<F: PrimeField> Rows<F> {
    pub(crate) fn new(circuit: &Circuit<F>, witness: &Witness<F>) -> Self {
        let flat = circuit.flatten();
        let round_zero = flat.round(Round::Zero);
        let mut wires = private_wires(circuit);
        let root = Replay::new(circuit, witness, 0, 0);
        let slots = root.block().slots().iter().enumerate();
        let public = slots.filter(|(_, slot)| matches!(slot.role, Role::Public(_)));
        wires.extend(public.filter_map(|(slot, _)| root.wire(slot)));
        let mut by_wire: Vec<usize> = (0..wires.len()).collect();
        by_wire.sort_by_key(|&value| wires[value]);

        let rows: Vec<FlatRow<F>> = flat.rows().collect();
        let products = Vec::from_iter(flat.products());
        let mut readers = vec![Vec::new(); flat.columns()];
        for (row, sides) in rows.iter().enumerate() {
            for &(column, _) in sides.iter().flatten().filter(|term| term.0 != 0) {
                readers[column].push(row);
            }
            let operands = products[row].iter().flat_map(|product| product.2).flatten();
            operands.for_each(|column| readers[column].push(row));
        }
        readers.iter_mut().for_each(Vec::dedup);
        Self {
            families: Names::new(circuit.constraint_names()),
            names: Names::new(wires.iter().map(|&wire| circuit.name_of(wire))),
            challenges: round_zero.start - circuit.challenges()..round_zero.start,
            honest: flat.assignment(witness, Round::One).to_vec(),
            rows,
            products,
            wires,
            round_zero,
            by_wire,
            readers,
        }
    }

    /// The number of values that the prover supplies.
    pub(crate) fn private(&self) -> usize {
        self.honest.len() - self.round_zero.start
    }

    pub(crate) fn value_of(&self, wire: Wire) -> usize {
        self.by_wire[self.by_wire.partition_point(|&value| self.wires[value] < wire)]
    }

    pub(crate) fn column_of(&self, value: usize) -> usize {
        value.checked_sub(self.private()).map_or(self.round_zero.start + value, |public| public + 1)
    }

    /// The families of the rows that mention `value` and that `witness` breaks.
    pub(crate) fn objectors(&self, value: usize, witness: &Witness<F>) -> Vec<&str> {
        let own = self.column_of(value);
        let read = |column: usize| match column.checked_sub(self.round_zero.start) {
            Some(value) => witness.get(self.wires[value]),
            None if column == own => witness.get(self.wires[value]),
            None => self.honest[column],
        };
        let broken = self.readers[own].iter().filter(|&&row| {
            let [a, b, c] = sides(&self.rows[row], read);
            let products = self.products[row].iter().map(|own| product(own, operands(own, read)));
            a * b + products.sum::<F>() != c
        });
        broken.map(|&row| self.families.of(row)).collect()
    }
}

/// In the order of their columns.
pub(crate) fn private_wires<F: PrimeField>(circuit: &Circuit<F>) -> Vec<Wire> {
    let mut wires: Vec<Wire> = circuit.all_wires().collect();
    wires.sort_by_key(|&wire| circuit.round_of(wire) as u8);
    wires
}

/// The values of `a`, `b` and `c`.
pub(crate) fn sides<F: PrimeField>(row: &FlatRow<F>, read: impl Fn(usize) -> F) -> [F; 3] {
    row.each_ref().map(|side| side.iter().map(|&(column, factor)| factor * read(column)).sum())
}

pub(crate) fn operands<F: PrimeField>(own: &FlatProduct, read: impl Fn(usize) -> F) -> [F; 3] {
    own.2.map(|column| column.map_or(F::ZERO, &read))
}

pub(crate) fn product<F: PrimeField>(&(weight, operation, _): &FlatProduct, bits: [F; 3]) -> F {
    let narrow = |bit: F| {
        if bit == F::ONE {
            1.into()
        } else if bit.is_zero() {
            0.into()
        } else {
            Value::Field(bit)
        }
    };
    (operation.product(bits.map(narrow)) * Value::Int(weight)).to_field()
}

/// A long list of paths, few of which differ.
pub(crate) struct Names {
    /// In the order of their first use.
    pub(crate) distinct: Vec<String>,
    /// The list, as positions in `distinct`.
    pub(crate) numbers: Vec<usize>,
}

impl Names {
    pub(crate) fn new(names: impl Iterator<Item = String>) -> Self {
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
