//! Solving many boards in the same tables.

use std::cell::RefCell;

use search_core::{Query, Searcher};
use thread_local::ThreadLocal;

use super::{RushHour, Slide};
use crate::{Algorithm, Answer, Guide, Plan, Unfit, plan::Moves};

/// Solves boards. The fastest algorithm is BFS. Keep one solver for many boards.
#[derive(Default)]
pub struct Solver {
    /// Boxed, to keep each off the cache lines of the next.
    searchers: ThreadLocal<RefCell<Box<Searcher<u64, u32>>>>,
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
        let searcher = &mut **self.searchers.get_or_default().borrow_mut();
        let query = Query::new(board, board.start()).goal(board.is_solved()).using(searcher);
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
        Ok(Answer::counted(outcome, "boards", board))
    }
}
