//! The `rush-hour` format.

use std::{io::Read, str::FromStr};

use puzzle_io::Lines;

use super::{RushHour, lane::SIDE, space::CELLS};
use crate::{ReadError, cases::cases};

/// A line between boards that is as wide as a row.
const RULE: &[u8] = b"------";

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
    /// The red car is missing or stands in a column.
    #[error("the board has no red car along a row: that is X or, if there is no X, A")]
    RedCar,
    /// `A` is not in the third row, where a car `R` is.
    #[error("the red car could be A, or the R in the third row: call it X")]
    TwoRedCars,
}

/// Reads boards, each on one line or as six rows, up to the first error.
///
/// Titles, numbers and punctuation round a board are skipped, and `#` starts a comment.
pub fn read(source: impl Read) -> impl Iterator<Item = Result<RushHour, ReadError<FormatError>>> {
    let (mut lines, mut cells) = (Lines::new(source), Vec::new());
    cases(FormatError::Empty, move || {
        cells.clear();
        while let Some(line) = lines.next_line()? {
            let (text, before) = (String::from_utf8_lossy(line.text), cells.len());
            let text = text.split('#').next().unwrap_or_default();
            if is_title(text) {
                continue;
            }
            append_cells(text, &mut cells).map_err(|(part, cause)| line.fault_in(part, cause))?;
            let added = cells.len() - before;
            // Dashes are empty cells only on a board that has no other sign for those.
            if cells.iter().any(|cell| b".o".contains(cell)) && cells.starts_with(RULE) {
                cells.drain(..RULE.len());
            }
            if cells.len() >= CELLS || ![0, SIDE].contains(&added) {
                return board(&cells).map(Some).map_err(|cause| line.fault(cause));
            }
        }
        match cells.len() {
            0 => Ok(None),
            _ if cells == RULE => Ok(None),
            found => Err(lines.current().fault(FormatError::Size(found))),
        }
    })
}

impl FromStr for RushHour {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let mut cells = Vec::new();
        append_cells(text, &mut cells).map_err(|(_, cause)| cause)?;
        board(&cells)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c| ",;:|\"'`[](){}".contains(c));
    parts.flat_map(|part| puzzle_io::words(part.as_bytes())).flat_map(str::from_utf8)
}

/// Whether `word` is prose: no board in capitals has its letters, nor one in lower case its shape.
fn is_name(word: &str) -> bool {
    let is_foreign = |c: &char| c.is_alphabetic() && !c.is_ascii_uppercase() && !"ox".contains(*c);
    word.len() < CELLS / 2 && !word.contains("..") && word.chars().filter(is_foreign).count() >= 2
}

/// Whether a line is a frame's edge, or prose that has no board beside it.
fn is_title(text: &str) -> bool {
    let has_board = words(text).any(|word| word.len() >= CELLS / 2) || words(text).count() >= CELLS;
    text.trim_start().starts_with("+-") || words(text).any(is_name) && !has_board
}

/// Appends the cells of `text`, or gives the part of it that is none.
fn append_cells<'t>(text: &'t str, cells: &mut Vec<u8>) -> Result<(), (&'t str, FormatError)> {
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.len() < CELLS
            && word.parse::<f64>().is_ok()
    };
    for word in words(text).filter(|word| !is_number(word) && !is_name(word)) {
        for (at, symbol) in word.char_indices() {
            match symbol {
                'A'..='Z' | 'x' | 'o' | '.' | '_' | '-' => cells.push(symbol as u8),
                _ => return Err((&word[at..][..symbol.len_utf8()], FormatError::Symbol(symbol))),
            }
        }
    }
    Ok(())
}

fn board(cells: &[u8]) -> Result<RushHour, FormatError> {
    RushHour::new(cells.try_into().map_err(|_| FormatError::Size(cells.len()))?)
}
