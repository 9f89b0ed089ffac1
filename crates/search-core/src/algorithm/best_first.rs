//! The best-first loop: Dijkstra, A*, 0-1 BFS and the inexact searches, each an [`Order`].

use std::iter;

use super::{Advanced, Algorithm, Halt, LARGE_STORE, Label, Order, Work};
use crate::{
    Cost, Goal, Heuristic, Observer, Path, PathCost, Reason, Scratch, Searcher, Solution,
    StateSpace, Verdict,
    cost::{checked_estimate, checked_step, keep_least},
    hardware::prefetch,
    query::Problem,
    queue::Queue,
    store::{Id, Interned, NO_ID, Store},
};

/// States of one key that are expanded together in a large store, so that their lookups overlap.
const BATCH: usize = 16;

/// A successor on its way into the store.
struct Pending<S, C> {
    place: u64,
    state: S,
    cost: C,
    parent: Id,
}

/// Best-first search in order `O`. See [`Query::astar`](crate::Query::astar) and its neighbours.
pub struct BestFirst<P: StateSpace, G, H, M, O> {
    pub(super) problem: Problem<P>,
    goal: G,
    heuristic: H,
    scratch: M,
    order: O,
    /// The most states to take from the queue at once.
    batch: usize,
    /// States that have left the queue, of which `ready[..ready_len]` await expansion.
    ready: [Id; BATCH],
    ready_len: usize,
    pending: Vec<Pending<P::State, PathCost<P>>>,
    lower_bound: PathCost<P>,
    /// The most promising state, with its estimate.
    closest: Option<(Id, PathCost<P>)>,
    /// The least key that the limit on cost kept out of the queue.
    least_cut: Option<PathCost<P>>,
    /// Whether a state was left out of the store because its cost overflowed.
    overflowed: bool,
}

