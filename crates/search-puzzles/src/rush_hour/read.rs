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
/// Titles, numbers and punctuation round a board are skipped, and `#` or `//` starts a comment.
pub fn read(source: impl Read) -> impl Iterator<Item = Result<RushHour, ReadError<FormatError>>> {
    let (mut lines, mut cells) = (Lines::new(source), Vec::new());
    cases(FormatError::Empty, move || {
        // After a board of dashes, a last line of them may be the row that a rule displaced.
        let had_dashes = std::mem::take(&mut cells).contains(&b'-');
        while let Some(line) = lines.next_line()? {
            let (text, before) = (String::from_utf8_lossy(line.text), cells.len());
            let text = text.split('#').flat_map(|text| text.split("//")).next().unwrap_or_default();
            if is_title(text) {
                continue;
            }
            append_cells(text, &mut cells).map_err(|(part, cause)| line.fault_in(part, cause))?;
            let added = cells.len() - before;
            if before == 0 && added <= SIDE / 2 && text.contains(|c: char| c.is_ascii_digit()) {
                // A short label with its number, such as `No. 1`.
                cells.clear();
                continue;
            }
            while cells.len() <= 2 * CELLS && starts_with_title(&cells) {
                cells.drain(..SIDE);
            }
            if cells.len() >= CELLS || ![0, SIDE].contains(&added) {
                return board(&cells).map(Some).map_err(|cause| match cause {
                    FormatError::Size(_) => line.fault(cause).help("write each empty cell as ."),
                    _ => line.fault(cause),
                });
            }
        }
        match cells.len() {
            0 => Ok(None),
            _ if cells == RULE && !had_dashes => Ok(None),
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
    let parts = text.split(|c| ",;:|/\"'`[](){}".contains(c));
    parts.flat_map(|part| puzzle_io::words(part.as_bytes())).flat_map(str::from_utf8)
}

/// Whether `word` is prose, as `Easy`, `EASY` and `L1` are, or a size.
fn is_name(word: &str) -> bool {
    let is_foreign = |c: &char| c.is_alphabetic() && !c.is_ascii_uppercase() && !"ox".contains(*c);
    let is_lower = !word.contains("..") && word.chars().filter(is_foreign).count() >= 2;
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_upper = stem.bytes().all(|byte| byte.is_ascii_uppercase())
        && match word.len() - stem.len() {
            0 => stem.len() != SIDE && stem.as_bytes().chunk_by(u8::eq).count() >= 4,
            digits => digits <= 2 && !stem.is_empty(),
        };
    word.len() < CELLS / 2 && (is_lower || is_upper || word == "6x6")
}

/// Whether the first row of `cells` is a rule or a word such as `EXPERT`, as the rest shows.
fn starts_with_title(cells: &[u8]) -> bool {
    let Some((first, rest)) = cells.split_at_checked(SIDE) else { return false };
    // Dashes are empty cells only on a board that has no other sign for those.
    let is_rule = first == RULE && rest.iter().any(|cell| b".o".contains(cell));
    let is_no_vehicle = |&(cell, below): &(&u8, &u8)| {
        cell != below && !first.windows(2).any(|pair| pair == [*cell; 2])
    };
    is_rule
        || first.iter().all(u8::is_ascii_uppercase)
            && first.iter().zip(rest).filter(is_no_vehicle).count() >= 3
}

/// Whether a line is a rule, a frame's edge, or prose that has no board beside it.
fn is_title(text: &str) -> bool {
    let has_board = words(text).any(|word| word.len() >= CELLS / 2) || words(text).count() >= CELLS;
    let bare = text.trim();
    let is_rule = bare.chars().all(|c| "-=*".contains(c)) && bare.as_bytes() != RULE;
    is_rule || bare.starts_with("+-") || words(text).any(is_name) && !has_board
}

/// Appends the cells of `text`, or gives the part of it that is none.
fn append_cells<'t>(text: &'t str, cells: &mut Vec<u8>) -> Result<(), (&'t str, FormatError)> {
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.len() < CELLS
            && word.parse::<f64>().is_ok()
    };
    let has_board = words(text).any(|word| word.len() == CELLS);
    let is_label =
        |word: &str| has_board && word.len() < CELLS / 2 || is_number(word) || is_name(word);
    for word in words(text).filter(|word| !is_label(word)) {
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
