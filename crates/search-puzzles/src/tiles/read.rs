//! The `tiles` format.
//!
//! A board of n cells holds each number below n once. That tells where a board ends, and tells its
//! tiles from the sizes, counts, indexes and lengths that files put round it.

use std::{io::Read, str::FromStr};

use super::{
    Board, BoardError, Goal, Shape,
    rows::{Result, Row, Rows},
    shape::MAX_CELLS,
};
use crate::{ReadError, cases::cases};

/// The squares that a line may hold among other numbers, and how many of those may follow each.
const SQUARES: [(usize, usize); 3] = [(25, 6), (16, 6), (9, 1)];
/// The most lone numbers before a board: a count, an index and two sides.
const MOST_HEADERS: usize = 4;

/// What can be wrong with the text of boards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// There is nothing but blank lines, titles and comments.
    #[error("the input has no board")]
    Empty,
    /// A word is neither a tile's number nor a blank.
    #[error("this is not a tile")]
    Word,
    /// A row is not as long as the others.
    #[error("row {row} of this board needs {columns} numbers, but has {found}")]
    Row {
        /// Counted from 1.
        row: usize,
        /// The length of the longest row.
        columns: usize,
        /// The length of this one.
        found: usize,
    },
    /// No cell is the blank.
    #[error("these {0} numbers have no blank among them")]
    NoBlank(usize),
    /// A board on one line could have several shapes.
    #[error("a line of {0} tiles does not say how many rows the board has")]
    Shape(usize),
    /// A line holds a board with another number, and either of its ends could be that number.
    #[error("it is not clear which of these numbers are tiles, and which an index or a length")]
    Index,
    /// The size or count above a board is not that of the board.
    #[error("this size or count does not fit the {0} board below it")]
    Header(Shape),
    /// The text has a goal among its boards.
    #[error("the input names a goal of its own")]
    OwnGoal,
    /// The text lists the place of each tile.
    #[error("the input lists where each tile is, not what each cell holds")]
    Positions,
    /// A board does not have the shape of the goal.
    #[error("this board is {0}, which the goal does not fit")]
    Goal(Shape),
    /// The numbers do not make a board.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// Reads boards, each on one line or in rows, up to the first error.
///
/// Blanks, commas, semicolons and brackets separate the numbers, or digits run together. The blank is
/// 0, a mark such as `x` or `_`, or an empty field. Comments, titles, sizes and indexes are skipped.
pub fn read(source: impl Read) -> impl Iterator<Item = Result<Board>> {
    read_for(source, Goal::BlankLast)
}

/// The same, for boards that must fit `goal`. A goal with rows gives its shape to a single line.
pub fn read_for(source: impl Read, goal: Goal) -> impl Iterator<Item = Result<Board>> {
    let mut reader = Reader { rows: Rows::new(source), goal, is_first: true, layout: None };
    cases(FormatError::Empty, move || reader.board())
}

impl FromStr for Goal {
    type Err = ReadError<FormatError>;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "blank-first" => return Ok(Self::BlankFirst),
            "blank-last" => return Ok(Self::BlankLast),
            "snail" => return Ok(Self::Snail),
            _ => {}
        }
        let mut source = Rows::new(text.as_bytes());
        let rows: Vec<_> =
            std::iter::from_fn(|| source.next().transpose()).collect::<Result<_>>()?;
        if rows.is_empty() {
            let line = puzzle_io::Line { number: 1, text: text.as_bytes() };
            return Err(line.fault(FormatError::Empty));
        }
        in_rows(&rows).map(Self::Board)
    }
}

/// Where the tiles are in a line that has other numbers too.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    skipped: usize,
    cells: usize,
    numbers: usize,
}

struct Reader<R> {
    rows: Rows<R>,
    goal: Goal,
    is_first: bool,
    /// That of the last board on one line, which settles a later one that has two readings.
    layout: Option<Layout>,
}

