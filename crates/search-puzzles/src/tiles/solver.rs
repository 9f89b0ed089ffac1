//! Solving boards of any size, with the tables that they repay.

use search_core::{Heuristic, Query, StateSpace, Unit};

use super::{Board, Goal, Slide, Tiles, Word, databases::Databases};
use crate::{Algorithm, Answer, Guide, Plan, Verdict, investment::Investment, plan::Moves};

/// Partitions from weak to strong, each with the expansions that take as long as its tables.
type Ladder = &'static [(&'static str, u64)];

const EIGHT: Ladder = &[(".aa aab bbb", 100_000)];
const FIFTEEN: Ladder = &[(".abb aabb ccdd ccdd", 400_000), (".abb aabb ccbb cccc", 16_000_000)];
const TWENTY_FOUR: Ladder = &[
    (".aabb aaebb eeeff ccfdd ccfdd", 3_000_000),
    (".aabb aabbb ccedd ccedd ceeed", 20_000_000),
    (".aabb aaabb ccabb ccddd ccddd", 400_000_000),
];

/// Solves boards of every size, by any [`Algorithm`]. The fastest is IDA*.
///
/// Under [`Guide::Best`] it starts with the Manhattan distance, and builds ever larger pattern
/// databases as its boards prove hard enough to repay them. Keep one solver for many boards.
pub struct Solver {
    eight: OneSize<3, u64, 2>,
    fifteen: OneSize<4, u64, 4>,
    twenty_four: OneSize<5, u128, 6>,
}

impl Solver {
    /// A solver that brings boards to `goal`. It builds nothing yet.
    pub fn new(goal: Goal) -> Self {
        Self {
            eight: OneSize::new(goal, EIGHT),
            fifteen: OneSize::new(goal, FIFTEEN),
            twenty_four: OneSize::new(goal, TWENTY_FOUR),
        }
    }

    /// The fewest moves that solve `board`, if the plan's algorithm is exact.
    pub fn solve(&self, board: &Board, mut plan: Plan) -> Answer<Slide> {
        match board.side() {
            3 => self.eight.solve(board, &mut plan),
            4 => self.fifteen.solve(board, &mut plan),
            _ => self.twenty_four.solve(board, &mut plan),
        }
    }
}

struct OneSize<const SIDE: usize, W, const PARTS: usize> {
    goal: Goal,
    puzzle: Tiles<SIDE, W>,
    ladder: Ladder,
    rungs: Vec<Investment<Databases<SIDE, W, PARTS>>>,
}

impl<const SIDE: usize, W: Word, const PARTS: usize> OneSize<SIDE, W, PARTS> {
    fn new(goal: Goal, ladder: Ladder) -> Self {
        let rungs = ladder.iter().map(|_| Investment::default()).collect();
        Self { goal, puzzle: Tiles::new(goal), ladder, rungs }
    }

    fn solve(&self, board: &Board, plan: &mut Plan) -> Answer<Slide> {
        if !board.can_reach(self.goal) {
            return Answer::at_once(Verdict::NoPath);
        }
        let (puzzle, start) = (self.puzzle, Tiles::<SIDE, W>::pack(board));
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
            let outcome = run_informed(plan, query.guided_by(puzzle.manhattan()));
            return Answer::counted(outcome, "boards", &puzzle);
        };
        let (partition, price) = self.ladder[top];
        let threads = plan.threads;
        let build = |limits: &_| Databases::build(self.goal, partition, limits, threads);
        self.rungs[top].solve(price, plan, build, |databases, plan| {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_partition_has_each_tile_in_a_pattern_that_fits() {
        for (side, parts, ladder) in [(3, 2, EIGHT), (4, 4, FIFTEEN), (5, 6, TWENTY_FOUR)] {
            for (partition, _) in ladder {
                assert!(
                    partition.starts_with('.') && partition.split(' ').all(|row| row.len() == side)
                );
                let sizes = ('a'..).take(parts).map(|letter| partition.matches(letter).count());
                let sizes: Vec<_> = sizes.take_while(|size| (1..=6).contains(size)).collect();
                assert_eq!(sizes.iter().sum::<usize>(), side * side - 1, "{partition}");
            }
        }
    }
}
