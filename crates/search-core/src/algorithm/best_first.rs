//! The best-first loop: Dijkstra, A*, 0-1 BFS and the inexact searches, each an [`Order`].

use std::iter;

use super::{
    Advanced, Algorithm, Halt, Order, Work,
    frontier::{Arrival, Frontier},
    is_plain,
    pending::Pending,
};
use crate::{
    Cost, Goal, Heuristic, InvalidCost, Meter, Observer, Path, PathCost, Reason, Scratch, Searcher,
    Solution, StateSpace, StepCost, Verdict,
    cost::{checked_estimate, checked_step, keep_least},
    hardware::prefetch,
    query::Problem,
    queue::Queue,
    store::{Id, NO_ID, Store},
};

/// The most states of one key that leave a large queue together, so that their loads overlap.
const TIES: usize = 64;
/// A batch of ties may be wasted work, so each of its states takes a store this much larger.
const STATES_A_TIE: usize = 1 << 13;
/// The successors that make a batch in a large store, so that their lookups overlap.
const BATCH: usize = 48;
/// A shorter queue has too few states at a time for their loads to overlap.
const FEWEST_IN_BATCHES: usize = 16;
/// Round a narrower frontier than this, the known successors are still in the cache.
const WIDE_FRONTIER: usize = 1 << 13;
/// The successors of one state that a small store makes room for beforehand.
const HEADROOM: usize = 8;

