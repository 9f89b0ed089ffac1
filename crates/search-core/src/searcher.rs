//! The tables of a search, which outlive it when they are reused.

use crate::{
    Cost, Dense, Hashed, PathCost, StateSpace, algorithm::Node, memory::bytes_of, queue::Queues,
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
pub struct Searcher<S, C, T = Hashed<S>> {
    pub(crate) store: T,
    /// The arena of breadth-first search.
    pub(crate) states: Vec<S>,
    /// The arena of best-first search.
    pub(crate) nodes: Vec<Node<S, C>>,
    pub(crate) queues: Queues<C>,
}

impl<S, C: Cost> Searcher<S, C> {
    /// A searcher that finds states by their hash, which serves any state.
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
    /// A number that is out of range may make a search panic.
    pub fn dense(count: usize, index: F) -> Self {
        Self::with_store(Dense::new(count, index))
    }
}

impl<S, C: Cost, T> Searcher<S, C, T> {
    fn with_store(store: T) -> Self {
        Self { store, states: Vec::new(), nodes: Vec::new(), queues: Queues::new() }
    }

    pub(crate) fn clear(&mut self)
    where
        T: Store<S>,
    {
        self.store.clear(&self.states, self.nodes.len());
        self.states.clear();
        self.nodes.clear();
        self.queues.clear();
    }

    pub(crate) fn bytes(&self) -> usize
    where
        T: Store<S>,
    {
        self.store.bytes() + bytes_of(&self.states) + bytes_of(&self.nodes) + self.queues.bytes()
    }
}

/// A [`Searcher`] that fits space `P`, or a `&mut` to one.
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
