//! The inner loop of breadth-first search for small states. Successors are marked inside the space's
//! callback, and go straight into the arena's spare slots. Without such slots they join a batch.

use std::hint::cold_path;

use super::{Parents, Pending, Position, Work};
use crate::{Goal, Heuristic, Observer, StateSpace, Unit, query::Problem, store::Store};

/// The most padded successors whose marks fit a word.
const MOST_PADDED: usize = u64::BITS as usize;

/// What the loop seldom touches. The rest comes as separate arguments, which tells the compiler
/// that they may live in registers.
pub(super) struct Direct<'a, P: StateSpace, H> {
    pub(super) heuristic: &'a mut H,
    pub(super) problem: &'a Problem<P>,
    pub(super) at: &'a mut Position,
    pub(super) parents: &'a mut Parents,
    pub(super) pending: &'a mut Pending<(u64, P::State, usize)>,
    pub(super) batch: usize,
    pub(super) work: &'a mut Work,
}

impl<P: StateSpace<Cost = Unit>, H: Heuristic<P>> Direct<'_, P, H> {
    /// Expands states of `slots[..len]` into the rest, layer after layer, until a goal is met, the
    /// slots are full, `expansions` are done or batches may be due. It returns the new length.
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
        let Self {
            heuristic,
            problem,
            at,
            parents,
            pending,
            batch,
            work: Work { stats, meter, .. },
        } = self;
        let (first, keeps_parents) = (at.cursor, problem.keep_path || !T::IS_DENSE);
        let deepest = problem.max_cost.unwrap_or(u32::MAX).min(u32::MAX - 1);
        let (mut parent, mut generated, mut dominated) = (first, 0, 0);
        // An expansion that ran out of memory is repeated, and the observer has seen it.
        let repeated = if pending.begin() { usize::MAX } else { first };
        loop {
            let (mut stop, depth) = (at.layer_end.min(first + expansions), at.depth - 1);
            let (mut generated_before, mut pending_before) = (0, 0);
            while parent < stop {
                let (state, before) = (slots[parent].clone(), len);
                generated_before = generated;
                if !T::IS_DENSE {
                    pending_before = pending.len();
                }
                if parent != repeated {
                    if !goal.is_absent() && heuristic.is_dominated(&state, depth) {
                        (parent, dominated) = (parent + 1, dominated + 1);
                        continue;
                    }
                    observer.expanded(&state, depth);
                }
                if T::IS_DENSE
                    && let Some(padded) = problem.space.padded_successors(&state)
                    && let padded = padded.as_ref()
                    && padded.len() <= MOST_PADDED
                    && let Some(spare) = slots.get_mut(len..len + padded.len())
                    && !padded.iter().any(|next| goal.is_goal(next))
                {
                    len += mark_padded(store, padded, spare);
                    generated += padded.iter().filter(|&next| *next != state).count() as u64;
                } else {
                    problem.space.successors(
                        &state,
                        #[inline(always)]
                        |_, next, Unit| {
                            generated += 1;
                            let place = store.locate(&next);
                            if len >= slots.len() {
                                if T::IS_DENSE {
                                    cold_path();
                                }
                                store.prefetch(place);
                                if at.found.is_none() {
                                    pending.push((place, next, parent), meter);
                                }
                                if pending.len() >= batch || pending.has_overflowed() {
                                    stop = 0;
                                }
                                return;
                            }
                            let mut is_new = store.mark(&slots[..len], place, &next);
                            // Where marking takes no branch, one on its result would be the main cost.
                            if is_new || T::IS_DENSE {
                                if goal.is_goal(&next) {
                                    cold_path();
                                    at.found.get_or_insert(len);
                                    (is_new, stop) = (true, 0);
                                }
                                slots[len] = next;
                                len += usize::from(is_new);
                            }
                        },
                    );
                }
                if keeps_parents && batch == 1 {
                    parents.record(before, len - before, parent);
                }
                parent += 1;
            }
            if pending.end(pending_before).is_err() {
                (parent, generated) = (parent - 1, generated_before);
            }
            if stop == 0
                || !pending.is_empty()
                || parent == first + expansions
                || parent == len
                || at.depth > deepest
            {
                break;
            }
            stats.peak_frontier = stats.peak_frontier.max(len - parent);
            at.next_layer(parent, len);
            if batch > 1 || slots.len() >= at.batches_from(store) {
                break;
            }
        }
        at.cursor = parent;
        stats.expanded += (parent - first - dominated) as u64;
        stats.generated += generated;
        len
    }
}

/// Marks `successors` without a branch, copies the new ones to `spare`, and counts those.
#[inline(always)]
fn mark_padded<S: Clone>(store: &mut impl Store<S>, successors: &[S], spare: &mut [S]) -> usize {
    // Marks come first: a load waits for any earlier store whose address is still unknown.
    let (mut new, mut added) = (0, 0);
    for (index, next) in successors.iter().enumerate() {
        new |= u64::from(store.mark(&[], store.locate(next), next)) << index;
    }
    for (index, next) in successors.iter().enumerate() {
        spare[added] = next.clone();
        added += (new >> index & 1) as usize;
    }
    added
}
