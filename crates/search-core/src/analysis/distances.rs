//! The distances of all the states that can be reached.

use std::{collections::VecDeque, fmt, iter::FusedIterator};

use crate::{
    Goal, Halt, Heuristic, NoGoal, Path, PathCost, Reason, Scratch, Search, StateSpace, Unit,
    Verdict,
    algorithm::{Algorithm, BestFirst, BreadthFirst, order},
};

/// The most states to expand ahead of the reader.
const LONGEST_SLICE: u64 = 256;

/// A search without a goal that expands each state once, nearest first: BFS, 0-1 BFS or Dijkstra.
#[diagnostic::on_unimplemented(
    message = "this search does not list distances",
    note = "`distances` follows `bfs`, `zero_one_bfs` or `dijkstra` on a query that has no goal"
)]
pub trait Settling: Algorithm {}

impl<P: StateSpace<Cost = Unit>, M: Scratch<P>, H: Heuristic<P>> Settling
    for BreadthFirst<P, NoGoal, M, H>
{
}

impl<P: StateSpace, H: Heuristic<P>, M: Scratch<P>> Settling
    for BestFirst<P, NoGoal, H, M, order::Cheapest>
{
}

impl<A: Settling<State: Clone>> Search<A> {
    /// Lazily lists each state that is yet to be expanded, with its distance, nearest first.
    ///
    /// Every distance is final. A [`max_cost`](crate::Query::max_cost) is a radius, at which the
    /// list simply ends. If another limit or a bad cost cuts it short, its last item is an error.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use search_core::Query;
    ///
    /// let hours = Query::weighted(0, |&h: &u32| [((h + 1) % 12, 2), ((h + 5) % 12, 3)]);
    /// let distances: HashMap<_, u32> = hours.dijkstra().distances().collect::<Result<_, _>>()?;
    /// assert_eq!((distances.len(), distances[&10]), (12, 6));
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    pub fn distances(self) -> Distances<A> {
        Distances { search: self, ready: VecDeque::new(), slice: 1, end: None }
    }
}

/// The iterator of [`Search::distances`].
#[must_use = "an iterator does nothing until it is read"]
pub struct Distances<A: Algorithm> {
    search: Search<A>,
    ready: VecDeque<(A::State, A::Cost)>,
    slice: u64,
    /// How the search ended, once it has. An error is handed out once.
    end: Option<Result<(), Halt>>,
}

impl<A: Algorithm> fmt::Debug for Distances<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances").field("search", &self.search).finish_non_exhaustive()
    }
}

impl<A: Settling<State: Clone>> Distances<A> {
    fn refill(&mut self) {
        let mut keep = |state: &A::State, cost| self.ready.push_back((state.clone(), cost));
        let outcome = self.search.advance_observed(self.slice, &mut keep).transpose();
        self.end = outcome.map(|outcome| match outcome?.verdict {
            Verdict::GaveUp(gave_up) if gave_up.reason != Reason::Cost => {
                Err(gave_up.reason.into())
            }
            _ => Ok(()),
        });
        self.slice = (2 * self.slice).min(LONGEST_SLICE);
    }
}

impl<A: Settling<State: Clone>> Iterator for Distances<A> {
    type Item = Result<(A::State, A::Cost), Halt>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.end.is_none() {
            self.refill();
        }
        self.ready.pop_front().map(Ok).or_else(|| self.end.replace(Ok(()))?.err().map(Err))
    }
}

impl<A: Settling<State: Clone>> FusedIterator for Distances<A> {}

/// What Dijkstra's algorithm or 0-1 BFS has settled, whether it is over or not. If dominance has
/// skipped states, a distance is that of the best path through the others.
impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>>
    Search<BestFirst<P, G, H, M, order::Cheapest>>
{
    /// The distance of `state`, or `None` while it is unseen or its cost is only tentative.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let mut search = Query::weighted(0, |&n: &u32| [(n + 1, 1), (n + 2, 10)]).dijkstra();
    /// search.advance(1)?;
    /// assert_eq!(search.distance_to(&2), None); // It has been seen, at a cost of 10.
    /// search.advance(2)?;
    /// assert_eq!(search.distance_to(&2), Some(2));
    /// assert_eq!(*search.path_to(&2).unwrap(), [0, 1, 2]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn distance_to(&self, state: &P::State) -> Option<PathCost<P>> {
        let graph = &self.algorithm.graph;
        graph.find_closed(state).map(|id| graph.g(id))
    }

    /// A shortest path to a state that has a [distance](Self::distance_to), if paths are kept.
    pub fn path_to(&self, state: &P::State) -> Option<Path<P::State>> {
        self.algorithm.path_to(self.algorithm.graph.find_closed(state)?)
    }
}
