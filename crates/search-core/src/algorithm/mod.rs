//! The types of the searches that a [`Query`](crate::Query) makes. There is seldom a need
//! to name one: `Search<impl Algorithm>` passes a search round, and a [`BoxedSearch`] stores it.
//!
//! There are three loops. Everything else is a setting of one, or two of them side by side.

mod best_first;
mod bidirectional;
mod boxed;
mod breadth_first;
mod deepening;
mod frontier;
mod node;
pub mod order;
mod pending;

use std::mem::needs_drop;

pub use best_first::BestFirst;
pub use bidirectional::Bidirectional;
pub use boxed::{BoxedSearch, DynAlgorithm, SendSearch};
pub use breadth_first::BreadthFirst;
pub use deepening::Deepening;
#[cfg(feature = "rayon")]
pub use deepening::Threads;
pub(crate) use node::Node;
pub(crate) use sealed::{Order, Work};

use crate::{Cost, Halt, Observer, Path, Verdict};

/// Whether states are plain bytes, and few. The loops then copy the state that they expand, so
/// that its successors can go straight into the arena that it lies in.
const fn is_plain<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 64
}

/// What a slice of work comes to: a verdict, `None` if there is more to do, or a halt.
pub(crate) type Advanced<A> =
    Result<Option<Verdict<<A as Algorithm>::State, <A as Algorithm>::Cost>>, Halt>;

/// A search loop that can stop between any two expansions. Only this crate implements it.
pub trait Algorithm {
    /// The states searched.
    type State;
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
    fn closest(&self) -> Option<Path<Self::State>>;

    /// The memory of a reused searcher's tables.
    #[doc(hidden)]
    fn inherited_bytes(&self) -> usize;
}

mod sealed {
    use crate::{Meter, Stats, queue::Queue};

    /// The accounts that a loop keeps for its driver.
    pub struct Work {
        pub(crate) stats: Stats,
        pub(crate) meter: Meter,
    }

    /// What makes the best-first loop one algorithm and not another.
    pub trait Order<C: PartialOrd> {
        type Queue: Queue<C>;
        /// Whether a key is a lower bound on every path to a goal through its state.
        const OPTIMAL: bool;
        /// Whether the heuristic has a say.
        const INFORMED: bool;
        /// Whether a waiting state is queued again even by a path that is no cheaper.
        const REQUEUES: bool = false;

        /// The key of a state, or `None` if the type cannot hold it.
        fn key(&self, cost: C, estimate: C) -> Option<C>;
    }
}
