//! IDA*: depth-first searches that cut off each path whose f = g + h exceeds a rising bound.
//!
//! | Part | Job |
//! |---|---|
//! | [`Deepening`] | Starts each iteration, and decides when the search is over |
//! | [`Iteration`] | Chooses each bound, and holds the best solution so far |
//! | [`BoundedDfs`] | One thread's depth-first search, on an explicit stack so that it can pause |
//! | `CurrentPath` | The path to the state being expanded, and the test for cycles on it |
//! | [`TranspositionTable`] | Optional: prunes a state that another path reached at no more cost |
//! | `Threads` | Optional: shares an iteration between several `BoundedDfs` |
//!
//! After a complete iteration, the least f that was cut off is a lower bound on every solution not
//! yet found. The search ends when a solution costs no more than that, or nothing was cut off.

mod current_path;
mod dfs;
mod iteration;
#[cfg(feature = "rayon")]
mod threads;
mod transpositions;

use dfs::{BoundedDfs, OnExpansion};
use iteration::Iteration;
#[cfg(feature = "rayon")]
pub use threads::Threads;
use transpositions::TranspositionTable;

use super::{Advanced, Algorithm, Halt, Inspection, Work};
use crate::{
    Goal, Heuristic, Observer, Path, PathCost, Reason, Search, Solution, StateSpace, Verdict,
    query::Problem,
};

/// IDA*, alone or with helper threads `T`. See [`Query::idastar`](crate::Query::idastar).
pub struct Deepening<P: StateSpace, G, H, T = ()> {
    problem: Problem<P>,
    iteration: Iteration<P::State, PathCost<P>>,
    phase: Phase,
    dfs: BoundedDfs<P, G, H>,
    helpers: T,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The next iteration has yet to start.
    Between,
    Searching,
    /// The last iteration cut nothing off, or proved the best solution optimal.
    Over,
}

/// The threads that help the caller's. `()` is none.
pub trait Helpers<P: StateSpace, G, H> {
    /// Goes on with `iteration`, at most `until` so many states have been expanded in all, and
    /// tells whether it is complete. All that helpers learn ends up in `dfs`.
    fn search(
        &mut self,
        dfs: &mut BoundedDfs<P, G, H>,
        space: &P,
        iteration: &mut Iteration<P::State, PathCost<P>>,
        until: u64,
        work: &mut Work,
        on_expansion: OnExpansion<P>,
    ) -> Result<bool, Halt>;
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> Helpers<P, G, H> for () {
    fn search(
        &mut self,
        dfs: &mut BoundedDfs<P, G, H>,
        space: &P,
        iteration: &mut Iteration<P::State, PathCost<P>>,
        until: u64,
        Work { stats, meter, .. }: &mut Work,
        on_expansion: OnExpansion<P>,
    ) -> Result<bool, Halt> {
        let expansions = until.saturating_sub(stats.expanded);
        if dfs.run(space, iteration.bound, expansions, stats, meter, on_expansion)? {
            dfs.report_goal(space, iteration);
        }
        Ok(dfs.is_idle())
    }
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> Deepening<P, G, H> {
    pub(crate) fn new(problem: Problem<P>, goal: G, heuristic: H) -> Self {
        let (iteration, dfs) =
            (Iteration::new(problem.keep_path), BoundedDfs::new(goal, heuristic));
        Self { problem, iteration, phase: Phase::Between, dfs, helpers: () }
    }
}

impl<P: StateSpace, G, H, T> Search<Deepening<P, G, H, T>> {
    /// Remembers the least cost of up to `states` states, and prunes other paths to them. This pays
    /// where many paths lead to one state, as on a grid.
    ///
    /// The table grows on demand, within the memory limit. Once it is full, the search goes on with
    /// the states that it holds. Each thread has a table of its own.
    ///
    /// ```
    /// # use search_core::Query;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let query = Query::unweighted((20, 20), steps).goal(|&at| at == (0, 0));
    /// assert_eq!(query.idastar().transposition_table(1 << 20).run()?.cost(), Some(40));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn transposition_table(mut self, states: usize) -> Self {
        self.algorithm.dfs.table = TranspositionTable::new(states);
        self
    }
}

impl<P, G, H, T> Algorithm for Deepening<P, G, H, T>
where
    P: StateSpace,
    G: Goal<P::State>,
    H: Heuristic<P>,
    T: Helpers<P, G, H>,
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        let is_wanted = observer.wants_expansions();
        let mut forward = |state: &P::State, cost| observer.expanded(state, cost);
        self.deepen(until, work, &mut is_wanted.then_some(&mut forward))
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.iteration.lower_bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        let states = self.dfs.closest().or(self.problem.starts.get(..1))?;
        self.problem.path(|| Path(states.to_vec()))
    }

    fn best_known(&self) -> Option<&Solution<P::State, PathCost<P>>> {
        self.iteration.best.as_ref()
    }

    fn inspect(&mut self, state: &P::State) -> Inspection<PathCost<P>> {
        self.dfs.inspect(state)
    }

    fn inherited_bytes(&self) -> usize {
        0
    }
}

impl<P, G, H, T> Deepening<P, G, H, T>
where
    P: StateSpace,
    G: Goal<P::State>,
    H: Heuristic<P>,
    T: Helpers<P, G, H>,
{
    /// [`Algorithm::advance`], compiled once for all observers.
    fn deepen(&mut self, until: u64, work: &mut Work, observer: OnExpansion<P>) -> Advanced<Self> {
        let Self { problem, iteration, phase, dfs, helpers } = self;
        while *phase != Phase::Over {
            if *phase == Phase::Between {
                if !problem.allows(iteration.lower_bound) {
                    return Err(Reason::Cost.into());
                }
                iteration.begin(problem.max_cost, work.stats.expanded);
                dfs.restart();
                dfs.push_starts(&problem.starts, iteration.bound, &mut work.meter)?;
                *phase = Phase::Searching;
            }
            let stop = until.min(iteration.budget());
            if helpers.search(dfs, &problem.space, iteration, stop, work, observer)? {
                let goes_on = iteration.complete(dfs.cutoff.least, work.stats.expanded);
                *phase = if goes_on { Phase::Between } else { Phase::Over };
            } else if work.stats.expanded >= iteration.budget() {
                iteration.abandon();
                *phase = Phase::Between;
            } else if work.stats.expanded >= until {
                return Ok(None);
            }
        }
        match iteration.best.clone() {
            Some(best) => Ok(Some(Verdict::Found(Solution { optimal: true, ..best }))),
            None if dfs.cutoff.overflowed => Err(Reason::CostOverflow.into()),
            None => Ok(Some(Verdict::NoPath)),
        }
    }
}
