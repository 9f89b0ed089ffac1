//! The shard of breadth-first search.
//!
//! Its states lie in the order of their depth, so that a layer is a range and no state needs a g,
//! a parent or a place in an open list. Goals are tested as they are generated, which makes this A*
//! with h = 1 for all other states: a layer's f is its depth + 1.

use std::ops::Range;

use super::{
    report::Report,
    shard::{
        Batch, CHECK_EVERY, LOOKAHEAD, Link, Orders, Origin, Shard, Slot, locate_ahead, owner,
    },
};
use crate::{
    Goal, Halt, Hashed, Heuristic, Meter, Reason, StateSpace, Unit,
    store::{Id, Store},
};

/// Overlapping lookups does not pay for fewer than this, nor in a whole search this small.
const SHORTEST_BATCH: usize = 8;
const CACHED_STATES: usize = 1 << 14;

/// The states of a [`Layered`](super::Layered) search whose hash falls to one shard.
pub struct BfsShard<P: StateSpace, G, H> {
    pub(super) keeps_path: bool,
    pub(super) is_reversible: bool,
    goal: G,
    /// Only for dominance.
    heuristic: H,
    /// Its number among the shards of all processes, and how many are in this one.
    index: usize,
    local: usize,
    states: Vec<P::State>,
    store: Hashed<P::State>,
    /// The depth of the last layer, which is being generated.
    depth: u32,
    /// Where each earlier layer ends; without a path, only the last three.
    ends: Vec<Id>,
    /// The states that the last round expanded. The next follow them.
    expanded: Range<usize>,
    /// Each run of states that came in one batch: its first id, and where to look for its parents.
    origins: Vec<(Id, Origin)>,
    found: Option<Link<P::State>>,
}

impl<P: StateSpace<Cost = Unit>, G, H> BfsShard<P, G, H> {
    pub(super) fn new(goal: G, heuristic: H, keeps_path: bool) -> Self {
        Self {
            keeps_path,
            is_reversible: false,
            goal,
            heuristic,
            index: 0,
            local: 1,
            states: Vec::new(),
            store: Hashed::new(),
            depth: 0,
            ends: Vec::new(),
            expanded: 0..0,
            origins: Vec::new(),
            found: None,
        }
    }

    /// Adds the new states of `batch` to the last layer.
    fn insert(
        &mut self,
        space: &P,
        batch: &mut Vec<(P::State, ())>,
        meter: &mut Meter,
    ) -> Result<Range<usize>, Reason> {
        self.make_room(space, batch.len(), meter)?;
        let owned = batch.iter().map(|(state, ())| space.heap_bytes(state)).sum();
        meter.charge(owned)?;
        let Self { states, store, .. } = self;
        let (first, mut arrivals) = (states.len(), batch.drain(..));
        if first * self.local >= CACHED_STATES && arrivals.len() >= SHORTEST_BATCH {
            let mut places = [0; LOOKAHEAD];
            while arrivals.len() > 0 {
                let places = locate_ahead(store, states, arrivals.as_slice(), &mut places);
                for (&place, (state, ())) in places.iter().zip(&mut arrivals) {
                    if store.mark(states, place, &state) {
                        states.push(state);
                    }
                }
            }
        }
        for (state, ()) in arrivals {
            if store.mark(states, store.locate(&state), &state) {
                states.push(state);
            }
        }
        let new = first..self.states.len();
        meter.release(owned.saturating_sub(self.heap_bytes(space, new.clone())));
        Ok(new)
    }

    /// A full table has to be rebuilt, which is the moment to drop old layers for nothing.
    #[inline]
    fn make_room(&mut self, space: &P, mut more: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.is_reversible
            && !self.keeps_path
            && self.store.room() < self.states.len() + more
            && let [stale @ (1..), _, _] = self.ends[..]
        {
            meter.release(self.heap_bytes(space, 0..stale as usize));
            self.states.drain(..stale as usize);
            self.store.discard(stale as usize);
            self.ends.iter_mut().for_each(|end| *end -= stale);
            let cursor = self.expanded.end - stale as usize;
            self.expanded = cursor..cursor;
            // Otherwise a table that stays nearly full would be rebuilt over and over.
            more = more.max(self.states.len() / 4);
        }
        let index = |states: &[_], meter: &mut _| self.store.reserve(states, more, meter);
        meter.reserve_indexed(&mut self.states, more, index).map(drop)
    }

    /// Ends the last layer, whose states then wait for expansion.
    fn close_layer(&mut self) {
        self.expanded = self.layer_end()..self.layer_end();
        if !self.keeps_path && self.ends.len() == 3 {
            self.ends.remove(0);
        }
        self.ends.push(self.states.len() as Id);
    }

