//! The store for states that have a number: a bit set, or a flat table of ids.

use std::{borrow::Borrow, fmt, hash::Hash, marker::PhantomData};

use fixedbitset::FixedBitSet;

use super::{Id, Store, collision::assert_same, ids_left};
use crate::{Meter, Reason, hardware::prefetch, memory::bytes_of};

/// Clearing this many adjacent bits costs about as much as clearing one by its state.
const BITS_IN_A_CACHE_LINE: usize = 512;
/// The states that a debug build may scan for collisions at first. Each mark allows two more.
const FIRST_SCANS: isize = 1 << 16;

/// The store that finds states by their number. See [`Searcher::dense`](crate::Searcher::dense).
#[derive(Clone)]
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
    scans_left: isize,
    state: PhantomData<fn(&S)>,
}

impl<S, F> Dense<S, F> {
    pub(crate) fn new(count: usize, index: F) -> Self {
        let (marks, ids) = (FixedBitSet::new(), Vec::new());
        Self {
            count,
            index,
            marks,
            forgot: false,
            ids,
            base: 1,
            scans_left: FIRST_SCANS,
            state: PhantomData,
        }
    }
}

impl<S, F> fmt::Debug for Dense<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dense").field("count", &self.count).finish_non_exhaustive()
    }
}

impl<S: Eq + Hash, F: Fn(&S) -> usize> Dense<S, F> {
    /// A mark does not say which state set it, so this looks for it in the arena, newest first. To
    /// keep the search linear, a large one checks only a sample of its successors.
    fn check_mark(&mut self, arena: &[S], place: u64, state: &S) {
        self.scans_left += 2;
        if self.scans_left > 0 {
            let id = arena.iter().rposition(|known| self.locate(known) == place);
            id.inspect(|&id| assert_same(&arena[id], state, place));
            self.scans_left -= (arena.len() - id.unwrap_or(0)) as isize;
        }
    }
}

impl<S: Eq + Hash, F: Fn(&S) -> usize> Store<S> for Dense<S, F> {
    const IS_DENSE: bool = true;

    #[inline]
    fn large_from(&self) -> usize {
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

    fn preallocate(&mut self, _states: usize, meter: &mut Meter) -> Result<(), Reason> {
        self.reserve(&[] as &[S], 0, meter).and(self.reserve_marks(&[], 0, meter))?;
        // Writing maps the pages.
        self.ids.fill(0);
        self.marks.clear();
        Ok(())
    }

    #[inline(always)]
    fn intern(&mut self, arena: &[impl Borrow<S>], place: u64, state: &S) -> Option<Id> {
        let entry = &mut self.ids[place as usize];
        let known = entry.checked_sub(self.base);
        match known {
            None => *entry = self.base + arena.len() as Id,
            Some(id) if cfg!(debug_assertions) => {
                assert_same(arena[id as usize].borrow(), state, place);
            }
            Some(_) => {}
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
    fn mark(&mut self, arena: &[S], place: u64, state: &S) -> bool {
        // `put` would check the range a second time, and keep the set out of registers.
        let word = &mut self.marks.as_mut_slice()[(place / u64::from(usize::BITS)) as usize];
        let before = std::mem::replace(word, *word | 1 << (place % u64::from(usize::BITS)));
        let is_new = *word > before;
        if cfg!(debug_assertions) && !is_new {
            self.check_mark(arena, place, state);
        }
        is_new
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
