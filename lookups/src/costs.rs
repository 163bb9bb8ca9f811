//! What a back end pays for each kind of row and value.

use crate::Piece;

/// The prices, in any one unit, that the planner minimises.
///
/// They shape the circuit: a proof made under one set does not verify under another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Costs {
    /// A row with a full-width factor.
    pub row: u32,
    /// A row whose two factors are small integers.
    pub integer_row: u32,
    /// A value that is 0 or 1.
    pub bit: u32,
    /// A value that fits a machine integer.
    pub small: u32,
    /// Any other value.
    pub full: u32,
    /// Whether range checks may open tables of their own.
    pub opens_tables: bool,
}

impl Costs {
    /// Rows alone, as Mirage pays.
    pub const ROWS: Self =
        Self { row: 1, integer_row: 1, bit: 0, small: 0, full: 0, opens_tables: true };

    /// Rough nanoseconds of Dorian's prover, which pays mostly for full-width values.
    pub const DORIAN: Self =
        Self { row: 500, integer_row: 40, bit: 30, small: 600, full: 6000, opens_tables: true };

    /// Rows alone, with no table opened for a range check. A circuit that makes no lookup of its
    /// own then needs no challenge, as plain Groth16 requires.
    pub const BITS_ONLY: Self = Self { opens_tables: false, ..Self::ROWS };

    /// One column of a lookup, or one entry of a table: a small value, a quotient and their row.
    fn column(&self) -> u128 {
        u128::from(self.small) + u128::from(self.full) + u128::from(self.row)
    }

    pub(crate) fn piece(&self, piece: Piece) -> u128 {
        match piece {
            Piece::Bit => u128::from(self.bit) + u128::from(self.integer_row),
            Piece::Range(_) => self.column(),
            Piece::DenseSparse(_) => 2 * self.column(),
        }
    }

    pub(crate) fn table(&self, bits: usize) -> u128 {
        self.column() << bits
    }
}
