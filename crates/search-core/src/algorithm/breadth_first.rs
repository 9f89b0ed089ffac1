//! The breadth-first loop. The arena's own order is its queue.

mod lineage;
mod sweep;

use lineage::Lineage;
use sweep::Sweep;

use super::{Advanced, Algorithm, Work, is_plain, pending::Pending};
use crate::{
    Goal, Meter, Observer, Path, Reason, Scratch, Searcher, Solution, StateSpace, Unit, Verdict,
    hardware::prefetch, query::Problem, store::Store,
};

/// The successors that make a batch in a large store, so that their lookups overlap.
const BATCH: usize = 256;
/// A narrower layer has too few successors for that.
const NARROWEST_IN_BATCHES: usize = 16;
/// The size from which an arena's known states are worth a pass to fetch them.
const CACHE: usize = 8 << 20;
/// The most states that one sweep adds.
const STRIDE: usize = 512;

/// Where in the arena a search stands.
#[derive(Clone, Copy, Default)]
struct Front {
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

impl Front {
    /// Goes on to the layer of the states from `start` to `end`.
    #[inline(always)]
    fn next_layer(&mut self, start: usize, end: usize) {
        (self.layer_end, self.is_narrow) = (end, end - start < NARROWEST_IN_BATCHES);
        self.depth += 1;
    }

    /// The number of states from which successors enter store `T` in batches.
    #[inline(always)]
    fn batches_from<S, T: Store<S>>(&self) -> usize {
        if self.is_narrow { usize::MAX } else { T::MARK_BATCHES_FROM }
    }
}

/// Breadth-first search. See [`Query::bfs`](crate::Query::bfs).
pub struct BreadthFirst<P: StateSpace, G, M> {
    problem: Problem<P>,
    goal: G,
    scratch: M,
    lineage: Lineage,
    /// Successors on their way into the store, each with its place there and its parent.
    pending: Pending<(u64, P::State, usize)>,
    /// How many successors to gather before they enter the store.
    batch: usize,
    front: Front,
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>> BreadthFirst<P, G, M> {
    pub(crate) fn new(mut problem: Problem<P>, goal: G, mut scratch: M) -> Self {
        let searcher = scratch.searcher_mut();
        searcher.clear();
        let starts = problem.starts.drain(..);
        let pending = Pending::new(starts.map(|start| (searcher.store.locate(&start), start, 0)));
        let (lineage, front) = (Lineage::default(), Front::default());
        Self { problem, goal, scratch, lineage, pending, batch: 1, front }
    }

    #[inline(always)]
    fn states(&self) -> &[P::State] {
        &self.scratch.searcher().states
    }

    /// Makes room for `additional` states, and tells how many fit.
    #[inline]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<usize, Reason> {
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let index = |states: &[_], meter: &mut _| store.reserve_marks(states, additional, meter);
        let room = meter.reserve_indexed(states, additional, index)?.min(STRIDE).max(additional);
        if self.problem.keep_path {
            self.lineage.reserve(states.len() + room, meter)?;
        }
        Ok(room)
    }

    /// Moves the pending successors into the store, up to the first goal.
    #[inline(never)]
    fn absorb(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        self.reserve(self.pending.len(), meter)?;
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let owned = self.problem.heap_bytes(self.pending.iter().map(|(_, state, _)| state));
        meter.charge(owned)?;
        if self.batch == BATCH && size_of_val(states.as_slice()) > CACHE {
            for id in self.pending.iter().filter_map(|&(place, ..)| store.guess(place)) {
                prefetch(states, id as usize);
            }
        }
        let before = states.len();
        for (place, state, parent) in self.pending.drain() {
            if store.mark(states, place, &state) {
                let id = states.len();
                states.push(state);
                if self.problem.keep_path {
                    self.lineage.record(id, 1, parent);
                }
                if self.goal.is_goal(&states[id]) {
                    self.front.found = Some(id);
                    break;
                }
            }
        }
        meter.release(owned.saturating_sub(self.problem.heap_bytes(&states[before..])));
        Ok(())
    }

