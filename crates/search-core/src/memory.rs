//! Counting the memory of a search, so that it gives up before the machine does.

use std::collections::TryReserveError;

use crate::{MemoryBudget, Reason, hardware};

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
        if self.budget.as_ref().is_some_and(|budget| !budget.take(bytes)) {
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
        if let Some(budget) = self.budget.as_ref().filter(|_| bytes > 0) {
            budget.overdraw(bytes);
        }
        self.held += bytes;
        self.peak = self.peak.max(self.held);
    }

    #[inline]
    pub(crate) fn release(&mut self, bytes: usize) {
        let bytes = bytes.min(self.held);
        if let Some(budget) = self.budget.as_ref().filter(|_| bytes > 0) {
            budget.give(bytes);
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
