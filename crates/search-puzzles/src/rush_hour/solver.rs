//! Solving many boards in the same tables.

use std::cell::Cell;

use search_core::solver::{Methods, Named, Strategy, Unfit};
use search_core::{Query, Searcher};
use thread_local::ThreadLocal;

use super::{RushHour, Slide};
use crate::{Answer, Plan, VALID_COSTS};

/// Boxed, to be cheap to move and off the cache lines of another thread's.
type Tables = Box<Searcher<u64, u32>>;

/// Solves boards. The fastest algorithm is BFS. Keep one solver for many boards.
#[derive(Default)]
pub struct Solver {
    /// Each is taken out while in use, so that a watcher may call this solver too.
    searchers: ThreadLocal<Cell<Option<Tables>>>,
}

impl Solver {
    /// What it offers. The goal is no single board, which rules out bidirectional search, and
    /// IDA* would try every order of the same slides. The heuristic `best` counts the red car and
    /// the vehicles in its way, and `manhattan` the red car alone.
    pub const METHODS: Methods = {
        use Strategy::{AStar, Bfs, Dfs, Dijkstra, Greedy};
        let heuristics = &["best", "manhattan", "none"];
        Methods { strategies: &[Bfs, AStar, Dijkstra, Greedy, Dfs], heuristics }
    };

    /// The heuristic of this `name` for `board`. Any other name gives h = 0.
    pub fn heuristic<'b>(
        board: &'b RushHour,
        name: Option<&str>,
    ) -> impl Fn(&u64) -> u32 + Copy + use<'b> {
        let highest = match name {
            Some("best") => u32::MAX,
            Some("manhattan") => 1,
            _ => 0,
        };
        move |&state| board.blockers(state).min(highest)
    }

    /// The fewest moves that free the red car, if the plan's strategy is exact.
    ///
    /// # Errors
    /// If the plan asks for what is not among the [`METHODS`](Self::METHODS).
    pub fn solve(&self, board: &RushHour, mut plan: Plan) -> Result<Answer<Slide>, Unfit> {
        let method = plan.method(&Self::METHODS)?;
        let kept = self.searchers.get_or_default();
        let mut searcher = kept.take().filter(|_| !plan.from_scratch).unwrap_or_default();
        let query = Query::new(board, board.start()).goal(board.is_solved()).using(&mut *searcher);
        let query = query.heuristic(Self::heuristic(board, method.heuristic));
        let search = query.keep_path(plan.keep_path).search(method.strategy)?;
        let view = Named("boards", |&state: &u64| board.draw(state).replace('\n', "/"));
        let answer = plan.run(search, &view).expect(VALID_COSTS);
        kept.set(Some(searcher));
        Ok(answer.map_route(|path| path.moves(board)))
    }
}
