//! Sliding tiles, in the format `tiles`.

use std::io::BufReader;
use std::sync::Arc;

use search_core::{Query, Reason};
use search_puzzles::tiles::{self, Eight, Fifteen, Goal, Slide, Solver, Tiles, TwentyFour, Word};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::classic;
use crate::answer::{Answer, Board};
use crate::breadth::{self, Breadth, Census, Moves};
use crate::failure::Failure;
use crate::puzzle::{Case, Puzzle, Run};
use crate::strategy::{Algorithm, Heuristic, Strategy};

pub(super) static TILES: Puzzle = Puzzle {
    format: "tiles",
    about: "Sliding tiles: 9, 16 or 25 numbers with 0 for the blank; needs --goal",
    extension: None,
    goals: &["blank-first", "blank-last"],
    has_legend: false,
    algorithms: {
        use Algorithm::{Astar, Bfs, Bidirectional, Dfs, Dijkstra, Greedy, Idastar};
        &[Idastar, Astar, Bidirectional, Bfs, Dijkstra, Greedy, Dfs]
    },
    heuristics: &[Heuristic::Best, Heuristic::Manhattan, Heuristic::None],
    read: |source, args| {
        let goal = match args.goal.as_deref() {
            Some("blank-first") => Goal::BlankFirst,
            Some(_) => Goal::BlankLast,
            None => {
                return Err(Failure::usage("tiles need --goal, since two goals are in common use")
                    .help("add --goal blank-last for 1 2 3 ... 0, or --goal blank-first for 0 1 2 ..."));
            }
        };
        let solver = Arc::new(Solver::new(goal));
        Ok(Box::new(tiles::read(BufReader::new(source.text)).map(move |board| {
            Ok(Box::new(Shuffle { board: board?, goal, solver: Arc::clone(&solver) }) as _)
        })))
    },
};

struct Shuffle {
    board: tiles::Board,
    goal: Goal,
    solver: Arc<Solver>,
}

impl Shuffle {
    /// Plays moves from the start, and gives the board after each.
    fn player(&self) -> impl FnMut(&Slide) -> Option<Board> {
        let mut tiles = self.board.tiles().to_vec();
        move |slide| {
            tiles.swap(slide.from.into(), slide.to.into());
            Some(picture(&tiles))
        }
    }

    /// Breadth-first search on the run's threads and in its cluster.
    fn bfs<const SIDE: usize, W>(&self, puzzle: Tiles<SIDE, W>, run: &mut Run) -> Answer
    where
        W: Word + Serialize + DeserializeOwned,
    {
        let query =
            Query::new(puzzle, Tiles::<SIDE, W>::pack(&self.board)).goal(puzzle.is_solved());
        Answer::new(run.bfs(query, Moves::Reversible), "boards", |path| {
            classic::steps(run.keep, &path.moves(&puzzle), self.player())
        })
    }
}

fn picture(tiles: &[u8]) -> Board {
    let name = |&tile: &u8| if tile == 0 { String::new() } else { tile.to_string() };
    Board { columns: tiles.len().isqrt(), cells: tiles.iter().map(name).collect(), red: None }
}

impl Case for Shuffle {
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer {
        if strategy.algorithm == Algorithm::Bfs && self.board.can_reach(self.goal) {
            return match self.board.side() {
                3 => self.bfs(Eight::new(self.goal), run),
                4 => self.bfs(Fifteen::new(self.goal), run),
                _ => self.bfs(TwentyFour::new(self.goal), run),
            };
        }
        let fresh = run.from_scratch.then(|| Solver::new(self.goal));
        let answer = classic::with_plan(strategy, run, classic::count, |plan| {
            fresh.as_ref().unwrap_or(&self.solver).solve(&self.board, plan)
        });
        classic::erase(answer, run.keep, self.player())
    }

    fn goal(&self) -> String {
        let place = if self.goal == Goal::BlankFirst { "first" } else { "last" };
        format!("slide the tiles into order, with the blank {place}")
    }

    fn breadth(&self) -> Option<&dyn Breadth> {
        Some(self)
    }

    fn board(&self) -> Option<Board> {
        Some(picture(self.board.tiles()))
    }
}

impl Breadth for Shuffle {
    fn fingerprint(&self) -> u64 {
        breadth::fingerprint((self.board, self.goal))
    }

    fn explore(&self, census: Census) -> Result<(), Reason> {
        let Self { board, goal, .. } = self;
        match board.side() {
            3 => census.count(Eight::new(*goal), Eight::pack(board), Moves::Reversible),
            4 => census.count(Fifteen::new(*goal), Fifteen::pack(board), Moves::Reversible),
            _ => census.count(TwentyFour::new(*goal), TwentyFour::pack(board), Moves::Reversible),
        }
    }
}