impl<R: Read> Reader<R> {
    fn board(&mut self) -> Result<Option<Board>> {
        let mut headers = Vec::new();
        let first = loop {
            let Some(mut row) = self.rows.next()? else { return Ok(None) };
            if row.len() == 1 {
                self.join_column(&mut row)?;
            }
            let has_sides = headers.iter().any(|header: &Row| header.len() == 2);
            if has_sides && row.len() == 2 || !self.is_header(&row)? {
                break row;
            }
            if headers.len() == MOST_HEADERS {
                return Err(row.fault(FormatError::Shape(row.len())));
            }
            headers.push(row);
        };
        let mut rows = self.indexed_rows(&first)?;
        if rows.is_empty() {
            rows = self.gather(first)?;
        }
        let board = match &rows[..] {
            [row] => self.on_one_line(row, &headers)?,
            rows => in_rows(rows)?,
        };
        self.check_headers(&headers, board.shape())?;
        if self.goal.board(board.shape()).is_none() {
            return Err(rows[0].fault(FormatError::Goal(board.shape())));
        }
        self.is_first = false;
        Ok(Some(board))
    }

    /// Joins the lone numbers from `row` on into it, if they are a board.
    fn join_column(&mut self, row: &mut Row) -> Result<()> {
        let mut numbers = row.numbers.clone();
        while let Some(next) = self.rows.peek(numbers.len() - 1)?
            && next.len() == 1
            && !(next.after_break && is_board(&numbers))
            && numbers.len() < MAX_CELLS
        {
            numbers.push(next.numbers[0]);
        }
        if is_board(&numbers) {
            (1..numbers.len()).try_for_each(|_| self.rows.next().map(drop))?;
            row.numbers = numbers;
        }
        Ok(())
    }

    /// Whether `row` is a size, a count or an index, and so no part of a board.
    fn is_header(&mut self, row: &Row) -> Result<bool> {
        match row.numbers[..] {
            [_] => Ok(true),
            [_, _, _] if row.run_together => {
                Ok(self.rows.peek(0)?.is_some_and(|next| !next.run_together || next.len() != 3))
            }
            [a, b] if a > 0 && b > 0 => match self.rows.peek(0)?.map(Row::len) {
                None => Ok(false),
                Some(2) if a == 2 || b == 2 => Ok(a == b || self.announces_two_columns([a, b])?),
                Some(2) => Ok(false),
                // Or it is a first row, whose empty field is the blank.
                Some(next) => Ok(next != 3 || row.gap.is_none()),
            },
            _ => Ok(false),
        }
    }

    /// Whether the board that `sides` would announce follows. If not, they are a first row.
    fn announces_two_columns(&mut self, sides: [u32; 2]) -> Result<bool> {
        let rows = (sides[usize::from(sides[0] == 2)] as usize).min(MAX_CELLS);
        let mut tiles = Vec::new();
        for skipped in 0..rows {
            tiles.extend(self.rows.peek(skipped)?.iter().flat_map(|row| &row.numbers));
        }
        if tiles.len() != 2 * rows || !is_board(&tiles) {
            return Ok(false);
        }
        // A last row with the same two numbers may be the first of the next board.
        if !sides.iter().all(|side| tiles[tiles.len() - 2..].contains(side)) {
            return Ok(true);
        }
        let is_joined = self.rows.peek(rows - 1)?.is_some_and(|last| !last.after_break);
        let goes_on = |next: &Row| !next.after_break && next.len() == 2 && next.numbers != sides;
        Ok(is_joined && !self.rows.peek(rows)?.is_some_and(goes_on))
    }

    /// The rows of a table as pandas writes it, without their index, if `names` numbers its columns.
    fn indexed_rows(&mut self, names: &Row) -> Result<Vec<Row>> {
        let is_ruler = names.len() <= 5 && names.numbers.iter().copied().eq(0..names.len() as u32);
        let mut rows = Vec::new();
        while is_ruler
            && rows.len() < MAX_CELLS
            && let Some(next) = self.rows.adjacent()?
            && next.numbers[0] as usize == rows.len()
            && next.len() + usize::from(next.gap.is_some()) > names.len()
            && let Some(mut row) = self.rows.next()?
        {
            row.numbers.remove(0);
            row.gap = row.gap.and_then(|gap| gap.checked_sub(1));
            rows.push(row);
        }
        Ok(rows)
    }

