//! Values that many threads may ask for, and that only one thread computes.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::model::{Error, Result};

/// Locks a mutex, even a poisoned one. The panic that poisoned it is reported elsewhere.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One value, made on first use. A failure is remembered too, but an interruption is not.
pub struct OnceResult<T>(Mutex<Option<Result<T>>>);

impl<T> Default for OnceResult<T> {
    fn default() -> Self {
        OnceResult(Mutex::new(None))
    }
}

impl<T: Clone> OnceResult<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<T> {
        Self::fill(&mut lock(&self.0), make)
    }

    /// As `get`, but it gives `None` rather than wait for another thread.
    pub fn try_get(&self, make: impl FnOnce() -> Result<T>) -> Option<Result<T>> {
        self.0.try_lock().ok().map(|mut value| Self::fill(&mut value, make))
    }

    fn fill(value: &mut Option<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = value.take().unwrap_or_else(make);
        if !matches!(result, Err(Error::Interrupted)) {
            *value = Some(result.clone());
        }
        result
    }
}

/// A `OnceResult` for each key.
pub struct Memo<K, T>(Mutex<HashMap<K, Arc<OnceResult<T>>>>);

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, T: Clone> Memo<K, T> {
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let slot = Arc::clone(lock(&self.0).entry(key).or_default());
        slot.get(make)
    }

    /// Every value and failure so far. It waits for those that are being made.
    pub fn results(&self) -> Vec<Result<T>> {
        let slots: Vec<Arc<OnceResult<T>>> = lock(&self.0).values().cloned().collect();
        slots.iter().filter_map(|slot| lock(&slot.0).clone()).collect()
    }

    /// Clears all values once there are more than `most` keys.
    pub fn limit(&self, most: usize) {
        let mut slots = lock(&self.0);
        if slots.len() > most {
            slots.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_remembered_but_an_interruption_is_not() {
        let value = OnceResult::default();
        assert_eq!(value.get(|| Err(Error::Interrupted)), Err::<u8, _>(Error::Interrupted));
        let failure = Err(Error::Judge("broken".to_owned()));
        assert_eq!(value.get(|| failure.clone()), failure);
        assert_eq!(value.get(|| Ok(1)), failure);
    }
}
