//! What every kind of shard has in common: its batches, and the order of its work in a round.

use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
    mem::take,
};

use foldhash::fast::FixedState;

use super::report::Report;
use crate::{
    Halt, Hashed, Meter, PathCost, Reason, StateSpace,
    hardware::prefetch,
    store::{Id, Store},
};

/// The lookups whose cache misses overlap.
pub(super) const LOOKAHEAD: usize = 256;
/// The expansions between two looks at the clock and the cancel flag.
pub(super) const CHECK_EVERY: usize = 64;

pub(super) type StateOf<K> = <<K as Shard>::Space as StateSpace>::State;
pub(super) type CostOf<K> = PathCost<<K as Shard>::Space>;
/// States on their way to the shard that owns them.
pub(super) type Batch<K> = Vec<(StateOf<K>, <K as Shard>::Label)>;
/// A state of the path, and where its parent is if that is known.
pub(super) type Link<S> = (S, Option<Origin>);

/// Where a state's parent is. In a breadth-first search, it is at `id` or later.
#[derive(Clone, Copy)]
pub struct Origin {
    pub(super) shard: u32,
    pub(super) id: Id,
}

/// One part of a search's states: [`BfsShard`](super::BfsShard) or
/// [`AStarShard`](super::AStarShard).
pub trait Shard: Sized {
    /// The space searched.
    type Space: StateSpace;
    /// What travels with a state.
    type Label: Copy;

    /// The label of a start.
    #[doc(hidden)]
    const START: Self::Label;
    /// Whether each layer is expanded whole before the next, so that a round is never wasted work.
    #[doc(hidden)]
    const IS_BREADTH_FIRST: bool;

    /// The number of states held.
    #[doc(hidden)]
    fn stored(&self) -> usize;

    /// Gets ready to absorb.
    #[doc(hidden)]
    fn begin(&mut self, orders: &Orders<CostOf<Self>>, meter: &mut Meter) -> Result<(), Reason>;

    /// Empties `batch`, which came from shard `source`. After a limit, it is unchanged.
    #[doc(hidden)]
    fn absorb(
        &mut self,
        space: &Self::Space,
        source: usize,
        batch: &mut Batch<Self>,
        meter: &mut Meter,
    ) -> Result<(), Halt>;

    /// Reports on the open states.
    #[doc(hidden)]
    fn survey(&mut self, report: &mut Report<CostOf<Self>>);

    /// Expands at most `quota` states, and deals their successors to `batches`.
    #[doc(hidden)]
    fn expand(
        &mut self,
        space: &Self::Space,
        orders: &Orders<CostOf<Self>>,
        quota: u64,
        batches: &mut [Batch<Self>],
        report: &mut Report<CostOf<Self>>,
        meter: &mut Meter,
    ) -> Result<(), Halt>;

    /// An empty shard with the same settings, to be number `index`, and one of `local` here.
    #[doc(hidden)]
    fn part(&self, index: usize, local: usize) -> Self;

    /// Copies each state to the one of `parts` that owns it, if that is in this process.
    #[doc(hidden)]
    fn deal(&self, space: &Self::Space, parts: &mut [Slot<Self>]) -> Result<(), Halt>;

    /// The cost of the cheapest goal that it has reached.
    #[doc(hidden)]
    fn solution_cost(&self) -> Option<CostOf<Self>>;

    /// That goal.
    #[doc(hidden)]
    fn goal(&self) -> Option<Link<StateOf<Self>>>;

    /// The parent of `child`, if it is here. It lies `steps` before the goal.
    #[doc(hidden)]
    fn parent(
        &self,
        space: &Self::Space,
        child: &Link<StateOf<Self>>,
        steps: usize,
    ) -> Option<Link<StateOf<Self>>>;
}

/// The orders for a round, the same for every shard of a process.
pub struct Orders<C> {
    /// The f of the current layer.
    pub(super) layer: C,
    /// No state is expanded whose f exceeds `max_f`, or reaches the cost of the best `solution`.
    pub(super) max_f: Option<C>,
    pub(super) solution: Option<C>,
    /// The most states that all shards together may expand.
    pub(super) expansions: u64,
    /// A shard stops expanding once it has this many successors.
    pub(super) successors: u64,
    /// The most states that any shard of this process can have once it has absorbed its batches.
    pub(super) most_stored: usize,
    /// Rotates which shards get the odd ones of the `expansions`.
    pub(super) round: u64,
    /// What keeps this process from working.
    pub(super) halt: Option<Halt>,
}

