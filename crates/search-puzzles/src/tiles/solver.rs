//! Solving boards of any shape, with the tables that they repay.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use search_core::solver::{Method, Methods, Named, Preprocessing, Strategy, Unfit};
use search_core::{BoxedSearch, Query};

use super::{
    Board, Goal, Manhattan, Shape, Slide, Tiles, Word,
    databases::{Databases, Tracked},
    partition::Partition,
};
use crate::{Answer, Plan, VALID_COSTS};

/// Solves boards of every shape. The fastest strategy is IDA*.
///
/// Under the heuristic `best` it starts with the Manhattan distance, and builds ever larger pattern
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

    /// What it offers.
    pub const METHODS: Methods = {
        use Strategy::{AStar, Bfs, Bidirectional, Dfs, Dijkstra, Greedy, IdaStar};
        let strategies = &[IdaStar, AStar, Bidirectional, Bfs, Dijkstra, Greedy, Dfs];
        Methods { strategies, heuristics: &["best", "manhattan", "none"] }
    };

    /// The fewest moves that solve `board`, if the plan's strategy is exact.
    ///
    /// # Panics
    /// If the plan asks for what is not among the [`METHODS`](Self::METHODS). [`Plan::method`]
    /// tells beforehand.
    pub fn solve(&self, board: &Board, mut plan: Plan) -> Answer<Slide> {
        let answer = plan.method(&Self::METHODS).and_then(|method| {
            if !board.can_reach(self.goal) {
                Ok(plan.no_path())
            } else if board.shape().cells() <= u64::CELLS {
                self.for_shape(board.shape(), &self.small).solve(board, method, &mut plan)
            } else {
                self.for_shape(board.shape(), &self.large).solve(board, method, &mut plan)
            }
        });
        answer.unwrap_or_else(|unfit| panic!("{unfit}"))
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
    partitions: Vec<(Partition, Preprocessing<Databases<W, PARTS>>)>,
}

type Solved = Result<Answer<Slide>, Unfit>;

impl<W: Word, const PARTS: usize> OneShape<W, PARTS> {
    fn new(goal: &Board) -> Self {
        let puzzle = Tiles::towards(goal);
        let partitions = Partition::all(goal).into_iter().map(|one| (one, Default::default()));
        Self { puzzle, manhattan: puzzle.manhattan(), partitions: partitions.collect() }
    }

    fn solve(&self, board: &Board, method: Method, plan: &mut Plan) -> Solved {
        let (puzzle, start) = (self.puzzle, self.puzzle.state(board));
        let query = Query::new(puzzle, start).keep_path(plan.keep_path);
        let search = match (method.strategy, method.heuristic) {
            (strategy, Some("best")) => {
                return self.by_databases(&self.partitions, start, strategy, plan);
            }
            (strategy, Some("manhattan")) => return self.by_databases(&[], start, strategy, plan),
            // Without a path, a search by layers holds only the last three.
            (Strategy::Bfs, _) if plan.is_parallel() || !plan.keep_path => {
                let search = query.goal(puzzle.is_solved()).layered().reversible(true);
                search.threads(plan.threads).search()
            }
            (Strategy::Bidirectional, _) => {
                query.bidirectional(Query::new(puzzle, puzzle.solved())).boxed()
            }
            (strategy, _) if strategy.is_informed() => {
                plan.informed(query.goal(puzzle.is_solved()), strategy)?
            }
            (strategy, _) => query.goal(puzzle.is_solved()).blind(strategy)?,
        };
        Ok(self.run(search, plan))
    }

    /// Solves with the strongest of `partitions` that is worth building, or by Manhattan distance.
    fn by_databases(
        &self,
        partitions: &[(Partition, Preprocessing<Databases<W, PARTS>>)],
        start: W,
        strategy: Strategy,
        plan: &mut Plan,
    ) -> Solved {
        let (puzzle, solved, threads) = (self.puzzle, self.puzzle.solved(), plan.threads);
        let Some(((partition, tables), weaker)) = partitions.split_last() else {
            let query = Query::new(puzzle, start).goal(puzzle.is_solved());
            let search = plan.informed(query.guided_by(self.manhattan.clone()), strategy)?;
            return Ok(self.run(search, plan));
        };
        let build = |limits: &_| Databases::build(puzzle, partition, limits, threads);
        tables.solve(partition.price(puzzle.shape()), plan, build, |databases, plan| {
            let Some(databases) = databases else {
                return self.by_databases(weaker, start, strategy, plan);
            };
            let query =
                Query::new(databases, databases.track(start, strategy == Strategy::IdaStar));
            let query =
                query.goal(|state| state.board == solved).heuristic(|state| state.estimate());
            let view = Named("patterns", |state: &Tracked<W, PARTS>| self.describe(state.board));
            let answer = plan.run(plan.informed(query, strategy)?, &view).expect(VALID_COSTS);
            Ok(answer.map_route(|path| path.moves(databases)))
        })
    }

    fn run(&self, search: BoxedSearch<W, u32>, plan: &mut Plan) -> Answer<Slide> {
        let view = Named("boards", |&state: &W| self.describe(state));
        plan.run(search, &view).expect(VALID_COSTS).map_route(|path| path.moves(&self.puzzle))
    }

    fn describe(&self, state: W) -> String {
        self.puzzle.board(state).to_string().replace('\n', " / ")
    }
}
