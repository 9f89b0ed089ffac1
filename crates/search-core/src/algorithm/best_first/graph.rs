//! The nodes and the open list of a best-first search: how states enter them, and how they are read.

use std::{hint::cold_path, marker::PhantomData};

use super::{Candidate, Node, Order};
use crate::{
    Cost, Heuristic, InvalidCost, Meter, Path, PathCost, Reason, Scratch, Searcher, StateSpace,
    StepCost,
    cost::{checked_estimate, checked_step, keep_least},
    open_list::OpenList,
    store::{Id, Store},
};

/// A path to a state, on its way into the graph.
pub(super) struct Successor<S, C> {
    /// Where the state belongs in the store.
    pub(super) place: u64,
    pub(super) state: S,
    pub(super) g: C,
    pub(super) parent: Id,
}

/// What has gone wrong with costs. The space's callback has no other way to say so.
pub(super) struct Faults<S> {
    /// This ends the search.
    pub(super) invalid: Option<InvalidCost>,
    /// The states that a step did not reach because g overflowed, or `None` if memory ran out.
    overflowed: Option<Vec<S>>,
}

impl<S: Clone> Faults<S> {
    /// `g + step`, or `None` if the step to `to` cannot be taken.
    #[inline(always)]
    pub(super) fn add<C: StepCost>(
        &mut self,
        g: C::Total,
        step: C,
        to: &S,
        meter: &mut Meter,
    ) -> Option<C::Total> {
        let step = checked_step(step).inspect_err(|&error| self.invalid = Some(error)).ok()??;
        let sum = g.checked_add(step);
        if sum.is_none() {
            self.note_overflow(to.clone(), meter);
        }
        sum
    }

    #[cold]
    #[inline(never)]
    fn note_overflow(&mut self, state: S, meter: &mut Meter) {
        if let Some(states) = &mut self.overflowed {
            match meter.reserve(states, 1) {
                Ok(()) => states.push(state),
                Err(_) => self.overflowed = None,
            }
        }
    }
}

/// The tables of a best-first search, and all that decides what goes into them.
pub(crate) struct SearchGraph<P: StateSpace, H, M, O> {
    pub(super) heuristic: H,
    pub(crate) scratch: M,
    pub(super) order: O,
    max_cost: Option<PathCost<P>>,
    /// Whether an inexact order holds f to the limit on cost, and not only g.
    pub(super) prunes_by_f: bool,
    /// How many more successors every table has room for.
    pub(super) room: usize,
    /// The most promising node, with its h.
    pub(super) closest: Option<(Id, PathCost<P>)>,
    /// Whether a node was kept out of the open list, by an overflow or the limit on cost.
    pub(super) has_cut: bool,
    /// The least key that the limit on cost kept out.
    pub(super) least_cut: Option<PathCost<P>>,
    pub(super) faults: Faults<P::State>,
    space: PhantomData<fn(P)>,
}

