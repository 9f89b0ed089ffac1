//! The distances of all the states that can be reached.

use std::{collections::VecDeque, iter::FusedIterator};

use crate::{
    Blind, Goal, Halt, NoGoal, Path, PathCost, Scratch, Search, StateSpace, Unit, Verdict, ZeroOne,
    algorithm::{Algorithm, BestFirst, BreadthFirst, order},
};

/// The most states to expand ahead of the reader.
const LONGEST_SLICE: u64 = 256;

/// A search without a goal that expands each state once, nearest first: BFS, 0-1 BFS or Dijkstra.
pub trait Settling: Algorithm {}

impl<P: StateSpace<Cost = Unit>, M: Scratch<P>> Settling for BreadthFirst<P, NoGoal, M> {}

impl<P: StateSpace<Cost = ZeroOne>, M: Scratch<P>> Settling
    for BestFirst<P, NoGoal, Blind, M, order::FreeStepsFirst>
{
}

impl<P: StateSpace, M: Scratch<P>> Settling for BestFirst<P, NoGoal, Blind, M, order::Cheapest> {}

impl<A: Settling<State: Clone>> Search<A> {
    /// Lazily lists each state that is yet to be expanded, with its distance, nearest first.
    ///
    /// Every distance is final. If a limit or a bad cost cuts the list short, its last item is an
    /// error that says so.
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

impl<A: Settling<State: Clone>> Distances<A> {
    fn refill(&mut self) {
        let mut keep = |state: &A::State, cost| self.ready.push_back((state.clone(), cost));
        let outcome = self.search.advance_observed(self.slice, &mut keep).transpose();
        self.end = outcome.map(|outcome| match outcome?.verdict {
            Verdict::GaveUp(gave_up) => Err(gave_up.reason.into()),
            Verdict::Found(_) | Verdict::NoPath => Ok(()),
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

/// What Dijkstra's algorithm has settled, whether it is over or not.
impl<P: StateSpace, G: Goal<P::State>, M: Scratch<P>>
    Search<BestFirst<P, G, Blind, M, order::Cheapest>>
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
        let frontier = &self.algorithm.frontier;
        frontier.find_closed(state).map(|id| frontier.cost(id))
    }

    /// A shortest path to a state that has a [distance](Self::distance_to), if paths are kept.
    pub fn path_to(&self, state: &P::State) -> Option<Path<P::State>> {
        self.algorithm.path_to(self.algorithm.frontier.find_closed(state)?)
    }
}
