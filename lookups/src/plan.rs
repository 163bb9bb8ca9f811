//! What [`finish`](crate::finish) decided, as data to print.

use std::fmt;

use crate::{Piece, Sizing};

/// One table of a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableUse {
    /// The table's name.
    pub(crate) name: &'static str,
    /// How many tuples it has.
    pub(crate) entries: usize,
    /// How long each tuple is.
    pub(crate) columns: usize,
    /// How many lookups it answers, over all instances and range checks included.
    pub(crate) lookups: usize,
}

/// The tables of a circuit and the split of its range checks. It prints one line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(crate) tables: Vec<TableUse>,
    pub(crate) sizing: Sizing,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for TableUse { name, entries, lookups, .. } in &self.tables {
            writeln!(f, "table {name}: {entries} entries, {lookups} lookups")?;
        }
        for (class, pieces) in self.sizing.classes() {
            let (least, most) = class.bits().into_inner();
            write!(f, "{} range checks of {least}", class.count())?;
            if most > least {
                write!(f, " to {most}")?;
            }
            let runs = pieces.chunk_by(Piece::eq).map(|run| format!("{} × {}", run.len(), run[0]));
            let runs = runs.collect::<Vec<_>>().join(" + ");
            writeln!(f, " bits: {}", if runs.is_empty() { "zero" } else { &runs })?;
        }
        Ok(())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bit => write!(f, "bit"),
            Self::Range(bits) => write!(f, "range {bits}"),
            Self::DenseSparse(bits) => write!(f, "dense-sparse {bits}"),
        }
    }
}
