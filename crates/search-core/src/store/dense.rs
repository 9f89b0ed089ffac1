//! The store for states that have a number: a bit set, or a flat table of ids.

use fixedbitset::FixedBitSet;

use super::{Id, Interned, Store, check_ids};
use crate::{Meter, Reason, hardware::prefetch, memory::bytes_of};

/// Clearing this many adjacent bits costs about as much as clearing one by its state.
const BITS_IN_A_CACHE_LINE: usize = 512;

/// The store that finds states by their number. See [`Searcher::dense`](crate::Searcher::dense).
pub struct Dense<S, F> {
    count: usize,
    index: F,
    states: Vec<S>,
    /// The marked states. Empty until a search marks one.
    marks: FixedBitSet,
    /// Whether some marked states are gone from `states`.
    forgot: bool,
    /// For each interned state, `base` plus its id. Empty until a search interns one.
    ids: Vec<u32>,
    /// Entries of `ids` below this are from earlier searches, so raising it clears the table.
    base: u32,
}

impl<S, F> Dense<S, F> {
    pub(crate) fn new(count: usize, index: F) -> Self {
        let (states, marks, ids) = (Vec::new(), FixedBitSet::new(), Vec::new());
        Self { count, index, states, marks, forgot: false, ids, base: 1 }
    }

    #[cold]
    fn allocate_marks(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        meter.vouch_for(self.count.div_ceil(8))?;
        self.marks = FixedBitSet::with_capacity(self.count);
        Ok(())
    }

    #[cold]
    fn allocate_ids(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        meter.vouch_for(self.count.saturating_mul(size_of::<u32>()))?;
        // Zeroed memory is mapped lazily, so a small search touches little of a large table.
        self.ids = vec![0; self.count];
        Ok(())
    }
}

impl<S, F: Fn(&S) -> usize> Store<S> for Dense<S, F> {
    const IMMEDIATE: bool = true;

    #[inline]
    fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    fn locate(&self, state: &S) -> u64 {
        (self.index)(state) as u64
    }

    #[inline]
    fn guess(&self, place: u64) -> Option<Id> {
        prefetch(&self.ids, place as usize);
        None
    }

    #[inline]
    fn find(&self, place: u64, _state: &S) -> Option<Id> {
        self.ids.get(place as usize)?.checked_sub(self.base)
    }

    #[inline(always)]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.ids.is_empty() {
            self.allocate_ids(meter)?;
        }
        check_ids(self.states.len(), additional)?;
        meter.reserve(&mut self.states, additional)
    }

    #[inline(always)]
    fn intern(&mut self, place: u64, state: S) -> Interned {
        let entry = &mut self.ids[place as usize];
        if let Some(id) = entry.checked_sub(self.base) {
            return Interned::Known(id);
        }
        let id = self.states.len() as Id;
        *entry = self.base + id;
        self.states.push(state);
        Interned::New(id)
    }

    #[inline(always)]
    fn reserve_marks(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.marks.is_empty() {
            self.allocate_marks(meter)?;
        }
        meter.reserve(&mut self.states, additional)
    }

    #[inline(always)]
    fn mark(&mut self, place: u64, state: S) -> bool {
        // Whether a state is new is hard to predict, so take it back and do not branch.
        let known = self.marks.put(place as usize);
        self.states.push(state);
        self.states.truncate(self.states.len() - usize::from(known));
        !known
    }

    fn forget(&mut self, count: usize) -> bool {
        // Only a search that has paid for clearing every bit may lose track of which are set.
        let worthwhile =
            count >= (self.count / BITS_IN_A_CACHE_LINE).max(512) || self.forgot && count >= 512;
        if worthwhile {
            self.states.drain(..count);
            self.forgot = true;
        }
        worthwhile
    }

    fn clear(&mut self) {
        if self.forgot || self.states.len() >= self.marks.len() / BITS_IN_A_CACHE_LINE {
            self.marks.clear();
        } else {
            self.states.iter().for_each(|state| self.marks.remove((self.index)(state)));
        }
        let base = self.base as usize + self.states.len();
        if check_ids(base, 0).is_ok() {
            self.base = base as u32;
        } else {
            self.ids.fill(0);
            self.base = 1;
        }
        self.states.clear();
        self.forgot = false;
    }

    fn bytes(&self) -> usize {
        bytes_of(&self.states) + self.marks.len().div_ceil(8) + bytes_of(&self.ids)
    }
}
