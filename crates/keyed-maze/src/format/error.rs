//! What can go wrong in reading a maze.

use crate::BuildError;

/// Why a reader has no next maze.
pub type ReadError = puzzle_io::ReadError<Cause>;

/// A fault in the text of a maze.
pub type ParseError = puzzle_io::ParseError<Cause>;

/// What is wrong with the text of a maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Cause {
    #[error(transparent)]
    Maze(#[from] BuildError),
    #[error("the input is empty: it holds no maze")]
    NoCase,
    #[error("expected {expected}, but this is not a whole number below 2^32")]
    NotANumber { expected: &'static str },
    #[error("the case is cut short: the input ends where {expected} should be")]
    CutShort { expected: &'static str },
    #[error("unknown character {symbol:?} in column {column}")]
    UnknownSymbol { symbol: char, column: usize },
    #[error("the rows differ in length: this one is {found} wide, and the first is {expected}")]
    RaggedRow { expected: usize, found: usize },
    #[error("the size line gives a width of {expected}, but this row is {found} wide")]
    WrongColumns { expected: usize, found: usize },
    #[error("the size line gives a height of {expected}, but the maze is {found} high")]
    WrongRows { expected: usize, found: usize },
    #[error("expected {expected} in this JSON array of strings")]
    BadJson { expected: &'static str },
    #[error("splitting the start takes one start, but the maze has {0}")]
    SplitSeveralStarts(usize),
    #[error("splitting the start takes plain floor in the eight cells round it")]
    SplitBlocked,
}
