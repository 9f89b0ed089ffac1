//! Solving many boards in the same tables.

use std::cell::Cell;

use search_core::{Query, Searcher};
use thread_local::ThreadLocal;

use super::{RushHour, Slide};
use crate::{Algorithm, Answer, Guide, Plan, Unfit, plan::Moves};

/// Boxed, to be cheap to move and off the cache lines of another thread's.
type Tables = Box<Searcher<u64, u32>>;

/// Solves boards. The fastest algorithm is BFS. Keep one solver for many boards.
#[derive(Default)]
pub struct Solver {
    /// Each is taken out while in use, so that a watcher may call this solver too.
    searchers: ThreadLocal<Cell<Option<Tables>>>,
}

impl Solver {
    /// The fewest moves that free the red car, if the plan's algorithm is exact.
    ///
    /// # Errors
    /// For bidirectional search, since the goal is no single board, and for IDA*, which would
    /// try every order of the same slides.
    pub fn solve(&self, board: &RushHour, mut plan: Plan) -> Result<Answer<Slide>, Unfit> {
        let highest = match plan.guide {
            Guide::Best => u32::MAX,
            Guide::Manhattan => 1,
            Guide::None => 0,
        };
        let shelf = self.searchers.get_or_default();
        let mut searcher = shelf.take().unwrap_or_default();
        let query = Query::new(board, board.start()).goal(board.is_solved()).using(&mut *searcher);
        let outcome = match plan.algorithm.unwrap_or(Algorithm::Bfs) {
            Algorithm::Bfs => plan.run(query.bfs(), Moves),
            Algorithm::Dijkstra => plan.run(query.dijkstra(), Moves),
            Algorithm::Dfs => plan.run(query.dfs(), Moves),
            unfit @ (Algorithm::Bidirectional | Algorithm::IdaStar) => {
                return Err(Unfit(unfit));
            }
            informed => {
                let query = query.heuristic(|&state| board.blockers(state).min(highest));
                plan.run_best_first(informed, query, Moves)
            }
        };
        shelf.set(Some(searcher));
        Ok(Answer::counted(outcome, "boards", board))
    }
}
