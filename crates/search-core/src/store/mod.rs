//! How a search finds the states that it has seen.
//!
//! The states themselves lie in an arena, a plain vector in the order in which they were seen,
//! whose entries may carry more than the state. A store is an index into it.

mod collision;
mod dense;
mod hashed;
mod hasher;
mod table;

use std::borrow::Borrow;

pub use dense::Dense;
pub use hashed::Hashed;

use crate::{Meter, Reason};

/// A state's place in its arena.
pub(crate) type Id = u32;

/// Ids have 31 bits, so that a parent's id and a flag share a word, and the last is "none".
pub(crate) const NO_ID: Id = (1 << 31) - 1;

/// How many ids follow the `used` ones, which must be `wanted` or more.
#[inline]
fn ids_left(used: usize, wanted: usize) -> Result<usize, Reason> {
    (NO_ID as usize).checked_sub(used).filter(|&left| left >= wanted).ok_or(Reason::StateIds)
}

/// A set of states. A search either interns them all, or marks them all.
pub trait Store<S> {
    /// Whether a place is a number that only one state has. Marking then takes no branch and no id.
    const IS_DENSE: bool;

    /// The number of states from which interning misses the cache, so that batches pay.
    fn large_from(&self) -> usize;

    /// Where `state` belongs.
    fn locate(&self, state: &S) -> u64;

    /// Starts to load `place`, so that the lookups of a batch overlap.
    fn prefetch(&self, place: u64);

    /// The id that an interned state at `place` most likely has, without a look at the arena.
    fn guess(&self, place: u64) -> Option<Id>;

    /// The id of an interned state.
    fn find(&self, arena: &[impl Borrow<S>], state: &S) -> Option<Id>;

    /// Makes room to intern `additional` states, and returns how many fit.
    fn reserve(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason>;

    /// Allocates for `states` ahead of a search. The store must be empty.
    fn preallocate(&mut self, states: usize, meter: &mut Meter) -> Result<(), Reason>;

    /// The id of a known state. A new one is entered as the next of `arena`, and the caller must
    /// push it there.
    fn intern(&mut self, arena: &[impl Borrow<S>], place: u64, state: &S) -> Option<Id>;

    /// Makes room to mark `additional` states, and returns how many fit.
    #[inline]
    fn reserve_marks(
        &mut self,
        arena: &[S],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        self.reserve(arena, additional, meter)
    }

    /// Interns for a search that never asks for a known state's id. `true` says that it is new.
    #[inline(always)]
    fn mark(&mut self, arena: &[S], place: u64, state: &S) -> bool {
        self.intern(arena, place, state).is_none()
    }

    /// Asks whether the first `count` marked states may leave the arena. They stay known.
    fn forget(&mut self, _count: usize) -> bool {
        false
    }

    /// Empties a store of the `marked` states, or of a number of `interned` ones, in time that
    /// follows how many it has seen.
    fn clear(&mut self, marked: &[S], interned: usize);

    /// The memory held.
    fn bytes(&self) -> usize;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_ids_is_a_reason_to_give_up() {
        let (arena, meter) = ([(); NO_ID as usize], &mut Meter::default());
        let mut dense = Dense::new(1, |(): &()| 0);
        assert_eq!(dense.reserve(&arena[1..], 1, meter), Ok(1));
        assert_eq!(dense.reserve(&arena, 1, meter), Err(Reason::StateIds));
        assert_eq!(Hashed::<()>::new().reserve(&arena, 1, meter), Err(Reason::StateIds));
    }

    #[test]
    fn a_dense_store_outlives_its_ids() {
        let mut store = Dense::new(10, |&n: &usize| n);
        for search in 0..10 {
            store.reserve(&[0; 0], 1, &mut Meter::default()).unwrap();
            assert!((0..10).all(|n| store.find(&[0; 0], &n).is_none()));
            assert_eq!(store.intern(&[0; 0], search as u64, &search), None);
            assert_eq!(store.find(&[search], &search), Some(0));
            store.clear(&[], NO_ID as usize / 3);
        }
    }
}
