//! The states of a best-first search: how they enter its tables, and how they are read.

use std::{iter, marker::PhantomData};

use super::{Node, Order};
use crate::{
    Cost, Heuristic, InvalidCost, Meter, PathCost, Reason, Scratch, Searcher, StateSpace,
    cost::{checked_estimate, keep_least},
    queue::Queue,
    store::{Id, Store},
};

/// A path to a state, on its way into the tables.
pub(super) struct Arrival<S, C> {
    pub(super) place: u64,
    pub(super) state: S,
    pub(super) cost: C,
    pub(super) parent: Id,
}

/// The tables of a best-first search, and all that decides what goes into them.
pub(crate) struct Frontier<P: StateSpace, H, M, O> {
    pub(super) heuristic: H,
    pub(super) scratch: M,
    order: O,
    max_cost: Option<PathCost<P>>,
    /// How many more arrivals every table has room for.
    pub(super) room: usize,
    /// The most promising state, with its estimate.
    pub(super) closest: Option<(Id, PathCost<P>)>,
    /// The least key that the limit on cost kept out of the queue.
    pub(super) least_cut: Option<PathCost<P>>,
    /// A cost that was met, and ends the search.
    pub(super) invalid: Option<InvalidCost>,
    space: PhantomData<fn(P)>,
}

impl<P: StateSpace, H: Heuristic<P>, M: Scratch<P>, O: Order<PathCost<P>>> Frontier<P, H, M, O> {
    pub(super) fn new(
        heuristic: H,
        mut scratch: M,
        order: O,
        max_cost: Option<PathCost<P>>,
    ) -> Self {
        scratch.searcher_mut().clear();
        Self {
            heuristic,
            scratch,
            order,
            max_cost,
            room: 0,
            closest: None,
            least_cut: None,
            invalid: None,
            space: PhantomData,
        }
    }

    #[inline(always)]
    pub(super) fn store(&self) -> &M::Store {
        &self.scratch.searcher().store
    }

    #[inline(always)]
    pub(super) fn queue(&mut self) -> &mut O::Queue {
        O::Queue::of(&mut self.scratch.searcher_mut().queues)
    }

    #[inline(always)]
    pub(crate) fn nodes(&self) -> &[Node<P::State, PathCost<P>>] {
        &self.scratch.searcher().nodes
    }

    #[inline(always)]
    pub(crate) fn state(&self, id: Id) -> &P::State {
        &self.nodes()[id as usize].state
    }

    #[inline(always)]
    pub(crate) fn cost(&self, id: Id) -> PathCost<P> {
        self.nodes()[id as usize].cost
    }

    #[inline]
    pub(super) fn find(&self, state: &P::State) -> Option<Id> {
        self.store().find(self.nodes(), state)
    }

    /// The id of a state that has left the queue.
    pub(crate) fn find_closed(&self, state: &P::State) -> Option<Id> {
        self.find(state).filter(|&id| self.nodes()[id as usize].is_closed())
    }

    #[inline(always)]
    pub(super) fn is_dominated(&mut self, id: Id) -> bool {
        let node = &self.scratch.searcher().nodes[id as usize];
        self.heuristic.is_dominated(&node.state, node.cost)
    }

    /// Whether the tables have left the cache.
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.nodes().len() >= self.store().intern_batches_from()
    }

    /// The states from `id` back to a start.
    pub(super) fn ancestors(&self, id: Id) -> impl Iterator<Item = &P::State> {
        // A wrong `Cost` could link parents in a ring, which must not take all memory.
        let ids = iter::successors(Some(id), |&id| self.nodes()[id as usize].parent());
        ids.take(self.nodes().len()).map(|id| self.state(id))
    }

    /// Makes room for `arrivals`.
    #[inline(always)]
    pub(super) fn reserve(&mut self, arrivals: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.room < arrivals { self.make_room(arrivals, meter) } else { Ok(()) }
    }

    #[inline(never)]
    fn make_room(&mut self, arrivals: usize, meter: &mut Meter) -> Result<(), Reason> {
        let Searcher { store, nodes, queues, .. } = self.scratch.searcher_mut();
        let index = |nodes: &[_], meter: &mut Meter| store.reserve(nodes, arrivals, meter);
        let in_store = meter.reserve_indexed(nodes, arrivals, index)?;
        let in_queue = O::Queue::of(queues).reserve(arrivals, meter)?;
        self.room = in_store.min(in_queue);
        Ok(())
    }

    /// Enters and queues a state if it is new or its path is better. There must be room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax(&mut self, arrival: Arrival<P::State, PathCost<P>>) {
        let Arrival { place, state, mut cost, parent } = arrival;
        let Searcher { store, nodes, queues, .. } = self.scratch.searcher_mut();
        let id = if let Some(id) = store.intern(nodes, place, &state) {
            let node = &mut nodes[id as usize];
            if cost < node.cost && (O::OPTIMAL || !node.is_closed()) {
                node.reopen(cost, parent);
            } else if O::REQUEUES && !node.is_closed() {
                cost = node.cost;
            } else {
                return;
            }
            id
        } else {
            nodes.push(Node::open(state, cost, parent));
            nodes.len() as Id - 1
        };
        self.room -= 1;

        let node = &mut nodes[id as usize];
        let estimate = match checked_estimate(self.heuristic.estimate(&node.state)) {
            Ok(Some(estimate)) => estimate,
            dead_end => {
                self.invalid = self.invalid.or(dead_end.err());
                node.close();
                return;
            }
        };
        let (queue, tie) = (O::Queue::of(queues), estimate.to_integer().unwrap_or(0));
        if O::INFORMED && self.closest.is_none_or(|(_, least)| estimate < least) {
            if self.closest.is_none() {
                queue.expect_ties(tie);
            }
            self.closest = Some((id, estimate));
        }
        // A state that is kept out of the queue stays open, which tells it from a dead end.
        let Some(key) = self.order.key(cost, estimate) else { return };
        let at_least = if O::OPTIMAL { key } else { cost };
        if self.max_cost.is_none_or(|max| at_least <= max) {
            queue.push(key, tie, id);
        } else {
            keep_least(&mut self.least_cut, at_least);
        }
    }
}