impl<P, G, H, M, O> BestFirst<P, G, H, M, O>
where
    P: StateSpace,
    H: Heuristic<P>,
    M: Scratch<P>,
    O: Order<PathCost<P>>,
{
    pub(crate) fn new(
        mut problem: Problem<P>,
        goal: G,
        heuristic: H,
        mut scratch: M,
        order: O,
    ) -> Self {
        let searcher = scratch.searcher_mut();
        searcher.clear();
        let mut pending = Vec::with_capacity(16);
        pending.extend(problem.starts.drain(..).map(|state| Pending {
            place: searcher.store.locate(&state),
            state,
            cost: Cost::ZERO,
            parent: NO_ID,
        }));
        Self {
            problem,
            goal,
            heuristic,
            scratch,
            order,
            batch: if O::OPTIMAL { BATCH } else { 1 },
            ready: [NO_ID; BATCH],
            ready_len: 0,
            pending,
            lower_bound: Cost::ZERO,
            closest: None,
            least_cut: None,
            overflowed: false,
        }
    }

    /// Makes every expansion show in the labels before the next one.
    pub(super) fn unbatched(self) -> Self {
        Self { batch: 1, ..self }
    }

    #[inline]
    pub(super) fn state(&self, id: Id) -> &P::State {
        &self.scratch.searcher().store.states()[id as usize]
    }

    #[inline]
    pub(super) fn cost(&self, id: Id) -> PathCost<P> {
        self.scratch.searcher().labels[id as usize].cost
    }

    #[inline]
    pub(super) fn find(&self, state: &P::State) -> Option<Id> {
        let store = &self.scratch.searcher().store;
        store.find(store.locate(state), state)
    }

    /// The states from `id` back to a start.
    pub(super) fn ancestors(&self, id: Id) -> impl Iterator<Item = &P::State> {
        let labels = &self.scratch.searcher().labels;
        // A wrong `Cost` could link parents in a ring, which must not take all memory.
        let ids = iter::successors(Some(id), |&id| labels[id as usize].parent());
        ids.take(labels.len()).map(|id| self.state(id))
    }

    pub(super) fn path_to(&self, id: Id) -> Option<Path<P::State>> {
        self.problem.keep_path.then(|| {
            let mut path = Vec::with_capacity(32);
            path.extend(self.ancestors(id).cloned());
            path.reverse();
            Path(path)
        })
    }

    #[inline]
    pub(super) fn waiting(&mut self) -> usize {
        O::Queue::of(&mut self.scratch.searcher_mut().queues).len() + self.ready_len
    }

    /// The state to expand next, or `None` if none is left.
    #[inline(always)]
    pub(super) fn peek(&mut self, work: &mut Work) -> Result<Option<Id>, Halt> {
        if self.ready_len == 0 {
            self.absorb(work)?;
            work.stats.peak_frontier = work.stats.peak_frontier.max(self.waiting());
            self.refill();
        }
        Ok(self.ready_len.checked_sub(1).map(|last| self.ready[last % BATCH]))
    }

    /// Lists the successors of `id`, the state that [`peek`](Self::peek) gave.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        id: Id,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<(), Halt> {
        let Searcher { store, labels, .. } = self.scratch.searcher();
        let (state, cost) = (&store.states()[id as usize], labels[id as usize].cost);
        observer.expanded(state, cost);
        let (mut generated, mut valid) = (0, Ok(()));
        self.problem.space.successors(
            state,
            #[inline(always)]
            |_, state, step| {
                generated += 1;
                let place = store.locate(&state);
                match checked_step(step).map(|step| step.map(|step| cost.checked_add(step))) {
                    Ok(Some(Some(cost))) => {
                        self.pending.push(Pending { place, state, cost, parent: id });
                    }
                    Ok(Some(None)) => self.overflowed |= store.find(place, &state).is_none(),
                    Ok(None) => {}
                    Err(invalid) => valid = Err(invalid),
                }
            },
        );
        if !O::INFORMED {
            self.closest = Some((id, Cost::ZERO));
        }
        self.ready_len -= 1;
        work.stats.expanded += 1;
        work.stats.generated += generated;
        Ok(valid?)
    }

    /// Moves the pending successors into the store, and queues those whose path is better.
    #[inline(always)]
    fn absorb(&mut self, work: &mut Work) -> Result<(), Halt> {
        let Searcher { store, labels, queues, .. } = self.scratch.searcher_mut();
        let (queue, meter, space) = (O::Queue::of(queues), &mut work.meter, &self.problem.space);
        store.reserve(self.pending.len(), meter)?;
        meter.reserve(labels, self.pending.len())?;
        queue.reserve(self.pending.len(), meter)?;
        let mut owned = self.pending.iter().map(|next| space.heap_bytes(&next.state)).sum();
        if owned > 0 {
            meter.charge(owned)?;
        }
        if self.pending.len() >= BATCH && labels.len() >= LARGE_STORE {
            for id in self.pending.iter().filter_map(|next| store.guess(next.place)) {
                prefetch(store.states(), id as usize);
                prefetch(labels, id as usize);
            }
        }
        for Pending { place, state, cost, parent } in self.pending.drain(..) {
            let id = match store.intern(place, state) {
                Interned::New(id) => {
                    labels.push(Label::open(cost, parent));
                    owned -= space.heap_bytes(&store.states()[id as usize]).min(owned);
                    id
                }
                Interned::Known(id) => {
                    let label = &mut labels[id as usize];
                    if !O::prefers(cost, label.cost, label.is_closed()) {
                        continue;
                    }
                    *label = Label::open(cost, parent);
                    id
                }
            };
            let state = &store.states()[id as usize];
            let Some(estimate) = checked_estimate(self.heuristic.estimate(state))? else {
                labels[id as usize].close();
                continue;
            };
            if O::INFORMED && self.closest.is_none_or(|(_, least)| estimate < least) {
                self.closest = Some((id, estimate));
            }
            // A state that is kept out of the queue stays open, and `exhausted` looks for those.
            let Some(key) = self.order.key(cost, estimate) else { continue };
            let at_least = if O::OPTIMAL { key } else { cost };
            if self.problem.allows(at_least) {
                queue.push(key, id);
            } else {
                keep_least(&mut self.least_cut, at_least);
            }
        }
        if owned > 0 {
            meter.release(owned);
        }
        Ok(())
    }

    /// Takes the best open state from the queue and, in a large store, some that tie with it.
    #[inline(always)]
    fn refill(&mut self) {
        let Searcher { store, labels, queues, .. } = self.scratch.searcher_mut();
        let queue = O::Queue::of(queues);
        while self.ready_len == 0 {
            let Some((key, id)) = queue.pop() else { return };
            if labels.len() < LARGE_STORE {
                self.ready[0] = id;
                self.ready_len = usize::from(labels[id as usize].close());
            } else {
                let (mut tied, mut count) = ([NO_ID; BATCH], 0);
                let ids = iter::once(id).chain(iter::from_fn(|| queue.pop_tied()));
                for (slot, id) in tied[..self.batch].iter_mut().zip(ids) {
                    prefetch(labels, id as usize);
                    prefetch(store.states(), id as usize);
                    *slot = id;
                    count += 1;
                }
                for &id in &tied[..count] {
                    self.ready[self.ready_len % BATCH] = id;
                    self.ready_len += usize::from(labels[id as usize].close());
                }
            }
            if O::OPTIMAL && self.ready_len > 0 && key > self.lower_bound {
                self.lower_bound = key;
            }
        }
    }

    /// With nothing left to expand: `Ok` if that proves that there is no path.
    pub(super) fn exhausted(&mut self) -> Result<(), Reason> {
        let cut_short = self.scratch.searcher().labels.iter().any(|label| !label.is_closed());
        match self.least_cut {
            Some(least) if cut_short => {
                if O::OPTIMAL {
                    self.lower_bound = least;
                }
                Err(Reason::Cost)
            }
            _ if cut_short || self.overflowed => Err(Reason::CostOverflow),
            _ => Ok(()),
        }
    }
}

impl<P, G, H, M, O> Algorithm for BestFirst<P, G, H, M, O>
where
    P: StateSpace,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
    O: Order<PathCost<P>>,
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        while let Some(id) = self.peek(work)? {
            if self.goal.is_goal(&self.scratch.searcher().store.states()[id as usize]) {
                let (cost, path) = (self.cost(id), self.path_to(id));
                return Ok(Some(Verdict::Found(Solution { cost, optimal: O::OPTIMAL, path })));
            }
            if work.stats.expanded >= until {
                return Ok(None);
            }
            self.expand(id, work, observer)?;
        }
        self.exhausted()?;
        Ok(Some(Verdict::NoPath))
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.lower_bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        let first = || (!self.scratch.searcher().labels.is_empty()).then_some(0);
        self.path_to(self.closest.map(|(id, _)| id).or_else(first)?)
    }

    fn inherited_bytes(&self) -> usize {
        self.scratch.searcher().bytes()
    }
}
