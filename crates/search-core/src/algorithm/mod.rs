//! The types of the searches that a [`Query`](crate::Query) makes. There is seldom a need
//! to name one: `Search<impl Algorithm>` passes a search round, and a [`BoxedSearch`] stores it.
//!
//! There are three loops. Everything else is a setting of one, or two of them side by side.

mod best_first;
mod bidirectional;
mod boxed;
mod breadth_first;
mod deepening;
pub mod order;
mod pending;

use std::mem::needs_drop;

pub(crate) use best_first::Node;
pub use best_first::{Anytime, Beam, BestFirst};
pub use bidirectional::Bidirectional;
pub use boxed::{BoxedSearch, DynAlgorithm, SendSearch};
pub use breadth_first::BreadthFirst;
pub use deepening::Deepening;
#[cfg(feature = "rayon")]
pub use deepening::Threads;
pub(crate) use sealed::{Inspection, Order, Work};

use crate::{Cost, Halt, Observer, Path, Solution, Verdict, store::Store};

/// Whether the successors of `S` may enter a small store `T` inside the space's callback, for which
/// the loop copies the state that it expands. Large states and byte arrays are better buffered,
/// since reading them back for the hash would stall the processor.
const fn goes_direct<S, T: Store<S>>() -> bool {
    let most_bytes = match (T::IS_DENSE, align_of::<S>()) {
        (true, _) => 64,
        (false, 4..) => 32,
        (false, _) => 8,
    };
    !needs_drop::<S>() && size_of::<S>() <= most_bytes
}

/// Whether buffered successors are hashed in a pass of their own, by which time the writes that
/// built them are done. The callback would wait for those, since store forwarding fails where one
/// read spans several writes.
const fn is_hashed_late<S, T: Store<S>>() -> bool {
    !needs_drop::<S>() && !goes_direct::<S, T>()
}

/// Where `state` belongs in `store`, which starts to load that place.
#[inline(always)]
fn locate_ahead<S>(store: &impl Store<S>, state: &S) -> u64 {
    let place = store.locate(state);
    store.prefetch(place);
    place
}

/// The place with which `state` enters the buffer. If it is hashed late, that is yet to be filled in.
#[inline(always)]
fn buffered_place<S, T: Store<S>>(store: &T, state: &S) -> u64 {
    if is_hashed_late::<S, T>() { 0 } else { locate_ahead(store, state) }
}

/// What a slice of work comes to: a verdict, `None` if there is more to do, or a halt.
pub(crate) type Advanced<A> =
    Result<Option<Verdict<<A as Algorithm>::State, <A as Algorithm>::Cost>>, Halt>;

/// A search loop that can stop between any two expansions. Only this crate implements it.
pub trait Algorithm {
    /// The states searched.
    type State: Clone;
    /// The cost of a path.
    type Cost: Cost;

    /// Works until `until` states have been expanded in all. A halt for memory changes nothing,
    /// and how the work is sliced changes neither its order nor its result.
    #[doc(hidden)]
    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<Self::State, Self::Cost>,
    ) -> Advanced<Self>;

    #[doc(hidden)]
    fn lower_bound(&self) -> Self::Cost;

    #[doc(hidden)]
    fn best_known(&self) -> Option<&Solution<Self::State, Self::Cost>> {
        None
    }

    #[doc(hidden)]
    fn closest(&self) -> Option<Path<Self::State>>;

    /// What a trace shows of `state`, which the last slice expanded.
    #[doc(hidden)]
    fn inspect(&mut self, _state: &Self::State) -> Inspection<Self::Cost> {
        Inspection::blind(0)
    }

    /// The memory of a reused searcher's tables.
    #[doc(hidden)]
    fn inherited_bytes(&self) -> usize;
}

mod sealed {
    use crate::{Meter, Stats};

    /// The accounts that a loop keeps for its driver.
    pub struct Work {
        pub(crate) stats: Stats,
        pub(crate) meter: Meter,
        /// The count of expansions that must not be passed. A loop that works in rounds may run
        /// past the end of its slice as far as this.
        pub(crate) stop: u64,
    }

    /// See [`Expansion`](crate::solver::Expansion).
    pub struct Inspection<C> {
        pub(crate) open: usize,
        pub(crate) h: Option<C>,
        pub(crate) is_free_move: bool,
    }

    impl<C> Inspection<C> {
        pub(crate) fn blind(open: usize) -> Self {
            Self { open, h: None, is_free_move: false }
        }
    }

    /// What makes the best-first loop one algorithm and not another.
    pub trait Order<C> {
        /// Whether a key is a lower bound on every path to a goal through its node.
        const OPTIMAL: bool;

        /// Whether the key depends on h.
        fn is_informed(&self) -> bool;

        /// Whether an open node is pushed again even by a path that is no cheaper.
        #[inline]
        fn requeues(&self) -> bool {
            false
        }

        /// The key of a node in the open list, or `None` if the type cannot hold it.
        fn key(&self, g: C, h: C) -> Option<C>;
    }
}
