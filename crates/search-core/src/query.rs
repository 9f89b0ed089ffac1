//! Saying what to search for, and how.

use std::fmt;

use crate::{
    Blind, Dense, Goal, Heuristic, HeuristicFn, InvalidCost, Limits, NoGoal, Path, PathCost,
    Scalable, Scratch, Search, Searcher, StateSpace, Unit,
    algorithm::{
        BestFirst, Bidirectional, BreadthFirst, Deepening, Order,
        order::{self, Inexact, Rule},
    },
    cost::{UnitCost, ZeroOneCost},
};

type InexactSearch<P, G, H, M> = Search<BestFirst<P, G, H, M, Inexact<PathCost<P>>>>;
type FreshSearcher<P> = Searcher<<P as StateSpace>::State, PathCost<P>>;
type DenseSearcher<P, F> =
    Searcher<<P as StateSpace>::State, PathCost<P>, Dense<<P as StateSpace>::State, F>>;

/// A question about space `P`, with goal `G` and heuristic `H`, to be worked out in tables `M`.
///
/// Settings come in any order. The last word names an algorithm, and makes a [`Search`].
#[must_use = "a query does nothing until it names an algorithm and is run"]
pub struct Query<P: StateSpace, G = NoGoal, H = Blind, M = FreshSearcher<P>> {
    pub(crate) problem: Problem<P>,
    pub(crate) goal: G,
    pub(crate) heuristic: H,
    pub(crate) scratch: M,
    pub(crate) limits: Limits,
}

/// The part of a query that every algorithm takes as it is.
pub(crate) struct Problem<P: StateSpace> {
    pub(crate) space: P,
    pub(crate) starts: Vec<P::State>,
    pub(crate) max_cost: Option<PathCost<P>>,
    pub(crate) keep_path: bool,
    pub(crate) has_heuristic: bool,
}

impl<P: StateSpace + Clone, G: Clone, H: Clone, M: Clone> Clone for Query<P, G, H, M> {
    fn clone(&self) -> Self {
        let Self { problem, goal, heuristic, scratch, limits } = self;
        let problem =
            Problem { space: problem.space.clone(), starts: problem.starts.clone(), ..*problem };
        let (goal, heuristic) = (goal.clone(), heuristic.clone());
        Self { problem, goal, heuristic, scratch: scratch.clone(), limits: limits.clone() }
    }
}

impl<P: StateSpace<State: fmt::Debug>, G, H, M> fmt::Debug for Query<P, G, H, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("Query");
        query.field("starts", &self.problem.starts).field("limits", &self.limits);
        query.finish_non_exhaustive()
    }
}

impl<P: StateSpace> Problem<P> {
    /// The path that `make` gives, as users see it, if the query keeps paths.
    #[inline]
    pub(crate) fn path(&self, make: impl FnOnce() -> Path<P::State>) -> Option<Path<P::State>> {
        let mut path = self.keep_path.then(make)?;
        self.space.unfold(&mut path.0);
        Some(path)
    }

    #[inline]
    pub(crate) fn allows(&self, cost: PathCost<P>) -> bool {
        self.max_cost.is_none_or(|max| cost <= max)
    }

    /// The bytes that `states` own.
    #[inline(always)]
    pub(crate) fn heap_bytes<'a>(&self, states: impl IntoIterator<Item = &'a P::State>) -> usize
    where
        P::State: 'a,
    {
        states.into_iter().map(|state| self.space.heap_bytes(state)).sum()
    }
}

impl<P: StateSpace> Query<P> {
    /// A query from `start` in `space`, which may be a reference.
    ///
    /// ```
    /// use search_core::{Query, Unweighted};
    ///
    /// let doubling = Unweighted::new(|&n: &u32| [n + 1, n * 2]);
    /// for (goal, steps) in [(10, 4), (100, 8)] {
    ///     let outcome = Query::new(&doubling, 1).goal(|&n| n == goal).bfs().run()?;
    ///     assert_eq!(outcome.cost(), Some(steps));
    /// }
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn new(space: P, start: P::State) -> Self {
        Self::from_starts(space, [start])
    }

    /// A query from whichever of `starts` is best.
    ///
    /// ```
    /// use search_core::{Query, Unweighted};
    ///
    /// let query = Query::from_starts(Unweighted::new(|&n: &u32| [n + 1]), [0, 7, 12]);
    /// assert_eq!(**query.goal(|&n| n == 9).bfs().run()?.path().unwrap(), [7, 8, 9]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn from_starts(space: P, starts: impl IntoIterator<Item = P::State>) -> Self {
        let starts = starts.into_iter().collect();
        Self {
            problem: Problem {
                space,
                starts,
                max_cost: None,
                keep_path: true,
                has_heuristic: false,
            },
            goal: NoGoal,
            heuristic: Blind,
            scratch: Searcher::new(),
            limits: Limits::default(),
        }
    }
}

