//! A heap for any cost.

use crate::{
    Cost, Meter, Reason,
    memory::{bytes_of, spare},
    store::Id,
};

/// Four children share a cache line, and the least of them is found without a branch.
const ARITY: usize = 4;

/// Keys with their ids, least key first, and among equal keys the highest id.
pub(super) struct Heap<C>(Vec<(C, Id)>);

#[inline(always)]
fn precedes<C: Cost>(a: (C, Id), b: (C, Id)) -> bool {
    (a.0 < b.0) | (a.0 == b.0) & (a.1 > b.1)
}

impl<C: Cost> Heap<C> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<(C, Id)> {
        self.0.first().copied()
    }

    #[inline]
    pub(super) fn reserve(
        &mut self,
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        meter.reserve(&mut self.0, additional)?;
        Ok(spare(&self.0))
    }

    /// Empties the heap, and hands over its entries in no order.
    pub(super) fn take_entries(&mut self) -> Vec<(C, Id)> {
        std::mem::take(&mut self.0)
    }

    #[inline]
    pub(super) fn push(&mut self, key: C, id: Id) {
        self.0.push((key, id));
        self.sift_up(self.0.len() - 1, (key, id));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<(C, Id)> {
        let last = self.0.pop()?;
        let entries = self.0.as_mut_slice();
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
    fn sift_up(&mut self, mut hole: usize, entry: (C, Id)) {
        while hole > 0 {
            let parent = (hole - 1) / ARITY;
            if !precedes(entry, self.0[parent]) {
                break;
            }
            self.0[hole] = self.0[parent];
            hole = parent;
        }
        self.0[hole] = entry;
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.0)
    }
}

impl<C: Cost> From<Vec<(C, Id)>> for Heap<C> {
    fn from(entries: Vec<(C, Id)>) -> Self {
        let mut heap = Self(entries);
        (0..heap.len()).for_each(|place| heap.sift_up(place, heap.0[place]));
        heap
    }
}
