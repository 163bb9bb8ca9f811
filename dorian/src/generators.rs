//! The commitment generators and the prover's tables over them.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use heirloom_curves::{FixedBaseTable, Group, SubsetTable, msm_vartime};
use rayon::prelude::*;

use crate::layout::SPARE_GENERATORS;

pub(crate) struct Generators<G: Group> {
    width: usize,
    /// One for each column, then those of the pads.
    pub(crate) columns: Vec<G::Affine>,
    pub(crate) blinding: G::Affine,
    tables: OnceLock<Tables<G>>,
}

pub(crate) struct Tables<G: Group> {
    pub(crate) bits: SubsetTable<G>,
    pub(crate) blinding: FixedBaseTable<G>,
}

/// Generators depend only on the group and the width, so all circuits of a process share them.
static SHARED: Mutex<Vec<Arc<dyn Any + Send + Sync>>> = Mutex::new(Vec::new());

impl<G: Group> Generators<G> {
    pub(crate) fn shared(width: usize) -> Arc<Self> {
        let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let of_this_group =
            |any: &Arc<dyn Any + Send + Sync>| Arc::clone(any).downcast::<Self>().ok();
        let known = shared().iter().filter_map(of_this_group).find(|known| known.width == width);
        known.unwrap_or_else(|| {
            let derived = Arc::new(Self::derive(width));
            shared().push(derived.clone());
            derived
        })
    }

    fn derive(width: usize) -> Self {
        let column = |index| G::hash_to_group_vartime(b"heirloom dorian column", index as u64);
        let columns = (0..width + SPARE_GENERATORS).into_par_iter().map(column).collect();
        let blinding = G::hash_to_group_vartime(b"heirloom dorian blinding", 0);
        Self { width, columns, blinding, tables: OnceLock::new() }
    }

    /// `⟨scalars, columns⟩`. Tables of shifted generators would save a fifth of this, and cost as
    /// much to build as five proofs save.
    pub(crate) fn commit_vartime(&self, scalars: &[G::Scalar]) -> G::Point {
        msm_vartime::<G>(&self.columns[..scalars.len()], scalars)
    }

    pub(crate) fn tables(&self) -> &Tables<G> {
        crate::cached(&self.tables, || Tables {
            bits: SubsetTable::new(&self.columns[..self.width]),
            blinding: FixedBaseTable::new(&self.blinding),
        })
    }
}
