//! What can go wrong in reading a puzzle.

use std::ops::Range;
use std::{fmt, io};

/// Why a puzzle could not be read. `C` is the format's own list of causes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError<C> {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line goes on past [`Lines::longest`](crate::Lines::longest).
    #[error("line {line} is longer than any that the format has")]
    LongLine {
        /// Counted from 1.
        line: u64,
    },
    /// The text is not in the format.
    #[error("{0}")]
    Parse(Box<ParseError<C>>),
}

impl<C> ReadError<C> {
    /// Adds what to try instead to a fault in the text.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        if let Self::Parse(error) = &mut self {
            error.help = Some(help.into());
        }
        self
    }
}

/// A fault in the text of a puzzle. [`Line::fault`](crate::Line::fault) and its kin make one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError<C> {
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: C,
    /// The line's text or, of a long line, the part round the fault. It is not escaped.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub span: Range<usize>,
    /// What to try instead.
    pub help: Option<String>,
}

impl<C> ParseError<C> {
    /// The offending text. It is empty if the fault is that something is missing.
    pub fn text(&self) -> &str {
        self.excerpt.get(self.span.clone()).unwrap_or_default()
    }
}

impl<C: fmt::Display> fmt::Display for ParseError<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)?;
        match self.text() {
            "" => Ok(()),
            text => write!(f, ": {text:?}"),
        }
    }
}

impl<C: fmt::Debug + fmt::Display> std::error::Error for ParseError<C> {}
