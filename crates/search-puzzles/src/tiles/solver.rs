//! Solving boards of any shape, with the tables that they repay.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use search_core::{Heuristic, Query, StateSpace, Unit};

use super::{
    Board, Goal, Manhattan, Shape, Slide, Tiles, Word, databases::Databases, partition::Partition,
};
use crate::{Algorithm, Answer, Guide, Plan, Verdict, investment::Investment, plan::Moves};

/// Solves boards of every shape, by any [`Algorithm`]. The fastest is IDA*.
///
/// Under [`Guide::Best`] it starts with the Manhattan distance, and builds ever larger pattern
/// databases as its boards prove hard enough to repay them. Keep one solver for many boards.
pub struct Solver {
    goal: Goal,
    small: ByShape<u64, 4>,
    large: ByShape<u128, 6>,
}

type ByShape<W, const PARTS: usize> = Mutex<HashMap<Shape, Arc<OneShape<W, PARTS>>>>;

impl Solver {
    /// A solver that brings boards to `goal`. It builds nothing yet.
    pub fn new(goal: Goal) -> Self {
        Self { goal, small: Mutex::default(), large: Mutex::default() }
    }

    /// The fewest moves that solve `board`, if the plan's algorithm is exact.
    pub fn solve(&self, board: &Board, mut plan: Plan) -> Answer<Slide> {
        if !board.can_reach(self.goal) {
            Answer::at_once(Verdict::NoPath)
        } else if board.shape().cells() <= u64::CELLS {
            self.for_shape(board.shape(), &self.small).solve(board, &mut plan)
        } else {
            self.for_shape(board.shape(), &self.large).solve(board, &mut plan)
        }
    }

    fn for_shape<W: Word, const PARTS: usize>(
        &self,
        shape: Shape,
        known: &ByShape<W, PARTS>,
    ) -> Arc<OneShape<W, PARTS>> {
        let new = || Arc::new(OneShape::new(&self.goal.board(shape).expect("it can be reached")));
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry(shape).or_insert_with(new))
    }
}

/// What the boards of one shape share. Their partitions have at most `PARTS` patterns.
struct OneShape<W, const PARTS: usize> {
    puzzle: Tiles<W>,
    manhattan: Manhattan<W>,
    /// From weak to strong.
    rungs: Vec<(Partition, Investment<Databases<W, PARTS>>)>,
}

impl<W: Word, const PARTS: usize> OneShape<W, PARTS> {
    fn new(goal: &Board) -> Self {
        let puzzle = Tiles::towards(goal);
        let rungs = Partition::all(goal).into_iter().map(|rung| (rung, Investment::default()));
        Self { puzzle, manhattan: puzzle.manhattan(), rungs: rungs.collect() }
    }

    fn solve(&self, board: &Board, plan: &mut Plan) -> Answer<Slide> {
        let (puzzle, start) = (self.puzzle, self.puzzle.state(board));
        let query = Query::new(puzzle, start).goal(puzzle.is_solved());
        let outcome = match (plan.algorithm, plan.guide) {
            (Some(Algorithm::Bfs), _) => plan.run(query.bfs(), Moves),
            (Some(Algorithm::Dijkstra), _) => plan.run(query.dijkstra(), Moves),
            (Some(Algorithm::Dfs), _) => plan.run(query.dfs(), Moves),
            (Some(Algorithm::Bidirectional), _) => {
                let backward = Query::new(puzzle, puzzle.solved());
                plan.run(Query::new(puzzle, start).bidirectional(backward), Moves)
            }
            (_, Guide::None) => run_informed(plan, query),
            (_, Guide::Manhattan) => return self.climb(0, start, plan),
            (_, Guide::Best) => return self.climb(self.rungs.len(), start, plan),
        };
        Answer::counted(outcome, "boards", &puzzle)
    }

    /// Solves with the best of the lowest `rungs` that is repaid, or else by Manhattan distance.
    fn climb(&self, rungs: usize, start: W, plan: &mut Plan) -> Answer<Slide> {
        let (puzzle, solved) = (self.puzzle, self.puzzle.solved());
        let Some(top) = rungs.checked_sub(1) else {
            let query = Query::new(puzzle, start).goal(puzzle.is_solved());
            let outcome = run_informed(plan, query.guided_by(self.manhattan.clone()));
            return Answer::counted(outcome, "boards", &puzzle);
        };
        let (partition, investment) = &self.rungs[top];
        let threads = plan.threads;
        let build = |limits: &_| Databases::build(puzzle, partition, limits, threads);
        investment.solve(partition.price(puzzle.shape()), plan, build, |databases, plan| {
            let Some(databases) = databases else { return self.climb(top, start, plan) };
            let query = Query::new(databases, databases.track(start));
            let query =
                query.goal(|state| state.board == solved).heuristic(|state| state.estimate());
            Answer::counted(run_informed(plan, query), "patterns", databases)
        })
    }
}

fn run_informed<P, G, H>(
    plan: &mut Plan,
    query: Query<P, G, H>,
) -> search_core::Outcome<P::State, u32>
where
    P: StateSpace<Cost = Unit>,
    G: search_core::Goal<P::State>,
    H: Heuristic<P>,
{
    match plan.algorithm {
        None | Some(Algorithm::IdaStar) => plan.run(query.idastar(), Moves),
        Some(algorithm) => plan.run_best_first(algorithm, query, Moves),
    }
}