/// A shard with its batches and its accounts. The alignment keeps threads off each other's lines.
#[repr(align(128))]
pub struct Slot<K: Shard> {
    pub(super) shard: K,
    /// Its number among the shards of all processes.
    pub(super) index: usize,
    /// One for each shard: after a step what goes to it, and before one what came from it.
    pub(super) batches: Vec<Batch<K>>,
    /// The batches that a limit kept it from absorbing, with their sources.
    backlog: Vec<(usize, Batch<K>)>,
    pub(super) meter: Meter,
    /// Of the last step.
    pub(super) report: Report<CostOf<K>>,
}

impl<K: Shard> Slot<K> {
    pub(super) fn new(shard: K, index: usize, shards: usize, meter: Meter) -> Self {
        let (batches, backlog) = (vec![Vec::new(); shards], Vec::new());
        Self { shard, index, batches, backlog, meter, report: Report::EMPTY }
    }

    /// Takes a `batch` from shard `source`, of another process.
    pub(super) fn deliver(&mut self, source: usize, batch: Batch<K>) {
        self.postpone(source);
        self.batches[source] = batch;
    }

    /// Absorbs the batches, then fills them again by expanding. A halt loses nothing.
    pub(super) fn step(&mut self, space: &<K as Shard>::Space, orders: &Orders<CostOf<K>>) {
        self.report = Report::EMPTY;
        self.report.halt = self.work(space, orders).err();
        self.report.solution = self.shard.solution_cost();
    }

    fn work(&mut self, space: &K::Space, orders: &Orders<CostOf<K>>) -> Result<(), Halt> {
        let ready = self.shard.begin(orders, &mut self.meter).map_err(Halt::from);
        let absorbed = orders.halt.map_or(ready, Err).and_then(|()| self.absorb(space));
        if absorbed.is_err() {
            (0..self.batches.len()).for_each(|source| self.postpone(source));
            return absorbed;
        }
        let Self { shard, batches, report, meter, .. } = self;
        let shards = batches.len() as u64;
        if shards == 1 {
            // A single shard has all successors at once, so its report need not lag a round.
            shard.expand(space, orders, orders.expansions, batches, report, meter)?;
            shard.absorb(space, 0, &mut batches[0], meter)?;
            shard.survey(report);
            return Ok(());
        }
        shard.survey(report);
        let gets_odd_one = (self.index as u64 + orders.round) % shards < orders.expansions % shards;
        let quota = orders.expansions / shards + u64::from(gets_odd_one);
        shard.expand(space, orders, quota, batches, report, meter)
    }

    fn absorb(&mut self, space: &K::Space) -> Result<(), Halt> {
        while let Some((source, batch)) = self.backlog.last_mut() {
            self.shard.absorb(space, *source, batch, &mut self.meter)?;
            self.backlog.pop();
        }
        let mut full = self.batches.iter_mut().enumerate().filter(|(_, batch)| !batch.is_empty());
        full.try_for_each(|(source, batch)| {
            self.shard.absorb(space, source, batch, &mut self.meter)
        })
    }

    fn postpone(&mut self, source: usize) {
        if !self.batches[source].is_empty() {
            self.backlog.push((source, take(&mut self.batches[source])));
        }
    }
}

/// Which of `shards` owns `state`. The seed is fixed, so that all processes agree, and is not a
/// store's, whose table would fill unevenly.
#[inline(always)]
pub(super) fn owner<S: Hash>(state: &S, shards: usize) -> usize {
    if shards == 1 {
        return 0;
    }
    let hash = FixedState::with_seed(0x2545_f491_4f6c_dd1d).hash_one(state);
    (((hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) * shards as u64) >> 32) as usize
}

/// Locates the first states of `batch`, and starts the two loads that looking up each will need: its
/// place in the table and, for a known state, its copy in the arena.
#[inline]
pub(super) fn locate_ahead<'p, S: Eq + Hash, L>(
    store: &Hashed<S>,
    arena: &[impl Borrow<S>],
    batch: &[(S, L)],
    places: &'p mut [u64; LOOKAHEAD],
) -> &'p [u64] {
    let places = &mut places[..batch.len().min(LOOKAHEAD)];
    for (place, (state, _)) in places.iter_mut().zip(batch) {
        *place = store.locate(state);
        store.prefetch(*place);
    }
    for id in places.iter().filter_map(|&place| store.guess(place)) {
        prefetch(arena, id as usize);
    }
    places
}
