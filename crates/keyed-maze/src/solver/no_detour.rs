//! For keys with many copies: a walk that finds all that it needs without a detour.
//!
//! Such a walk is as short as the way to an exit with every door open, so none is shorter. A* would
//! find it too, but it breaks ties toward the exit, and so passes the keys by.

use search_core::{Query, StateSpace, Unit};

use super::job::{Attempt, Job};
use crate::{
    preprocess::AnyGraph,
    space::{CellGraph, MazeGraph, MazeState, Move, Team, Walkers},
};

/// What a missing key adds to a state's rank. Distances are cut off below it, so keys come first.
const A_KEY: u32 = 1 << 25;

/// The steps that lead one nearer to an exit.
struct Onward<'w> {
    walkers: Walkers<'w, CellGraph<'w>, Team>,
    to_exit: &'w [u32],
}

impl StateSpace for Onward<'_> {
    type State = Team;
    type Move = Move;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &Team, mut emit: impl FnMut(Move, Team, Unit)) {
        let here = self.to_exit[state.node(0).index()];
        self.walkers.successors(state, |step, next, Unit| {
            if self.to_exit[step.to.index()] < here {
                emit(step, next, Unit);
            }
        });
    }
}

/// Looks for such a walk for `budget` expansions: with the most keys first, and among those with
/// the most way left in which to find the rest.
pub(crate) fn without_detour(
    cells: &CellGraph,
    to_exit: &[u32],
    budget: u64,
    job: &mut Job,
) -> Attempt {
    let space = Onward { walkers: Walkers::new(cells).expect("a team fits any maze"), to_exit };
    let (start, all_keys) = (space.walkers.start(), cells.maze().all_keys());
    let rank = |state: &Team| {
        let [whole, left] = [start, *state].map(|state| to_exit[state.node(0).index()]);
        let missing = (all_keys - state.keys()).len() as u32;
        missing * A_KEY + if missing == 0 { left } else { whole - left }.min(A_KEY - 1)
    };
    let query = Query::new(&space, start).goal(|state| space.walkers.is_goal(state));
    let search = query.heuristic(rank).keep_path(job.plan.keep_path).greedy();
    let answer = job.run(AnyGraph::Cells(cells), &mut search.boxed(), budget)?;
    // That there is no such walk says nothing of other walks.
    Ok(answer.and_then(|answer| Some(job.plan.found(answer.cost()?, true, answer.route))))
}
