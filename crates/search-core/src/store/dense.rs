//! The store for states that have a number: a bit set, or a flat table of ids.

use std::{borrow::Borrow, marker::PhantomData};

use fixedbitset::FixedBitSet;

use super::{Id, Store, ids_left};
use crate::{Meter, Reason, hardware::prefetch, memory::bytes_of};

/// Clearing this many adjacent bits costs about as much as clearing one by its state.
const BITS_IN_A_CACHE_LINE: usize = 512;

/// The store that finds states by their number. See [`Searcher::dense`](crate::Searcher::dense).
pub struct Dense<S, F> {
    count: usize,
    index: F,
    /// The marked states. Empty until a search marks one.
    marks: FixedBitSet,
    /// Whether some marked states are gone from the arena.
    forgot: bool,
    /// For each interned state, `base` plus its id. Empty until a search interns one.
    ids: Vec<u32>,
    /// Entries of `ids` below this are from earlier searches, so raising it clears the table.
    base: u32,
    state: PhantomData<fn(&S)>,
}

impl<S, F> Dense<S, F> {
    pub(crate) fn new(count: usize, index: F) -> Self {
        let (marks, ids) = (FixedBitSet::new(), Vec::new());
        Self { count, index, marks, forgot: false, ids, base: 1, state: PhantomData }
    }
}

impl<S, F: Fn(&S) -> usize> Store<S> for Dense<S, F> {
    const MARK_BATCHES_FROM: usize = usize::MAX;
    const MARKS_WITHOUT_BRANCHING: bool = true;

    #[inline]
    fn intern_batches_from(&self) -> usize {
        if self.count < 1 << 19 { usize::MAX } else { 1 << 15 }
    }

    #[inline(always)]
    fn locate(&self, state: &S) -> u64 {
        (self.index)(state) as u64
    }

    #[inline(always)]
    fn prefetch(&self, place: u64) {
        prefetch(&self.ids, place as usize);
    }

    #[inline(always)]
    fn guess(&self, place: u64) -> Option<Id> {
        self.ids.get(place as usize)?.checked_sub(self.base)
    }

    #[inline]
    fn find(&self, _arena: &[impl Borrow<S>], state: &S) -> Option<Id> {
        self.guess(self.locate(state))
    }

    #[inline]
    fn reserve(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        if self.ids.is_empty() {
            meter.probe_allocation(self.count.saturating_mul(size_of::<u32>()))?;
            // Zeroed memory is mapped lazily, so a small search touches little of a large table.
            self.ids = vec![0; self.count];
        }
        ids_left(arena.len(), additional)
    }

    #[inline(always)]
    fn intern(&mut self, arena: &[impl Borrow<S>], place: u64, _state: &S) -> Option<Id> {
        let entry = &mut self.ids[place as usize];
        let known = entry.checked_sub(self.base);
        if known.is_none() {
            *entry = self.base + arena.len() as Id;
        }
        known
    }

    #[inline]
    fn reserve_marks(&mut self, _: &[S], _: usize, meter: &mut Meter) -> Result<usize, Reason> {
        if self.marks.is_empty() {
            meter
                .probe_allocation(self.count.div_ceil(usize::BITS as usize) * size_of::<usize>())?;
            self.marks =
                FixedBitSet::with_capacity(self.count.next_multiple_of(usize::BITS as usize));
        }
        Ok(usize::MAX)
    }

    #[inline(always)]
    fn mark(&mut self, _arena: &[S], place: u64, _state: &S) -> bool {
        // `put` would check the range a second time, and keep the set out of registers.
        let word = &mut self.marks.as_mut_slice()[(place / u64::from(usize::BITS)) as usize];
        let before = std::mem::replace(word, *word | 1 << (place % u64::from(usize::BITS)));
        *word > before
    }

    #[inline]
    fn forget(&mut self, count: usize) -> bool {
        // Only a search that has paid for clearing every bit may lose track of which are set.
        let worthwhile =
            count >= 512 && (self.forgot || count >= self.count / BITS_IN_A_CACHE_LINE);
        self.forgot |= worthwhile;
        worthwhile
    }

    fn clear(&mut self, marked: &[S], interned: usize) {
        if self.forgot || marked.len() >= self.marks.len() / BITS_IN_A_CACHE_LINE {
            self.marks.clear();
        } else {
            marked.iter().for_each(|state| self.marks.remove((self.index)(state)));
        }
        self.forgot = false;
        if ids_left(self.base as usize, interned).is_ok() {
            self.base += interned as u32;
        } else {
            self.ids.fill(0);
            self.base = 1;
        }
    }

    fn bytes(&self) -> usize {
        self.marks.len().div_ceil(8) + bytes_of(&self.ids)
    }
}
