//! The breadth-first loop.
//!
//! States lie in the arena in the order in which they were generated, so the arena is the queue,
//! and a layer is a range of it. [`Parents`] holds two bits a state, which give any path. The goal
//! is tested when a state is generated.
//!
//! Successors reach the store in one of two ways. While it fits the cache, the [`Direct`] loop marks
//! each one as it is listed. Once it is large, they are gathered into a batch and their slots are
//! prefetched, so that the cache misses overlap. Both ways give the same order.

mod direct;
mod lookup;
mod parents;

use std::{mem::needs_drop, sync::OnceLock};

use direct::Direct;
use lookup::Lookup;
use parents::Parents;

use super::{
    Advanced, Algorithm, Inspection, Work, buffered_place, goes_direct, is_hashed_late,
    locate_ahead,
    pending::{Candidate, Pending},
};
use crate::{
    Blind, Goal, Heuristic, Meter, Observer, Path, Reason, Scratch, Searcher, Solution, StateSpace,
    Unit, Verdict, hardware::prefetch, query::Problem, store::Store,
};

/// The successors that make a batch in a large store, so that their lookups overlap.
const BATCH: usize = 256;
/// A narrower layer has too few successors for that.
const NARROWEST_IN_BATCHES: usize = 16;
/// States that are buffered anyway are batched from this many on.
const FEWEST_BUFFERED_IN_BATCHES: usize = 1 << 9;
/// The size from which an arena's known states are worth a pass to fetch them.
const CACHE: usize = 8 << 20;
/// The most states that one run of the direct loop adds.
const MOST_DIRECT: usize = 512;

/// Where in the arena a search stands.
#[derive(Clone, Copy, Default)]
struct Position {
    /// The next state to expand.
    cursor: usize,
    /// Where the layer that is being expanded ends.
    layer_end: usize,
    /// Whether it is too narrow for batches.
    is_narrow: bool,
    /// The depth of the layer that is being generated. No goal is nearer.
    depth: u32,
    found: Option<usize>,
}

impl Position {
    /// Goes on to the layer of the states from `start` to `end`.
    #[inline(always)]
    fn next_layer(&mut self, start: usize, end: usize) {
        (self.layer_end, self.is_narrow) = (end, end - start < NARROWEST_IN_BATCHES);
        self.depth += 1;
    }

    /// The number of states from which successors enter `store` in batches.
    #[inline(always)]
    fn batches_from<S, T: Store<S>>(&self, store: &T) -> usize {
        if self.is_narrow || T::IS_DENSE {
            usize::MAX
        } else if goes_direct::<S, T>() {
            store.large_from()
        } else {
            FEWEST_BUFFERED_IN_BATCHES
        }
    }
}

/// Breadth-first search. See [`Query::bfs`](crate::Query::bfs).
pub struct BreadthFirst<P: StateSpace, G, M, H = Blind> {
    problem: Problem<P>,
    goal: G,
    /// Only asked about dominance.
    heuristic: H,
    pub(crate) scratch: M,
    parents: Parents,
    /// Successors on their way into the store, each with its place there and its parent.
    pending: Pending<(u64, P::State, usize)>,
    /// How many successors to gather before they enter the store.
    batch: usize,
    at: Position,
    /// The length of the first layer, once that is complete.
    starts: usize,
    /// Made when a stopped search is asked about a state.
    lookup: OnceLock<Box<Lookup<P::State>>>,
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>, H: Heuristic<P>>
    BreadthFirst<P, G, M, H>
{
    #[inline]
    pub(crate) fn new(mut problem: Problem<P>, goal: G, heuristic: H, mut scratch: M) -> Self {
        let searcher = scratch.searcher_mut();
        searcher.clear();
        let starts = problem.starts.drain(..);
        let pending = Pending::new(starts.map(|start| (searcher.store.locate(&start), start, 0)));
        let (parents, at) = (Parents::default(), Position::default());
        Self {
            problem,
            goal,
            heuristic,
            scratch,
            parents,
            pending,
            batch: 1,
            at,
            starts: 0,
            lookup: OnceLock::new(),
        }
    }

    #[inline(always)]
    fn states(&self) -> &[P::State] {
        &self.scratch.searcher().states
    }

    /// Without a path, only a dense search saves enough by forgetting its parents.
    #[inline(always)]
    fn keeps_parents(&self) -> bool {
        self.problem.keep_path || !M::Store::IS_DENSE
    }

    /// Makes room for `additional` states, and returns how many fit.
    #[inline]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<usize, Reason> {
        let keeps_parents = self.keeps_parents();
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let index = |states: &[_], meter: &mut _| store.reserve_marks(states, additional, meter);
        let most = (4 * states.len()).clamp(16, MOST_DIRECT);
        let room = meter.reserve_indexed(states, additional, index)?.min(most).max(additional);
        if keeps_parents {
            self.parents.reserve(states.len() + room, meter)?;
        }
        Ok(room)
    }

