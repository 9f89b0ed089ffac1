//! What can go wrong in reading a maze.

use std::ops::Range;
use std::{fmt, io};

use crate::BuildError;

/// Why a reader has no next maze.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is no maze.
    #[error(transparent)]
    Parse(Box<ParseError>),
}

/// A fault in the text of a maze.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: Cause,
    /// The line's text or, of a long line, the part round the fault. It is not escaped.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub span: Range<usize>,
}

impl ParseError {
    /// The offending text. It is empty if the fault is that something is missing.
    pub fn text(&self) -> &str {
        self.excerpt.get(self.span.clone()).unwrap_or_default()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)?;
        match self.text() {
            "" => Ok(()),
            text => write!(f, ": {text:?}"),
        }
    }
}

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
    #[error("the line is longer than a maze of 100 million cells allows")]
    LineTooLong,
    #[error("expected {expected} in this JSON array of strings")]
    BadJson { expected: &'static str },
    #[error("splitting the start takes one start, but the maze has {0}")]
    SplitSeveralStarts(usize),
    #[error("splitting the start takes plain floor in the eight cells round it")]
    SplitBlocked,
}

/// The most bytes that an excerpt keeps before a fault, of it, and after it.
pub(super) const CONTEXT: usize = 64;

/// A line of the input, kept or borrowed so that a fault in it can be shown.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) text: &'a [u8],
}

impl Line<'_> {
    /// An error that blames the bytes `span` of this line.
    #[cold]
    pub(super) fn fault_at(self, span: Range<usize>, cause: impl Into<Cause>) -> ReadError {
        let start = span.start.min(self.text.len());
        let end = span.end.min(start + CONTEXT).clamp(start, self.text.len());
        let cuts = [start.saturating_sub(CONTEXT), start, end, self.text.len().min(end + CONTEXT)];
        let [before, fault, after] =
            [0, 1, 2].map(|i| String::from_utf8_lossy(&self.text[cuts[i]..cuts[i + 1]]));
        ReadError::Parse(Box::new(ParseError {
            line: self.number,
            cause: cause.into(),
            excerpt: format!("{before}{fault}{after}"),
            span: before.len()..before.len() + fault.len(),
        }))
    }

    /// An error that blames the whole line.
    pub(super) fn fault(self, cause: impl Into<Cause>) -> ReadError {
        self.fault_at(0..self.text.len(), cause)
    }
}
