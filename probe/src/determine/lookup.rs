//! Lookups in the built-in tables, read back from their rows.
//!
//! The argument that settles them is taken on trust: a query's rows are read as "this is an entry".
//! Every entry is a sum of bits with fixed weights, so each lookup gets further columns for its bits.

use std::collections::HashMap;
use std::ops::Range;

use ark_ff::PrimeField;

use super::form::{Form, magnitude};
use super::row::Row;
use crate::rows::Names;

pub(super) struct Lookup<F> {
    pub(super) rows: Range<usize>,
    /// Each value of the tuple, and its sum of bits.
    pub(super) sums: Vec<[Form<F>; 2]>,
}

/// For a path just under a built-in table's name, which no other table may take: its bits, and the
/// base of their weights in each column.
fn table_of(path: &str) -> Option<(usize, &'static [u8])> {
    let (kind, bits) = path.rsplit('/').nth(1)?.rsplit_once(' ')?;
    let tables = [("range", &[2][..]), ("sparse", &[4]), ("dense-sparse", &[2, 4])];
    Some((bits.parse().ok()?, tables.into_iter().find(|own| own.0 == kind)?.1))
}

/// Whether a row or a value belongs to the argument.
pub(super) fn is_of_argument(path: &str) -> bool {
    const NAMES: [&str; 7] =
        ["count", "inverse", "monomial", "partial inverse", "partial sum", "quotient", "sum"];
    let (scope, name) = path.rsplit_once('/').unwrap_or_default();
    NAMES.contains(&name) && (table_of(path).is_some() || scope == "tables")
}

impl<F: PrimeField> Lookup<F> {
    /// A query has a row for each value, whose `b` is a challenge less that value. `columns` counts
    /// the new ones too.
    pub(super) fn all(
        rows: &[Row<F>],
        families: &Names,
        challenges: Range<usize>,
        columns: &mut usize,
    ) -> Vec<Self> {
        let lookup = |last: usize| {
            let path = families.of(last);
            let (bits, bases) = table_of(path)
                .filter(|_| path.ends_with("/inverse") && !path.contains("tables/"))?;
            let (own, first) = (last + 1 - bases.len()..last + 1, *columns);
            let is_query =
                |row: &Row<F>| row.sides[1].0.iter().any(|own| challenges.contains(&own.0));
            assert!(rows[own.clone()].iter().all(is_query), "{path} is no lookup");
            *columns += bits;
            let sum = |(row, &base): (&Row<F>, &u8)| {
                let value = row.sides[1].only(|column| column > 0 && !challenges.contains(&column));
                let weights = std::iter::successors(Some(F::ONE), |own| Some(*own * F::from(base)));
                [Form::of(value.times(-F::ONE)), Form::of((first..*columns).zip(weights))]
            };
            Some(Self { sums: rows[own.clone()].iter().zip(bases).map(sum).collect(), rows: own })
        };
        (0..rows.len()).filter_map(lookup).collect()
    }
}

/// The columns that a lookup spells in bits. A span alone would forget the gaps in a sparse number.
pub(super) struct Spellings<'l, F>(HashMap<usize, &'l Form<F>>);

impl<'l, F: PrimeField> Spellings<'l, F> {
    pub(super) fn new(sums: impl Iterator<Item = &'l [Form<F>; 2]>) -> Self {
        let alone = |[value, bits]: &'l [Form<F>; 2]| match value.0[..] {
            [(column, factor)] if factor.is_one() => Some((column, bits)),
            _ => None,
        };
        Self(sums.filter_map(alone).collect())
    }

    pub(super) fn spell(&self, form: &Form<F>) -> Form<F> {
        let mut terms = Vec::new();
        for &(column, factor) in &form.0 {
            match self.0.get(&column) {
                Some(bits) => terms.extend(bits.times(factor)),
                None => terms.push((column, factor)),
            }
        }
        Form::of(terms)
    }
}

/// `value − bits`. A looked-up carry is divided by a power of two, which this undoes.
pub(super) fn difference<F: PrimeField>([value, bits]: &[Form<F>; 2]) -> Form<F> {
    let is_whole = |scale: &F| value.times(*scale).all(|own| magnitude(own.1).bits() < 200);
    let scales = std::iter::successors(Some(F::ONE), |own| Some(own.double()));
    let scale = scales.take(65).find(is_whole).unwrap_or(F::ONE);
    Form::of(value.times(scale).chain(bits.times(-scale)))
}
