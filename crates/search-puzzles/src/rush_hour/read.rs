//! The `rush-hour` format.

use std::{io::BufRead, str::FromStr};

use super::{RushHour, lane::SIDE};
use crate::{
    ReadError,
    text::{Lines, cases},
};

/// What can be wrong with the text of boards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// There is nothing but blank lines and comments.
    #[error("the input has no board")]
    Empty,
    /// A character means nothing.
    #[error("{0:?} is not a cell: a vehicle is a capital, a wall is 'x', and empty is 'o' or '.'")]
    Symbol(char),
    /// There are too few cells or too many.
    #[error("a board has 36 cells, on one line or in six rows, but this has {0}")]
    Size(usize),
    /// A letter's cells are no vehicle.
    #[error("vehicle {0} is not one straight run of two cells or more")]
    Shape(char),
    /// `A` is missing or stands in a column.
    #[error("the board has no red car, which is an A that lies along a row")]
    RedCar,
}

/// Reads boards, each on one line or as six rows, up to the first error.
///
/// Numbers round a board are skipped. A line that starts with `#` is a comment.
pub fn read(
    source: impl BufRead,
) -> impl Iterator<Item = Result<RushHour, ReadError<FormatError>>> {
    let mut cells = Vec::new();
    cases(Lines::new(source), FormatError::Empty, move |lines| {
        cells.clear();
        for row in 1..=SIDE {
            append_cells(lines.current(), &mut cells).map_err(|cause| lines.invalid(cause))?;
            if row == SIDE || cells.len() != row * SIDE || !lines.advance()? {
                break;
            }
        }
        board(&cells).map_err(|cause| lines.invalid(cause))
    })
}

impl FromStr for RushHour {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let mut cells = Vec::new();
        append_cells(text, &mut cells)?;
        board(&cells)
    }
}

fn append_cells(text: &str, cells: &mut Vec<u8>) -> Result<(), FormatError> {
    let words = text.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let words = words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    for symbol in words.flat_map(str::chars) {
        match symbol {
            'A'..='Z' | 'x' | 'o' | '.' => cells.push(symbol as u8),
            _ => return Err(FormatError::Symbol(symbol)),
        }
    }
    Ok(())
}

fn board(cells: &[u8]) -> Result<RushHour, FormatError> {
    RushHour::new(cells.try_into().map_err(|_| FormatError::Size(cells.len()))?)
}
