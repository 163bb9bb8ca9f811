//! The circuits that were built lately.

use std::sync::{Mutex, MutexGuard, PoisonError};

use heirloom_core::Error;
use quick_cache::{Weighter, unsync};

use crate::{Relation, System};

/// What a circuit weighs apart from the bytes that it hashes.
const TEMPLATES: usize = 16 * 1024;
/// Room for one of the largest circuits, or for ten small ones.
const BUDGET: u64 = 12 * TEMPLATES as u64;

type Entries<R> = unsync::Cache<R, (usize, System<R>), ByBytes>;

/// Keeps systems by their shapes, within a fixed budget of memory.
pub struct Cache<R: Relation>(Mutex<Entries<R>>);

#[derive(Clone)]
struct ByBytes;

impl<R: Relation> Weighter<R, (usize, System<R>)> for ByBytes {
    fn weight(&self, _: &R, (hashed_bytes, _): &(usize, System<R>)) -> u64 {
        (TEMPLATES + hashed_bytes) as u64
    }
}

impl<R: Relation> Default for Cache<R> {
    fn default() -> Self {
        Self(Mutex::new(unsync::Cache::with_weighter(16, BUDGET, ByBytes)))
    }
}

impl<R: Relation> Cache<R> {
    /// The system of `shape`, whose circuit hashes so many bytes.
    ///
    /// # Errors
    ///
    /// As for [`System::new`].
    pub fn system(&self, shape: &R, hashed_bytes: usize) -> Result<System<R>, Error> {
        if let Some((_, system)) = self.lock().get(shape) {
            return Ok(system.clone());
        }
        // No lock is held here, so building may use rayon. Two threads may both build.
        let system = System::new(shape)?;
        self.lock().insert(shape.clone(), (hashed_bytes, system.clone()));
        Ok(system)
    }

    fn lock(&self) -> MutexGuard<'_, Entries<R>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
