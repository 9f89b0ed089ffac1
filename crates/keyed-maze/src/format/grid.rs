//! The `grid` format: finds where each map begins and ends.

use std::io::Read;

use puzzle_io::{Line, Lines, trim, trim_except};

use super::error::{Cause, ReadError};
use super::headings::{is_caption, size_line};
use super::json_rows;
use super::legend::Legend;
use super::map::{Alphabet, Map};
use crate::{Goal, Maze};

/// How to read a grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridOptions {
    /// Other characters for the start, exit, wall and floor.
    pub legend: Legend,
    /// The goal. By default it is an exit if the map has one or the legend names one, else the keys.
    pub goal: Option<Goal>,
    /// Turns the one start and its eight open neighbours into four starts with walls between them.
    pub split_start: bool,
}

/// Reads the mazes of a `grid` input, one at a time.
///
/// `#` is a wall, `.` floor, `@` a start, `^` an exit, `a` to `z` are keys and `A` to `Z` their doors.
/// A blank line or a size line, `ROWS COLS`, starts the next maze, and `0 0` ends the input. A maze
/// may be indented, or be a JSON array of strings.
pub struct GridReader<R> {
    lines: Lines<R>,
    alphabet: Alphabet,
    options: GridOptions,
    any_case: bool,
    stopped: bool,
}

impl<R: Read> GridReader<R> {
    /// A reader of `input`, which needs no buffer of its own.
    pub fn new(input: R, options: GridOptions) -> Self {
        let alphabet = Alphabet::new(&options.legend);
        // Enough for the largest maze on one line, as a JSON array of one-cell rows.
        let lines = Lines::new(input).longest(5 * Maze::MAX_CELLS);
        Self { lines, alphabet, options, any_case: false, stopped: false }
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        match self.read_map()? {
            Some(map) => {
                self.any_case = true;
                map.finish(&self.alphabet, &self.options).map(Some)
            }
            None if self.any_case => Ok(None),
            None => Err(Line { number: 1, text: b"" }.fault(Cause::NoCase)),
        }
    }

    fn read_map(&mut self) -> Result<Option<Map>, ReadError> {
        let alphabet = &self.alphabet;
        let is_cell = |character: char| alphabet.meaning(character).is_some();
        let spaces_are_cells = alphabet.space().is_some();
        let mut map = Map::default();
        // Lines of spaces above a map, which are rows only if they turn out to be as wide as it.
        let mut spaces_above = Vec::new();

        while let Some(line) = self.lines.next_line()? {
            let bare = trim(line.text);
            let text = trim_except(line.text, |blank| spaces_are_cells && blank == b" ");
            let row = Line { text, ..line };
            let owed = spaces_are_cells && map.lacks_rows();
            let all_cells = || text.iter().all(|&byte| is_cell(byte.into()));

            if bare.is_empty() {
                let full = map.columns().is_some_and(|columns| text.len() >= columns);
                if owed && (full || map.has_rows()) || full && !map.is_sized() {
                    map.push_row(row, alphabet)?;
                } else if map.has_rows() {
                    break;
                } else if text.is_empty() || map.is_sized() {
                    spaces_above.clear();
                } else {
                    spaces_above.push(text.len());
                }
            } else if let Some(size) = size_line(bare).filter(|_| !(owed && all_cells())) {
                if map.has_rows() || map.is_sized() {
                    self.lines.unread();
                    break;
                } else if size == [0, 0] {
                    return Ok(None);
                }
                map = Map::sized(size, Line { text: bare, ..line })?;
                spaces_above.clear();
            } else if let Some(rest) = json_rows::opening(bare).filter(|_| !all_cells()) {
                if map.has_rows() {
                    self.lines.unread();
                    break;
                }
                let mut push = |row: Line<'_>| map.push_row(row, alphabet);
                let opening = line.number;
                let mut closed = json_rows::scan(Line { text: bare, ..line }, rest, &mut push)?;
                while !closed {
                    let Some(line) = self.lines.next_line()? else {
                        let cause = Cause::BadJson { expected: "a closing `]`" };
                        return Err(Line { number: opening, text: b"[" }.fault(cause));
                    };
                    let text = trim(line.text);
                    closed = json_rows::scan(Line { text, ..line }, text, &mut push)?;
                }
                if !map.has_rows() {
                    let cause = Cause::BadJson { expected: "at least one row" };
                    return Err(Line { number: opening, text: b"[]" }.fault(cause));
                }
                break;
            } else if is_caption(bare) && !all_cells() {
                if map.has_rows() {
                    break;
                }
            } else if !json_rows::is_preamble(bare) {
                if !spaces_above.is_empty() {
                    let width = String::from_utf8_lossy(text).chars().count();
                    for _ in spaces_above.drain(..).rev().take_while(|&spaces| spaces >= width) {
                        map.push_row(Line { text: &vec![b' '; width], ..line }, alphabet)?;
                    }
                }
                map.push_row(row, alphabet)?;
            }
        }
        Ok((map.has_rows() || map.is_sized()).then_some(map))
    }
}

impl<R: Read> Iterator for GridReader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.stopped { None } else { self.read().transpose() };
        self.stopped = !matches!(next, Some(Ok(_)));
        next
    }
}
