//! How a search finds the states that it has seen.
//!
//! The states themselves lie in an arena, a plain vector in the order in which they were seen,
//! whose entries may carry more than the state. A store is an index into it.

mod dense;
mod hashed;

use std::borrow::Borrow;

pub use dense::Dense;
pub use hashed::Hashed;

use crate::{Meter, Reason};

/// A state's place in its arena.
pub(crate) type Id = u32;

/// Ids have 31 bits, so that a parent's id and a flag share a word, and the last is "none".
pub(crate) const NO_ID: Id = (1 << 31) - 1;

/// How many states can be numbered. Unit tests have few, so that they can run out.
const IDS: usize = if cfg!(test) { 1000 } else { NO_ID as usize };

/// How many ids follow the `used` ones, which must be `wanted` or more.
#[inline]
fn ids_left(used: usize, wanted: usize) -> Result<usize, Reason> {
    IDS.checked_sub(used).filter(|&left| left >= wanted).ok_or(Reason::StateIds)
}

/// A set of states. A search either interns them all, or marks them all.
pub trait Store<S> {
    /// The number of states from which interning misses the cache, so that batches pay.
    fn intern_batches_from(&self) -> usize;

    /// The same for marking.
    const MARK_BATCHES_FROM: usize;

    /// Whether [`mark`](Self::mark) does the same work for a new state and a known one.
    const MARKS_WITHOUT_BRANCHING: bool = false;

    /// Where `state` belongs.
    fn locate(&self, state: &S) -> u64;

    /// Starts to load `place`, so that the lookups of a batch overlap.
    fn prefetch(&self, place: u64);

    /// The id that an interned state at `place` most likely has, without a look at the arena.
    fn guess(&self, place: u64) -> Option<Id>;

    /// The id of an interned state.
    fn find(&self, arena: &[impl Borrow<S>], state: &S) -> Option<Id>;

    /// Makes room to intern `additional` states, and tells how many fit.
    fn reserve(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason>;

    /// The id of a known state. A new one is entered as the next of `arena`, and the caller must
    /// push it there.
    fn intern(&mut self, arena: &[impl Borrow<S>], place: u64, state: &S) -> Option<Id>;

    /// Makes room to mark `additional` states, and tells how many fit.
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
    use crate::{Outcome, Query, Reason, Searcher, Verdict};

    #[test]
    fn running_out_of_ids_is_a_reason_to_give_up() {
        let query = || Query::unweighted(0, |&n: &usize| [n + 1, n + 2]);
        let searches = [
            query().bfs().run(),
            query().dijkstra().run(),
            query().dense(1 << 20, |&n| n).dijkstra().run(),
        ];
        for outcome in searches {
            let Ok(Outcome { verdict: Verdict::GaveUp(gave_up), .. }) = outcome else { panic!() };
            assert_eq!(gave_up.reason, Reason::StateIds);
            assert!(gave_up.lower_bound > 450);
        }
    }

    #[test]
    fn a_dense_searcher_outlives_its_ids() {
        let mut searcher = Searcher::dense(400, |&n: &usize| n);
        for goal in 100..300 {
            let query = Query::unweighted(goal % 50, |&n: &usize| [n + 1]).goal(|&n| n == goal);
            let outcome = query.using(&mut searcher).dijkstra().run().unwrap();
            assert_eq!(outcome.cost(), Some((goal - goal % 50) as u32));
        }
    }
}