/// Settings.
impl<P: StateSpace, G, H, M> Query<P, G, H, M> {
    /// Ends the search at a state for which `goal` holds.
    #[inline]
    pub fn goal<F: FnMut(&P::State) -> bool>(self, goal: F) -> Query<P, F, H, M> {
        self.goal_by(goal)
    }

    /// The same for a [`Goal`] of your own, whose type can be named.
    #[inline]
    pub fn goal_by<T: Goal<P::State>>(self, goal: T) -> Query<P, T, H, M> {
        let Self { problem, heuristic, scratch, limits, .. } = self;
        Query { problem, goal, heuristic, scratch, limits }
    }

    /// Guides A*, IDA* and greedy search by a closure's estimate of the cost that remains.
    #[inline]
    pub fn heuristic<F>(self, estimate: F) -> Query<P, G, HeuristicFn<F>, M>
    where
        F: FnMut(&P::State) -> PathCost<P>,
    {
        self.guided_by(HeuristicFn(estimate))
    }

    /// Guides them by a [`Heuristic`], which can also name dead ends, update its estimates, and tell
    /// any exact algorithm which states are dominated.
    #[inline]
    pub fn guided_by<E: Heuristic<P>>(mut self, heuristic: E) -> Query<P, G, E, M> {
        self.problem.has_heuristic = true;
        self.map_heuristic(|_| heuristic)
    }

    #[inline]
    pub(crate) fn map_heuristic<E>(self, convert: impl FnOnce(H) -> E) -> Query<P, G, E, M> {
        let Self { problem, goal, heuristic, scratch, limits } = self;
        Query { problem, goal, heuristic: convert(heuristic), scratch, limits }
    }

    /// Works in the tables of `searcher`. Pass a `&mut` to keep them for the next query.
    #[inline]
    pub fn using<N: Scratch<P>>(self, searcher: N) -> Query<P, G, H, N> {
        let Self { problem, goal, heuristic, limits, .. } = self;
        Query { problem, goal, heuristic, scratch: searcher, limits }
    }

    /// Finds states by number and not by hash: see [`Searcher::dense`].
    ///
    /// ```
    /// # use search_core::Query;
    /// let torus = |&(x, y): &(usize, usize)| [((x + 1) % 50, y), (x, (y + 1) % 50)];
    /// let query = Query::unweighted((0, 0), torus).dense(50 * 50, |&(x, y)| y * 50 + x);
    /// assert_eq!(query.goal(|&at| at == (49, 49)).bfs().run()?.cost(), Some(98));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn dense<F>(self, count: usize, index: F) -> Query<P, G, H, DenseSearcher<P, F>>
    where
        F: Fn(&P::State) -> usize,
    {
        self.using(Searcher::dense(count, index))
    }

    /// Gives up at `limits`.
    #[inline]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Follows no path that costs more than `cost`, and gives up if only those are left. For
    /// [`distances`](Search::distances) it is a radius.
    ///
    /// ```
    /// use search_core::{Query, Reason, Verdict};
    ///
    /// let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 9).max_cost(5);
    /// let Verdict::GaveUp(gave_up) = query.dijkstra().run()?.verdict else { unreachable!() };
    /// assert_eq!((gave_up.reason, gave_up.lower_bound), (Reason::Cost, 6));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn max_cost(mut self, cost: PathCost<P>) -> Self {
        self.problem.max_cost = Some(cost);
        self
    }

    /// Whether the outcome carries a path, as it does by default. Without one, a dense BFS holds
    /// only its last two layers.
    #[inline]
    pub fn keep_path(mut self, keep: bool) -> Self {
        self.problem.keep_path = keep;
        self
    }
}

