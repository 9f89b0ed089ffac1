//! Two best-first searches that grow toward each other.

use super::{Advanced, Algorithm, BestFirst, Inspection, Work, order::Cheapest};
use crate::{
    Blind, Cost, NoGoal, Observer, Path, PathCost, Reason, Scratch, Solution, StateSpace, StepCost,
    Verdict, query::Problem, store::Id,
};

type Half<P, M> = BestFirst<P, NoGoal, Blind, M, Cheapest>;

/// A state that both halves know, by its id in each.
#[derive(Clone, Copy)]
struct Meeting<C> {
    cost: C,
    forward: Id,
    backward: Id,
}

/// Bidirectional search. See [`Query::bidirectional`](crate::Query::bidirectional).
///
/// Each half is Dijkstra's algorithm, and the one with the shorter open list goes next.
///
/// Of two neighbours on a shortest path, one expanded by each half, the later one is already known
/// to the other half. So it is enough to look for a meeting at each expansion, and a path that was
/// not met costs at least the sum of the two halves' least g.
///
/// Where all steps cost one, a node's first g is final. A meeting is then looked for when a
/// node is generated, and a path that was not met costs one step more than that sum. The halves
/// take turns by whole layers, so the first meeting ends the search.
pub struct Bidirectional<P: StateSpace, M, R: StateSpace, N> {
    forward: Half<P, M>,
    backward: Half<R, N>,
    best: Option<Meeting<PathCost<P>>>,
    /// Whether the next expansion is the forward half's, once that is decided.
    turn: Option<bool>,
    /// For unit steps: the half and the g of the last expansion, and how many nodes of each half have
    /// been looked up in the other.
    layer: Option<(bool, PathCost<P>)>,
    looked_up: (usize, usize),
    lower_bound: PathCost<P>,
}

impl<P, M, R, N> Bidirectional<P, M, R, N>
where
    P: StateSpace,
    M: Scratch<P>,
    R: StateSpace<State = P::State, Cost = P::Cost>,
    N: Scratch<R>,
{
    pub(crate) fn new(forward: Problem<P>, ahead: M, backward: Problem<R>, behind: N) -> Self {
        let backward = Problem { max_cost: forward.max_cost, ..backward };
        Self {
            forward: Half::new(forward, NoGoal, Blind, ahead, Cheapest).unbatched(),
            backward: Half::new(backward, NoGoal, Blind, behind, Cheapest).unbatched(),
            best: None,
            turn: None,
            layer: None,
            looked_up: (0, 0),
            lower_bound: Cost::ZERO,
        }
    }

    fn meet(&mut self, forward: Option<Id>, backward: Option<Id>) {
        if let Some((forward, backward)) = forward.zip(backward)
            && let Some(cost) =
                self.forward.graph.g(forward).checked_add(self.backward.graph.g(backward))
            && self.forward.problem.allows(cost)
            && self.best.is_none_or(|best| cost < best.cost)
        {
            self.best = Some(Meeting { cost, forward, backward });
        }
    }

    /// Looks for the forward half's node `id` in the backward half.
    fn meet_forward(&mut self, id: Id) {
        self.meet(Some(id), self.backward.graph.find(self.forward.graph.state(id)));
    }

    fn meet_backward(&mut self, id: Id) {
        self.meet(self.forward.graph.find(self.backward.graph.state(id)), Some(id));
    }

    fn found(&self, meeting: Meeting<PathCost<P>>) -> Verdict<P::State, PathCost<P>> {
        let path = self.forward.problem.path(|| {
            let mut path = self.forward.graph.path_to(meeting.forward);
            path.0.extend(self.backward.graph.path_to(meeting.backward).into_iter().rev().skip(1));
            path
        });
        Verdict::Found(Solution { cost: meeting.cost, optimal: true, path })
    }
}

impl<P, M, R, N> Algorithm for Bidirectional<P, M, R, N>
where
    P: StateSpace,
    M: Scratch<P>,
    R: StateSpace<State = P::State, Cost = P::Cost>,
    N: Scratch<R>,
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        loop {
            let next = (self.forward.peek(work)?, self.backward.peek(work)?);
            if P::Cost::IS_UNIT {
                let stored = (self.forward.graph.nodes().len(), self.backward.graph.nodes().len());
                (self.looked_up.0..stored.0).for_each(|id| self.meet_forward(id as Id));
                (self.looked_up.1..stored.1).for_each(|id| self.meet_backward(id as Id));
                self.looked_up = stored;
            }
            let (Some(ahead), Some(behind)) = next else {
                // One half has seen all that it may, the other's starts among it.
                if let Some(best) = self.best {
                    return Ok(Some(self.found(best)));
                }
                if next.0.is_none() {
                    self.forward.exhausted()
                } else {
                    self.backward.exhausted()
                }?;
                return Ok(Some(Verdict::NoPath));
            };
            let waiting = (self.forward.open_len(), self.backward.open_len());
            work.stats.peak_frontier = work.stats.peak_frontier.max(waiting.0 + waiting.1);
            let g = (self.forward.graph.g(ahead), self.backward.graph.g(behind));
            let g_of = |is_forward| if is_forward { g.0 } else { g.1 };
            let unfinished = self.layer.filter(|&(half, layer)| g_of(half) == layer);
            let next_half = unfinished.map_or(waiting.0 <= waiting.1, |(half, _)| half);
            let go_forward = *self.turn.get_or_insert(next_half);
            let mut unmet = g.0.checked_add(g.1);
            if P::Cost::IS_UNIT {
                self.layer = Some((go_forward, g_of(go_forward)));
                unmet = unmet.and_then(|sum| sum.checked_add(Cost::from_integer(1)?));
            } else if go_forward {
                self.meet_forward(ahead);
            } else {
                self.meet_backward(behind);
            }
            if let Some(best) =
                self.best.filter(|best| unmet.is_none_or(|unmet| best.cost <= unmet))
            {
                return Ok(Some(self.found(best)));
            }
            // A dearer meeting than the limit allows was dropped, so the bound stops at the limit.
            if let Some(unmet) = unmet {
                if let Some(max) = self.forward.problem.max_cost.filter(|&max| unmet > max) {
                    self.lower_bound = max;
                    return Err(Reason::Cost.into());
                }
                self.lower_bound = unmet;
            }
            if work.stats.expanded >= until {
                return Ok(None);
            }
            if go_forward {
                self.forward.expand(ahead, work, observer)?;
            } else {
                self.backward.expand(behind, work, observer)?;
            }
            self.turn = None;
        }
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.lower_bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        self.forward.closest()
    }

    fn inspect(&mut self, _: &P::State) -> Inspection<PathCost<P>> {
        Inspection::blind(self.forward.open_len() + self.backward.open_len())
    }

    fn inherited_bytes(&self) -> usize {
        self.forward.inherited_bytes() + self.backward.inherited_bytes()
    }
}
