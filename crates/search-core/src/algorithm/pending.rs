//! Successors that wait to enter a store.

use std::{
    borrow::Borrow,
    ops::{Deref, DerefMut},
    vec::Drain,
};

use crate::{Meter, Reason, memory::bytes_of};

/// A state that is looked up where it lies, and moved or copied only if it is new.
pub(super) trait Candidate<S>: Borrow<S> {
    fn keep(self) -> S;
}

impl<S> Candidate<S> for S {
    #[inline(always)]
    fn keep(self) -> S {
        self
    }
}

impl<S: Clone> Candidate<S> for &S {
    #[inline(always)]
    fn keep(self) -> S {
        self.clone()
    }
}

/// A buffer that a space's callback fills. The callback cannot report that memory ran out, so the
/// buffer notes it, and the search takes the whole expansion back and repeats it later.
pub(super) struct Pending<T> {
    items: Vec<T>,
    /// Whether an item of the last expansion was lost.
    overflowed: bool,
}

impl<T> Pending<T> {
    pub(super) fn new(items: impl Iterator<Item = T>) -> Self {
        Self { items: items.collect(), overflowed: false }
    }

    /// Begins an expansion. `false` says that it repeats one that ran out of memory.
    #[inline(always)]
    pub(super) fn begin(&mut self) -> bool {
        !std::mem::take(&mut self.overflowed)
    }

    #[inline(always)]
    pub(super) fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T, meter: &mut Meter) {
        // Handing the item to the slow path would send every item through memory, and stall.
        if self.items.len() < self.items.capacity() || self.grow(meter) {
            self.items.push(item);
        }
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> bool {
        self.overflowed = self.overflowed || meter.reserve(&mut self.items, 1).is_err();
        !self.overflowed
    }

    /// Ends an expansion that began at length `before`, or takes it back if an item was lost.
    #[inline(always)]
    pub(super) fn end(&mut self, before: usize) -> Result<(), Reason> {
        if self.overflowed {
            self.items.truncate(before);
            return Err(Reason::Memory);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn drain(&mut self) -> Drain<'_, T> {
        self.items.drain(..)
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.items)
    }
}

impl<T> DerefMut for Pending<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Deref for Pending<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}