    /// The rows of the board that starts with `first`.
    ///
    /// The first rows of a board may be a smaller board, so it goes on while a row brings new tiles.
    fn gather(&mut self, first: Row) -> Result<Vec<Row>> {
        let (columns, mut rows) = (first.len(), vec![first]);
        while 2 * columns <= MAX_CELLS && !rows[0].is_matrix {
            let tiles = tiles(&rows);
            if tiles.len() >= MAX_CELLS && is_board(&tiles) || rows.len() > MAX_CELLS {
                break;
            }
            let is_double_spaced = rows.get(1).map_or(columns <= 5, |row| row.after_break);
            let is_short_row = rows.len() == 1 && (3..=5).contains(&columns);
            let is_whole = is_board(&tiles);
            let next = if is_whole && !is_double_spaced {
                self.rows.adjacent()?
            } else {
                self.rows.peek(0)?
            };
            let Some(next) = next else { break };
            let new = next.numbers.iter().filter(|tile| !tiles.contains(tile)).count();
            let goes_on = match (is_whole, next.after_break) {
                (true, true) => new == next.len() && next.len() == columns,
                // A row of column numbers, or a faulty board, starts like a board of one row.
                (true, false) if is_short_row && next.len() == columns => !is_board(&next.numbers),
                (true, false) => 2 * new > next.len() && next.len() > 1,
                (false, after_break) => 2 * new > next.len() || columns <= 5 && !after_break,
            };
            if !goes_on || next.len().abs_diff(columns) > 1 {
                break;
            }
            rows.extend(self.rows.next()?);
        }
        Ok(rows)
    }

    fn on_one_line(&mut self, row: &Row, headers: &[Row]) -> Result<Board> {
        let mut numbers = row.numbers.clone();
        if let Some(gap) = row.gap.filter(|&gap| gap <= row.len() && !numbers.contains(&0)) {
            numbers.insert(gap, 0);
        }
        let sides = stated_sides(row, headers, numbers.len());
        let goal = match self.goal {
            Goal::Board(goal) if goal.shape().cells() == numbers.len() => Some(goal.shape()),
            _ => None,
        };
        let is_all_tiles = sides.is_some() || goal.is_some();
        let tiles = if is_all_tiles { &numbers } else { self.tiles_in(row, &numbers)? };
        let cells = tiles.len();
        let line = Shape::new(1, cells).ok_or_else(|| row.fault(BoardError::Size(cells)))?;
        board(line, tiles, row)?;
        let shape = match (sides, goal.filter(|goal| goal.rows() > 1)) {
            (Some([rows, columns]), _) if rows == 1 || columns == 1 || rows == columns => {
                Shape::new(rows, columns)
            }
            (_, Some(goal)) => Some(goal),
            (Some(_), None) => None,
            _ if row.is_matrix && SQUARES.iter().all(|&(square, _)| square != cells) => Some(line),
            _ if (2..cells).all(|rows| !cells.is_multiple_of(rows)) => Some(line),
            _ => Shape::square(cells),
        };
        let help =
            "write the board, or the goal, in rows: on lines of their own, or as in 1 2 3/4 5 0";
        board(shape.ok_or_else(|| row.fault(FormatError::Shape(cells)).help(help))?, tiles, row)
    }

