//! For keys with many copies: a walk that finds all that it needs without a detour.
//!
//! Such a walk is as short as the way to an exit with every door open, so none is shorter. A* would
//! find it too, but among equals it hurries toward the exit, and leaves no room for the keys.

use search_core::{Query, StateSpace, Unit};

use super::{
    Answer,
    job::Job,
    space::{Floor, Stance, Stride, Terrain, Walkers},
};

/// What a missing key adds to a state's rank. Distances are cut off below it, so keys come first.
const A_KEY: u32 = 1 << 25;

/// The steps that lead one nearer to an exit.
struct Onward<'w, S> {
    walkers: Walkers<'w, Floor<'w>, S>,
    to_exit: &'w [u32],
}

impl<S: Stance> StateSpace for Onward<'_, S> {
    type State = S;
    type Move = Stride;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(Stride, S, Unit)) {
        let here = self.to_exit[state.spot(0).index()];
        self.walkers.successors(state, |stride, next, Unit| {
            if self.to_exit[stride.to.index()] < here {
                emit(stride, next, Unit);
            }
        });
    }
}

/// Looks for such a walk for `allowance` expansions: with the most keys first, and among those
/// with the most way left in which to find the rest.
pub(super) fn without_detour<S: Stance>(
    floor: &Floor,
    to_exit: &[u32],
    allowance: usize,
    job: &mut Job,
) -> Option<Answer> {
    let space = Onward { walkers: Walkers::<_, S>::new(floor)?, to_exit };
    let (start, all_keys) = (space.walkers.start(), floor.maze().all_keys());
    let rank = |state: &S| {
        let [whole, left] = [start, *state].map(|state| to_exit[state.spot(0).index()]);
        let missing = (all_keys - state.keys()).len() as u32;
        missing * A_KEY + if missing == 0 { left } else { whole - left }.min(A_KEY - 1)
    };
    let query = Query::new(&space, start).goal(|state| space.walkers.is_goal(state));
    let search = query.heuristic(rank).keep_path(job.plan.keep_path).greedy();
    let answer = job.run(floor, search.boxed(), allowance as u64).ok()?;
    Some(job.plan.found(answer.cost()?, true, answer.route))
}
