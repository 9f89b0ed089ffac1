//! A 4-ary heap, for any keys.

use super::TIE_BITS;
use crate::{
    Meter, Reason,
    memory::{bytes_of, spare},
    store::Id,
};

/// Four children share a cache line, and the least of them is found without a branch.
const ARITY: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Entry<C> {
    pub(super) key: C,
    /// The tie in the top bits, and below it a number that falls with each push.
    order: u32,
    pub(super) id: Id,
}

impl<C> Entry<C> {
    pub(super) fn tie(&self) -> u32 {
        self.order >> (u32::BITS - TIE_BITS)
    }
}

#[inline(always)]
fn precedes<C: PartialOrd>(a: Entry<C>, b: Entry<C>) -> bool {
    (a.key < b.key) | (a.key == b.key) & (a.order < b.order)
}

#[derive(Clone, Default)]
pub(super) struct Heap<C> {
    entries: Vec<Entry<C>>,
    pushes: u32,
}

impl<C: Copy + PartialOrd> Heap<C> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), pushes: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<Entry<C>> {
        self.entries.first().copied()
    }

    #[inline]
    pub(super) fn reserve(&mut self, pushes: usize, meter: &mut Meter) -> Result<usize, Reason> {
        meter.reserve(&mut self.entries, pushes)?;
        Ok(spare(&self.entries))
    }

    #[inline]
    pub(super) fn push(&mut self, key: C, tie: u32, id: Id) {
        self.pushes = self.pushes.wrapping_add(1);
        let order = tie << (u32::BITS - TIE_BITS) | !self.pushes & u32::MAX >> TIE_BITS;
        self.entries.push(Entry { key, order, id });
        self.sift_up(self.entries.len() - 1, Entry { key, order, id });
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Entry<C>> {
        let last = self.entries.pop()?;
        let entries = self.entries.as_mut_slice();
        let Some(&least) = entries.first() else { return Some(last) };
        // The last entry most likely belongs at the bottom, so sink the hole all the way first.
        let mut hole = 0;
        loop {
            let first = hole * ARITY + 1;
            let lesser = |a: usize, b: usize| {
                std::hint::select_unpredictable(precedes(entries[b], entries[a]), b, a)
            };
            let child = if first + ARITY <= entries.len() {
                lesser(lesser(first, first + 1), lesser(first + 2, first + 3))
            } else if let Some(child) = (first..entries.len()).reduce(lesser) {
                child
            } else {
                break;
            };
            entries[hole] = entries[child];
            hole = child;
        }
        self.sift_up(hole, last);
        Some(least)
    }

    #[inline(always)]
    fn sift_up(&mut self, mut hole: usize, entry: Entry<C>) {
        while hole > 0 {
            let parent = (hole - 1) / ARITY;
            if !precedes(entry, self.entries[parent]) {
                break;
            }
            self.entries[hole] = self.entries[parent];
            hole = parent;
        }
        self.entries[hole] = entry;
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.pushes = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.entries)
    }
}
