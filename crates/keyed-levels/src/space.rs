//! The plain state space of a level, with no reduction, and the searches that every space shares.

use search_core::{BoxedSearch, Heuristic, Query, StateSpace, Unit, solver::Strategy};

use crate::{Level, Move, State};

/// Every state of the level. Start from [`Level::start`]. A goal has no successors.
impl StateSpace for Level {
    type State = State;
    type Move = Move;
    type Cost = u64;

    #[inline]
    fn successors(&self, state: &State, mut emit: impl FnMut(Move, State, u64)) {
        if !self.is_goal(state) {
            self.moves(state.place, |step| {
                if let Some(next) = self.make(step, state) {
                    emit(step, next, step.cost.into());
                }
            });
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}

/// The same states with every move counted as one, for breadth-first search.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a>(pub &'a Level);

impl StateSpace for Steps<'_> {
    type State = State;
    type Move = Move;
    type Cost = Unit;

    #[inline]
    fn successors(&self, state: &State, mut emit: impl FnMut(Move, State, Unit)) {
        self.0.successors(state, |step, next, _| emit(step, next, Unit));
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}

/// Calls its second argument with each successor of the first, and the cost of getting there.
pub(crate) type Successors<'a> = &'a dyn Fn(&State, &mut dyn FnMut(State, u64));

/// Any space of a level's states. It hides which, so that the engine's loops are compiled once.
#[derive(Clone, Copy)]
pub(crate) struct AnySpace<'a> {
    pub(crate) successors: Successors<'a>,
    pub(crate) estimate: Option<Estimate<'a>>,
}

impl StateSpace for AnySpace<'_> {
    type State = State;
    type Move = ();
    type Cost = u64;

    fn successors(&self, state: &State, mut emit: impl FnMut((), State, u64)) {
        (self.successors)(state, &mut |next, cost| emit((), next, cost));
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}

/// A lower bound on the cost from a state, or `None` if no goal can be reached.
#[derive(Clone, Copy)]
pub(crate) struct Estimate<'a>(pub(crate) &'a dyn Fn(&State) -> Option<u64>);

impl Heuristic<AnySpace<'_>> for Estimate<'_> {
    fn estimate(&mut self, state: &State) -> Option<u64> {
        self.0(state)
    }
}

impl<'a> AnySpace<'a> {
    /// The search by `strategy`. Without an estimate, A* is Dijkstra's algorithm.
    pub(crate) fn search(
        self,
        start: State,
        is_goal: &'a mut dyn FnMut(&State) -> bool,
        strategy: Strategy,
        keep_path: bool,
    ) -> BoxedSearch<'a, State, u64> {
        let query = Query::new(self, start).goal(is_goal).keep_path(keep_path);
        let query = query.guided_by(self.estimate);
        match strategy {
            Strategy::Dfs => query.dfs().boxed(),
            Strategy::Greedy => query.greedy().boxed(),
            Strategy::WeightedAStar(weight) => query.weighted_astar(weight).boxed(),
            _ => query.astar().boxed(),
        }
    }
}
