//! Best-first search by shards: on one thread, on many, or on many machines.
//!
//! States are dealt by hash to *shards*, each with tables of its own, so nothing is locked. In each
//! *round* every shard absorbs the batches that it was sent, and expands some of its best states
//! into one batch for each shard. Threads and [`Peers`] only carry the batches. A *layer* is the
//! states of one f = g + h. This is hash-distributed A* (HDA*), run in synchronous rounds.
//!
//! [`Query::layered_astar`] is the general case. [`Query::layered`] is breadth-first search, where
//! a layer is a depth, so that a shard needs no open list and stores nothing but its states.
//!
//! | Module | Job |
//! |---|---|
//! | `rounds`, `pace`, `report` | Decide what each round does, from the totals of the last |
//! | `process` | Steps this process's shards, and traces the path |
//! | `shard`, `bfs`, `astar` | What one shard does in a round |
//! | `exchange` | Carries batches and reports between processes |
//!
//! A search is a single shard until its frontier is wide, so a small one starts no thread and sends
//! no state.

mod astar;
mod bfs;
mod exchange;
mod pace;
mod process;
mod report;
mod rounds;
mod shard;

use std::ops::ControlFlow;

pub use astar::AStarShard;
pub use bfs::BfsShard;
pub use exchange::{Parcel, Peers, Seat};
use process::{Process, ShardedLoop};
use rounds::{OnLayer, Rounds};
pub use shard::Shard;
use shard::{CostOf, Orders, Slot, StateOf};

use crate::{
    Blind, BoxedSearch, Goal, Heuristic, InvalidCost, Limits, NoGoal, Observer, Outcome, PathCost,
    Progress, Query, Reason, Search, StateSpace, Stats, Unit, Verdict, query::Problem,
};

/// Makes every shard take a step, on the given number of threads. It hides the `Send` and `Sync`
/// bounds, which a search on one thread does not need.
type Spread<'a, K> =
    Box<dyn FnMut(usize, &<K as Shard>::Space, &mut [Slot<K>], &Orders<CostOf<K>>) + 'a>;
type Ended<K> = Result<Outcome<StateOf<K>, CostOf<K>>, InvalidCost>;
type OnProgress<'a, C> = Box<dyn FnMut(&Progress<C>) + 'a>;

/// A search by shards of kind `K`, which can use threads and other machines.
///
/// Its costs and counts do not depend on either. When it gives up it names no closest state.
#[must_use = "a search does nothing until it is run"]
pub struct Sharded<'a, K: Shard> {
    process: Process<'a, K>,
    limits: Limits,
    /// What is wrong with the query.
    error: Option<InvalidCost>,
    /// Zero for one for each core.
    threads: usize,
    /// Its place among peers.
    seat: Option<Seat>,
    on_progress: Option<OnProgress<'a, CostOf<K>>>,
}

/// Breadth-first search by shards. [`Query::layered`] makes one.
pub type Layered<'a, P, G = NoGoal, H = Blind> = Sharded<'a, BfsShard<P, G, H>>;

/// A* by shards. [`Query::layered_astar`] makes one.
pub type LayeredAStar<'a, P, G, H> = Sharded<'a, AStarShard<P, G, H>>;

impl<P: StateSpace, G: Goal<P::State> + Clone, H: Heuristic<P> + Clone> Query<P, G, H> {
    /// Breadth-first search that can count layers, and use threads and other machines. Of the
    /// heuristic it uses only dominance, among the states of each shard.
    pub fn layered<'a>(self) -> Layered<'a, P, G, H>
    where
        P: StateSpace<Cost = Unit>,
    {
        let shard = BfsShard::new(self.goal, self.heuristic, self.problem.keep_path);
        Sharded::new(self.problem, shard, self.limits)
    }

    /// A* that can use threads and other machines. With no heuristic it is Dijkstra's algorithm.
    /// Each shard has a clone of the goal and of the heuristic.
    pub fn layered_astar<'a>(self) -> LayeredAStar<'a, P, G, H> {
        let error = self.missing_goal();
        let shard = AStarShard::new(self.goal, self.heuristic);
        Sharded { error, ..Sharded::new(self.problem, shard, self.limits) }
    }
}

impl<'a, K: Shard> Sharded<'a, K> {
    fn new(problem: Problem<K::Space>, shard: K, limits: Limits) -> Self {
        let process = Process::new(problem, shard);
        Self { process, limits, error: None, threads: 1, seat: None, on_progress: None }
    }

    /// Works on `threads` threads, or with 0 on one for each core. They start only once the
    /// frontier is wide. Among [`Peers`], their number holds instead. Searches that run at the same
    /// time on the same number of threads share them.
    ///
    /// ```
    /// use search_core::{Query, StateSpace, Unit};
    ///
    /// struct Switches;
    /// impl StateSpace for Switches {
    ///     type State = u32;
    ///     type Move = u32;
    ///     type Cost = Unit;
    ///     fn successors(&self, on: &u32, mut emit: impl FnMut(u32, u32, Unit)) {
    ///         (0..18).for_each(|switch| emit(switch, on ^ 1 << switch, Unit));
    ///     }
    /// }
    ///
    /// let query = || Query::new(Switches, 0).goal(|on| on.count_ones() == 18);
    /// assert_eq!(query().layered().threads(0).run().cost(), Some(18));
    ///
    /// let guided = query().heuristic(|on| (18 - on.count_ones()) / 2);
    /// assert_eq!(guided.layered_astar().threads(0).run()?.cost(), Some(18));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[cfg(feature = "rayon")]
    pub fn threads(mut self, threads: usize) -> Self
    where
        K: Shard<Space: Sync, Label: Send> + Send,
        StateOf<K>: Send,
        CostOf<K>: Send + Sync,
    {
        let mut pool = None;
        let spread = move |threads, space: &K::Space, slots: &mut [Slot<K>], orders: &Orders<_>| {
            let pool = pool.get_or_insert_with(|| crate::threads::Pool::shared(threads));
            pool.for_each(slots, |slot| slot.step(space, orders));
        };
        self.process.spread = Some(Box::new(spread));
        Self { threads, ..self }
    }

