//! One puzzle to solve, and what the commands can ask of it.

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::path::Path;

use foldhash::fast::FixedState;
use puzzle_io::draw::{Board, Boards, Picture, Screen, moves_as_text};
use search_cluster::Agreed;
use search_core::solver::{self, Method, Number, Numeric, Plan};
use search_core::{Limits, Reason};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Census, Finding, Route};
use crate::failure::Failure;

/// A solver's answer with the puzzle's types erased: see [`erase`].
pub type Answer = solver::Answer<Box<dyn Route>, Number>;

/// Erases the types of an answer's route and costs.
pub fn erase(answer: solver::Answer<impl Route, impl Numeric>) -> Answer {
    answer.map_route(|route| Box::new(route) as _).map_cost(Numeric::to_number)
}

/// One puzzle to solve. Only [`solve`](Self::solve) is required.
pub trait Case: Send + Sync {
    /// Solves by one of the format's methods. It may be called many times, on any thread.
    ///
    /// # Errors
    /// If the case has no answer at all, as when a step has a negative cost.
    fn solve(&self, plan: Plan) -> Result<Answer, Failure>;

    /// Whether one of the format's methods fits this case. `compare` leaves the others out.
    fn offers(&self, _method: Method) -> bool {
        true
    }

    /// What its file calls it.
    fn name(&self) -> Option<String> {
        None
    }

    /// What counts as solved, as a phrase such as "slide the red car to the right edge".
    fn goal(&self) -> String {
        "reach a goal state".to_owned()
    }

    /// Finds out whether a player can get stuck, for `check`. [`Finding::search`] does that for any
    /// state space.
    ///
    /// # Errors
    /// If the puzzle cannot be checked, which is the default.
    fn check(&self, _limits: Limits) -> Result<Finding, Failure> {
        Err(Failure::usage("this kind of puzzle has no check for softlocks"))
    }

    /// What `show` draws in place of the route of `answer`, such as the walk into a softlock.
    fn flaw(&self, _answer: &Answer, _limits: Limits) -> Option<Finding> {
        None
    }

    /// Hands its space and its start to `census`, for `explore`. `None` if it has no such space.
    fn explore(&self, _census: Census) -> Option<Result<(), Reason>> {
        None
    }

    /// A [`fingerprint`] of the puzzle and its goal, which the processes of a cluster compare.
    /// `None` if it cannot be searched by one.
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// Solves together with `peers`, by [`across`](crate::across). By default, each process solves alone.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    fn solve_in_cluster(&self, plan: Plan, _peers: Agreed) -> Result<Answer, Failure> {
        self.solve(plan)
    }

    /// Whether `file` is of a kind that the puzzle reads beside the files that it is given.
    /// No output may overwrite such a file.
    fn is_companion(&self, _file: &Path) -> bool {
        false
    }

    /// For a puzzle on a small board: the start, and the board after each move of `route`, of which
    /// the first [`Boards::MOST`] are drawn.
    fn boards(&self, _route: Option<&dyn Route>) -> Vec<Board> {
        Vec::new()
    }

    /// For a puzzle on a grid: its picture, with `route`.
    fn picture<'a>(&'a self, _route: Option<&'a dyn Route>) -> Option<Picture<'a>> {
        None
    }

    /// For a puzzle on a graph: the graph with `route`, for Graphviz. `show` prints it alone.
    fn dot(&self, _route: Option<&dyn Route>, _caption: &str) -> Option<String> {
        None
    }

    /// The puzzle and a route, for a terminal. By default, its picture or boards, and its moves.
    fn text(&self, route: Option<&dyn Route>, screen: Screen) -> String {
        let moves = &moves(route);
        if let Some((start, after)) = self.boards(route).split_first() {
            return Boards { start, moves, after }.text(screen);
        }
        let picture = self.picture(route).map(|picture| picture.text(screen));
        picture.unwrap_or_default() + &moves_as_text(moves, screen)
    }

    /// How large it is, for `compare`. By default, the sides of its board or picture.
    fn size(&self) -> Size {
        let of_board =
            |board: &Board| [board.cells.len() / board.columns, board.columns].map(|n| n as u32);
        let sides =
            self.boards(None).first().map(of_board).or_else(|| Some(self.picture(None)?.sides()));
        sides.map(Size::of_grid).unwrap_or_default()
    }

    /// Solves the puzzle and explains the answer. By default, with its goal and its moves.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    fn explain(&self, plan: Plan, screen: Screen, _wants_dot: bool) -> Result<Account, Failure> {
        let answer = self.solve(plan)?;
        let moves = moves_as_text(&moves(answer.route.as_deref()), screen);
        let text = format!("Goal: {}.\nAnswer: {}.\n{moves}", self.goal(), answer.verdict);
        Ok(Account::new(text, answer))
    }
}

pub(crate) fn moves(route: Option<&dyn Route>) -> Vec<String> {
    route.map(<dyn Route>::moves).unwrap_or_default()
}

/// A hash that is the same in every process.
pub fn fingerprint(puzzle: impl Hash) -> u64 {
    FixedState::default().hash_one(puzzle)
}

/// What `compare` reports a case's results with, and plots them against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// Its cells, or whatever else measures the puzzle.
    pub count: Option<u64>,
    /// Its rows and columns.
    pub sides: Option<[u32; 2]>,
    /// The kinds of key in it.
    pub keys: Option<u32>,
}

impl Size {
    /// The size of a grid of these rows and columns.
    pub fn of_grid(sides: [u32; 2]) -> Self {
        let count = u64::from(sides[0]) * u64::from(sides[1]);
        Self { count: Some(count), sides: Some(sides), keys: None }
    }
}

/// An explanation of one case.
pub struct Account {
    /// In words.
    pub text: String,
    /// As a graph for Graphviz, if that is wanted and the puzzle has one.
    pub dot: Option<String>,
    /// Whether a limit cut it short.
    pub gave_up: bool,
    pub(crate) answer: Answer,
    pub(crate) details: Map<String, Value>,
}

impl Account {
    /// The explanation of `answer` in `text`.
    pub fn new(text: String, answer: Answer) -> Self {
        Self { text, dot: None, gave_up: answer.gave_up().is_some(), answer, details: Map::new() }
    }

    /// Adds a field to its JSON.
    #[must_use]
    pub fn with(mut self, field: &str, value: Value) -> Self {
        self.details.insert(field.to_owned(), value);
        self
    }
}

/// Where a case comes from.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Origin {
    /// As it was given; `-` for standard input.
    pub(crate) file: &'static str,
    /// Counted from 1 in each file.
    pub(crate) case: u64,
}

impl Origin {
    pub(crate) fn file_name(self) -> &'static str {
        if self.file == "-" { "<stdin>" } else { self.file }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, case {}", self.file_name(), self.case)
    }
}
