//! The sets that a lookup can prove membership of.

use std::collections::HashMap;
use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_r1cs::Value;

use crate::Piece;

/// The widest built-in table.
pub(crate) const MAX_BITS: usize = 20;

/// The name of a built-in table, which as part of a gadget path has to be static.
macro_rules! name {
    ($kind:literal, $bits:expr) => {
        name!($kind, $bits, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20)
    };
    ($kind:literal, $bits:expr, $($width:literal)*) => {
        [$(concat!($kind, " ", $width)),*].get($bits).copied().unwrap_or($kind)
    };
}

/// A public set of tuples. Cloning is cheap, and a circuit pays for equal tables once.
///
/// The built-in tables have at most `2^20` entries; a lookup in a wider one fails the build.
#[derive(Clone, PartialEq)]
pub struct Table<F: PrimeField>(Kind<F>);

#[derive(Clone, PartialEq)]
enum Kind<F: PrimeField> {
    Range(usize),
    Sparse(usize),
    DenseSparse(usize),
    Listed(Arc<Listed<F>>),
}

struct Listed<F> {
    name: &'static str,
    rows: Vec<Vec<F>>,
    positions: HashMap<Vec<F>, usize>,
}

impl<F: PrimeField> PartialEq for Listed<F> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.rows == other.rows
    }
}

impl<F: PrimeField> Table<F> {
    /// The integers below `2^bits`, named as in `range 8`.
    pub fn range(bits: usize) -> Self {
        Self(Kind::Range(bits))
    }

    /// `Σ 4^i·b_i` for every choice of `bits` bits, named as in `sparse 8`.
    pub fn sparse(bits: usize) -> Self {
        Self(Kind::Sparse(bits))
    }

    /// The pairs `(Σ 2^i·b_i, Σ 4^i·b_i)`, named as in `dense-sparse 8`.
    pub fn dense_sparse(bits: usize) -> Self {
        Self(Kind::DenseSparse(bits))
    }

    /// The given tuples. A lookup fails the build unless there are some, all of one length. Only
    /// the built-in tables' names may end in a number.
    pub fn new(name: &'static str, rows: Vec<Vec<Value<F>>>) -> Self {
        let to_fields = |row: Vec<Value<F>>| row.into_iter().map(Value::to_field).collect();
        let rows: Vec<Vec<F>> = rows.into_iter().map(to_fields).collect();
        let positions = rows.iter().cloned().zip(0..).collect();
        Self(Kind::Listed(Arc::new(Listed { name, rows, positions })))
    }

    /// The name under which the table appears in plans, costs and failures.
    pub(crate) fn name(&self) -> &'static str {
        match self.0 {
            Kind::Range(bits) => name!("range", bits),
            Kind::Sparse(bits) => name!("sparse", bits),
            Kind::DenseSparse(bits) => name!("dense-sparse", bits),
            Kind::Listed(ref listed) => listed.name,
        }
    }

    /// The length of the tuples, or `None` for a table that cannot be used.
    pub(crate) fn columns(&self) -> Option<usize> {
        match self.0 {
            Kind::Range(bits) | Kind::Sparse(bits) => (bits <= MAX_BITS).then_some(1),
            Kind::DenseSparse(bits) => (bits <= MAX_BITS).then_some(2),
            Kind::Listed(ref listed) => {
                let columns = listed.rows.first()?.len();
                let is_taken = listed.name.ends_with(|own: char| own.is_ascii_digit());
                let even = listed.rows.iter().all(|row| row.len() == columns);
                (even && columns > 0 && !is_taken).then_some(columns)
            }
        }
    }

    pub(crate) fn entries(&self) -> usize {
        match self.0 {
            Kind::Range(bits) | Kind::Sparse(bits) | Kind::DenseSparse(bits) => 1 << bits,
            Kind::Listed(ref listed) => listed.rows.len(),
        }
    }

    pub(crate) fn entry(&self, position: usize) -> Vec<Value<F>> {
        let dense = position as i64;
        match self.0 {
            Kind::Range(_) => vec![dense.into()],
            Kind::Sparse(_) => vec![spread(dense).into()],
            Kind::DenseSparse(_) => vec![dense.into(), spread(dense).into()],
            Kind::Listed(ref listed) => {
                listed.rows[position].iter().copied().map(Value::Field).collect()
            }
        }
    }

    /// The inverse of [`entry`](Self::entry), for a tuple of the right length.
    pub(crate) fn position(&self, tuple: &[Value<F>]) -> Option<usize> {
        let (dense, sparse) = match self.0 {
            Kind::Range(_) => (tuple[0].to_int()?, None),
            Kind::Sparse(_) => tuple[0].to_int().map(|sparse| (gather(sparse), Some(sparse)))?,
            Kind::DenseSparse(_) => (tuple[0].to_int()?, Some(tuple[1].to_int()?)),
            Kind::Listed(ref listed) => {
                let key: Vec<F> = tuple.iter().map(|value| value.to_field()).collect();
                return listed.positions.get(&*zeroize::Zeroizing::new(key)).copied();
            }
        };
        let position = usize::try_from(dense).ok().filter(|&position| position < self.entries())?;
        sparse.is_none_or(|sparse| sparse == spread(dense)).then_some(position)
    }

    /// The piece of a range check that this table can prove.
    pub(crate) fn piece(&self) -> Option<Piece> {
        match self.0 {
            Kind::Range(bits) => Some(Piece::Range(bits)),
            Kind::DenseSparse(bits) => Some(Piece::DenseSparse(bits)),
            Kind::Sparse(_) | Kind::Listed(_) => None,
        }
    }
}

/// Mask `i` keeps every other run of `2^i` bits.
const RUNS: [i64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Moves bit `i` of the low 32 to bit `2i`.
pub(crate) fn spread(dense: i64) -> i64 {
    (0..5).rev().fold(dense & RUNS[5], |word, step| (word | word << (1 << step)) & RUNS[step])
}

/// Moves bit `2i` to bit `i`, and drops the odd bits.
fn gather(sparse: i64) -> i64 {
    (0..5).fold(sparse & RUNS[0], |word, step| (word | word >> (1 << step)) & RUNS[step + 1])
}
