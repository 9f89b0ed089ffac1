//! The memory that searches share.

use std::{
    fmt,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// The most that a branch keeps of what it is handed back.
const MOST_SPARE: usize = 1 << 20;

/// The bytes that searches may hold at one time. Clones draw on the same budget.
#[derive(Clone)]
pub struct MemoryBudget(Arc<Branch>);

/// The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Branch {
    pool: Arc<Pool>,
    /// Bytes that the pool counts as used, but that nobody holds.
    spare: AtomicUsize,
}

struct Pool {
    used: AtomicUsize,
    granted: usize,
    limit: LazyLock<usize, Box<dyn FnOnce() -> usize + Send>>,
    branches: Mutex<Vec<Weak<Branch>>>,
}

impl MemoryBudget {
    /// A budget of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self::lazy(bytes, move || bytes)
    }

    /// A budget that allows `granted` bytes, and calls `limit`, once, only if more are wanted.
    /// Small searches then never pay for asking the system what is free.
    pub fn lazy(granted: usize, limit: impl FnOnce() -> usize + Send + 'static) -> Self {
        let (limit, (used, branches)) = (LazyLock::new(Box::new(limit) as _), Default::default());
        Self::on(Arc::new(Pool { used, granted, limit, branches }))
    }

    /// A clone for another thread. Threads that each run many small searches on a branch of their
    /// own do not wait for each other to count bytes.
    #[must_use]
    pub fn branch(&self) -> Self {
        Self::on(Arc::clone(&self.0.pool))
    }

    /// Takes `bytes`, and tells whether there were that many.
    #[inline]
    pub(crate) fn take(&self, bytes: usize) -> bool {
        self.0.take(bytes)
    }

    /// Takes `bytes`, whether there are that many or not.
    pub(crate) fn overdraw(&self, bytes: usize) {
        if !self.0.take_spare(bytes) {
            self.0.pool.used.fetch_add(bytes, Relaxed);
        }
    }

    #[inline]
    pub(crate) fn give(&self, bytes: usize) {
        self.0.give(bytes);
    }

    fn on(pool: Arc<Pool>) -> Self {
        let branch = Arc::new(Branch { pool, spare: AtomicUsize::new(0) });
        let mut branches = branch.pool.branches();
        branches.retain(|other| other.strong_count() > 0);
        branches.push(Arc::downgrade(&branch));
        drop(branches);
        Self(branch)
    }
}

impl Branch {
    fn take(&self, bytes: usize) -> bool {
        self.take_spare(bytes) || self.pool.take(bytes) || {
            self.pool.branches().iter().filter_map(Weak::upgrade).for_each(|other| other.settle());
            self.pool.take(bytes)
        }
    }

    fn take_spare(&self, bytes: usize) -> bool {
        self.spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(bytes)).is_ok()
    }

    fn give(&self, bytes: usize) {
        let kept = |spare: usize| spare.checked_add(bytes).filter(|&all| all <= MOST_SPARE);
        if self.spare.fetch_update(Relaxed, Relaxed, kept).is_err() {
            self.pool.used.fetch_sub(bytes, Relaxed);
        }
    }

    /// Hands the spare bytes back to the pool.
    fn settle(&self) {
        self.pool.used.fetch_sub(self.spare.swap(0, Relaxed), Relaxed);
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        self.settle();
    }
}

impl Pool {
    fn take(&self, bytes: usize) -> bool {
        let allowed = |&total: &usize| total <= self.granted || total <= *self.limit;
        let after = |used: usize| used.checked_add(bytes).filter(allowed);
        self.used.fetch_update(Relaxed, Relaxed, after).is_ok()
    }

    fn branches(&self) -> MutexGuard<'_, Vec<Weak<Branch>>> {
        self.branches.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for MemoryBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryBudget").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Reason};

    #[test]
    fn branches_share_every_byte_and_no_more() {
        let meter = |budget| Limits { memory: Some(budget), ..Limits::default() }.meter();
        for bytes in [1000, 3 * MOST_SPARE] {
            let root = MemoryBudget::new(bytes);
            let [mut first, mut second] = [root.branch(), root.branch()].map(meter);
            assert_eq!(first.charge(bytes - 1), Ok(()));
            assert_eq!(second.charge(2), Err(Reason::Memory));
            first.release(500);
            first.release(bytes);
            assert_eq!(second.charge(bytes), Ok(()));
            assert_eq!(first.charge(1), Err(Reason::Memory));
            drop(second);
            assert_eq!(first.charge(bytes + 1), Err(Reason::Memory));
            assert_eq!(first.charge(bytes), Ok(()));
        }
    }
}