    /// Moves the pending successors into the store, up to the first goal.
    #[inline(never)]
    fn mark_pending(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        let keeps_parents = self.keeps_parents();
        self.reserve(self.pending.len(), meter)?;
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let owned = self.problem.heap_bytes(self.pending.iter().map(|(_, state, _)| state));
        meter.charge(owned)?;
        if const { is_hashed_late::<P::State, M::Store>() } {
            for (place, state, _) in self.pending.iter_mut() {
                *place = locate_ahead(store, state);
            }
        }
        if self.batch == BATCH && size_of_val(states.as_slice()) > CACHE {
            for id in self.pending.iter().filter_map(|&(place, ..)| store.guess(place)) {
                prefetch(states, id as usize);
            }
        }
        let before = states.len();
        let (parents, goal) = (keeps_parents.then_some(&mut self.parents), &mut self.goal);
        let pending = self.pending.drain();
        self.at.found = if const { needs_drop::<P::State>() } {
            mark_all(pending, store, states, parents, goal)
        } else {
            let borrowed =
                pending.as_slice().iter().map(|(place, state, parent)| (*place, state, *parent));
            mark_all(borrowed, store, states, parents, goal)
        };
        meter.release(owned.saturating_sub(self.problem.heap_bytes(&states[before..])));
        Ok(())
    }

