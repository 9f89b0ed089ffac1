//! Counting the memory of a search, so that it gives up before the machine does.

use std::collections::TryReserveError;

use crate::{Limits, Reason, hardware};

/// From this size, Linux's allocators grow a block by remapping its pages, and make no copy.
const REMAPPED_BYTES: usize = 1 << 20;

/// One holder's share of a [`MemoryBudget`](crate::MemoryBudget), handed back when the meter is dropped.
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
    limits: Limits,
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
        if self.limits.memory.as_ref().is_some_and(|budget| !budget.take(bytes)) {
            return Err(Reason::Memory);
        }
        self.held = self.held.saturating_add(bytes);
        self.peak = self.peak.max(self.held);
        Ok(())
    }

    /// Makes room for `additional` more items in `table`, all of whose growth this meter has paid
    /// for. If growing takes a copy, the old and the new allocation count together meanwhile.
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
        // Small tables grow fast, to move seldom. Large ones grow slowly, to waste little.
        let mut step = match bytes_of(table) {
            0 => 2048 / size_of::<T>().max(8),
            1..0x1_0000 => table.capacity() * 3,
            0x1_0000..0x40_0000 => table.capacity(),
            _ => table.capacity() / 4,
        };
        let needed = table.len().saturating_add(additional);
        // Near the limit, smaller steps use what is left.
        loop {
            let grown = self.set_capacity(table, needed.max(table.capacity() + step));
            step /= 2;
            if grown.is_ok() || step <= table.capacity() / 64 {
                return grown;
            }
        }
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
        let kept = if is_remapped(table) { old } else { 0 };
        self.allocate(new - kept, || table.try_reserve_exact(capacity - table.len()))?;
        self.release(old - kept);
        hardware::prefer_huge_pages(table);
        Ok(())
    }

    /// Makes room for `additional` items in `arena` and, by `reserve`, in its index, and tells how
    /// many fit both. If memory is short, the index gets the arena's spare capacity.
    #[inline(always)]
    pub(crate) fn reserve_indexed<T>(
        &mut self,
        arena: &mut Vec<T>,
        additional: usize,
        mut reserve: impl FnMut(&[T], &mut Self) -> Result<usize, Reason>,
    ) -> Result<usize, Reason> {
        loop {
            match reserve(arena, self) {
                Err(Reason::Memory) if self.shrink(arena, additional) => {}
                Err(reason) => return Err(reason),
                Ok(room) => {
                    return self.reserve(arena, additional).map(|()| room.min(spare(arena)));
                }
            }
        }
    }

    /// Leaves `table` room for only `additional` items, if that takes no copy and frees something.
    #[cold]
    fn shrink<T>(&mut self, table: &mut Vec<T>, additional: usize) -> bool {
        let old = bytes_of(table);
        if is_remapped(table) {
            table.shrink_to(table.len().saturating_add(additional));
            self.release(old - bytes_of(table));
        }
        bytes_of(table) < old
    }

    /// Empties `table`, and raises its capacity to `capacity`. The old allocation is freed before
    /// the new one is touched, so the two never count together.
    pub(crate) fn renew<T>(&mut self, table: &mut Vec<T>, capacity: usize) -> Result<(), Reason> {
        if let Some(more @ 1..) = capacity.checked_sub(table.capacity()) {
            let mut larger = Vec::new();
            self.allocate(more * size_of::<T>(), || larger.try_reserve_exact(capacity))?;
            hardware::prefer_huge_pages(&larger);
            *table = larger;
        }
        table.clear();
        Ok(())
    }

    /// [`Limits::check`], for a table that takes long to grow.
    pub(crate) fn check(&self) -> Result<(), Reason> {
        self.limits.check()
    }

    /// Charges `bytes` and checks that the allocator has them, before an allocation that would
    /// abort on failure.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget or the allocator refuses.
    pub fn probe_allocation(&mut self, bytes: usize) -> Result<(), Reason> {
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
    pub fn adopt(&mut self, bytes: usize) {
        if let Some(budget) = self.limits.memory.as_ref().filter(|_| bytes > 0) {
            budget.overdraw(bytes);
        }
        self.held += bytes;
        self.peak = self.peak.max(self.held);
    }

    #[inline]
    pub(crate) fn release(&mut self, bytes: usize) {
        let bytes = bytes.min(self.held);
        if let Some(budget) = self.limits.memory.as_ref().filter(|_| bytes > 0) {
            budget.give(bytes);
        }
        self.held -= bytes;
    }

    pub(crate) fn held(&self) -> usize {
        self.held
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Moves what is held over to the budget of `limits`.
    pub(crate) fn set_limits(&mut self, limits: &Limits) {
        let held = self.held;
        self.release(held);
        self.limits = limits.clone();
        self.adopt(held);
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.release(self.held);
    }
}

/// Whether `table` changes its capacity without a copy.
fn is_remapped<T>(table: &Vec<T>) -> bool {
    // `realloc` guarantees no greater alignment, so Rust copies a table that needs one.
    cfg!(target_os = "linux")
        && bytes_of(table) >= REMAPPED_BYTES
        && align_of::<T>() <= 2 * size_of::<usize>()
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
