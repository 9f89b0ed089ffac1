//! One part of a search's states, and the two things that it does: absorb and expand.

use std::{
    hash::{BuildHasher, Hash},
    mem::take,
    ops::Range,
};

use foldhash::fast::FixedState;

use super::tally::Tally;
use crate::{
    Goal, Hashed, Limits, Meter, Reason, StateSpace,
    hardware::prefetch,
    memory::bytes_of,
    store::{Id, Store},
};

/// Lookups that overlap.
const LOOKAHEAD: usize = 256;
/// Overlapping does not pay for fewer lookups than this, nor in a whole search this small.
const SHORTEST_BATCH: usize = 8;
const CACHED_STATES: usize = 1 << 14;
/// Expansions between looks at the clock and the cancel flag.
const PATIENCE: usize = 64;

/// Which of `shards` holds `state`. The seed is not the store's, whose table would fill unevenly.
#[inline(always)]
fn owner<S: Hash>(state: &S, shards: usize) -> usize {
    let hash = FixedState::with_seed(0x2545_f491_4f6c_dd1d).hash_one(state);
    (((hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) * shards as u64) >> 32) as usize
}

/// The orders for a round, the same for every shard.
pub(super) struct Step<'a> {
    pub(super) limits: &'a Limits,
    /// A shard stops expanding once it has this many successors.
    pub(super) successors: u64,
    /// The most states that all shards together may expand.
    pub(super) allowance: u64,
    /// Rotates which shards get the odd ones of the allowance.
    pub(super) round: u64,
}

/// What a shard holds on to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    LastLayers,
    States,
    Paths,
}

/// Where to look for a state's parent: in this shard, from this id on. States keep no parents.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) shard: u32,
    pub(super) first_parent: Id,
}

/// The states whose hash falls to it, in layers. The alignment keeps threads off each other's lines.
#[repr(align(128))]
pub(super) struct Shard<S, G> {
    /// Its number among the shards of all processes.
    index: usize,
    keep: Keep,
    goal: G,
    states: Vec<S>,
    store: Hashed<S>,
    meter: Meter,
    /// The bytes that the states own on the heap.
    owned_bytes: usize,
    /// Where each finished layer ends; without paths, only the last three.
    ends: Vec<Id>,
    /// The states that the last round expanded. The next follow them.
    expanded: Range<usize>,
    /// The origin of each run of states, with the run's first id.
    origins: Vec<(Id, Origin)>,
    /// One for each shard: after a step what goes to it, and before one what came from it.
    pub(super) batches: Vec<Vec<S>>,
    /// A goal that it generated.
    pub(super) found: Option<(S, Origin)>,
    /// Its report of the last step.
    pub(super) tally: Tally,
}

impl<S: Clone + Eq + Hash, G: Goal<S>> Shard<S, G> {
    /// Shard `index` of `shards`, of which `parts` are in this process.
    pub(super) fn new(
        (index, shards, parts): (usize, usize, usize),
        keep: Keep,
        goal: G,
        meter: Meter,
    ) -> Self {
        Self {
            index,
            keep,
            goal,
            states: Vec::new(),
            store: Hashed::part_of(parts),
            meter,
            owned_bytes: 0,
            ends: Vec::new(),
            expanded: 0..0,
            origins: Vec::new(),
            batches: vec![Vec::new(); shards],
            found: None,
            tally: Tally::default(),
        }
    }

    /// Absorbs the batches, then fills them again by expanding.
    pub(super) fn step<P: StateSpace<State = S>>(&mut self, space: &P, step: &Step) {
        self.tally = Tally::default();
        let done = self.take_in(space).and_then(|()| self.expand(space, step));
        self.tally.found = self.found.is_some();
        // A lone shard has all of a layer's successors as soon as it has expanded the layer.
        let may_finish = self.batches.len() == 1 && self.tally.expanded == self.tally.waiting;
        let finish =
            |()| if may_finish && !self.tally.found { self.take_in(space) } else { Ok(()) };
        self.tally.halt = done.and_then(finish).err();
    }

