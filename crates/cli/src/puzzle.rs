//! The one interface through which every command sees every puzzle.

use std::io::Read;
use std::path::Path;

use puzzle_io::draw::{Boards, Screen, moves_as_text};
use search_cluster::Agreed;
use search_core::Limits;

use crate::answer::{Answer, Board};
use crate::args::InputArgs;
use crate::breadth::Breadth;
use crate::failure::Failure;
use crate::output;
use crate::picture::View;
use crate::progress::Ticker;
use crate::report::summary;
use crate::strategy::{Algorithm, Heuristic, Strategy};

/// A kind of puzzle in one format. Each has a line in [`crate::puzzles::PUZZLES`].
pub(crate) struct Puzzle {
    /// Its name for `--format`.
    pub(crate) format: &'static str,
    /// Its line in `--help`.
    pub(crate) about: &'static str,
    /// A file extension that implies the format.
    pub(crate) extension: Option<&'static str>,
    /// What `--goal` may be. Anything else is refused before `read` is called, except that `BOARD`
    /// stands for any text with a digit.
    pub(crate) goals: &'static [&'static str],
    /// Whether `--legend`, `--start`, `--exit` and `--split-start` apply.
    pub(crate) has_legend: bool,
    /// The algorithms that fit. The first is the default: the fastest exact one.
    pub(crate) algorithms: &'static [Algorithm],
    /// The heuristics that its informed algorithms take.
    pub(crate) heuristics: &'static [Heuristic],
    /// Starts to read a file. What its cases share, such as a map or tables, the iterator keeps.
    pub(crate) read: fn(Source, &InputArgs) -> Result<Cases, Failure>,
}

/// One file's text.
pub(crate) struct Source<'a> {
    /// UTF-8 without a byte-order mark, and not buffered.
    pub(crate) text: Box<dyn Read + Send>,
    /// `None` for standard input.
    pub(crate) path: Option<&'a Path>,
    /// Tells the user something about the file that is no error.
    pub(crate) note: Box<dyn Fn(&str) + Send>,
}

/// The cases of one file. Nothing is asked of it after a failure, which gets the file's name later.
pub(crate) type Cases = Box<dyn Iterator<Item = Result<Box<dyn Case>, Failure>> + Send>;

/// One puzzle to solve.
pub(crate) trait Case: Send + Sync {
    /// Searches by a strategy that the puzzle offers. It may be called many times, on any thread.
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer;

    /// What counts as solved, as a phrase such as "slide the red car to the right edge".
    fn goal(&self) -> String;

    /// Whether `file` is of a kind that the puzzle reads beside the files that it is given.
    fn is_companion(&self, _file: &Path) -> bool {
        false
    }

    /// What `explore` and a cluster need, which a puzzle that offers `bfs` must have.
    fn breadth(&self) -> Option<&dyn Breadth> {
        None
    }

    /// The start, for a puzzle that is played on a small board.
    fn board(&self) -> Option<Board> {
        None
    }

    /// The puzzle and an answer to it, for a terminal. By default, its boards and moves.
    fn text(&self, answer: &Answer, screen: Screen) -> String {
        let (moves, after, _) = answer.moves();
        let text = |start| Boards { start: &start, moves, after }.text(screen);
        self.board().map_or_else(|| moves_as_text(moves, screen), text)
    }

    /// An SVG picture of the views, if the puzzle has one. By default, the boards of one solution.
    fn svg(&self, views: &[View]) -> Option<String> {
        let view = views.first().filter(|view| view.heat.is_none())?;
        let (moves, after, _) = view.answer.moves();
        Some(Boards { start: &self.board()?, moves, after }.svg(&view.title, &view.caption))
    }

    /// Solves the puzzle and accounts for the answer. By default, with its goal and its moves.
    fn explain(&self, strategy: Strategy, run: &mut Run, _wants_dot: bool) -> Account {
        let answer = self.solve(strategy, run);
        let moves = moves_as_text(answer.moves().0, *output::SCREEN);
        let text = format!("Goal: {}.\nAnswer: {}.\n{moves}", self.goal(), summary(&answer));
        Account { text, dot: None, gave_up: answer.gave_up().is_some() }
    }
}

/// An explanation of one case.
pub(crate) struct Account {
    pub(crate) text: String,
    /// Which key unlocks which, for Graphviz, if that is wanted and the puzzle has keys.
    pub(crate) dot: Option<String>,
    pub(crate) gave_up: bool,
}

/// How much of a solution is wanted. Each level takes in the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keep {
    Cost,
    Steps,
    Boards,
}

/// The terms of one search.
pub(crate) struct Run<'a> {
    pub(crate) limits: Limits,
    pub(crate) keep: Keep,
    /// Whether to do without what earlier searches have built, so that the time includes set-up.
    pub(crate) from_scratch: bool,
    /// To be told of progress.
    pub(crate) ticker: Ticker,
    /// For a heat map: to be called with the row-major cell of each state that is expanded.
    pub(crate) on_expansion: Option<&'a mut dyn FnMut(u32)>,
    /// The most threads for one search, or 0 for one a core.
    pub(crate) threads: usize,
    /// The other processes of a cluster, which only [`Run::bfs`] can use.
    pub(crate) peers: Option<Agreed<'a>>,
}

impl Run<'_> {
    pub(crate) fn new(limits: Limits, keep: Keep) -> Self {
        Self {
            limits,
            keep,
            from_scratch: false,
            ticker: Ticker::new(),
            on_expansion: None,
            threads: 1,
            peers: None,
        }
    }
}
