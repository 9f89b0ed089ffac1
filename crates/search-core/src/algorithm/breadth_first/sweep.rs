//! The innermost loop of breadth-first search, for a store that is in the cache.

use std::hint::cold_path;

use super::{Front, Lineage, Pending, Work};
use crate::{Goal, Observer, StateSpace, Unit, query::Problem, store::Store};

/// What the loop seldom touches. The rest comes as separate arguments, which tells the compiler
/// that they may live in registers.
pub(super) struct Sweep<'a, P: StateSpace> {
    pub(super) problem: &'a Problem<P>,
    pub(super) front: &'a mut Front,
    pub(super) lineage: &'a mut Lineage,
    pub(super) pending: &'a mut Pending<(u64, P::State, usize)>,
    pub(super) work: &'a mut Work,
}

impl<P: StateSpace<Cost = Unit>> Sweep<'_, P> {
    /// Expands states of `slots[..len]` into the rest, layer after layer, until a goal is met, the
    /// slots are full, `expansions` are done or batches may be due. It tells the new length.
    #[inline(never)]
    pub(super) fn run<T: Store<P::State>>(
        self,
        store: &mut T,
        slots: &mut [P::State],
        mut len: usize,
        expansions: usize,
        goal: &mut impl Goal<P::State>,
        observer: &mut impl Observer<P::State, u32>,
    ) -> usize {
        let Self { problem, front, lineage, pending, work: Work { stats, meter } } = self;
        let (first, keep_path) = (front.cursor, problem.keep_path);
        let deepest = problem.max_cost.unwrap_or(u32::MAX).min(u32::MAX - 1);
        let (mut parent, mut generated) = (first, 0);
        loop {
            let (mut stop, depth) = (front.layer_end.min(first + expansions), front.depth - 1);
            let mut generated_before = 0;
            while parent < stop {
                let (state, before) = (slots[parent].clone(), len);
                generated_before = generated;
                observer.expanded(&state, depth);
                problem.space.successors(
                    &state,
                    #[inline(always)]
                    |_, next, Unit| {
                        generated += 1;
                        let place = store.locate(&next);
                        if len >= slots.len() {
                            if front.found.is_none() {
                                pending.spill((place, next, parent), meter);
                            }
                            stop = 0;
                            return;
                        }
                        let mut is_new = store.mark(&slots[..len], place, &next);
                        // Where marking takes no branch, one on its result would be the main cost.
                        if is_new || T::MARKS_WITHOUT_BRANCHING {
                            if goal.is_goal(&next) {
                                cold_path();
                                front.found.get_or_insert(len);
                                (is_new, stop) = (true, 0);
                            }
                            slots[len] = next;
                            len += usize::from(is_new);
                        }
                    },
                );
                if keep_path {
                    lineage.record(before, len - before, parent);
                }
                parent += 1;
            }
            if pending.is_starved() {
                (parent, generated) = (parent - 1, generated_before);
            }
            if stop == 0 || parent == first + expansions || parent == len || front.depth > deepest {
                break;
            }
            stats.peak_frontier = stats.peak_frontier.max(len - parent);
            front.next_layer(parent, len);
            if slots.len() >= front.batches_from::<_, T>() {
                break;
            }
        }
        front.cursor = parent;
        stats.expanded += (parent - first) as u64;
        stats.generated += generated;
        len
    }
}
