//! The best-first loop: Dijkstra, A*, 0-1 BFS and the inexact searches, each an [`Order`].
//!
//! It is the textbook loop: pop the open node of least key, test it for the goal, and relax the
//! edge to each successor. The [`SearchGraph`] holds the nodes and the open list.
//!
//! **While the tables fit the cache**, each successor is relaxed inside the space's callback. The
//! callback cannot report that memory ran out, so room is reserved beforehand, and successors that
//! exceed it wait in the `pending` buffer. So do all states that are large or own memory.
//!
//! **Once the tables are larger**, cache misses are the main cost. Every successor then goes to
//! `pending` while its slot is prefetched, and the loop expands a *batch* of nodes before it relaxes
//! their successors, so that the misses overlap. A node may join a batch in two ways:
//!
//! - Its key equals that of the batch's first node, so it could have come first as well.
//! - Its g is at most that of every pending successor, so none of those can lead to it more
//!   cheaply. Under Dijkstra its g is then final. A* reopens nodes, and stays exact in any order.
//!
//! Either way a goal may end the search at once, since nothing pending leads to a cheaper one.
//! Batches depend on the number of nodes, and never on limits, slices or the hash.

mod anytime;
mod beam;
mod graph;
mod node;

pub use anytime::Anytime;
pub use beam::Beam;
use graph::{SearchGraph, Successor};
pub(crate) use node::Node;

use std::mem::needs_drop;

use super::{
    Advanced, Algorithm, Halt, Inspection, Order, Work, buffered_place, goes_direct,
    is_hashed_late, locate_ahead,
    pending::{Candidate, Pending},
};
use crate::{
    Cost, Goal, Heuristic, InvalidCost, Meter, Observer, Path, PathCost, Reason, Scratch, Searcher,
    Solution, StateSpace, Verdict,
    cost::{checked_step, keep_least},
    hardware::prefetch,
    query::Problem,
    store::{Id, NO_ID, Store},
};

/// A batch has at least and at most this many nodes of equal key, if there are that many.
const TIES: (usize, usize) = (16, 64);
/// Ties may be wasted work, so a batch takes one for every this many nodes stored.
const NODES_PER_TIE: usize = 1 << 13;
/// A batch with this many successors takes no node of another key.
const FULL_BATCH: usize = 48;
/// A shorter open list has too few nodes to batch.
const FEWEST_OPEN_TO_BATCH: usize = 16;
/// With a shorter open list, the nodes of known successors are still in the cache.
const FEWEST_OPEN_TO_PREFETCH_NODES: usize = 1 << 13;

/// The successors of one node that an unbatched expansion makes room for beforehand.
const HEADROOM: usize = 8;

/// Best-first search in order `O`. See [`Query::astar`](crate::Query::astar) and its neighbours.
pub struct BestFirst<P: StateSpace, G, H, M, O> {
    pub(crate) problem: Problem<P>,
    pub(crate) goal: G,
    pub(crate) graph: SearchGraph<P, H, M, O>,
    may_batch: bool,
    is_batching: bool,
    /// The node that has left the open list and is to be expanded next.
    next: Option<Id>,
    /// The nodes that have left it and come after that one.
    ties: Vec<Id>,
    pending: Pending<Successor<P::State, PathCost<P>>>,
    least_pending_g: Option<PathCost<P>>,
    pub(crate) lower_bound: PathCost<P>,
}

