//! The `edges` format: a size, the walls and doors between cells, and the keys.

use std::io::Read;

use puzzle_io::Line;

use super::case_count;
use super::error::{Cause, ReadError};
use super::numbers::Numbers;
use crate::{Maze, MazeBuilder, Position};

const EDGE: [&str; 5] = [
    "an edge's first row",
    "an edge's first column",
    "an edge's second row",
    "an edge's second column",
    "an edge's kind (0 for a wall)",
];
const KEY: [&str; 3] = ["a key's row", "a key's column", "a key's kind"];

/// Reads the mazes of an `edges` input, one at a time.
///
/// ```text
/// N M P           rows, columns, kinds of door (advisory)
/// K
/// x1 y1 x2 y2 G   K times: a wall (G = 0) or a door between two adjacent cells
/// S
/// x y Q           S times: a key of kind Q
/// ```
///
/// Cells are row then column, from 1. The start is the first cell and the exit the last. A count of
/// cases may stand alone on the first line. Titles between cases, and comments, are skipped.
pub struct EdgesReader<R> {
    numbers: Numbers<R>,
    any_case: bool,
    stopped: bool,
}

impl<R: Read> EdgesReader<R> {
    /// A reader of `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { numbers: Numbers::new(input), any_case: false, stopped: false }
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        let numbers = &mut self.numbers;
        if !numbers.more(true)? {
            let empty = || Line { number: 1, text: b"" }.fault(Cause::NoCase);
            return if self.any_case { Ok(None) } else { Err(empty()) };
        }
        if !std::mem::replace(&mut self.any_case, true) {
            case_count::skip(numbers)?;
            numbers.more(true)?;
        }

        let [rows, columns] = numbers.record(&["the number of rows", "the number of columns"])?;
        let mut maze = MazeBuilder::new(rows, columns).map_err(|error| numbers.blame(2, error))?;
        let [_, edges] = numbers.record(&["the number of kinds of door", "the number of edges"])?;
        numbers.records(
            edges,
            &EDGE,
            #[inline(always)]
            |[x1, y1, x2, y2, kind]| Ok(maze.edge(position(x1, y1), position(x2, y2), kind)?),
        )?;
        let [keys] = numbers.record(&["the number of keys"])?;
        numbers
            .records(keys, &KEY, |[x, y, kind]| Ok(maze.key(position(x, y), kind).map(drop)?))?;

        let ends = maze.start((0, 0)).and_then(|maze| maze.exit(position(rows, columns))).map(drop);
        ends.and_then(|()| maze.build()).map(Some).map_err(|error| numbers.blame(1, error))
    }
}

/// Row 0 and column 0 wrap round to a position that is off every grid.
#[inline]
fn position(row: u32, column: u32) -> Position {
    Position { row: row.wrapping_sub(1), column: column.wrapping_sub(1) }
}

impl<R: Read> Iterator for EdgesReader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.stopped { None } else { self.read().transpose() };
        self.stopped = !matches!(next, Some(Ok(_)));
        next
    }
}
