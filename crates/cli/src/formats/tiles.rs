//! Sliding tiles, in the format `tiles`.

use std::sync::Arc;

use puzzle_io::draw::{Board, Boards};
use search_cluster::Agreed;
use search_core::solver::Plan;
use search_core::{Query, Reason};
use search_puzzles::ReadError;
use search_puzzles::tiles::{self, Goal, Slide, Solver, Tiles, Word};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Answer, Case, Cases, Census, Failure, Format, FormatOption, Moves, Route, Source};

const GOALS: &str = "add --goal blank-last for 1 2 3 ... 0, --goal blank-first for 0 1 2 ..., \
    --goal snail for a spiral, or a board as in --goal '1 2 3 8 0 4 7 6 5'";

/// Sliding tiles.
pub static TILES: Format = Format {
    methods: Solver::METHODS,
    options: &[FormatOption {
        check: |text| goal(text).map(drop),
        placeholder: Some("blank-first"),
        ..FormatOption::new(
            "goal",
            Some("GOAL"),
            "blank-first, blank-last, snail or a board for tiles",
        )
    }],
    ..Format::new(
        "tiles",
        "Sliding tiles: a rectangle of up to 25 numbers with 0 for the blank; needs --goal",
        read,
    )
};

fn read(source: Source) -> Result<Cases, Failure> {
    let missing = || Failure::usage("tiles need --goal, since several goals are in common use");
    let goal = goal(source.options.get("goal").ok_or_else(|| missing().help(GOALS))?);
    let goal = goal.map_err(Failure::usage)?;
    let solver = Arc::new(Solver::new(goal));
    let shuffle = move |board| Shuffle { board, goal, solver: Arc::clone(&solver) };
    Ok(crate::cases(tiles::read_for(source.text, goal).map(move |board| board.map(&shuffle))))
}

fn goal(text: &str) -> Result<Goal, String> {
    text.parse().map_err(|error| match error {
        ReadError::Parse(error) if text.contains(char::is_numeric) => {
            format!("--goal is no board: {}", error.cause)
        }
        _ => GOALS.to_owned(),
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

    fn across<W: Word + Serialize + DeserializeOwned>(&self, plan: Plan, peers: Agreed) -> Answer {
        let puzzle = Tiles::<W>::towards(&self.solved());
        let query = Query::new(puzzle, puzzle.state(&self.board)).goal(puzzle.is_solved());
        let query =
            query.guided_by((plan.heuristic == Some("manhattan")).then(|| puzzle.manhattan()));
        let answer = crate::across(plan, peers, query, ("boards", Moves::Reversible));
        crate::erase(answer.map_route(|path| path.moves(&puzzle)))
    }
}

impl Case for Shuffle {
    fn solve(&self, plan: Plan) -> Result<Answer, Failure> {
        Ok(crate::erase(self.solver.solve(&self.board, plan)))
    }

    fn goal(&self) -> String {
        match self.goal {
            Goal::BlankFirst => "slide the tiles into order, with the blank first".to_owned(),
            Goal::BlankLast => "slide the tiles into order, with the blank last".to_owned(),
            _ => format!("slide the tiles into {}", self.solved().to_string().replace('\n', " / ")),
        }
    }

    fn explore(&self, census: Census) -> Option<Result<(), Reason>> {
        Some(if self.fits_u64() { self.count::<u64>(census) } else { self.count::<u128>(census) })
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(crate::fingerprint((self.board, self.solved())))
    }

    fn solve_in_cluster(&self, plan: Plan, peers: Agreed) -> Result<Answer, Failure> {
        match (self.board.can_reach(self.goal), self.fits_u64()) {
            (false, _) => self.solve(plan),
            (true, true) => Ok(self.across::<u64>(plan, peers)),
            (true, false) => Ok(self.across::<u128>(plan, peers)),
        }
    }

    fn boards(&self, route: Option<&dyn Route>) -> Vec<Board> {
        let name = |&tile: &u8| if tile == 0 { String::new() } else { tile.to_string() };
        let (columns, cells) = (self.board.shape().columns(), self.board.tiles().iter().map(name));
        let mut boards = vec![Board { columns, cells: cells.collect(), red: None }];
        let slides = route.and_then(<dyn Route>::get::<Vec<Slide>>).into_iter().flatten();
        for (before, slide) in (0..Boards::MOST).zip(slides) {
            let mut board = boards[before].clone();
            board.cells.swap(slide.from.into(), slide.to.into());
            boards.push(board);
        }
        boards
    }
}