    /// Expands states into `pending`, up to `stop` or until it holds a batch.
    #[inline(never)]
    fn expand_to_batch(
        &mut self,
        stop: usize,
        Work { stats, meter, .. }: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Result<(), Reason> {
        let Searcher { store, states, .. } = self.scratch.searcher();
        while self.at.cursor < stop && self.pending.len() < self.batch {
            let (parent, before, depth) = (self.at.cursor, self.pending.len(), self.at.depth - 1);
            if self.pending.begin() {
                if !self.goal.is_absent() && self.heuristic.is_dominated(&states[parent], depth) {
                    self.at.cursor += 1;
                    continue;
                }
                observer.expanded(&states[parent], depth);
            }
            self.problem.space.successors(
                &states[parent],
                #[inline(always)]
                |_, next, Unit| {
                    let place = buffered_place(store, &next);
                    self.pending.push((place, next, parent), meter);
                },
            );
            self.pending.end(before)?;
            stats.generated += (self.pending.len() - before) as u64;
            stats.expanded += 1;
            self.at.cursor += 1;
        }
        Ok(())
    }

    /// Expands up to `expansions` states by the [`Direct`] loop.
    #[inline]
    fn expand_to_store(
        &mut self,
        expansions: usize,
        work: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Result<(), Reason> {
        let room = if self.batch == 1 { self.reserve(1, &mut work.meter)? } else { 0 };
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let len = states.len();
        if room > 0 {
            // Slots that are filled already can be written with no thought for the vector.
            let end = len + room.min(expansions.saturating_mul(16));
            states.resize(end.min(self.at.batches_from(store) - 1), states[0].clone());
        }
        let direct = Direct {
            heuristic: &mut self.heuristic,
            problem: &self.problem,
            at: &mut self.at,
            parents: &mut self.parents,
            pending: &mut self.pending,
            batch: self.batch,
            work,
        };
        let len = direct.run(store, states, len, expansions, &mut self.goal, observer);
        states.truncate(len);
        if self.pending.has_overflowed() { Err(Reason::Memory) } else { Ok(()) }
    }

    /// Drops the expanded states, where the store needs them no more than the query does.
    #[inline]
    fn forget(&mut self) {
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let done = self.at.cursor;
        let unneeded = !self.problem.keep_path && !needs_drop::<P::State>();
        if unneeded && done > states.len() / 2 && store.forget(done) {
            states.drain(..done);
            self.at.cursor = 0;
            self.at.layer_end -= done;
        }
    }

    fn path_to(&self, id: usize, depth: u32) -> Option<Path<P::State>> {
        self.problem.path(|| {
            let mut path = Vec::with_capacity(depth as usize + 1);
            let ids = self.parents.ancestors(id).take(depth as usize + 1);
            path.extend(ids.map(|id| self.states()[id].clone()));
            path.reverse();
            Path(path)
        })
    }
}

/// Adds the new `successors` to `states`, up to the first goal, whose id it returns.
#[inline(always)]
fn mark_all<S>(
    successors: impl Iterator<Item = (u64, impl Candidate<S>, usize)>,
    store: &mut impl Store<S>,
    states: &mut Vec<S>,
    mut parents: Option<&mut Parents>,
    goal: &mut impl Goal<S>,
) -> Option<usize> {
    for (place, state, parent) in successors {
        if store.mark(states, place, state.borrow()) {
            let id = states.len();
            states.push(state.keep());
            if let Some(parents) = &mut parents {
                parents.record(id, 1, parent);
            }
            if goal.is_goal(&states[id]) {
                return Some(id);
            }
        }
    }
    None
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>, H: Heuristic<P>> Algorithm
    for BreadthFirst<P, G, M, H>
{
    type State = P::State;
    type Cost = u32;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Advanced<Self> {
        self.lookup.take();
        loop {
            let layer_is_done = self.at.cursor == self.at.layer_end;
            let due = if layer_is_done { 1 } else { self.batch };
            if self.pending.len() >= due && self.at.found.is_none() {
                self.mark_pending(&mut work.meter)?;
            }
            if layer_is_done || self.at.found.is_some() {
                let (waiting, depth) = (self.states().len() - self.at.cursor, self.at.depth);
                work.stats.peak_frontier = work.stats.peak_frontier.max(waiting);
                if waiting == 0 {
                    return Ok(Some(Verdict::NoPath));
                }
                if !self.problem.allows(depth) {
                    return Err(Reason::Cost.into());
                }
                if let Some(id) = self.at.found {
                    let path = self.path_to(id, depth);
                    return Ok(Some(Verdict::Found(Solution { cost: depth, optimal: true, path })));
                }
                depth.checked_add(1).ok_or(Reason::CostOverflow)?;
                if depth == 0 {
                    self.starts = waiting;
                }
                self.at.next_layer(self.at.cursor, self.states().len());
            }
            let allowed = until.saturating_sub(work.stats.expanded).min(1 << 30) as usize;
            if allowed == 0 {
                return Ok(None);
            }
            self.forget();
            let is_large =
                self.states().len() >= self.at.batches_from(&self.scratch.searcher().store);
            self.batch = if is_large { BATCH } else { 1 };
            if const { goes_direct::<P::State, M::Store>() } {
                self.expand_to_store(allowed, work, observer)?;
            } else {
                let stop = self.at.layer_end.min(self.at.cursor + allowed);
                self.expand_to_batch(stop, work, observer)?;
            }
        }
    }

    fn lower_bound(&self) -> u32 {
        self.at.depth
    }

    fn closest(&self) -> Option<Path<P::State>> {
        // The end of the layer that is being expanded is as deep as any, and its depth is known.
        self.path_to(self.at.layer_end.checked_sub(1)?, self.at.depth - 1)
    }

    fn inspect(&mut self, _: &P::State) -> Inspection<u32> {
        Inspection::blind(self.states().len() - self.at.cursor + self.pending.len())
    }

    fn inherited_bytes(&self) -> usize {
        self.scratch.searcher().bytes() + self.pending.bytes()
    }
}
