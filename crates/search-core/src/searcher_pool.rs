//! Lending searchers to searches that outlive a borrow.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{PathCost, Scratch, Searcher, StateSpace};

/// Searchers to lend to searches that are stored, such as a [`BoxedSearch`](crate::BoxedSearch).
/// Each comes back when its search is dropped. Clones share the searchers.
///
/// ```
/// use search_core::{BoxedSearch, Query, Searcher, SearcherPool};
///
/// let pool = SearcherPool::default();
/// for goal in [40, 50] {
///     let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(move |&n| n == goal);
///     let mut search: BoxedSearch<'static, u32, u32> = query.using(pool.lend(Searcher::new)).bfs().boxed();
///     assert_eq!(search.solve()?.unwrap().cost, goal);
/// }
/// assert!(pool.take().is_some() && pool.take().is_none()); // One searcher did both.
/// # Ok::<(), search_core::Halt>(())
/// ```
#[derive(Debug)]
pub struct SearcherPool<M>(Arc<Mutex<Vec<M>>>);

impl<M> SearcherPool<M> {
    /// An idle searcher, or else a new one from `make`, to pass to [`Query::using`](crate::Query::using).
    pub fn lend(&self, make: impl FnOnce() -> M) -> Loan<M> {
        Loan { searcher: Some(self.take().unwrap_or_else(make)), pool: self.clone() }
    }

    /// Adds an idle searcher.
    pub fn add(&self, searcher: M) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(searcher);
    }

    /// Removes an idle searcher.
    pub fn take(&self) -> Option<M> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }
}

impl<M> Default for SearcherPool<M> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<M> Clone for SearcherPool<M> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

/// A searcher that goes back to its [`SearcherPool`] when it is dropped.
#[derive(Debug)]
pub struct Loan<M> {
    /// `None` only while it is dropped.
    searcher: Option<M>,
    pool: SearcherPool<M>,
}

impl<M> Drop for Loan<M> {
    fn drop(&mut self) {
        if let Some(searcher) = self.searcher.take() {
            self.pool.add(searcher);
        }
    }
}

impl<P: StateSpace, M: Scratch<P>> Scratch<P> for Loan<M> {
    type Store = M::Store;

    #[inline]
    fn searcher(&self) -> &Searcher<P::State, PathCost<P>, M::Store> {
        self.searcher.as_ref().expect("a loan has its searcher").searcher()
    }

    #[inline]
    fn searcher_mut(&mut self) -> &mut Searcher<P::State, PathCost<P>, M::Store> {
        self.searcher.as_mut().expect("a loan has its searcher").searcher_mut()
    }
}
