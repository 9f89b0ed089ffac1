//! Counting the memory of a search, so that it gives up before the machine does.

use std::{alloc::Layout, collections::TryReserveError, mem::MaybeUninit};

use crate::{Limits, Reason, hardware};

/// Allocators keep blocks of up to this size ready for each thread.
const FIRST_BYTES: usize = 1024;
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
    #[inline]
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, held: 0, peak: 0 }
    }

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
    #[inline(never)]
    fn grow<T>(&mut self, table: &mut Vec<T>, additional: usize) -> Result<(), Reason> {
        let (block, needed) = (Block::of(table), table.len().saturating_add(additional));
        self.grow_block(block, needed, &mut |capacity| reallocate(table, capacity))
    }

    fn grow_block(
        &mut self,
        block: Block,
        needed: usize,
        reallocate: Reallocate,
    ) -> Result<(), Reason> {
        // Small tables grow fast, to move seldom. Large ones grow slowly, to waste little.
        let mut step = match block.bytes() {
            0 => FIRST_BYTES / block.item.size().max(8),
            1..0x1_0000 => block.capacity * 3,
            0x1_0000..0x40_0000 => block.capacity,
            _ => block.capacity / 4,
        };
        // Near the limit, smaller steps use what is left.
        loop {
            let grown = self.resize_block(block, needed.max(block.capacity + step), reallocate);
            step /= 2;
            if grown.is_ok() || step <= block.capacity / 64 {
                return grown;
            }
        }
    }

    fn resize_block(
        &mut self,
        block: Block,
        capacity: usize,
        reallocate: Reallocate,
    ) -> Result<(), Reason> {
        if capacity > block.capacity {
            let (old, new) = (block.bytes(), capacity.saturating_mul(block.item.size()));
            let kept = if block.is_remapped() { old } else { 0 };
            hardware::prefer_huge_pages(self.allocate(new - kept, || reallocate(capacity))?, new);
            self.release(old - kept);
        }
        Ok(())
    }

    /// Raises the capacity of `table` to `capacity`.
    pub(crate) fn set_capacity<T>(
        &mut self,
        table: &mut Vec<T>,
        capacity: usize,
    ) -> Result<(), Reason> {
        self.resize_block(Block::of(table), capacity, &mut |capacity| reallocate(table, capacity))
    }

    /// The same, and writes to the spare capacity, so that no later page fault stalls a search.
    pub(crate) fn preallocate<T>(
        &mut self,
        table: &mut Vec<T>,
        capacity: usize,
    ) -> Result<(), Reason> {
        self.set_capacity(table, capacity)?;
        table.spare_capacity_mut().fill_with(MaybeUninit::zeroed);
        Ok(())
    }

    /// Makes room for `additional` items in `arena` and, by `reserve`, in its index, and returns how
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
        if Block::of(table).is_remapped() {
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
            let start =
                self.allocate(more * size_of::<T>(), || reallocate(&mut larger, capacity))?;
            hardware::prefer_huge_pages(start, bytes_of(&larger));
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

    fn allocate<T>(
        &mut self,
        bytes: usize,
        allocate: impl FnOnce() -> Result<T, TryReserveError>,
    ) -> Result<T, Reason> {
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

/// A vector's allocation without its type, so that the rules of growth are compiled once.
#[derive(Clone, Copy)]
struct Block {
    capacity: usize,
    item: Layout,
}

impl Block {
    #[inline]
    fn of<T>(table: &Vec<T>) -> Self {
        Self { capacity: table.capacity(), item: Layout::new::<T>() }
    }

    fn bytes(self) -> usize {
        self.capacity * self.item.size()
    }

    /// Whether it changes its capacity without a copy.
    fn is_remapped(self) -> bool {
        // `realloc` guarantees no greater alignment, so Rust copies a table that needs one.
        cfg!(target_os = "linux")
            && self.bytes() >= REMAPPED_BYTES
            && self.item.align() <= 2 * size_of::<usize>()
    }
}

type Reallocate<'a> = &'a mut dyn FnMut(usize) -> Result<*const u8, TryReserveError>;

/// Raises the capacity of `table`, and returns where it now starts.
fn reallocate<T>(table: &mut Vec<T>, capacity: usize) -> Result<*const u8, TryReserveError> {
    table.try_reserve_exact(capacity - table.len()).map(|()| table.as_ptr().cast())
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
