//! The plain state space of a level, with no reduction.

use search_core::{StateSpace, Unit};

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
