//! Breadth-first search a layer at a time, on one thread, on many, or on many machines.
//!
//! [`Query::layered`] makes one. Its states are dealt by hash to *shards*. In each *round* every
//! shard absorbs the batches that it was sent, and expands some of its states into a batch for each
//! shard. Threads and [`Peers`] only carry the batches. A search is a single shard until a layer
//! is wide, so a small one starts no thread and sends no state.

mod peers;
mod shard;
mod sweep;
mod tally;
#[cfg(feature = "rayon")]
mod threads;

use std::ops::ControlFlow;

pub use peers::{Parcel, Peers, Seat};
use shard::{Shard, Step};
use sweep::Sweep;

use crate::{
    Blind, GaveUp, Goal, Limits, NoGoal, Outcome, Path, Progress, Query, Reason, Solution,
    StateSpace, Stats, Unit, Verdict, query::Problem,
};

/// Makes every shard take a step, on the given number of threads. It hides the `Send` and `Sync`
/// bounds, which a search on one thread does not need.
type Spread<'a, P, G> =
    Box<dyn FnMut(usize, &P, &mut [Shard<<P as StateSpace>::State, G>], &Step) + 'a>;
type Watcher<'a> = Box<dyn FnMut(&Progress<u32>) + 'a>;

/// A breadth-first search that can count layers, and use threads and other machines.
///
/// Its costs and counts do not depend on either. It cannot be resumed, and when it gives up it
/// names no closest state.
#[must_use = "a search does nothing until it is run"]
pub struct Layered<'a, P: StateSpace, G = NoGoal> {
    problem: Problem<P>,
    goal: G,
    limits: Limits,
    reversible: bool,
    /// Zero for as many as there are cores.
    threads: usize,
    spread: Option<Spread<'a, P, G>>,
    peers: Option<Box<dyn Peers<P::State> + 'a>>,
    watcher: Option<Watcher<'a>>,
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State> + Clone> Query<P, G, Blind> {
    /// Breadth-first search a layer at a time: see [`Layered`].
    pub fn layered<'a>(self) -> Layered<'a, P, G> {
        Layered {
            problem: self.problem,
            goal: self.goal,
            limits: self.limits,
            reversible: false,
            threads: 1,
            spread: None,
            peers: None,
            watcher: None,
        }
    }
}

impl<'a, P: StateSpace<Cost = Unit>, G: Goal<P::State> + Clone> Layered<'a, P, G> {
    /// Says whether every move can be undone by one move. If so, a search that keeps no path drops
    /// all but its last layers. If that is untrue, it counts states again and may never end.
    pub fn reversible(self, reversible: bool) -> Self {
        Self { reversible, ..self }
    }

    /// Shares the search with `peers`, each of which must run the same one. All get the result.
    pub fn across(self, peers: impl Peers<P::State> + 'a) -> Self {
        Self { peers: Some(Box::new(peers)), ..self }
    }

    /// Calls `watcher` every few thousand expansions, on the calling thread.
    pub fn on_progress(self, watcher: impl FnMut(&Progress<u32>) + 'a) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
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
        let mut sweep = Sweep::new(self);
        let verdict = match sweep.run(|_, _| ControlFlow::Continue(())) {
            Ok(Some(path)) => Verdict::Found(Solution {
                cost: sweep.depth(),
                optimal: true,
                path: (!path.is_empty()).then_some(Path(path)),
            }),
            Ok(None) => Verdict::NoPath,
            Err(reason) => Verdict::GaveUp(GaveUp {
                reason,
                lower_bound: sweep.depth(),
                closest: None,
                best_known: None,
            }),
        };
        Outcome { verdict, stats: sweep.stats() }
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
    pub fn count(mut self, each: impl FnMut(u32, u64) -> ControlFlow<()>) -> Result<Stats, Reason> {
        self.problem.keep_path = false;
        let mut sweep = Sweep::new(self);
        match sweep.run(each) {
            Ok(_) | Err(Reason::Cost) => Ok(sweep.stats()),
            Err(reason) => Err(reason),
        }
    }
}