impl<P, G, H, M, O> BestFirst<P, G, H, M, O>
where
    P: StateSpace,
    H: Heuristic<P>,
    M: Scratch<P>,
    O: Order<PathCost<P>>,
{
    #[inline]
    pub(crate) fn new(
        mut problem: Problem<P>,
        goal: G,
        heuristic: H,
        scratch: M,
        order: O,
    ) -> Self {
        let graph = SearchGraph::new(heuristic, scratch, order, problem.max_cost);
        let pending = Pending::new(problem.starts.drain(..).map(|state| Successor {
            place: graph.store().locate(&state),
            state,
            g: Cost::ZERO,
            parent: NO_ID,
        }));
        Self {
            problem,
            goal,
            graph,
            may_batch: true,
            is_batching: false,
            next: None,
            ties: Vec::new(),
            pending,
            least_pending_g: None,
            lower_bound: Cost::ZERO,
        }
    }

    /// Relaxes the successors of each node before the next one is popped.
    pub(crate) fn unbatched(self) -> Self {
        Self { may_batch: false, ..self }
    }

    pub(crate) fn path_to(&self, id: Id) -> Option<Path<P::State>> {
        self.problem.path(|| self.graph.path_to(id))
    }

    pub(crate) fn solution(&self, id: Id) -> Verdict<P::State, PathCost<P>> {
        let (cost, path) = (self.graph.g(id), self.path_to(id));
        Verdict::Found(Solution { cost, optimal: O::OPTIMAL, path })
    }

    /// Lists again the moves from `id` that lead to a stored state, with that state's id.
    pub(crate) fn edges(
        &self,
        id: Id,
        mut emit: impl FnMut(P::Move, Id, PathCost<P>),
    ) -> Result<(), InvalidCost> {
        let mut valid = Ok(());
        self.problem.space.successors(self.graph.state(id), |name, next, step| {
            match (checked_step(step), self.graph.find(&next)) {
                (Ok(Some(step)), Some(next)) => emit(name, next, step),
                (checked, _) => valid = valid.and(checked.map(drop)),
            }
        });
        valid
    }

    /// The number of entries that await expansion.
    #[inline(always)]
    pub(super) fn open_len(&self) -> usize {
        self.graph.open_len() + usize::from(self.next.is_some())
    }

    /// The node to expand next, or `None` if none is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek(&mut self, work: &mut Work) -> Result<Option<Id>, Halt> {
        if self.next.is_none() {
            let needs_upkeep = !self.pending.is_empty() || self.graph.open().needs_tuning();
            if self.is_batching || needs_upkeep || self.should_batch() {
                self.next = match self.ties.pop() {
                    None => self.pop_with_upkeep(work)?,
                    tie => tie,
                };
            } else {
                self.next = self.pop_one(work);
            }
        }
        Ok(self.next)
    }

    #[inline(always)]
    fn should_batch(&self) -> bool {
        O::OPTIMAL
            && self.graph.is_large()
            && self.may_batch
            && self.graph.open_len() >= FEWEST_OPEN_TO_BATCH
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pop_one(&mut self, work: &mut Work) -> Option<Id> {
        work.stats.peak_frontier = work.stats.peak_frontier.max(self.graph.open_len());
        loop {
            let (key, id) = self.graph.open().pop()?;
            if self.graph.close(id) {
                self.raise_bound(key);
                return Some(id);
            }
        }
    }

    /// Adds a node to the batch, or else ends the batch and pops the start of the next one.
    #[inline(never)]
    fn pop_with_upkeep(&mut self, work: &mut Work) -> Result<Option<Id>, Halt> {
        if self.is_batching
            && let Some(id) = self.extend_batch()
        {
            return Ok(Some(id));
        }
        self.relax_pending(&mut work.meter)?;
        self.graph.faults.invalid.map_or(Ok(()), Err)?;
        if self.graph.open().needs_tuning() {
            self.graph.room = 0;
            self.graph.open().tune(&mut work.meter)?;
        }
        self.is_batching = self.should_batch();
        if !self.is_batching {
            return Ok(self.pop_one(work));
        }
        work.stats.peak_frontier = work.stats.peak_frontier.max(self.graph.open_len());
        work.meter.reserve(&mut self.ties, TIES.1)?;
        while self.ties.is_empty() {
            let Searcher { nodes, open, .. } = self.graph.scratch.searcher_mut();
            let most = (nodes.len() / NODES_PER_TIE).clamp(TIES.0, TIES.1);
            let Some(key) = open.pop_ties(most, &mut self.ties) else { break };
            self.ties.iter().for_each(|&id| prefetch(nodes, id as usize));
            let (ties, nodes, mut open_ties) = (&mut *self.ties, &mut **nodes, 0);
            for entry in 0..ties.len() {
                let id = ties[entry];
                ties[open_ties] = id;
                open_ties += usize::from(nodes[id as usize].close());
            }
            self.ties.truncate(open_ties);
            if open_ties > 0 {
                self.raise_bound(key);
            }
        }
        Ok(self.ties.pop())
    }

    /// Is done with the node that [`peek`](Self::peek) gave.
    #[inline(always)]
    pub(crate) fn skip(&mut self) {
        self.next = None;
    }

    /// Lists the successors of `parent`, the node that [`peek`](Self::peek) gave.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expand(
        &mut self,
        parent: Id,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<(), Halt> {
        let Self { problem, graph, pending, least_pending_g, .. } = self;
        let (meter, before, mut generated) = (&mut work.meter, pending.len(), 0);
        let is_direct = goes_direct::<P::State, M::Store>() && !self.is_batching;
        if is_direct {
            graph.reserve(HEADROOM, meter)?;
        }
        let (node, least_before) =
            (&graph.scratch.searcher().nodes[parent as usize], *least_pending_g);
        let parent_g = node.g;
        if pending.begin() {
            observer.expanded(&node.state, parent_g);
        }
        // A `const` condition keeps the other branch from being compiled. With one call left, the
        // compiler inlines the user's closure.
        if const { goes_direct::<P::State, M::Store>() } {
            let state = node.state.clone();
            // A step straight back improves nothing, and a comparison is cheaper than a hash lookup.
            let came_from =
                (!M::Store::IS_DENSE).then(|| graph.state(node.parent().unwrap_or(parent)).clone());
            if !is_direct {
                graph.room = 0;
            }
            problem.space.successors(
                &state,
                #[inline(always)]
                |_, state, step| {
                    generated += 1;
                    let Some(g) = graph.faults.add(parent_g, step, &state, meter) else { return };
                    if came_from.as_ref() == Some(&state) {
                        return;
                    }
                    let place = graph.store().locate(&state);
                    if graph.room > 0 {
                        graph.relax(Successor { place, state, g, parent });
                    } else {
                        graph.store().prefetch(place);
                        keep_least(least_pending_g, g);
                        pending.push(Successor { place, state, g, parent }, meter);
                    }
                },
            );
        } else {
            let store = &graph.scratch.searcher().store;
            problem.space.successors(
                &node.state,
                #[inline(always)]
                |_, state, step| {
                    generated += 1;
                    let Some(g) = graph.faults.add(parent_g, step, &state, meter) else { return };
                    let place = buffered_place(store, &state);
                    keep_least(least_pending_g, g);
                    pending.push(Successor { place, state, g, parent }, meter);
                },
            );
        }
        pending.end(before).inspect_err(|_| *least_pending_g = least_before)?;
        work.stats.generated += generated;
        work.stats.expanded += 1;
        if !self.graph.order.is_informed() {
            self.graph.closest = Some((parent, Cost::ZERO));
        }
        self.skip();
        Ok(self.graph.faults.invalid.map_or(Ok(()), Err)?)
    }

    #[inline]
    fn relax_pending(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        let Self { problem, graph, pending, .. } = self;
        graph.reserve(pending.len(), meter)?;
        let owned = problem.heap_bytes(pending.iter().map(|next| &next.state));
        meter.charge(owned)?;
        if const { is_hashed_late::<P::State, M::Store>() } {
            for next in pending.iter_mut() {
                next.place = locate_ahead(graph.store(), &next.state);
            }
        }
        if self.is_batching && graph.open_len() >= FEWEST_OPEN_TO_PREFETCH_NODES {
            for id in pending.iter().filter_map(|next| graph.store().guess(next.place)) {
                prefetch(graph.nodes(), id as usize);
            }
        }
        let before = graph.nodes().len();
        if const { needs_drop::<P::State>() } {
            for successor in pending.drain() {
                graph.relax(successor);
            }
        } else {
            for &Successor { place, ref state, g, parent } in pending.drain().as_slice() {
                graph.relax(Successor { place, state, g, parent });
            }
        }
        if owned > 0 {
            let kept = problem.heap_bytes(graph.nodes()[before..].iter().map(|node| &node.state));
            meter.release(owned.saturating_sub(kept));
        }
        self.least_pending_g = None;
        Ok(())
    }

    #[inline(always)]
    fn raise_bound(&mut self, key: PathCost<P>) {
        if O::OPTIMAL {
            self.lower_bound = if key > self.lower_bound { key } else { self.lower_bound };
        }
    }

    /// Adds the best open node to a short batch, if its g is at most every pending one.
    #[inline]
    fn extend_batch(&mut self) -> Option<Id> {
        let least_g = self.least_pending_g.filter(|_| self.pending.len() < FULL_BATCH)?;
        while let Some((key, id)) = self.graph.open().peek()
            && least_g >= if self.graph.order.is_informed() { self.graph.g(id) } else { key }
        {
            self.graph.open().pop();
            if self.graph.close(id) {
                return Some(id);
            }
        }
        None
    }

    /// With nothing left to expand: `Ok` if that proves that there is no path.
    #[cold]
    pub(crate) fn exhausted(&mut self) -> Result<(), Reason> {
        let cut_short =
            self.graph.has_cut && self.graph.nodes().iter().any(|node| !node.is_closed());
        if let Some(least) = self.graph.least_cut.filter(|_| cut_short) {
            self.raise_bound(least);
            Err(Reason::Cost)
        } else if cut_short || self.graph.has_missed_a_state() {
            Err(Reason::CostOverflow)
        } else {
            Ok(())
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

    #[inline(never)]
    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        while let Some(id) = self.peek(work)? {
            if self.goal.is_goal(self.graph.state(id)) {
                return Ok(Some(self.solution(id)));
            }
            if work.stats.expanded >= until {
                return Ok(None);
            }
            // Dominance is about reaching a goal. Without one, every state is wanted.
            if O::OPTIMAL && !self.goal.is_absent() && self.graph.is_dominated(id) {
                self.skip();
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
        let first = || (!self.graph.nodes().is_empty()).then_some(0);
        self.path_to(self.graph.closest.map(|(id, _)| id).or_else(first)?)
    }

    fn inspect(&mut self, state: &P::State) -> Inspection<PathCost<P>> {
        let (open, graph) = (self.open_len() + self.ties.len(), &mut self.graph);
        let h = graph.order.is_informed().then(|| graph.heuristic.estimate(state)).flatten();
        let node = graph.find(state).map(|id| &graph.nodes()[id as usize]);
        let is_free =
            |node: &Node<_, _>| node.parent().is_some_and(|parent| graph.g(parent) == node.g);
        Inspection { open, h, is_free_move: node.is_some_and(is_free) }
    }

    fn inherited_bytes(&self) -> usize {
        self.graph.scratch.searcher().bytes() + self.pending.bytes()
    }
}