    fn layer_end(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    #[inline]
    fn heap_bytes(&self, space: &P, ids: Range<usize>) -> usize {
        self.states[ids].iter().map(|state| space.heap_bytes(state)).sum()
    }
}

impl<P, G, H> Shard for BfsShard<P, G, H>
where
    P: StateSpace<Cost = Unit>,
    G: Goal<P::State> + Clone,
    H: Heuristic<P> + Clone,
{
    type Space = P;
    type Label = ();

    const START: () = ();
    const IS_BREADTH_FIRST: bool = true;

    fn stored(&self) -> usize {
        self.states.len()
    }

    fn begin(&mut self, orders: &Orders<u32>, meter: &mut Meter) -> Result<(), Reason> {
        if orders.layer > self.depth {
            self.close_layer();
            self.depth = orders.layer;
        }
        // Room is made a layer ahead, so that all shards are always at one depth.
        meter.reserve(&mut self.ends, 1)
    }

    fn absorb(
        &mut self,
        space: &P,
        source: usize,
        batch: &mut Batch<Self>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        if self.depth == 0 {
            let goal = batch.iter().find(|(start, ())| self.goal.is_goal(start));
            self.found = self.found.take().or(goal.map(|(goal, ())| (goal.clone(), None)));
        }
        meter.reserve(&mut self.origins, self.keeps_path.into())?;
        let new = self.insert(space, batch, meter)?;
        if self.keeps_path && !new.is_empty() {
            let id = if source == self.index { self.expanded.start as Id } else { 0 };
            self.origins.push((new.start as Id, Origin { shard: source as u32, id }));
        }
        Ok(())
    }

    fn survey(&mut self, report: &mut Report<u32>) {
        let is_waiting = self.expanded.end < self.layer_end();
        let f = if is_waiting { Some(self.depth) } else { self.depth.checked_add(1) };
        report.open = (self.states.len() - self.expanded.end) as u64;
        if report.open > 0 {
            (report.best, report.overflowed) = (f.map(|f| (f, f - 1)), f.is_none());
        }
    }

    fn expand(
        &mut self,
        space: &P,
        orders: &Orders<u32>,
        quota: u64,
        batches: &mut [Batch<Self>],
        report: &mut Report<u32>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (first, shards) = (self.expanded.end, batches.len());
        let parents = &self.states[first..self.layer_end()];
        let (mut next, mut expanded, mut generated, mut stopped) = (first, 0, 0, Ok(()));
        for (parent, id) in parents.iter().zip(first..) {
            if id % CHECK_EVERY == 0 {
                stopped = meter.check();
            }
            let is_full = expanded == quota || generated >= orders.successors;
            if stopped.is_err() || is_full || self.found.is_some() {
                break;
            }
            next += 1;
            if self.heuristic.is_dominated(parent, self.depth - 1) {
                continue;
            }
            space.successors(
                parent,
                #[inline(always)]
                |_, child, _| {
                    generated += 1;
                    if self.goal.is_goal(&child) && self.found.is_none() {
                        let origin = Origin { shard: self.index as u32, id: id as Id };
                        self.found = Some((child, Some(origin)));
                    } else {
                        batches[owner(&child, shards)].push((child, ()));
                    }
                },
            );
            expanded += 1;
        }
        self.expanded = first..next;
        (report.expanded, report.generated) = (expanded, generated);
        Ok(stopped?)
    }

    fn part(&self, index: usize, local: usize) -> Self {
        let Self { is_reversible, depth, .. } = *self;
        let empty = Self::new(self.goal.clone(), self.heuristic.clone(), self.keeps_path);
        Self { is_reversible, depth, index, local, store: Hashed::part_of(local), ..empty }
    }

    /// Called between layers, when every state but those of the last is expanded.
    fn deal(&self, space: &P, parts: &mut [Slot<Self>]) -> Result<(), Halt> {
        let (first, shards, mut start) = (parts[0].index, parts[0].batches.len(), 0);
        for end in self.ends.iter().map(|&end| Some(end as usize)).chain([None]) {
            let layer = &self.states[start..end.unwrap_or(self.states.len())];
            for states in layer.chunks(1 << 14) {
                for state in states {
                    if let Some(part) = parts.get_mut(owner(state, shards).wrapping_sub(first)) {
                        part.batches[0].push((state.clone(), ()));
                    }
                }
                for Slot { shard, batches, meter, .. } in &mut *parts {
                    shard.insert(space, &mut batches[0], meter)?;
                }
            }
            for Slot { shard, meter, .. } in &mut *parts {
                meter.reserve(&mut shard.ends, 1)?;
                end.inspect(|_| shard.close_layer());
            }
            start += layer.len();
        }
        Ok(())
    }

    fn solution_cost(&self) -> Option<u32> {
        self.found.as_ref().map(|_| self.depth)
    }

    fn goal(&self) -> Option<Link<P::State>> {
        self.found.clone()
    }

    /// States keep no parents, so this expands the layer before, from where the origin says.
    fn parent(
        &self,
        space: &P,
        (child, origin): &Link<P::State>,
        steps: usize,
    ) -> Option<Link<P::State>> {
        let depth = (self.depth as usize).checked_sub(steps)?;
        let mut first = depth.checked_sub(1).map_or(0, |before| self.ends[before]);
        match origin {
            Some(origin) if origin.shard as usize != self.index => return None,
            Some(origin) => first = first.max(origin.id),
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
}
