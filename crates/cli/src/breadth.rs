//! Breadth-first search of any puzzle whose moves cost one, on threads and in a cluster.

use std::hash::{BuildHasher, Hash};
use std::ops::ControlFlow;

use foldhash::fast::FixedState;
use search_core::layered::Layered;
use search_core::{Goal, Observer, Outcome, Progress, Query, Reason, StateSpace, Unit, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::puzzle::{Keep, Run};

/// The largest bit set that counts states.
const MOST_NUMBERS: usize = 1 << 31;

/// A space whose states can go to other threads and machines.
pub(crate) trait Shareable:
    StateSpace<Cost = Unit, State: Send + Serialize + DeserializeOwned> + Sync
{
}

impl<P> Shareable for P where
    P: StateSpace<Cost = Unit, State: Send + Serialize + DeserializeOwned> + Sync
{
}

/// What a case adds if its puzzle offers `bfs`.
pub(crate) trait Breadth {
    /// A [`fingerprint`] of the puzzle and its goal, for the processes of a cluster to compare.
    fn fingerprint(&self) -> u64;

    /// Hands its space and its start to `census`.
    fn explore(&self, census: Census) -> Result<(), Reason>;
}

pub(crate) fn fingerprint(puzzle: impl Hash) -> u64 {
    FixedState::default().hash_one(puzzle)
}

/// Whether every move of a puzzle can be undone by one move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moves {
    Reversible,
    OneWay,
}

/// The terms of one count of layers.
pub(crate) struct Census<'a> {
    pub(crate) run: Run<'a>,
    pub(crate) max_depth: Option<u32>,
    /// Is told the depth and the size of each layer.
    pub(crate) on_layer: &'a mut dyn FnMut(u32, u64),
}

impl Census<'_> {
    pub(crate) fn count<P: Shareable>(
        mut self,
        space: P,
        start: P::State,
        moves: Moves,
    ) -> Result<(), Reason> {
        let query = Query::new(space, start).max_cost(self.max_depth.unwrap_or(u32::MAX));
        self.run.layered(query, moves).count(|depth, states| {
            (self.on_layer)(depth, states);
            ControlFlow::Continue(())
        })?;
        Ok(())
    }

    /// The same for one-way moves between states that `number` maps below `numbers`. A bit set on
    /// one thread is several times as fast as hashing.
    pub(crate) fn count_numbered<P: Shareable>(
        self,
        space: P,
        start: P::State,
        (numbers, number): (usize, impl Fn(&P::State) -> usize),
    ) -> Result<(), Reason> {
        let limits = &self.run.limits;
        // This learns a layer's size only by expanding it, so under a limit on expansions it would
        // print one layer fewer than hashing does.
        if numbers > MOST_NUMBERS
            || self.run.peers.is_some()
            || limits.expansions.is_some()
            || limits.meter().charge(numbers / 4).is_err()
        {
            return self.count(space, start, Moves::OneWay);
        }
        let query = Query::new(space, start).dense(numbers, number).limits(limits.clone());
        let query = query.max_cost(self.max_depth.unwrap_or(u32::MAX)).keep_path(false);
        let mut layers = Layers { census: self, depth: 0, states: 0 };
        match query.bfs().run_observed(&mut layers).expect("a unit cost is valid").verdict {
            Verdict::GaveUp(gave_up) if gave_up.reason != Reason::Cost => Err(gave_up.reason),
            _ => {
                layers.close();
                Ok(())
            }
        }
    }
}

/// Counts the states of each layer as they are expanded.
struct Layers<'a> {
    census: Census<'a>,
    depth: u32,
    states: u64,
}

impl Layers<'_> {
    fn close(&mut self) {
        (self.census.on_layer)(self.depth, std::mem::take(&mut self.states));
        self.depth += 1;
    }
}

impl<S> Observer<S, u32> for Layers<'_> {
    fn expanded(&mut self, _: &S, depth: u32) {
        if depth > self.depth {
            self.close();
        }
        self.states += 1;
    }

    fn progress(&mut self, now: &Progress<u32>) {
        self.census.run.ticker.tick(&now.stats, now.lower_bound.into());
    }
}

impl Run<'_> {
    /// Searches breadth-first within the limits, on the run's threads and in its cluster.
    pub(crate) fn bfs<P: Shareable, G: Goal<P::State> + Clone + Send>(
        &mut self,
        query: Query<P, G>,
        moves: Moves,
    ) -> Outcome<P::State, u32> {
        let keep_path = self.keep >= Keep::Steps;
        self.layered(query.keep_path(keep_path), moves).run()
    }

    fn layered<P: Shareable, G: Goal<P::State> + Clone + Send>(
        &mut self,
        query: Query<P, G>,
        moves: Moves,
    ) -> Layered<'_, P, G> {
        let search = query.limits(self.limits.clone()).layered();
        let search = search.reversible(moves == Moves::Reversible).threads(self.threads);
        let search = search.on_progress(|now| self.ticker.tick(&now.stats, now.lower_bound.into()));
        match self.peers.take() {
            Some(peers) => search.across(peers),
            None => search,
        }
    }
}
