//! Counting the states at each depth, for `explore`.

use std::ops::ControlFlow;

use search_cluster::Agreed;
use search_core::{Limits, Observer, Progress, Query, Reason, StateSpace, Unit, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most bits in a set that counts states.
const MOST_NUMBERS: usize = 1 << 31;

/// A space with unit costs whose states can go to other threads and machines.
pub trait Shareable:
    StateSpace<Cost = Unit, State: Send + Serialize + DeserializeOwned> + Sync
{
}

impl<P> Shareable for P where
    P: StateSpace<Cost = Unit, State: Send + Serialize + DeserializeOwned> + Sync
{
}

/// Whether every move of a puzzle can be undone by one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    /// It can, so only the last layers need to be held.
    Reversible,
    /// Not every one.
    OneWay,
}

/// A count of layers that is ready to run, once a [`Case`](super::Case) gives it a space.
pub struct Census<'a> {
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
    pub(crate) peers: Option<Agreed<'a>>,
    pub(crate) max_depth: u32,
    /// Is told the depth and the size of each layer.
    pub(crate) on_layer: &'a mut dyn FnMut(u32, u64),
    pub(crate) on_progress: &'a mut dyn FnMut(&Progress<u32>),
}

impl Census<'_> {
    /// Its limits, for a case to charge its own tables to.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Counts the states of `space` by their distance from `start`.
    ///
    /// # Errors
    /// The limit that ended the count.
    pub fn count<P: Shareable>(
        self,
        space: P,
        start: P::State,
        moves: Moves,
    ) -> Result<(), Reason> {
        let query = Query::new(space, start).max_cost(self.max_depth).limits(self.limits);
        let mut search = query.layered().reversible(moves == Moves::Reversible);
        if let Some(peers) = self.peers {
            search = search.across(peers);
        }
        search.threads(self.threads).on_progress(self.on_progress).count(|depth, states| {
            (self.on_layer)(depth, states);
            ControlFlow::Continue(())
        })?;
        Ok(())
    }

    /// The same for one-way moves between states that `number` maps below `numbers`. A bit set on
    /// one thread is several times as fast as hashing.
    ///
    /// # Errors
    /// The limit that ended the count.
    pub fn count_numbered<P: Shareable>(
        self,
        space: P,
        start: P::State,
        (numbers, number): (usize, impl Fn(&P::State) -> usize),
    ) -> Result<(), Reason> {
        // This learns a layer's size only by expanding it, so under a limit on expansions it would
        // print one layer fewer than hashing does.
        if numbers > MOST_NUMBERS
            || self.peers.is_some()
            || self.limits.expansions.is_some()
            || self.limits.meter().charge(numbers / 4).is_err()
        {
            return self.count(space, start, Moves::OneWay);
        }
        let query = Query::new(space, start).dense(numbers, number).limits(self.limits.clone());
        let query = query.max_cost(self.max_depth).keep_path(false);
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
        (self.census.on_progress)(now);
    }
}
