//! Running a plan's strategy on its threads.

use super::{Answer, Numeric, Plan, SolveError, Strategy, StrategyCost, Unfit};
use crate::{
    BoxedSearch, Goal, Heuristic, Path, PathCost, Query, Scalable, StateSpace, Unit, ZeroOne,
};

type Chosen<'a, P> = Result<BoxedSearch<'a, <P as StateSpace>::State, PathCost<P>>, Unfit>;

/// The step costs for which a strategy can be chosen at run time and run on threads: [`Unit`],
/// [`ZeroOne`] and every [`Scalable`] cost that is `Send` and `Sync`.
pub trait ParallelCost: StrategyCost<Total: Send + Sync> {
    /// [`Query::blind`], on `threads` where this kind of step allows it.
    #[doc(hidden)]
    fn blind<'a, P, G, H>(
        query: Query<P, G, H>,
        strategy: Strategy,
        _threads: usize,
    ) -> Chosen<'a, P>
    where
        P: StateSpace<Cost = Self, State: Send> + Sync + 'a,
        G: Goal<P::State> + Clone + Send + 'a,
        H: Heuristic<P> + Clone + Send + 'a,
        Self::Total: 'a,
    {
        query.blind(strategy)
    }
}

impl<C: Scalable + Send + Sync> ParallelCost for C {}

impl ParallelCost for ZeroOne {}

impl ParallelCost for Unit {
    fn blind<'a, P, G, H>(
        query: Query<P, G, H>,
        strategy: Strategy,
        threads: usize,
    ) -> Chosen<'a, P>
    where
        P: StateSpace<Cost = Self, State: Send> + Sync + 'a,
        G: Goal<P::State> + Clone + Send + 'a,
        H: Heuristic<P> + Clone + Send + 'a,
        Self::Total: 'a,
    {
        match strategy {
            Strategy::Bfs => Ok(query.layered().threads(threads).search()),
            _ => query.blind(strategy),
        }
    }
}

/// For solvers whose puzzles can be shared between threads.
impl Plan<'_> {
    /// As [`solve`](Self::solve), but BFS, A* and IDA* use the plan's threads if it
    /// [is parallel](Self::is_parallel). A small search starts none.
    ///
    /// ```
    /// use search_core::{Query, StateSpace, Unit, solver::Plan};
    ///
    /// struct Calculator;
    /// impl StateSpace for Calculator {
    ///     type State = u64;
    ///     type Move = ();
    ///     type Cost = Unit;
    ///     fn successors(&self, n: &u64, mut emit: impl FnMut((), u64, Unit)) {
    ///         [n + 1, n * 2].into_iter().for_each(|next| emit((), next, Unit));
    ///     }
    /// }
    ///
    /// for name in ["bfs", "astar", "idastar"] {
    ///     let mut plan = Plan::default().strategy(name.parse()?);
    ///     plan.threads = 2;
    ///     let answer = plan.solve_parallel(Query::new(Calculator, 1).goal(|&n| n == 1023))?;
    ///     assert_eq!(answer.cost(), Some(18));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for `solve`.
    pub fn solve_parallel<P, G, H>(
        &mut self,
        query: Query<P, G, H>,
    ) -> Result<Answer<Path<P::State>, PathCost<P>>, SolveError>
    where
        P: StateSpace<Cost: ParallelCost<Total: Numeric>, State: Send + Sync> + Sync,
        G: Goal<P::State> + Clone + Send,
        H: Heuristic<P> + Clone + Send,
    {
        if !self.is_parallel() {
            return self.solve(query);
        }
        let is_blind = self.heuristic == Some("none");
        let query = query.map_heuristic(|heuristic| (!is_blind).then_some(heuristic));
        let search = match self.strategy.unwrap_or(Strategy::AStar) {
            strategy if strategy.is_informed() => self.informed(query, strategy),
            strategy => P::Cost::blind(query.keep_path(self.keep_path), strategy, self.threads),
        };
        Ok(self.run(search?, &"states")?)
    }

    /// The part of [`solve_parallel`](Self::solve_parallel) that makes the search for an informed
    /// `strategy`, for a solver that [runs](Self::run) several.
    ///
    /// # Errors
    /// As for [`Query::informed`].
    pub fn informed<'a, P, G, H>(&self, query: Query<P, G, H>, strategy: Strategy) -> Chosen<'a, P>
    where
        P: StateSpace<Cost: ParallelCost, State: Send + Sync> + Sync + 'a,
        G: Goal<P::State> + Clone + Send + 'a,
        H: Heuristic<P> + Clone + Send + 'a,
    {
        let (query, threads) = (query.keep_path(self.keep_path), self.threads);
        match strategy {
            Strategy::AStar if self.is_parallel() => {
                Ok(query.layered_astar().threads(threads).search())
            }
            Strategy::IdaStar if self.is_parallel() => Ok(query.idastar().threads(threads).boxed()),
            _ => query.informed(strategy),
        }
    }
}
