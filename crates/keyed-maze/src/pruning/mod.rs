//! Rules by which A* skips states.

mod beam;
mod borrowing;
mod dominance;
mod partial_order;

use std::cell::RefCell;

pub(crate) use beam::Beam;
pub(crate) use borrowing::Robots;
pub(crate) use dominance::DominanceTable;
pub(crate) use partial_order::Reduced;
use search_core::{Heuristic, StateSpace, StepCost};

use crate::{heuristics::MazeHeuristic, space::MazeState};

/// A heuristic with the rules that prune one search.
pub(crate) struct Pruned<'h> {
    pub(crate) heuristic: &'h RefCell<MazeHeuristic>,
    pub(crate) dominance: Option<DominanceTable>,
    /// With a beam, the search is not exact.
    pub(crate) beam: Option<Beam>,
}

impl<P> Heuristic<P> for Pruned<'_>
where
    P: StateSpace<State: MazeState, Cost: StepCost<Total = u32>>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        self.heuristic.borrow_mut().estimate(state)
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, g: u32) -> bool {
        let (walkers, keys) = (state.walkers(), state.keys());
        self.beam.as_mut().is_some_and(|beam| !beam.admits(keys))
            || walkers.len() == 1
                && self
                    .dominance
                    .as_mut()
                    .is_some_and(|it| it.is_dominated(state.node(walkers.start), keys, g))
    }
}