    /// Shares the search with `peers`, each of which must run the same one, with the same calls and
    /// the same limit on expansions. All get the result.
    pub fn across(mut self, peers: impl Peers<Parcel<K>> + 'a) -> Self {
        let seat = peers.seat();
        self.process.exchange = (seat.processes > 1).then(|| Box::new(peers) as _);
        Self { seat: Some(seat), ..self }
    }

    /// Has `run` or `count` call `on_progress` between rounds, on the calling thread.
    pub fn on_progress(self, on_progress: impl FnMut(&Progress<CostOf<K>>) + 'a) -> Self {
        Self { on_progress: Some(Box::new(on_progress)), ..self }
    }

    /// The same as a [`Search`], which can pause, take new limits and resume. An observer sees its
    /// progress, and none of its expansions.
    pub fn search(self) -> BoxedSearch<'a, StateOf<K>, CostOf<K>>
    where
        K: 'a,
    {
        self.search_with(None)
    }

    fn search_with(self, on_layer: OnLayer<'a, CostOf<K>>) -> BoxedSearch<'a, StateOf<K>, CostOf<K>>
    where
        K: 'a,
    {
        let Self { process, limits, error, threads, seat, .. } = self;
        let seat = seat.unwrap_or(Seat { process: 0, processes: 1, threads });
        let rounds = Rounds::new(seat, K::IS_BREADTH_FIRST, process.problem.max_cost, on_layer);
        Search::new(ShardedLoop { process, rounds }, limits).failing(error).boxed()
    }

    fn run_with(mut self, on_layer: OnLayer<'a, CostOf<K>>) -> Ended<K>
    where
        K: 'a,
    {
        let mut observer = Watcher(self.on_progress.take());
        self.search_with(on_layer).run_observed(&mut observer)
    }
}

impl<P, G, H> Layered<'_, P, G, H>
where
    P: StateSpace<Cost = Unit>,
    G: Goal<P::State> + Clone,
    H: Heuristic<P> + Clone,
{
    /// Says whether every move can be undone by one move. If so, a search that keeps no path drops
    /// all but its last layers. If that is untrue, it counts states again and may never end.
    pub fn reversible(mut self, reversible: bool) -> Self {
        self.process.shard().is_reversible = reversible;
        self
    }

    /// Finds a shortest path to a goal.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 10);
    /// assert_eq!(**query.layered().run().path().unwrap(), [1, 2, 4, 5, 10]);
    /// ```
    pub fn run(self) -> Outcome<P::State, u32> {
        self.run_with(None).expect("a unit cost is valid")
    }
}

impl<P: StateSpace<Cost = Unit>> Layered<'_, P> {
    /// Calls `each` with the depth and the size of every layer as it ends, from depth 0 to the
    /// last, or to [`Query::max_cost`].
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use search_core::Query;
    ///
    /// let cube = Query::unweighted(0, |&corner: &u8| [corner ^ 1, corner ^ 2, corner ^ 4]);
    /// let mut layers = Vec::new();
    /// cube.layered().reversible(true).count(|_depth, states| {
    ///     layers.push(states);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(layers, [1, 3, 3, 1]);
    /// # Ok::<(), search_core::Reason>(())
    /// ```
    ///
    /// # Errors
    /// The limit that was reached, or [`Reason::Cancelled`] if `each` broke off. The layers that
    /// `each` saw are whole even so.
    pub fn count(
        mut self,
        mut each: impl FnMut(u32, u64) -> ControlFlow<()>,
    ) -> Result<Stats, Reason> {
        self.process.shard().keeps_path = false;
        let outcome = self.run_with(Some(&mut |f, states| each(f - 1, states)));
        match outcome.expect("a unit cost is valid") {
            Outcome { verdict: Verdict::GaveUp(end), .. } if end.reason != Reason::Cost => {
                Err(end.reason)
            }
            Outcome { stats, .. } => Ok(stats),
        }
    }
}

impl<P: StateSpace, G: Goal<P::State> + Clone, H: Heuristic<P> + Clone> LayeredAStar<'_, P, G, H> {
    /// Finds a shortest path to a goal, if the heuristic is admissible. It need not be consistent.
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn run(self) -> Result<Outcome<P::State, PathCost<P>>, InvalidCost> {
        self.run_with(None)
    }
}

struct Watcher<'a, C>(Option<OnProgress<'a, C>>);

impl<S, C> Observer<S, C> for Watcher<'_, C> {
    fn progress(&mut self, progress: &Progress<C>) {
        self.0.iter_mut().for_each(|on_progress| on_progress(progress));
    }
}