impl<P: StateSpace, H: Heuristic<P>, M: Scratch<P>, O: Order<PathCost<P>>> SearchGraph<P, H, M, O> {
    #[inline]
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
            prunes_by_f: false,
            room: 0,
            closest: None,
            has_cut: false,
            least_cut: None,
            faults: Faults { invalid: None, overflowed: Some(Vec::new()) },
            space: PhantomData,
        }
    }

    #[inline(always)]
    pub(super) fn store(&self) -> &M::Store {
        &self.scratch.searcher().store
    }

    #[inline(always)]
    pub(super) fn open(&mut self) -> &mut OpenList<PathCost<P>> {
        &mut self.scratch.searcher_mut().open
    }

    #[inline(always)]
    pub(super) fn open_len(&self) -> usize {
        self.scratch.searcher().open.len()
    }

    /// See [`Node::close`].
    #[inline(always)]
    pub(super) fn close(&mut self, id: Id) -> bool {
        self.scratch.searcher_mut().nodes[id as usize].close()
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
    pub(crate) fn g(&self, id: Id) -> PathCost<P> {
        self.nodes()[id as usize].g
    }

    pub(crate) fn find(&self, state: &P::State) -> Option<Id> {
        self.store().find(self.nodes(), state)
    }

    /// Whether some state may have only paths whose cost overflows.
    pub(super) fn has_missed_a_state(&self) -> bool {
        let overflowed = self.faults.overflowed.as_ref();
        overflowed.is_none_or(|states| states.iter().any(|state| self.find(state).is_none()))
    }

    /// The id of a state that has left the open list.
    pub(crate) fn find_closed(&self, state: &P::State) -> Option<Id> {
        self.find(state).filter(|&id| self.nodes()[id as usize].is_closed())
    }

    #[inline(always)]
    pub(super) fn is_dominated(&mut self, id: Id) -> bool {
        let node = &self.scratch.searcher().nodes[id as usize];
        self.heuristic.is_dominated(&node.state, node.g)
    }

    /// Whether the tables have left the cache.
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.nodes().len() >= self.store().large_from()
    }

    /// The path from a start to `id`.
    pub(crate) fn path_to(&self, id: Id) -> Path<P::State> {
        let (nodes, mut states, mut next) = (self.nodes(), Vec::with_capacity(16), Some(id));
        // A wrong `Cost` could link parents in a ring, which must not take all memory.
        while let Some(id) = next.filter(|_| states.len() < nodes.len()) {
            states.push(nodes[id as usize].state.clone());
            next = nodes[id as usize].parent();
        }
        states.reverse();
        Path(states)
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, successors: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.room < successors { self.make_room(successors, meter) } else { Ok(()) }
    }

    #[inline(never)]
    fn make_room(&mut self, successors: usize, meter: &mut Meter) -> Result<(), Reason> {
        let Searcher { store, nodes, open, .. } = self.scratch.searcher_mut();
        let index = |nodes: &[_], meter: &mut Meter| store.reserve(nodes, successors, meter);
        let in_store = meter.reserve_indexed(nodes, successors, index)?;
        self.room = in_store.min(open.reserve(successors, meter)?);
        Ok(())
    }

    /// Opens the successor's node if it is new or its g is lower. There must be room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax(&mut self, successor: Successor<impl Candidate<P::State>, PathCost<P>>) {
        let Successor { place, state, mut g, parent } = successor;
        let Searcher { store, nodes, open, .. } = self.scratch.searcher_mut();
        let id = if let Some(id) = store.intern(nodes, place, state.borrow()) {
            let node = &mut nodes[id as usize];
            if g < node.g && (O::OPTIMAL || !node.is_closed()) {
                node.reopen(g, parent);
            } else if self.order.requeues() && !node.is_closed() {
                g = node.g;
            } else {
                return;
            }
            id
        } else {
            nodes.push(Node::open(state.keep(), g, parent));
            nodes.len() as Id - 1
        };
        self.room -= 1;

        let mut h = Cost::ZERO;
        if self.order.is_informed() {
            let node = &mut nodes[id as usize];
            h = match checked_estimate(self.heuristic.estimate(&node.state)) {
                Ok(Some(h)) => h,
                dead_end => {
                    self.faults.invalid = self.faults.invalid.or(dead_end.err());
                    node.close();
                    return;
                }
            };
            if self.closest.is_none_or(|(_, least)| h < least) {
                if self.closest.is_none() {
                    open.break_ties_below(h);
                }
                self.closest = Some((id, h));
            }
        }
        let key = self.order.key(g, h);
        let at_least = match (O::OPTIMAL, self.prunes_by_f) {
            (true, _) => key,
            (false, true) => g.checked_add(h),
            (false, false) => Some(g),
        };
        match key.zip(at_least) {
            Some((key, at_least)) if self.max_cost.is_none_or(|max| at_least <= max) => {
                open.push(key, h, id);
            }
            // A node that is kept out of the open list stays open, which tells it from a dead end.
            cut => {
                cold_path();
                self.has_cut = true;
                if let Some((_, at_least)) = cut {
                    keep_least(&mut self.least_cut, at_least);
                }
            }
        }
    }
}