/// Best-first search in order `O`. See [`Query::astar`](crate::Query::astar) and its neighbours.
pub struct BestFirst<P: StateSpace, G, H, M, O> {
    pub(super) problem: Problem<P>,
    pub(crate) goal: G,
    pub(crate) frontier: Frontier<P, H, M, O>,
    /// Whether a state may be expanded while the successors of earlier ones are pending.
    batched: bool,
    /// Whether successors now wait for a batch, and do not go straight into the tables.
    gathering: bool,
    /// States that have left the queue, of which `ready[..ready_len]` await expansion.
    ready: [Id; TIES],
    ready_len: usize,
    pending: Pending<Arrival<P::State, PathCost<P>>>,
    /// The cheapest of the pending paths.
    least_pending: Option<PathCost<P>>,
    pub(crate) lower_bound: PathCost<P>,
    /// Whether some step was not taken because the sum overflowed.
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
        scratch: M,
        order: O,
    ) -> Self {
        let frontier = Frontier::new(heuristic, scratch, order, problem.max_cost);
        let pending = Pending::new(problem.starts.drain(..).map(|state| Arrival {
            place: frontier.store().locate(&state),
            state,
            cost: Cost::ZERO,
            parent: NO_ID,
        }));
        Self {
            problem,
            goal,
            frontier,
            batched: O::OPTIMAL,
            gathering: false,
            ready: [NO_ID; TIES],
            ready_len: 0,
            pending,
            least_pending: None,
            lower_bound: Cost::ZERO,
            overflowed: false,
        }
    }

    /// Makes every expansion show in the tables before the next one.
    pub(crate) fn unbatched(self) -> Self {
        Self { batched: false, ..self }
    }

    pub(crate) fn path_to(&self, id: Id) -> Option<Path<P::State>> {
        self.problem.keep_path.then(|| {
            let mut path = Vec::with_capacity(32);
            path.extend(self.frontier.ancestors(id).cloned());
            path.reverse();
            Path(path)
        })
    }

    pub(crate) fn solution(&self, id: Id) -> Verdict<P::State, PathCost<P>> {
        let (cost, path) = (self.frontier.cost(id), self.path_to(id));
        Verdict::Found(Solution { cost, optimal: O::OPTIMAL, path })
    }

    /// Lists again the moves from `id` that lead to a stored state, with that state's id.
    pub(crate) fn edges(
        &self,
        id: Id,
        mut emit: impl FnMut(P::Move, Id, PathCost<P>),
    ) -> Result<(), InvalidCost> {
        let mut valid = Ok(());
        self.problem.space.successors(self.frontier.state(id), |name, next, step| {
            match (checked_step(step), self.frontier.find(&next)) {
                (Ok(Some(step)), Some(next)) => emit(name, next, step),
                (checked, _) => valid = valid.and(checked.map(drop)),
            }
        });
        valid
    }

    #[inline(always)]
    pub(super) fn waiting(&mut self) -> usize {
        self.frontier.queue().len() + self.ready_len
    }

    /// The state to expand next, or `None` if none is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek(&mut self, work: &mut Work) -> Result<Option<Id>, Halt> {
        if self.ready_len == 0 && !(self.gathering && self.take_ahead()) {
            if !self.pending.is_empty() {
                self.absorb(&mut work.meter)?;
                self.frontier.invalid.map_or(Ok(()), Err)?;
            }
            if self.frontier.queue().is_strained() {
                self.frontier.room = 0;
                self.frontier.queue().tune(&mut work.meter)?;
            }
            let waiting = self.waiting();
            work.stats.peak_frontier = work.stats.peak_frontier.max(waiting);
            self.gathering =
                self.frontier.is_large() && self.batched && waiting >= FEWEST_IN_BATCHES;
            if self.gathering {
                self.take_ties();
            } else {
                self.take_one();
            }
        }
        Ok(self.ready_len.checked_sub(1).map(|last| self.ready[last % TIES]))
    }

    /// Is done with the state that [`peek`](Self::peek) gave.
    #[inline(always)]
    pub(crate) fn pass(&mut self) {
        self.ready_len -= 1;
    }

    /// Lists the successors of `id`, the state that [`peek`](Self::peek) gave.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expand(
        &mut self,
        id: Id,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<(), Halt> {
        let direct = is_plain::<P::State>() && !self.gathering;
        work.stats.generated += if direct && !self.pending.is_starved() {
            self.expand_to_tables(id, &mut work.meter, observer)?
        } else {
            self.expand_to_batch(id, &mut work.meter, observer)?
        };
        work.stats.expanded += 1;
        if !O::INFORMED {
            self.frontier.closest = Some((id, Cost::ZERO));
        }
        self.pass();
        Ok(self.frontier.invalid.map_or(Ok(()), Err)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand_to_tables(
        &mut self,
        parent: Id,
        meter: &mut Meter,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<u64, Reason> {
        let Self { problem, frontier, pending, overflowed, .. } = self;
        frontier.reserve(HEADROOM, meter)?;
        let (state, so_far) = (frontier.state(parent).clone(), frontier.cost(parent));
        observer.expanded(&state, so_far);
        let mut generated = 0;
        problem.space.successors(
            &state,
            #[inline(always)]
            |_, state, step| {
                generated += 1;
                if let Some(cost) = sum(so_far, step, &mut frontier.invalid, overflowed) {
                    let place = frontier.store().locate(&state);
                    if frontier.room > 0 {
                        frontier.relax(Arrival { place, state, cost, parent });
                    } else {
                        pending.spill(Arrival { place, state, cost, parent }, meter);
                    }
                }
            },
        );
        pending.end(0).map(|()| generated)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand_to_batch(
        &mut self,
        parent: Id,
        meter: &mut Meter,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<u64, Reason> {
        let Self { problem, frontier, pending, overflowed, .. } = self;
        let Searcher { store, nodes, .. } = frontier.scratch.searcher();
        let (state, so_far) = (&nodes[parent as usize].state, nodes[parent as usize].cost);
        if pending.begin() {
            observer.expanded(state, so_far);
        }
        let (before, mut least, mut generated) = (pending.len(), self.least_pending, 0);
        problem.space.successors(
            state,
            #[inline(always)]
            |_, state, step| {
                generated += 1;
                if let Some(cost) = sum(so_far, step, &mut frontier.invalid, overflowed) {
                    let place = store.locate(&state);
                    store.prefetch(place);
                    keep_least(&mut least, cost);
                    pending.push(Arrival { place, state, cost, parent }, meter);
                }
            },
        );
        pending.end(before)?;
        self.least_pending = least;
        Ok(generated)
    }

    /// Moves the pending successors into the tables.
    #[inline(never)]
    fn absorb(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        let Self { problem, frontier, pending, .. } = self;
        frontier.reserve(pending.len(), meter)?;
        let owned = problem.heap_bytes(pending.iter().map(|next| &next.state));
        meter.charge(owned)?;
        if frontier.queue().len() >= WIDE_FRONTIER {
            for id in pending.iter().filter_map(|next| frontier.store().guess(next.place)) {
                prefetch(frontier.nodes(), id as usize);
            }
        }
        let before = frontier.nodes().len();
        for arrival in pending.drain() {
            frontier.relax(arrival);
        }
        let kept = problem.heap_bytes(frontier.nodes()[before..].iter().map(|node| &node.state));
        meter.release(owned.saturating_sub(kept));
        self.least_pending = None;
        Ok(())
    }

    #[inline(always)]
    fn raise_bound(&mut self, key: PathCost<P>) {
        if O::OPTIMAL && key > self.lower_bound {
            self.lower_bound = key;
        }
    }

    /// Takes the best open state from the queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_one(&mut self) {
        while let Some((key, id)) = self.frontier.queue().pop_if(|_, _| true) {
            if self.frontier.scratch.searcher_mut().nodes[id as usize].close() {
                (self.ready[0], self.ready_len) = (id, 1);
                return self.raise_bound(key);
            }
        }
    }

    /// Takes the best open state from the queue, and some that tie with it.
    #[inline(never)]
    fn take_ties(&mut self) {
        while self.ready_len == 0 {
            let Searcher { nodes, queues, .. } = self.frontier.scratch.searcher_mut();
            let queue = O::Queue::of(queues);
            let Some((key, id)) = queue.pop_if(|_, _| true) else { return };
            let ties = iter::from_fn(|| queue.pop_if(|next, _| next == key)).map(|(_, id)| id);
            let most = (nodes.len() / STATES_A_TIE).clamp(16, TIES);
            let (mut tied, mut count) = ([NO_ID; TIES], 0);
            for (slot, id) in tied[..most].iter_mut().zip(iter::once(id).chain(ties)) {
                prefetch(nodes, id as usize);
                *slot = id;
                count += 1;
            }
            for &id in &tied[..count] {
                self.ready[self.ready_len % TIES] = id;
                self.ready_len += usize::from(nodes[id as usize].close());
            }
            if self.ready_len > 0 {
                self.raise_bound(key);
            }
        }
    }

    /// Lengthens a short batch by the best open state, if no pending path is cheaper than its own.
    /// None of them can then lead to it more cheaply, so it is not expanded too early.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_ahead(&mut self) -> bool {
        let Some(least) = self.least_pending.filter(|_| self.pending.len() < BATCH) else {
            return false;
        };
        let Searcher { nodes, queues, .. } = self.frontier.scratch.searcher_mut();
        let queue = O::Queue::of(queues);
        while let Some((_, id)) =
            queue.pop_if(|key, id| least >= if O::INFORMED { nodes[id as usize].cost } else { key })
        {
            if nodes[id as usize].close() {
                (self.ready[0], self.ready_len) = (id, 1);
                return true;
            }
        }
        false
    }

    /// With nothing left to expand: `Ok` if that proves that there is no path.
    #[cold]
    pub(crate) fn exhausted(&mut self) -> Result<(), Reason> {
        let cut_short = self.frontier.nodes().iter().any(|node| !node.is_closed());
        if let Some(least) = self.frontier.least_cut.filter(|_| cut_short) {
            self.raise_bound(least);
            Err(Reason::Cost)
        } else if cut_short || self.overflowed && self.missed_a_state() {
            Err(Reason::CostOverflow)
        } else {
            Ok(())
        }
    }

    /// Whether some state has only paths whose cost overflows.
    fn missed_a_state(&mut self) -> bool {
        (0..self.frontier.nodes().len()).any(|id| {
            let state = &self.frontier.scratch.searcher().nodes[id].state;
            let mut missed = false;
            if let Ok(Some(_)) = checked_estimate(self.frontier.heuristic.estimate(state)) {
                self.problem.space.successors(state, |_, next, step| {
                    missed |= checked_step(step) != Ok(None) && self.frontier.find(&next).is_none();
                });
            }
            missed
        })
    }
}

/// The cost of a path after `step`, or `None`, with a note of why, if the step cannot be taken.
#[inline(always)]
fn sum<C: StepCost>(
    so_far: C::Total,
    step: C,
    invalid: &mut Option<InvalidCost>,
    overflowed: &mut bool,
) -> Option<C::Total> {
    let step = checked_step(step).inspect_err(|&error| *invalid = Some(error)).ok()??;
    let sum = so_far.checked_add(step);
    if sum.is_none() {
        std::hint::cold_path();
        *overflowed = true;
    }
    sum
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
            if self.goal.is_goal(self.frontier.state(id)) {
                return Ok(Some(self.solution(id)));
            }
            if work.stats.expanded >= until {
                return Ok(None);
            }
            if O::OPTIMAL && self.frontier.is_dominated(id) {
                self.pass();
            } else {
                self.expand(id, work, observer)?;
            }
        }
        self.exhausted()?;
        Ok(Some(Verdict::NoPath))
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.lower_bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        let first = || (!self.frontier.nodes().is_empty()).then_some(0);
        self.path_to(self.frontier.closest.map(|(id, _)| id).or_else(first)?)
    }

    fn inherited_bytes(&self) -> usize {
        self.frontier.scratch.searcher().bytes() + self.pending.bytes()
    }
}
