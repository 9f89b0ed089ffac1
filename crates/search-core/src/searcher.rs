//! The tables of a search, which outlive it when they are reused.

use std::fmt;

use crate::{
    Cost, Dense, Hashed, Meter, PathCost, Reason, Search, StateSpace,
    algorithm::{BestFirst, BreadthFirst, Node},
    memory::bytes_of,
    open_list::OpenList,
    store::Store,
};

/// The tables that a search works in, for states `S` and path costs `C`, with the store `T`.
///
/// Every query has one. To spare many queries their allocations, make one yourself and lend it to
/// each with [`Query::using`](crate::Query::using). A query then costs time in proportion to the
/// states that it visits, however large the space or the queries before it.
///
/// ```
/// use search_core::{Query, Searcher};
///
/// let mut searcher = Searcher::dense(1_000_000, |&n: &usize| n);
/// for start in 0..1000 {
///     let query = Query::unweighted(start, |&n| [n + 1, n + 2]).goal(|&n| n == start + 9);
///     assert_eq!(query.using(&mut searcher).dijkstra().run()?.cost(), Some(5));
/// }
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
#[derive(Clone)]
pub struct Searcher<S, C, T = Hashed<S>> {
    pub(crate) store: T,
    /// The arena of breadth-first search.
    pub(crate) states: Vec<S>,
    /// The arena of best-first search.
    pub(crate) nodes: Vec<Node<S, C>>,
    pub(crate) open: OpenList<C>,
}

impl<S, C: Cost> Searcher<S, C> {
    /// A searcher that finds states by their hash, which serves any state.
    #[inline]
    pub fn new() -> Self {
        Self::with_store(Hashed::new())
    }
}

impl<S, C: Cost> Default for Searcher<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C: Cost, F: Fn(&S) -> usize> Searcher<S, C, Dense<S, F>> {
    /// A searcher for states that `index` numbers, each differently, below `count`.
    ///
    /// It is several times faster than hashing where a search visits a fair part of the range.
    /// BFS takes one bit for each number, and the other algorithms four bytes.
    /// A number that is out of range may make a search panic. In a debug build so do two states with
    /// one number, although a large BFS checks only a sample.
    pub fn dense(count: usize, index: F) -> Self {
        Self::with_store(Dense::new(count, index))
    }
}

impl<S, C: Cost, T> Searcher<S, C, T> {
    #[inline]
    fn with_store(store: T) -> Self {
        Self { store, states: Vec::new(), nodes: Vec::new(), open: OpenList::new() }
    }

    /// Allocates now for searches of up to `states` states, so that none of them has to grow a
    /// large table in the middle of a frame.
    ///
    /// # Errors
    /// If the allocator refuses, or a search cannot number that many states.
    pub fn reserve(&mut self, states: usize) -> Result<(), Reason>
    where
        T: Store<S>,
    {
        self.clear();
        let meter = &mut Meter::default();
        meter.preallocate(&mut self.nodes, states)?;
        meter.preallocate(&mut self.states, states)?;
        self.store.preallocate(states, meter)?;
        self.open.preallocate(states, meter)
    }

    pub(crate) fn clear(&mut self)
    where
        T: Store<S>,
    {
        if self.states.capacity() == 0 && self.nodes.capacity() == 0 {
            return;
        }
        self.store.clear(&self.states, self.nodes.len());
        self.states.clear();
        self.nodes.clear();
        self.open.clear();
    }

    pub(crate) fn bytes(&self) -> usize
    where
        T: Store<S>,
    {
        self.store.bytes() + bytes_of(&self.states) + bytes_of(&self.nodes) + self.open.bytes()
    }
}

impl<S, C, T: fmt::Debug> fmt::Debug for Searcher<S, C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("store", &self.store).finish_non_exhaustive()
    }
}

impl<P: StateSpace, G, H, M, O> Search<BestFirst<P, G, H, M, O>> {
    /// Ends the search, and hands back the searcher that it was [given](crate::Query::using).
    pub fn into_searcher(self) -> M {
        self.algorithm.graph.scratch
    }
}

impl<P: StateSpace, G, M, H> Search<BreadthFirst<P, G, M, H>> {
    /// Ends the search, and hands back the searcher that it was [given](crate::Query::using).
    pub fn into_searcher(self) -> M {
        self.algorithm.scratch
    }
}

/// A [`Searcher`] that fits space `P`, a `&mut` to one, or a [`Loan`](crate::Loan) of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold the tables of this search",
    note = "`using` takes a `Searcher<State, Cost>` of the space's own types, by value or as `&mut`"
)]
pub trait Scratch<P: StateSpace> {
    #[doc(hidden)]
    type Store: Store<P::State>;
    #[doc(hidden)]
    fn searcher(&self) -> &Searcher<P::State, PathCost<P>, Self::Store>;
    #[doc(hidden)]
    fn searcher_mut(&mut self) -> &mut Searcher<P::State, PathCost<P>, Self::Store>;
}

impl<P: StateSpace, T: Store<P::State>> Scratch<P> for Searcher<P::State, PathCost<P>, T> {
    type Store = T;

    #[inline]
    fn searcher(&self) -> &Self {
        self
    }

    #[inline]
    fn searcher_mut(&mut self) -> &mut Self {
        self
    }
}

impl<P: StateSpace, T: Store<P::State>> Scratch<P> for &mut Searcher<P::State, PathCost<P>, T> {
    type Store = T;

    #[inline]
    fn searcher(&self) -> &Searcher<P::State, PathCost<P>, T> {
        self
    }

    #[inline]
    fn searcher_mut(&mut self) -> &mut Searcher<P::State, PathCost<P>, T> {
        self
    }
}
