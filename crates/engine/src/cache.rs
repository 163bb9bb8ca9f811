//! The circuits that were built lately.

use std::sync::{Mutex, MutexGuard, PoisonError};

use heirloom_core::Error;
use quick_cache::{Weighter, unsync};

use crate::{Relation, System};

/// In bytes. It has room for one of the largest circuits, or for many small ones.
const BUDGET: u64 = 512 << 20;

type Entries<R> = unsync::Cache<R, System<R>, ByMemory>;

/// Keeps systems by their shapes, within a budget of memory.
pub struct Cache<R: Relation>(Mutex<Entries<R>>);

#[derive(Clone)]
struct ByMemory;

impl<R: Relation> Weighter<R, System<R>> for ByMemory {
    fn weight(&self, _: &R, system: &System<R>) -> u64 {
        system.memory() as u64
    }
}

impl<R: Relation> Default for Cache<R> {
    fn default() -> Self {
        Self(Mutex::new(unsync::Cache::with_weighter(16, BUDGET, ByMemory)))
    }
}

impl<R: Relation> Cache<R> {
    /// The system of `shape`.
    ///
    /// # Errors
    ///
    /// As for [`System::new`].
    pub fn system(&self, shape: &R) -> Result<System<R>, Error> {
        if let Some(system) = self.lock().get(shape) {
            return Ok(system.clone());
        }
        // No lock is held here, so building may use rayon. Two threads may both build.
        let system = System::new(shape)?;
        self.lock().insert(shape.clone(), system.clone());
        Ok(system)
    }

    /// Keeps about so many bytes from now on.
    pub fn set_budget(&self, bytes: u64) {
        self.lock().set_capacity(bytes);
    }

    fn lock(&self) -> MutexGuard<'_, Entries<R>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
