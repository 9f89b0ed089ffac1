//! A way through a level, move by move.

use std::iter;

use super::{Level, Move, Place, State};

/// The moves of a player, from the start on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    pub(crate) start: Place,
    pub(crate) moves: Vec<Move>,
}

impl Walk {
    /// Its moves.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The start, and then the place that each move ends in.
    pub fn places(&self) -> impl Iterator<Item = Place> + Clone {
        iter::once(self.start).chain(self.moves.iter().map(|step| step.to))
    }

    /// The first state, and then the state after each move.
    pub(crate) fn states(&self, level: &Level) -> impl Iterator<Item = State> {
        let mut moves = self.moves.iter();
        iter::successors(level.start(), move |state| level.make(*moves.next()?, state))
    }
}

impl Level {
    /// The state after `step`, or `None` if the player cannot make it.
    #[inline]
    pub(crate) fn make(&self, step: Move, state: &State) -> Option<State> {
        Some(State { place: step.to, facts: self.after(step.passage, step.to, &state.facts)? })
    }
}
