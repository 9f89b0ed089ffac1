//! Counting the memory of a search, so that it gives up before the machine does.

use std::{
    collections::TryReserveError,
    fmt,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use crate::{Reason, hardware};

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

/// One holder's share of a [`MemoryBudget`], handed back when the meter is dropped.
///
/// Every search has one. A puzzle can charge its own tables to the same budget with another.
///
/// ```
/// use search_core::{Limits, Reason};
///
/// let limits = Limits::default().max_memory(4096);
/// let (mut meter, mut table) = (limits.meter(), Vec::<u64>::new());
/// assert_eq!(meter.reserve(&mut table, 500), Ok(()));
/// assert_eq!(limits.meter().charge(1000), Err(Reason::Memory));
/// ```
#[derive(Debug, Default)]
pub struct Meter {
    budget: Option<MemoryBudget>,
    held: usize,
    peak: usize,
}

impl Meter {
    /// Counts `bytes` that are about to be allocated.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget lacks them.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), Reason> {
        if bytes == 0 {
            return Ok(());
        }
        if self.budget.as_ref().is_some_and(|budget| !budget.0.take(bytes)) {
            return Err(Reason::Memory);
        }
        self.held = self.held.saturating_add(bytes);
        self.peak = self.peak.max(self.held);
        Ok(())
    }

    /// Makes room for `additional` more items in `table`, all of whose growth this meter has paid
    /// for. The old and the new allocation count together while it moves.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget or the allocator refuses. The table is then unchanged.
    #[inline(always)]
    pub fn reserve<T>(&mut self, table: &mut Vec<T>, additional: usize) -> Result<(), Reason> {
        if spare(table) >= additional {
            return Ok(());
        }
        self.grow(table, additional)
    }

    /// The most bytes that were held at one time.
    pub fn peak(&self) -> usize {
        self.peak
    }

    #[cold]
    fn grow<T>(&mut self, table: &mut Vec<T>, additional: usize) -> Result<(), Reason> {
        // Small tables leap, to move seldom. Large ones creep, to waste little.
        let roomy = match bytes_of(table) {
            0 => 2048 / size_of::<T>().max(8),
            1..0x1_0000 => table.capacity() * 4,
            0x1_0000..0x40_0000 => table.capacity() * 2,
            _ => table.capacity() + table.capacity() / 4,
        };
        self.set_capacity(table, roomy.max(table.len().saturating_add(additional)))
    }

    /// Raises the capacity of `table` to `capacity`.
    pub(crate) fn set_capacity<T>(
        &mut self,
        table: &mut Vec<T>,
        capacity: usize,
    ) -> Result<(), Reason> {
        if capacity <= table.capacity() {
            return Ok(());
        }
        let (old, new) = (bytes_of(table), capacity.saturating_mul(size_of::<T>()));
        self.allocate(new, || table.try_reserve_exact(capacity - table.len()))?;
        self.release(old);
        hardware::prefer_huge_pages(table);
        Ok(())
    }

    /// Charges for an allocation that cannot be made to fail gently, and tries it beforehand.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget or the allocator refuses.
    pub fn vouch_for(&mut self, bytes: usize) -> Result<(), Reason> {
        self.allocate(bytes, || {
            let mut trial = Vec::<u8>::new();
            let granted = trial.try_reserve_exact(bytes);
            std::hint::black_box(trial);
            granted
        })
    }

    fn allocate(
        &mut self,
        bytes: usize,
        allocate: impl FnOnce() -> Result<(), TryReserveError>,
    ) -> Result<(), Reason> {
        let peak = self.peak;
        self.charge(bytes)?;
        allocate().map_err(|_| {
            self.release(bytes);
            self.peak = peak;
            Reason::Memory
        })
    }

    /// Counts `bytes` that are allocated already, whatever the budget says.
    pub(crate) fn adopt(&mut self, bytes: usize) {
        if let Some(MemoryBudget(branch)) = &self.budget
            && bytes > 0
            && !branch.take_spare(bytes)
        {
            branch.pool.used.fetch_add(bytes, Relaxed);
        }
        self.held += bytes;
        self.peak = self.peak.max(self.held);
    }

    #[inline]
    pub(crate) fn release(&mut self, bytes: usize) {
        let bytes = bytes.min(self.held);
        if let Some(budget) = self.budget.as_ref().filter(|_| bytes > 0) {
            budget.0.give(bytes);
        }
        self.held -= bytes;
    }

    /// Moves what is held over to `budget`.
    pub(crate) fn set_budget(&mut self, budget: Option<MemoryBudget>) {
        let held = self.held;
        self.release(held);
        self.budget = budget;
        self.adopt(held);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.release(self.held);
    }
}

/// The size of a table's allocation.
pub(crate) fn bytes_of<T>(table: &Vec<T>) -> usize {
    table.capacity() * size_of::<T>()
}

/// How many more items fit in a table's allocation.
#[inline]
pub(crate) fn spare<T>(table: &Vec<T>) -> usize {
    table.capacity() - table.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branches_share_every_byte_and_no_more() {
        let meter = |budget| Meter { budget: Some(budget), held: 0, peak: 0 };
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
