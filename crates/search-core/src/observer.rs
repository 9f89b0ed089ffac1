//! Watching a search at work.

use crate::Stats;

/// Sees a search at work. A closure of a state and its cost is one, and `()` is none.
///
/// ```
/// use search_core::{Observer, Progress, Query};
///
/// struct Report;
///
/// impl<S> Observer<S, u32> for Report {
///     fn progress(&mut self, progress: &Progress<u32>) {
///         eprintln!("{} states, {} moves or more", progress.stats.expanded, progress.lower_bound);
///     }
/// }
///
/// let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 1000);
/// assert_eq!(query.bfs().run_observed(&mut Report)?.cost(), Some(1000));
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
pub trait Observer<S, C> {
    /// Whether [`progress`](Self::progress) is wanted. If not, no clock is read for it.
    const WANTS_PROGRESS: bool = true;

    /// Whether [`expanded`](Self::expanded) is wanted. If not, a boxed search saves the call.
    #[inline]
    fn wants_expansions(&self) -> bool {
        true
    }

    /// Called as `state`, reached at `cost`, is expanded. Under BFS, 0-1 BFS and Dijkstra this
    /// happens once a state, and the cost is its distance.
    #[inline]
    fn expanded(&mut self, _state: &S, _cost: C) {}

    /// Called between slices of work, about once a millisecond.
    #[inline]
    fn progress(&mut self, _progress: &Progress<C>) {}
}

impl<S, C> Observer<S, C> for () {
    const WANTS_PROGRESS: bool = false;

    fn wants_expansions(&self) -> bool {
        false
    }
}

impl<S, C, F: FnMut(&S, C)> Observer<S, C> for F {
    const WANTS_PROGRESS: bool = false;

    #[inline]
    fn expanded(&mut self, state: &S, cost: C) {
        self(state, cost);
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress<C> {
    /// The work so far.
    pub stats: Stats,
    /// No path to a goal costs less than this.
    pub lower_bound: C,
    /// The cost of the best solution known, if there is one.
    pub upper_bound: Option<C>,
}