    /// Expands states into `pending`, up to `stop` or until it holds a batch.
    #[inline(never)]
    fn expand_to_batch(
        &mut self,
        stop: usize,
        Work { stats, meter }: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Result<(), Reason> {
        let Searcher { store, states, .. } = self.scratch.searcher();
        while self.front.cursor < stop && self.pending.len() < self.batch {
            let (parent, before) = (self.front.cursor, self.pending.len());
            if self.pending.begin() {
                observer.expanded(&states[parent], self.front.depth - 1);
            }
            self.problem.space.successors(
                &states[parent],
                #[inline(always)]
                |_, next, Unit| {
                    let place = store.locate(&next);
                    store.prefetch(place);
                    self.pending.push((place, next, parent), meter);
                },
            );
            self.pending.end(before)?;
            stats.generated += (self.pending.len() - before) as u64;
            stats.expanded += 1;
            self.front.cursor += 1;
        }
        Ok(())
    }

    /// Expands up to `expansions` states straight into the store.
    #[inline]
    fn expand_to_store(
        &mut self,
        expansions: usize,
        work: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Result<(), Reason> {
        let room = self.reserve(1, &mut work.meter)?.min(expansions.saturating_mul(16));
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let len = states.len();
        // Slots that are filled already can be written with no thought for the vector.
        let most = self.front.batches_from::<_, M::Store>() - 1;
        states.resize((len + room).min(most), states[0].clone());
        let sweep = Sweep {
            problem: &self.problem,
            front: &mut self.front,
            lineage: &mut self.lineage,
            pending: &mut self.pending,
            work,
        };
        let len = sweep.run(store, states, len, expansions, &mut self.goal, observer);
        states.truncate(len);
        self.pending.end(0)
    }

    /// Drops the expanded states, where the store needs them no more than the query does.
    #[inline]
    fn forget(&mut self) {
        let Searcher { store, states, .. } = self.scratch.searcher_mut();
        let done = self.front.cursor;
        let unneeded = !self.problem.keep_path && is_plain::<P::State>();
        if unneeded && done > states.len() / 2 && store.forget(done) {
            states.drain(..done);
            self.front.cursor = 0;
            self.front.layer_end -= done;
        }
    }

    fn path_to(&self, id: usize, depth: u32) -> Option<Path<P::State>> {
        self.problem.keep_path.then(|| {
            let mut path = Vec::with_capacity(depth as usize + 1);
            let ids = self.lineage.ancestors(id).take(depth as usize + 1);
            path.extend(ids.map(|id| self.states()[id].clone()));
            path.reverse();
            Path(path)
        })
    }
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>> Algorithm
    for BreadthFirst<P, G, M>
{
    type State = P::State;
    type Cost = u32;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, u32>,
    ) -> Advanced<Self> {
        loop {
            let layer_is_done = self.front.cursor == self.front.layer_end;
            let due = if layer_is_done { 1 } else { self.batch };
            if self.pending.len() >= due && self.front.found.is_none() {
                self.absorb(&mut work.meter)?;
            }
            if layer_is_done || self.front.found.is_some() {
                let (waiting, depth) = (self.states().len() - self.front.cursor, self.front.depth);
                work.stats.peak_frontier = work.stats.peak_frontier.max(waiting);
                if waiting == 0 {
                    return Ok(Some(Verdict::NoPath));
                }
                if !self.problem.allows(depth) {
                    return Err(Reason::Cost.into());
                }
                if let Some(id) = self.front.found {
                    let path = self.path_to(id, depth);
                    return Ok(Some(Verdict::Found(Solution { cost: depth, optimal: true, path })));
                }
                depth.checked_add(1).ok_or(Reason::CostOverflow)?;
                self.front.next_layer(self.front.cursor, self.states().len());
            }
            let allowed = until.saturating_sub(work.stats.expanded).min(1 << 30) as usize;
            if allowed == 0 {
                return Ok(None);
            }
            self.forget();
            let is_large = self.states().len() >= self.front.batches_from::<_, M::Store>();
            self.batch = if is_large { BATCH } else { 1 };
            if is_plain::<P::State>() && self.batch == 1 && !self.pending.is_starved() {
                self.expand_to_store(allowed, work, observer)?;
            } else {
                let stop = self.front.layer_end.min(self.front.cursor + allowed);
                self.expand_to_batch(stop, work, observer)?;
            }
        }
    }

    fn lower_bound(&self) -> u32 {
        self.front.depth
    }

    fn closest(&self) -> Option<Path<P::State>> {
        // The end of the layer that is being expanded is as deep as any, and its depth is known.
        self.path_to(self.front.layer_end.checked_sub(1)?, self.front.depth - 1)
    }

    fn inherited_bytes(&self) -> usize {
        self.scratch.searcher().bytes() + self.pending.bytes()
    }
}
