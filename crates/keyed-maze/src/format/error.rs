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
    #[error("the input holds no maze")]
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
    #[error("expected {expected} in this array")]
    BadJson { expected: &'static str },
    #[error("splitting the start takes one start, but the maze has {0}")]
    SplitSeveralStarts(usize),
    #[error("splitting the start takes plain floor in the eight cells round it")]
    SplitBlocked,
    #[error("the cell in column {column} is no symbol of the legend")]
    UnknownCell { column: usize },
    #[error("the legend has a symbol of several characters, but nothing parts the cells")]
    NoSeparator,
    #[error("this could be a title or comment, or a row of keys and doors")]
    TextOrRow,
    #[error("a blank line or a rule comes before this row, and seems to cut one maze in two")]
    BlankLineInside,
    #[error("the legend makes a cell of the space or comma that seems to separate the cells")]
    SeparatorOrSymbol,
    #[error("every row ends in an empty cell, which could be floor or a stray separator")]
    MarginOrFloor,
    #[error("this could be the number of cases, but what follows does not bear that out")]
    CaseCount,
    #[error("the maze has no exit, and its only door is an E without a key")]
    DoorOrExit,
    #[error("the maze has no wall, and several keys {0} that open no door")]
    KeysOrWalls(char),
    #[error("a position is given for the {0}, but the map marks one itself")]
    MarkedAlready(&'static str),
}

/// Something in a grid that may not be meant as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Note {
    #[error("the door {door} in the maze at line {line} has no key, so it is a wall")]
    KeylessDoor { door: char, line: u64 },
    #[error("the third number of the size line, line {line}, is ignored")]
    ThirdNumber { line: u64 },
}
