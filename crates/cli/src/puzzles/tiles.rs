//! Sliding tiles, in the format `tiles`.

use std::sync::Arc;

use search_core::{Query, Reason};
use search_puzzles::ReadError;
use search_puzzles::tiles::{self, Goal, Shape, Slide, Solver, Tiles, Word};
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
    about: "Sliding tiles: a rectangle of up to 25 numbers with 0 for the blank; needs --goal",
    extension: None,
    goals: &["blank-first", "blank-last", "snail", "BOARD"],
    has_legend: false,
    algorithms: {
        use Algorithm::{Astar, Bfs, Bidirectional, Dfs, Dijkstra, Greedy, Idastar};
        &[Idastar, Astar, Bidirectional, Bfs, Dijkstra, Greedy, Dfs]
    },
    heuristics: &[Heuristic::Best, Heuristic::Manhattan, Heuristic::None],
    read: |source, args| {
        let goal = goal(args.goal.as_deref())?;
        let solver = Arc::new(Solver::new(goal));
        Ok(Box::new(tiles::read_for(source.text, goal).map(move |board| {
            Ok(Box::new(Shuffle { board: board?, goal, solver: Arc::clone(&solver) }) as _)
        })))
    },
};

fn goal(option: Option<&str>) -> Result<Goal, Failure> {
    const HELP: &str = "add --goal blank-last for 1 2 3 ... 0, --goal blank-first for 0 1 2 ..., \
        --goal snail for a spiral, or a board as in --goal '1 2 3 8 0 4 7 6 5'";
    let missing = || Failure::usage("tiles need --goal, since several goals are in common use");
    option.ok_or_else(|| missing().help(HELP))?.parse().map_err(|error| match error {
        ReadError::Parse(error) => Failure::usage(format!("--goal is no board: {}", error.cause))
            .quoting(error.excerpt, error.span),
        other => other.into(),
    })
}

struct Shuffle {
    board: tiles::Board,
    goal: Goal,
    solver: Arc<Solver>,
}

impl Shuffle {
    fn solved(&self) -> tiles::Board {
        self.goal.board(self.board.shape()).expect("the reader holds boards to the goal's shape")
    }

    fn fits_u64(&self) -> bool {
        self.board.shape().cells() <= u64::CELLS
    }

    fn count<W: Word + Serialize + DeserializeOwned>(&self, census: Census) -> Result<(), Reason> {
        let puzzle = Tiles::<W>::towards(&self.solved());
        census.count(puzzle, puzzle.state(&self.board), Moves::Reversible)
    }

    /// Plays moves from the start, and gives the board after each.
    fn player(&self) -> impl FnMut(&Slide) -> Option<Board> {
        let mut tiles = self.board.tiles().to_vec();
        move |slide| {
            tiles.swap(slide.from.into(), slide.to.into());
            Some(picture(self.board.shape(), &tiles))
        }
    }

    /// Breadth-first search on the run's threads and in its cluster.
    fn bfs<W: Word + Serialize + DeserializeOwned>(&self, run: &mut Run) -> Answer {
        let puzzle = Tiles::<W>::towards(&self.solved());
        let query = Query::new(puzzle, puzzle.state(&self.board)).goal(puzzle.is_solved());
        Answer::new(run.bfs(query, Moves::Reversible), "boards", |path| {
            classic::steps(run.keep, &path.moves(&puzzle), self.player())
        })
    }
}

fn picture(shape: Shape, tiles: &[u8]) -> Board {
    let name = |&tile: &u8| if tile == 0 { String::new() } else { tile.to_string() };
    Board { columns: shape.columns(), cells: tiles.iter().map(name).collect(), red: None }
}

impl Case for Shuffle {
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer {
        if strategy.algorithm == Algorithm::Bfs && self.board.can_reach(self.goal) {
            return if self.fits_u64() { self.bfs::<u64>(run) } else { self.bfs::<u128>(run) };
        }
        let fresh = run.from_scratch.then(|| Solver::new(self.goal));
        let answer = classic::with_plan(strategy, run, classic::count, |plan| {
            fresh.as_ref().unwrap_or(&self.solver).solve(&self.board, plan)
        });
        classic::erase(answer, run.keep, self.player())
    }

    fn goal(&self) -> String {
        match self.goal {
            Goal::BlankFirst => "slide the tiles into order, with the blank first".to_owned(),
            Goal::BlankLast => "slide the tiles into order, with the blank last".to_owned(),
            _ => format!("slide the tiles into {}", self.solved().to_string().replace('\n', " / ")),
        }
    }

    fn breadth(&self) -> Option<&dyn Breadth> {
        Some(self)
    }

    fn board(&self) -> Option<Board> {
        Some(picture(self.board.shape(), self.board.tiles()))
    }
}

impl Breadth for Shuffle {
    fn fingerprint(&self) -> u64 {
        breadth::fingerprint((self.board, self.solved()))
    }

    fn explore(&self, census: Census) -> Result<(), Reason> {
        if self.fits_u64() { self.count::<u64>(census) } else { self.count::<u128>(census) }
    }
}
