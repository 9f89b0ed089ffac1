//! The `tiles` format.

use std::io::BufRead;

use super::{Board, BoardError, board::MAX_CELLS};
use crate::{
    ReadError,
    text::{Lines, cases, excerpt},
};

/// What can be wrong with the text of boards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// There is nothing but blank lines and comments.
    #[error("the input has no board")]
    Empty,
    /// A word is no tile's number.
    #[error("{0:?} is not a tile: tiles are numbered from 1, and the blank is 0")]
    Word(String),
    /// A line is neither a board nor the first row of one.
    #[error("a line has 9, 16 or 25 numbers for a board, or 3, 4 or 5 for a row, but this has {0}")]
    Line(usize),
    /// A later row of a square is missing, or is not as long as the first.
    #[error("row {row} of this {side}x{side} board needs {side} numbers, but has {found}")]
    Row {
        /// Counted from 1.
        row: usize,
        /// The length of the first row.
        side: usize,
        /// The length of this one.
        found: usize,
    },
    /// The numbers do not make a board.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// Reads boards, each on one line or as a square of rows, up to the first error.
///
/// Blanks, commas, semicolons and brackets part the numbers. A line that starts with `#` is a
/// comment. Arrays may be pretty-printed, down to one number a line.
pub fn read(source: impl BufRead) -> impl Iterator<Item = Result<Board, ReadError<FormatError>>> {
    let mut tiles = Vec::with_capacity(MAX_CELLS);
    cases(Lines::new(source).skipping(is_punctuation), FormatError::Empty, move |lines| {
        tiles.clear();
        match append_row(lines, &mut tiles)? {
            9 | 16 | 25 => {}
            side @ 3..=5 => {
                for row in 2..=side {
                    let found = if next_row(lines)? { append_row(lines, &mut tiles)? } else { 0 };
                    if found != side {
                        return Err(lines.invalid(FormatError::Row { row, side, found }));
                    }
                }
            }
            found => return Err(lines.invalid(FormatError::Line(found))),
        }
        Board::new(&tiles).map_err(|cause| lines.invalid(cause))
    })
}

fn parts_numbers(character: char) -> bool {
    character.is_whitespace() || ",;[](){}".contains(character)
}

/// Whether a line holds only brackets and the like, or is a Markdown fence.
fn is_punctuation(line: &str) -> bool {
    !line.is_empty() && line.chars().all(parts_numbers) || line.starts_with("```")
}

/// Moves to the next line that is not punctuation, if there is one.
fn next_row(lines: &mut Lines<impl BufRead>) -> Result<bool, ReadError<FormatError>> {
    while lines.advance()? {
        if !is_punctuation(lines.current()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Appends the numbers of a line, or of an array that has one a line, and counts them.
fn append_row(
    lines: &mut Lines<impl BufRead>,
    tiles: &mut Vec<u8>,
) -> Result<usize, ReadError<FormatError>> {
    let before = tiles.len();
    let goes_on = |line: &str| line.ends_with(',') && !line.contains([']', ')', '}']);
    while append_numbers(lines, tiles)? == 1
        && tiles.len() <= MAX_CELLS
        && goes_on(lines.current())
        && lines.advance()?
    {}
    Ok(tiles.len() - before)
}

/// Appends the numbers of the current line to `tiles`, and counts them.
fn append_numbers(
    lines: &Lines<impl BufRead>,
    tiles: &mut Vec<u8>,
) -> Result<usize, ReadError<FormatError>> {
    let before = tiles.len();
    for word in lines.current().split(parts_numbers).filter(|word| !word.is_empty()) {
        tiles.push(word.parse().map_err(|_| lines.invalid(FormatError::Word(excerpt(word))))?);
    }
    Ok(tiles.len() - before)
}
