//! The commitment generators and the prover's tables over them.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use heirloom_curves::{FixedBaseTable, Group, SubsetTable, msm_vartime};
use rayon::prelude::*;

use crate::decoys::Decoys;

pub(crate) struct Generators<G: Group> {
    /// The columns that a row can have.
    width: usize,
    /// One for each column, then those of the pads.
    pub(crate) columns: Vec<G::Affine>,
    pub(crate) blinding: G::Affine,
    /// That of an inner product's value.
    pub(crate) value: G::Affine,
    tables: OnceLock<Tables<G>>,
}

pub(crate) struct Tables<G: Group> {
    pub(crate) bits: SubsetTable<G>,
    pub(crate) blinding: FixedBaseTable<G>,
    pub(crate) decoys: Decoys<G>,
}

/// The longest list so far in each group. A narrower circuit's generators are its first.
static SHARED: Mutex<Vec<Arc<dyn Any + Send + Sync>>> = Mutex::new(Vec::new());

impl<G: Group> Generators<G> {
    /// At least `count`, with tables for rows of at least `width`.
    pub(crate) fn shared(width: usize, count: usize) -> Arc<Self> {
        let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().iter().find_map(|any| Arc::clone(any).downcast::<Self>().ok());
        let (width, mut columns) = match known {
            Some(known) if known.width >= width && known.columns.len() >= count => return known,
            Some(known) => (width.max(known.width), known.columns.clone()),
            None => (width, Vec::new()),
        };
        let missing = Vec::from_iter(columns.len() as u64..count as u64);
        let derive = |indices| G::hash_many_vartime(b"heirloom dorian column", indices);
        columns.par_extend(missing.par_chunks(64).flat_map_iter(derive));
        let blinding = G::hash_to_group_vartime(b"heirloom dorian blinding", 0);
        let value = G::hash_to_group_vartime(b"heirloom dorian value", 0);
        let derived = Arc::new(Self { width, columns, blinding, value, tables: OnceLock::new() });
        let mut shared = shared();
        shared.retain(|any| !any.is::<Self>());
        shared.push(derived.clone());
        derived
    }

    /// `⟨scalars, columns⟩`.
    pub(crate) fn commit_vartime(&self, scalars: &[G::Scalar]) -> G::Point {
        msm_vartime::<G>(&self.columns[..scalars.len()], scalars)
    }

    pub(crate) fn tables(&self) -> &Tables<G> {
        crate::cached(&self.tables, || Tables {
            bits: SubsetTable::new(&self.columns[..self.width]),
            blinding: FixedBaseTable::new(&self.blinding),
            decoys: Decoys::new(self.blinding, self.width),
        })
    }
}
