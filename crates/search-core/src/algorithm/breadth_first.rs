//! The breadth-first loop. The store's own order is its queue.

use super::{Advanced, Algorithm, LARGE_STORE, Work, lineage::Lineage};
use crate::{
    Goal, Meter, Observer, Path, Reason, Scratch, Solution, StateSpace, Unit, Verdict,
    query::Problem, store::Store,
};

/// Successors whose lookups overlap, in a large store.
const BATCH: usize = 96;
/// The successors of one state that a dense store makes room for beforehand.
const HEADROOM: usize = 64;

/// Breadth-first search. See [`Query::bfs`](crate::Query::bfs).
pub struct BreadthFirst<P: StateSpace, G, M> {
    problem: Problem<P>,
    goal: G,
    scratch: M,
    lineage: Lineage,
    /// Successors on their way into the store, each with its place there and its parent.
    pending: Vec<(u64, P::State, usize)>,
    /// The next state to expand.
    cursor: usize,
    /// Where the layer that is being expanded ends.
    layer_end: usize,
    /// The depth of the layer that is being generated. No goal is nearer.
    depth: u32,
    found: Option<usize>,
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>> BreadthFirst<P, G, M> {
    pub(crate) fn new(mut problem: Problem<P>, goal: G, mut scratch: M) -> Self {
        let searcher = scratch.searcher_mut();
        searcher.clear();
        let mut pending = Vec::with_capacity(if M::Store::IMMEDIATE { 0 } else { 16 });
        pending.extend(problem.starts.drain(..).map(|s| (searcher.store.locate(&s), s, 0)));
        let lineage = Lineage::default();
        Self {
            problem,
            goal,
            scratch,
            lineage,
            pending,
            cursor: 0,
            layer_end: 0,
            depth: 0,
            found: None,
        }
    }

    #[inline(always)]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        let store = &mut self.scratch.searcher_mut().store;
        store.reserve_marks(additional, meter)?;
        if self.problem.keep_path {
            self.lineage.reserve(store.states().len() + additional, meter)?;
        }
        Ok(())
    }

    /// Moves the pending successors into the store, up to the first goal.
    #[inline(always)]
    fn absorb(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        self.reserve(self.pending.len(), meter)?;
        let store = &mut self.scratch.searcher_mut().store;
        let space = &self.problem.space;
        let mut owned = self.pending.iter().map(|(_, state, _)| space.heap_bytes(state)).sum();
        if owned > 0 {
            meter.charge(owned)?;
        }
        for (place, state, parent) in self.pending.drain(..) {
            if store.mark(place, state) {
                let id = store.states().len() - 1;
                if self.problem.keep_path {
                    self.lineage.record(id, parent);
                }
                owned -= space.heap_bytes(&store.states()[id]).min(owned);
                if self.goal.is_goal(&store.states()[id]) {
                    self.found = Some(id);
                    break;
                }
            }
        }
        if owned > 0 {
            meter.release(owned);
        }
        Ok(())
    }

    /// Expands the state at the cursor into `pending`, and tells how many successors it has.
    #[inline(always)]
    fn expand_to_batch(&mut self) -> u64 {
        let store = &self.scratch.searcher().store;
        let before = self.pending.len();
        self.problem.space.successors(&store.states()[self.cursor], |_, next, Unit| {
            self.pending.push((store.locate(&next), next, self.cursor));
        });
        (self.pending.len() - before) as u64
    }

    /// Expands the state at the cursor straight into the store.
    #[inline(always)]
    fn expand_to_store(&mut self, meter: &mut Meter) -> u64 {
        let store = &mut self.scratch.searcher_mut().store;
        let (state, before) = (store.states()[self.cursor].clone(), store.states().len());
        let (mut generated, mut met_goal) = (0, false);
        self.problem.space.successors(
            &state,
            #[inline(always)]
            |_, next, Unit| {
                generated += 1;
                met_goal |= self.goal.is_goal(&next);
                store.mark(store.locate(&next), next);
            },
        );
        let children = before..store.states().len();
        let owned = |id: usize| self.problem.space.heap_bytes(&store.states()[id]);
        if let bytes @ 1.. = children.clone().map(owned).sum() {
            meter.adopt(bytes);
        }
        if self.problem.keep_path {
            children.clone().for_each(|child| self.lineage.record(child, self.cursor));
        }
        if met_goal {
            self.found = children.into_iter().find(|&id| self.goal.is_goal(&store.states()[id]));
        }
        generated
    }

    /// Turns to the layer that was generated last. `false` says that it is empty.
    #[inline(always)]
    fn next_layer(&mut self) -> Result<bool, Reason> {
        let store = &mut self.scratch.searcher_mut().store;
        if self.cursor == store.states().len() {
            return Ok(false);
        }
        self.depth = self.depth.checked_add(1).ok_or(Reason::CostOverflow)?;
        if !self.problem.keep_path && store.forget(self.cursor) {
            self.cursor = 0;
        }
        self.layer_end = store.states().len();
        Ok(true)
    }

    fn path_to(&self, id: usize, depth: u32) -> Option<Path<P::State>> {
        let states = self.scratch.searcher().store.states();
        self.problem.keep_path.then(|| {
            let ids = self.lineage.ancestors(id).take(depth as usize + 1);
            let mut path: Vec<_> = ids.map(|id| states[id].clone()).collect();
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
        let Work { stats, meter } = work;
        loop {
            let stored = self.scratch.searcher().store.states().len();
            let batch =
                if stored >= LARGE_STORE && self.cursor < self.layer_end { BATCH } else { 1 };
            if self.pending.len() >= batch {
                self.absorb(meter)?;
            }
            let waiting = self.scratch.searcher().store.states().len() - self.cursor;
            stats.peak_frontier = stats.peak_frontier.max(waiting);
            if let Some(id) = self.found {
                if !self.problem.allows(self.depth) {
                    return Err(Reason::Cost.into());
                }
                let path = self.path_to(id, self.depth);
                return Ok(Some(Verdict::Found(Solution {
                    cost: self.depth,
                    optimal: true,
                    path,
                })));
            }
            if self.cursor == self.layer_end {
                if waiting > 0 && !self.problem.allows(self.depth) {
                    return Err(Reason::Cost.into());
                }
                if !self.next_layer()? {
                    return Ok(Some(Verdict::NoPath));
                }
            }
            if stats.expanded >= until {
                return Ok(None);
            }
            if M::Store::IMMEDIATE {
                self.reserve(HEADROOM, meter)?;
            }
            observer.expanded(&self.scratch.searcher().store.states()[self.cursor], self.depth - 1);
            stats.generated += if M::Store::IMMEDIATE {
                self.expand_to_store(meter)
            } else {
                self.expand_to_batch()
            };
            stats.expanded += 1;
            self.cursor += 1;
        }
    }

    fn lower_bound(&self) -> u32 {
        self.depth
    }

    fn closest(&self) -> Option<Path<P::State>> {
        // The end of the layer that is being expanded is as deep as any, and its depth is known.
        self.path_to(self.layer_end.checked_sub(1)?, self.depth - 1)
    }

    fn inherited_bytes(&self) -> usize {
        self.scratch.searcher().bytes()
    }
}
