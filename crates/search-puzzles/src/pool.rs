//! Searchers that are kept from one case to the next.

use std::sync::{Mutex, PoisonError};

/// Holds one `T` for each thread that has needed one at the same time as others.
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// Lends `work` an idle item, or else a `new` one.
    pub(crate) fn lend<R>(&self, new: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut item = taken.unwrap_or_else(new);
        let result = work(&mut item);
        idle().push(item);
        result
    }
}
