//! A bounded store of things that are slow to build, such as circuits.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;

/// Keeps the most recently used values whose weights add up to at most a budget.
pub(crate) struct Cache<K, V> {
    budget: usize,
    /// Key, weight and value, least recently used first.
    entries: Mutex<Vec<(K, usize, V)>>,
}

impl<K: Clone + Eq, V: Clone> Cache<K, V> {
    pub(crate) const fn new(budget: usize) -> Self {
        Self { budget, entries: Mutex::new(Vec::new()) }
    }

    /// No lock is held while `build` runs, so it may use rayon. Two threads may both build.
    pub(crate) fn get_or_build(
        &self,
        key: &K,
        weight: usize,
        build: impl FnOnce() -> Result<V, Error>,
    ) -> Result<V, Error> {
        let known = self.lock().iter().find(|entry| entry.0 == *key).map(|entry| entry.2.clone());
        let value = known.map_or_else(build, Ok)?;
        if weight > self.budget {
            return Ok(value);
        }
        let mut entries = self.lock();
        entries.retain(|entry| entry.0 != *key);
        entries.push((key.clone(), weight, value.clone()));
        while entries.iter().map(|entry| entry.1).sum::<usize>() > self.budget {
            entries.remove(0);
        }
        Ok(value)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(K, usize, V)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_value_makes_room() {
        let (cache, mut built) = (Cache::new(4), String::new());
        for key in "abacab".chars() {
            let build = || {
                built.push(key);
                Ok(key)
            };
            assert_eq!(cache.get_or_build(&key, 2, build).unwrap(), key);
        }
        assert_eq!(built, "abcb");
    }

    #[test]
    fn a_value_over_the_budget_evicts_nothing() {
        let cache = Cache::new(4);
        let get = |key, weight, value| cache.get_or_build(&key, weight, || Ok(value)).unwrap();
        let gotten = [get('a', 2, 1), get('b', 5, 2), get('a', 2, 3), get('b', 5, 4)];
        assert_eq!(gotten, [1, 2, 1, 4]);
    }
}