    /// Absorbs the batches, and reports where the layers stand.
    fn take_in<P: StateSpace<State = S>>(&mut self, space: &P) -> Result<(), Reason> {
        let done = self.absorb(space, self.keep == Keep::Paths);
        self.tally.waiting = (self.layer_end() - self.expanded.end) as u64;
        self.tally.fresh = (self.len() - self.layer_end()) as u64;
        done
    }

    /// Adds the new states of the batches to the open layer.
    fn absorb<P: StateSpace<State = S>>(&mut self, space: &P, trace: bool) -> Result<(), Reason> {
        for source in 0..self.batches.len() {
            if self.batches[source].is_empty() {
                continue;
            }
            let mut batch = take(&mut self.batches[source]);
            self.make_room(space, batch.len())?;
            let first = self.len();
            self.insert(&mut batch);
            self.batches[source] = batch;
            if let bytes @ 1.. = self.heap_bytes(space, first..self.len()) {
                self.meter.charge(bytes)?;
                self.owned_bytes += bytes;
            }
            if trace && self.len() > first {
                let first_parent = if source == self.index { self.expanded.start as Id } else { 0 };
                self.meter.reserve(&mut self.origins, 1)?;
                self.origins.push((first as Id, Origin { shard: source as u32, first_parent }));
            }
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, batch: &mut Vec<S>) {
        if self.states.len() * self.batches.len() >= CACHED_STATES && batch.len() >= SHORTEST_BATCH
        {
            return self.insert_overlapped(batch);
        }
        for state in batch.drain(..) {
            if self.store.mark(&self.states, self.store.locate(&state), &state) {
                self.states.push(state);
            }
        }
    }

    /// Takes three passes, so that misses of the cache overlap: one on the table, and for a known
    /// state one on its copy.
    fn insert_overlapped(&mut self, batch: &mut Vec<S>) {
        let mut places = [0; LOOKAHEAD];
        let mut states = batch.drain(..);
        while !states.as_slice().is_empty() {
            let places = &mut places[..states.len().min(LOOKAHEAD)];
            for (place, state) in places.iter_mut().zip(states.as_slice()) {
                *place = self.store.locate(state);
                self.store.prefetch(*place);
            }
            for id in places.iter().filter_map(|&place| self.store.guess(place)) {
                prefetch(&self.states, id as usize);
            }
            for (&place, state) in places.iter().zip(&mut states) {
                if self.store.mark(&self.states, place, &state) {
                    self.states.push(state);
                }
            }
        }
    }

    /// A full table has to be rebuilt, which is the moment to drop old layers for nothing.
    #[inline]
    fn make_room<P: StateSpace<State = S>>(
        &mut self,
        space: &P,
        mut additional: usize,
    ) -> Result<(), Reason> {
        if self.keep == Keep::LastLayers
            && self.store.room() < self.len() + additional
            && let [stale @ (1..), _, _] = self.ends[..]
        {
            let freed = self.heap_bytes(space, 0..stale as usize).min(self.owned_bytes);
            self.meter.release(freed);
            self.owned_bytes -= freed;
            self.states.drain(..stale as usize);
            self.store.discard(stale as usize);
            self.ends.iter_mut().for_each(|end| *end -= stale);
            let cursor = self.expanded.end - stale as usize;
            self.expanded = cursor..cursor;
            // Otherwise a table that stays nearly full would be rebuilt over and over.
            additional = additional.max(self.len() / 4);
        }
        let index = |states: &[S], meter: &mut _| self.store.reserve(states, additional, meter);
        self.meter.reserve_indexed(&mut self.states, additional, index).map(drop)
    }

    /// Deals the successors of the next few waiting states to the batches.
    fn expand<P: StateSpace<State = S>>(&mut self, space: &P, step: &Step) -> Result<(), Reason> {
        let shards = self.batches.len();
        let allowed = if shards == 1 {
            step.allowance
        } else {
            let (shards, turn) = (shards as u64, self.index as u64 + step.round);
            step.allowance / shards + u64::from(turn % shards < step.allowance % shards)
        };
        let first = self.expanded.end;
        let parents = &self.states[first..][..self.tally.waiting.min(allowed) as usize];
        let (batches, goal) = (&mut self.batches[..], &mut self.goal);
        let (mut next, mut generated, mut stopped) = (first, 0, Ok(()));
        for parent in parents {
            if next % PATIENCE == 0 {
                stopped = step.limits.check();
            }
            if stopped.is_err() || generated >= step.successors || self.found.is_some() {
                break;
            }
            space.successors(
                parent,
                #[inline(always)]
                |_, child, _| {
                    generated += 1;
                    if goal.is_goal(&child) && self.found.is_none() {
                        let origin = Origin { shard: self.index as u32, first_parent: next as Id };
                        self.found = Some((child, origin));
                    } else {
                        batches[if shards == 1 { 0 } else { owner(&child, shards) }].push(child);
                    }
                },
            );
            next += 1;
        }
        self.expanded = first..next;
        self.tally.expanded = self.expanded.len() as u64;
        self.tally.generated = generated;
        stopped
    }

    /// Closes the open layer, whose states then wait for expansion.
    pub(super) fn close_layer(&mut self) -> Result<(), Reason> {
        self.expanded = self.layer_end()..self.layer_end();
        if self.keep != Keep::Paths && self.ends.len() == 3 {
            self.ends.remove(0);
        }
        self.meter.reserve(&mut self.ends, 1)?;
        self.ends.push(self.len() as Id);
        Ok(())
    }

    /// Copies each state to the one of `parts` that owns it, if that is in this process.
    pub(super) fn split<P: StateSpace<State = S>>(
        &self,
        space: &P,
        parts: &mut [Self],
    ) -> Result<(), Reason> {
        let (first, shards) = (parts[0].index, parts[0].batches.len());
        let mut start = 0;
        for &end in &self.ends {
            for states in self.states[start..end as usize].chunks(1 << 14) {
                for state in states {
                    if let Some(part) = parts.get_mut(owner(state, shards).wrapping_sub(first)) {
                        part.batches[0].push(state.clone());
                    }
                }
                parts.iter_mut().try_for_each(|part| part.absorb(space, false))?;
            }
            parts.iter_mut().try_for_each(Self::close_layer)?;
            start = end as usize;
        }
        Ok(())
    }

    /// A state at `depth` that leads to `child`, with its own origin if that is known.
    pub(super) fn parent_of<P: StateSpace<State = S>>(
        &self,
        space: &P,
        (child, origin): &(S, Option<Origin>),
        depth: usize,
    ) -> Option<(S, Option<Origin>)> {
        let mut first = depth.checked_sub(1).map_or(0, |before| self.ends[before]);
        match origin {
            Some(origin) if origin.shard as usize != self.index => return None,
            Some(origin) => first = first.max(origin.first_parent),
            None => {}
        }
        let states = &self.states;
        let id = (first..self.ends[depth]).find(|&id| {
            let mut leads_there = false;
            space.successors(&states[id as usize], |_, next, _| leads_there |= next == *child);
            leads_there
        })?;
        let runs = self.origins.partition_point(|&(first, _)| first <= id);
        Some((states[id as usize].clone(), self.origins[..runs].last().map(|&(_, origin)| origin)))
    }

    /// The number of states held.
    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// The memory held, batches aside.
    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.states)
            + self.store.bytes()
            + bytes_of(&self.ends)
            + bytes_of(&self.origins)
            + self.owned_bytes
    }

    fn layer_end(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    #[inline]
    fn heap_bytes<P: StateSpace<State = S>>(&self, space: &P, ids: Range<usize>) -> usize {
        self.states[ids].iter().map(|state| space.heap_bytes(state)).sum()
    }
}