/// Algorithms.
impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// Breadth-first search: a shortest path where every step costs one.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 10);
    /// assert_eq!(**query.bfs().run()?.path().unwrap(), [1, 2, 4, 5, 10]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn bfs(self) -> Search<BreadthFirst<P, G, M, H>>
    where
        P::Cost: UnitCost,
        P: StateSpace<Cost = Unit>,
    {
        Search::new(
            BreadthFirst::new(self.problem, self.goal, self.heuristic, self.scratch),
            self.limits,
        )
    }

    /// 0-1 BFS: a shortest path where each step is free or costs one.
    ///
    /// ```
    /// use search_core::{Query, ZeroOne};
    ///
    /// let steps = |&n: &u32| [(n + 1, ZeroOne::One), ((n * 2).min(99), ZeroOne::Zero)];
    /// let query = Query::weighted(0, steps).goal(|&n| n == 40);
    /// assert_eq!(query.zero_one_bfs().run()?.cost(), Some(2));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn zero_one_bfs(self) -> Search<BestFirst<P, G, H, M, order::Cheapest>>
    where
        P::Cost: ZeroOneCost,
    {
        self.dijkstra()
    }

    /// Dijkstra's algorithm: a shortest path for any costs.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::weighted(1, |&n: &u32| [(n + 1, 1), (n * 2, 3)]).goal(|&n| n == 20);
    /// assert_eq!(query.dijkstra().run()?.cost(), Some(10));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn dijkstra(self) -> Search<BestFirst<P, G, H, M, order::Cheapest>> {
        self.best_first(order::Cheapest)
    }

    /// A*: a shortest path, if the heuristic never overestimates. It need not be consistent.
    ///
    /// ```
    /// # use search_core::Query;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let query = Query::unweighted((3, 4), steps).goal(|&at| at == (0, 0));
    /// let query = query.heuristic(|&(x, y)| x.unsigned_abs() + y.unsigned_abs());
    /// let outcome = query.astar().run()?;
    /// assert_eq!((outcome.cost(), outcome.stats.expanded), (Some(7), 7));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn astar(self) -> Search<BestFirst<P, G, H, M, order::AStar>> {
        self.best_first(order::AStar)
    }

    /// IDA*: as A*, in memory that follows the path's length. It expands a state again for each
    /// path to it, so it suits spaces with few cycles and few distinct costs.
    ///
    /// ```
    /// # use search_core::Query;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let query = Query::unweighted((3, 4), steps).goal(|&at| at == (0, 0));
    /// let query = query.heuristic(|&(x, y)| x.unsigned_abs() + y.unsigned_abs());
    /// assert_eq!(query.idastar().run()?.cost(), Some(7));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn idastar(self) -> Search<Deepening<P, G, H>> {
        let error = self.missing_goal();
        Search::new(Deepening::new(self.problem, self.goal, self.heuristic), self.limits)
            .failing(error)
    }

    /// Weighted A*: a path that need not be shortest. With a consistent heuristic it costs at
    /// most `weight` times the least.
    ///
    /// ```
    /// # use search_core::Query;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let query = Query::unweighted((3, 4), steps).goal(|&at| at == (0, 0));
    /// let query = query.heuristic(|&(x, y)| x.unsigned_abs() + y.unsigned_abs());
    /// let outcome = query.weighted_astar(1.5).run()?;
    /// assert!(outcome.solution().is_some_and(|found| !found.optimal && found.cost <= 10));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Panics
    /// Unless `weight` is finite and at least 1.
    pub fn weighted_astar(self, weight: f64) -> InexactSearch<P, G, H, M>
    where
        PathCost<P>: Scalable,
    {
        assert!((1.0..f64::INFINITY).contains(&weight), "the weight must be finite and at least 1");
        self.best_first(Inexact(Rule::Weighted(weight, Scalable::plus_scaled)))
    }

    /// Greedy best-first search, by the heuristic alone: a path that need not be shortest.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::weighted(0, |&n: &u32| [(n + 1, 1), (n + 2, 5)]).goal(|&n| n == 4);
    /// let outcome = query.heuristic(|&n| n.abs_diff(4)).greedy().run()?;
    /// assert_eq!(outcome.cost(), Some(10)); // The least is 4.
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn greedy(self) -> InexactSearch<P, G, H, M> {
        self.best_first(Inexact(Rule::Greedy))
    }

    /// Depth-first search: a path that need not be shortest.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::unweighted(0, |&n: &u32| [(n + 8) % 9, (n + 1) % 9]).goal(|&n| n == 7);
    /// assert_eq!(query.dfs().run()?.cost(), Some(7)); // The least is 2.
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn dfs(self) -> InexactSearch<P, G, H, M> {
        self.best_first(Inexact(Rule::DepthFirst))
    }

    #[inline]
    fn best_first<O: Order<PathCost<P>>>(self, order: O) -> Search<BestFirst<P, G, H, M, O>> {
        let error = self.missing_goal().filter(|_| order.is_informed());
        let Self { problem, goal, heuristic, scratch, limits } = self;
        Search::new(BestFirst::new(problem, goal, heuristic, scratch, order), limits).failing(error)
    }

    /// A heuristic estimates the cost to a goal, so it is a mistake to have one without the other.
    #[inline]
    pub(crate) fn missing_goal(&self) -> Option<InvalidCost> {
        (self.problem.has_heuristic && self.goal.is_absent()).then_some(InvalidCost::NoGoal)
    }
}

impl<P: StateSpace, M: Scratch<P>> Query<P, NoGoal, Blind, M> {
    /// Bidirectional search: a shortest path from this query's starts to those of `backward`,
    /// whose space must have the same moves in reverse. This query's settings govern both halves.
    ///
    /// ```
    /// # use search_core::Query;
    /// let forward = Query::unweighted(1, |&n: &i32| [n + 1, n * 2]);
    /// let before = |&n: &i32| [Some(n - 1), (n % 2 == 0).then_some(n / 2)].into_iter().flatten();
    /// let outcome = forward.bidirectional(Query::unweighted(1_000_000, before)).run()?;
    /// assert_eq!(outcome.cost(), Some(25));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn bidirectional<R, N>(
        self,
        backward: Query<R, NoGoal, Blind, N>,
    ) -> Search<Bidirectional<P, M, R, N>>
    where
        R: StateSpace<State = P::State, Cost = P::Cost>,
        N: Scratch<R>,
    {
        let halves =
            Bidirectional::new(self.problem, self.scratch, backward.problem, backward.scratch);
        Search::new(halves, self.limits)
    }
}