    /// The `numbers` of a line, less an index before its board and any figures after it.
    fn tiles_in<'n>(&mut self, row: &Row, numbers: &'n [u32]) -> Result<&'n [u32]> {
        let layout = |skipped, cells| Layout { skipped, cells, numbers: numbers.len() };
        let tiles = |layout: Layout| &numbers[layout.skipped..][..layout.cells];
        let is_square = Shape::square(numbers.len()).is_some();
        let mut readings = vec![layout(0, numbers.len())];
        for (cells, after) in SQUARES.into_iter().filter(|_| !is_square && !row.run_together) {
            let fits =
                |skipped: &usize| (cells..=cells + after).contains(&(numbers.len() - skipped));
            readings.extend([0, 1].into_iter().filter(fits).map(|skipped| layout(skipped, cells)));
        }
        readings.dedup();
        let usual = self.layout.filter(|usual| readings.contains(usual));
        readings.retain(|&layout| is_board(tiles(layout)));
        let chosen = match (usual, &readings[..]) {
            (Some(usual), _) => usual,
            (None, []) => layout(0, numbers.len()),
            (None, &[only]) => only,
            // A whole line that is a rectangle is asked for its rows.
            (None, &[whole, ..]) if whole.cells == numbers.len() && whole.cells > 17 => whole,
            (None, _) => {
                let help = "put a colon after an index, and # before what follows the board";
                return Err(row.fault(FormatError::Index).help(help));
            }
        };
        self.layout = Some(chosen);
        Ok(tiles(chosen))
    }

    /// Catches a board that was cut short, or is not what the lines above it say.
    fn check_headers(&mut self, headers: &[Row], shape: Shape) -> Result<()> {
        let [rows, columns, cells] =
            [shape.rows(), shape.columns(), shape.cells()].map(|n| n as u32);
        for header in headers {
            let fits = match header.numbers[..] {
                [a, b] => [a, b] == [rows, columns] || [b, a] == [rows, columns],
                // If other boards follow, it may be their count or an index.
                [n] if self.is_first && headers.len() == 1 => {
                    [0, 1, cells - 1, cells].contains(&n)
                        || [n, n] == [rows, columns]
                        || self.rows.peek(0)?.is_some()
                }
                _ => true,
            };
            if !fits {
                return Err(header.fault(FormatError::Header(shape)));
            }
        }
        Ok(())
    }
}

/// The two sides that stand above `row`, if they make so many `cells`.
fn stated_sides(row: &Row, headers: &[Row], cells: usize) -> Option<[usize; 2]> {
    let numbers: Vec<_> = headers.iter().flat_map(|header| header.numbers.clone()).collect();
    // Of two lines, a 1 is a count or an index, and the other the number of cells.
    let is_pair =
        |pair: &[u32; 2]| !pair.contains(&1) || headers.last().is_some_and(|h| h.len() == 2);
    let titles = headers.iter().chain([row]).filter_map(|row| row.titled);
    let mut stated = numbers.last_chunk().copied().filter(is_pair).into_iter().chain(titles);
    let sides = stated.find(|&[a, b]| u64::from(a) * u64::from(b) == cells as u64)?;
    Some(sides.map(|side| side as usize))
}

/// Whether `numbers` are those below their count, each once.
fn is_board(numbers: &[u32]) -> bool {
    let has = |tile| numbers.contains(&(tile as u32));
    (2..=MAX_CELLS).contains(&numbers.len()) && (0..numbers.len()).all(has)
}

fn columns(rows: &[Row]) -> usize {
    rows.iter().map(Row::len).max().unwrap_or(0)
}

/// The numbers of `row`, with the blank in its empty field if it is one short of `columns`.
fn filled(row: &Row, columns: usize) -> Vec<u32> {
    let mut numbers = row.numbers.clone();
    if let Some(gap) = row.gap.filter(|&gap| row.len() + 1 == columns && gap < columns) {
        numbers.insert(gap, 0);
    }
    numbers
}

fn tiles(rows: &[Row]) -> Vec<u32> {
    rows.iter().flat_map(|row| filled(row, columns(rows))).collect()
}

fn in_rows(rows: &[Row]) -> Result<Board> {
    let columns = columns(rows);
    for (row, number) in rows.iter().zip(1..) {
        let found = filled(row, columns).len();
        if found != columns {
            let help = "write the blank as 0, x or _";
            return Err(row.fault(FormatError::Row { row: number, columns, found }).help(help));
        }
    }
    let (tiles, last) = (tiles(rows), &rows[rows.len() - 1]);
    let shape = Shape::new(rows.len(), columns);
    board(shape.ok_or_else(|| last.fault(BoardError::Size(tiles.len())))?, &tiles, last)
}

/// The board of `numbers`. A fault is laid to the row that ends it.
fn board(shape: Shape, numbers: &[u32], last: &Row) -> Result<Board> {
    if !numbers.contains(&0) {
        let help = "write the blank as 0, x or _, and check that no row is missing";
        return Err(last.fault(FormatError::NoBlank(numbers.len())).help(help));
    }
    let tile = |&number: &u32| u8::try_from(number).map_err(|_| last.fault(FormatError::Word));
    let tiles: Vec<_> = numbers.iter().map(tile).collect::<Result<_>>()?;
    Board::with_shape(shape, &tiles).map_err(|cause| last.fault(cause))
}
