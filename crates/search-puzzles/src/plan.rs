//! How a solver is to search.

use search_core::{
    Goal, Heuristic, Limits, Observer, Outcome, PathCost, Progress, Query, Scalable, Scratch,
    Search, StateSpace, Stats, algorithm,
};

use crate::{Answer, Verdict};

/// One of the engine's algorithms. [`Query`] describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Breadth-first search.
    Bfs,
    /// Dijkstra's algorithm.
    Dijkstra,
    /// From the start and the goal at once.
    Bidirectional,
    /// A*.
    AStar,
    /// Iterative-deepening A*.
    IdaStar,
    /// A* with this weight, finite and at least 1. The result need not be shortest.
    WeightedAStar(f64),
    /// Greedy best-first search. The result need not be shortest.
    Greedy,
    /// Depth-first search. The result need not be shortest.
    Dfs,
}

impl Algorithm {
    pub(crate) fn is_informed(self) -> bool {
        matches!(self, Self::AStar | Self::IdaStar | Self::WeightedAStar(_) | Self::Greedy)
    }
}

/// What guides the algorithms that take a heuristic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guide {
    /// The strongest bound that the puzzle has, with its tables once they repay their building.
    #[default]
    Best,
    /// The distance as if nothing were in the way.
    Manhattan,
    /// Zero everywhere.
    None,
}

/// The plan names an algorithm that the puzzle has no use for.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{0:?} does not fit this puzzle")]
pub struct Unfit(pub Algorithm);

/// Hears of the work so far, and of the lower bound that it has proven.
type OnProgress<'a> = &'a mut dyn FnMut(&Stats, f64);

/// The terms of solving one case. The default is the fastest exact search, on one thread and
/// without limits.
#[non_exhaustive]
pub struct Plan<'a> {
    /// `None` leaves the choice to the puzzle.
    pub algorithm: Option<Algorithm>,
    /// The heuristic, if the algorithm takes one.
    pub guide: Guide,
    /// Memory, time and the flag also govern the building of tables.
    pub limits: Limits,
    /// The most threads that build tables, or 0 for one a core. A search uses one.
    pub threads: usize,
    /// Called about once a millisecond, with the work so far and the lower bound.
    pub on_progress: Option<OnProgress<'a>>,
    /// On a map, called with the cell of each state that is expanded, counted row by row.
    pub on_expansion: Option<&'a mut dyn FnMut(u32)>,
}

impl Default for Plan<'_> {
    fn default() -> Self {
        let (algorithm, guide, limits, on_progress, on_expansion) = Default::default();
        Self { algorithm, guide, limits, threads: 1, on_progress, on_expansion }
    }
}

/// How a space's states and costs look to those who watch.
pub(crate) trait View<S, C> {
    fn cost(&self, cost: C) -> f64;

    #[inline(always)]
    fn cell(&self, _state: &S) -> Option<u32> {
        None
    }
}

/// The view of a puzzle that counts moves, and has no map.
pub(crate) struct Moves;

impl<S> View<S, u32> for Moves {
    fn cost(&self, cost: u32) -> f64 {
        cost.into()
    }
}

struct Watch<'p, 'a, V>(&'p mut Plan<'a>, V);

impl<S, C: Copy, V: View<S, C>> Observer<S, C> for Watch<'_, '_, V> {
    #[inline(always)]
    fn expanded(&mut self, state: &S, _: C) {
        if let Some(watcher) = &mut self.0.on_expansion
            && let Some(cell) = self.1.cell(state)
        {
            watcher(cell);
        }
    }

    fn progress(&mut self, progress: &Progress<C>) {
        if let Some(watcher) = &mut self.0.on_progress {
            watcher(&progress.stats, self.1.cost(progress.lower_bound));
        }
    }
}

impl Plan<'_> {
    pub(crate) fn run<A: algorithm::Algorithm>(
        &mut self,
        mut search: Search<A>,
        view: impl View<A::State, A::Cost>,
    ) -> Outcome<A::State, A::Cost> {
        search.set_limits(self.limits.clone());
        search.run_observed(&mut Watch(self, view)).expect("no puzzle has a negative cost")
    }

    /// Runs `query` by one of the informed orders of best-first search.
    pub(crate) fn run_best_first<P, G, H, M>(
        &mut self,
        algorithm: Algorithm,
        query: Query<P, G, H, M>,
        view: impl View<P::State, PathCost<P>>,
    ) -> Outcome<P::State, PathCost<P>>
    where
        P: StateSpace,
        PathCost<P>: Scalable,
        G: Goal<P::State>,
        H: Heuristic<P>,
        M: Scratch<P>,
    {
        match algorithm {
            Algorithm::WeightedAStar(weight) => self.run(query.weighted_astar(weight), view),
            Algorithm::Greedy => self.run(query.greedy(), view),
            _ => self.run(query.astar(), view),
        }
    }

    /// Solves again, with what `earlier` has left of the limits.
    pub(crate) fn retry<M, C: Copy + PartialOrd>(
        &mut self,
        earlier: Answer<M, C>,
        solve: impl FnOnce(&mut Self) -> Answer<M, C>,
    ) -> Answer<M, C> {
        let allowed = self.limits.expansions;
        self.limits.expansions = allowed.map(|all| all.saturating_sub(earlier.stats.expanded));
        let mut answer = solve(self);
        self.limits.expansions = allowed;
        answer.stats = earlier.stats.then(answer.stats);
        if let Verdict::GaveUp { lower_bound, .. } = &mut answer.verdict
            && let Verdict::GaveUp { lower_bound: proven, .. } = earlier.verdict
            && proven > *lower_bound
        {
            *lower_bound = proven;
        }
        answer
    }
}
