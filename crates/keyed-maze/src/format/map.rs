//! Turns the rows of one ASCII map into a maze.

use puzzle_io::{KeptLine, Line};
use wide::u8x16;

use super::error::{Cause, ReadError};
use super::grid::GridOptions;
use super::legend::{Legend, Symbol};
use crate::{BuildError, Gate, Goal, Maze, MazeBuilder, Position};

/// A legend, laid out for reading rows quickly.
pub(super) struct Alphabet {
    legend: Legend,
    ascii: [Option<Symbol>; 128],
    /// The bytes of wall and floor, which nearly every cell is. Line ends where there are none,
    /// since no row holds those.
    common: [u8; 2],
}

impl Alphabet {
    pub(super) fn new(legend: &Legend) -> Self {
        let ascii = std::array::from_fn(|byte| legend.meaning(char::from(byte as u8)));
        let byte_of = |role| ascii.iter().position(|&s| s == Some(role)).map_or(b'\n', |b| b as u8);
        Self { legend: legend.clone(), ascii, common: [Symbol::Wall, Symbol::Floor].map(byte_of) }
    }

    #[inline]
    pub(super) fn meaning(&self, character: char) -> Option<Symbol> {
        match self.ascii.get(character as usize) {
            Some(&symbol) => symbol,
            None => self.legend.meaning(character),
        }
    }

    /// What a space stands for, where spaces are cells.
    pub(super) fn space(&self) -> Option<Symbol> {
        self.meaning(' ')
    }
}

/// The part of a map that has been read.
#[derive(Default)]
pub(super) struct Map {
    /// The rows and columns that a size line has promised.
    size: Option<[usize; 2]>,
    heading: KeptLine,
    /// Wall or open for each cell, row after row.
    tiles: Vec<Gate>,
    widths: Vec<usize>,
    widest: usize,
    /// Keys, doors and exits.
    marks: Vec<(Position, Symbol)>,
    starts: Vec<Position>,
    last_start: KeptLine,
}

impl Map {
    pub(super) fn sized(size: [u32; 2], line: Line<'_>) -> Result<Self, ReadError> {
        MazeBuilder::new(size[0], size[1]).map_err(|error| line.fault(error))?;
        let size = Some(size.map(|count| count as usize));
        Ok(Self { size, heading: KeptLine::from(line), ..Self::default() })
    }

    pub(super) fn is_sized(&self) -> bool {
        self.size.is_some()
    }

    pub(super) fn has_rows(&self) -> bool {
        !self.widths.is_empty()
    }

    /// Whether a size line has promised more rows.
    pub(super) fn lacks_rows(&self) -> bool {
        self.size.is_some_and(|[rows, _]| self.widths.len() < rows)
    }

    /// The length of a row, once something tells it.
    pub(super) fn columns(&self) -> Option<usize> {
        self.size.map(|[_, columns]| columns).or(self.widths.first().copied())
    }

    pub(super) fn push_row(&mut self, row: Line<'_>, alphabet: &Alphabet) -> Result<(), ReadError> {
        if !self.has_rows() && !self.is_sized() {
            self.heading = KeptLine::from(row);
        }
        let before = self.tiles.len();
        if row.text.is_ascii() {
            self.push_ascii(row, alphabet)?;
        } else {
            let text = String::from_utf8_lossy(row.text);
            let row = Line { text: text.as_bytes(), ..row };
            for (column, (offset, character)) in text.char_indices().enumerate() {
                let tile = self.note(character, column, offset, row, alphabet)?;
                self.tiles.push(tile);
            }
        }
        let mut found = self.tiles.len() - before;

        // Editors add and strip spaces at the ends of lines, so where they are cells, their number
        // there tells nothing.
        let padded = alphabet.space().is_some();
        if padded && let Some([_, columns]) = self.size {
            let spaces = row.text.iter().rev().take_while(|&&byte| byte == b' ').count();
            found -= spaces.min(found.saturating_sub(columns));
            self.tiles.truncate(before + found);
        }
        match self.columns() {
            Some(expected)
                if self.is_sized() && (found > expected || found < expected && !padded) =>
            {
                return Err(row.fault(Cause::WrongColumns { expected, found }));
            }
            Some(expected) if found != expected && !padded => {
                return Err(row.fault(Cause::RaggedRow { expected, found }));
            }
            _ => {}
        }
        self.widths.push(found);
        self.widest = self.widest.max(found);
        if self.widths.len().saturating_mul(self.widest) > Maze::MAX_CELLS {
            let (rows, columns) = (self.widths.len() as u32, self.widest as u32);
            return Err(row.fault(BuildError::TooLarge { rows, columns }));
        }
        Ok(())
    }

    /// Takes walls and floor sixteen at a time, and looks up only the rest.
    fn push_ascii(&mut self, row: Line<'_>, alphabet: &Alphabet) -> Result<(), ReadError> {
        let [wall, floor] = alphabet.common;
        let before = self.tiles.len();
        self.tiles
            .extend(row.text.iter().map(|&b| if b == wall { Gate::WALL } else { Gate::OPEN }));

        let (chunks, tail) = row.text.as_chunks::<16>();
        let last = std::array::from_fn(|i| tail.get(i).copied().unwrap_or(wall));
        for (index, &chunk) in chunks.iter().chain([&last]).enumerate() {
            let chunk = u8x16::from(chunk);
            let common = chunk.simd_eq(u8x16::splat(wall)) | chunk.simd_eq(u8x16::splat(floor));
            let mut others = !common.to_bitmask() & 0xffff;
            while others != 0 {
                let column = 16 * index + others.trailing_zeros() as usize;
                let character = char::from(row.text[column]);
                self.tiles[before + column] =
                    self.note(character, column, column, row, alphabet)?;
                others &= others - 1;
            }
        }
        Ok(())
    }

    /// Records what stands in a cell, which is at byte `offset` of its row, and gives its tile.
    fn note(
        &mut self,
        character: char,
        column: usize,
        offset: usize,
        row: Line<'_>,
        alphabet: &Alphabet,
    ) -> Result<Gate, ReadError> {
        let position = Position { row: self.widths.len() as u32, column: column as u32 };
        let fault = |cause: Cause| row.fault_at(offset..offset + character.len_utf8(), cause);
        match alphabet.meaning(character) {
            None => {
                return Err(fault(Cause::UnknownSymbol { symbol: character, column: column + 1 }));
            }
            Some(Symbol::Wall) => return Ok(Gate::WALL),
            Some(Symbol::Floor) => {}
            Some(Symbol::Start) if self.starts.len() == Maze::MAX_STARTS => {
                return Err(fault(BuildError::TooManyStarts.into()));
            }
            Some(Symbol::Start) => {
                self.starts.push(position);
                self.last_start = KeptLine::from(row);
            }
            Some(mark) => self.marks.push((position, mark)),
        }
        Ok(Gate::OPEN)
    }

    pub(super) fn finish(
        mut self,
        alphabet: &Alphabet,
        options: &GridOptions,
    ) -> Result<Maze, ReadError> {
        let [rows, columns] = self.size.unwrap_or([self.widths.len(), self.widest]);
        if rows != self.widths.len() {
            let cause = Cause::WrongRows { expected: rows, found: self.widths.len() };
            return Err(self.heading.line().fault(cause));
        }
        if self.tiles.len() < rows * columns {
            let wall = alphabet.space() == Some(Symbol::Wall);
            self.pad(columns, if wall { Gate::WALL } else { Gate::OPEN });
        }
        if options.split_start && !self.starts.is_empty() {
            self.split_start(rows, columns).map_err(|cause| self.last_start.line().fault(cause))?;
        }
        let goal = options.goal.or(options.legend.names(Symbol::Exit).then_some(Goal::Exit));
        self.build(rows as u32, columns as u32, goal).map_err(|error| match error {
            BuildError::SeveralRobotsToExit => self.last_start.line().fault(error),
            _ => self.heading.line().fault(error),
        })
    }

    fn pad(&mut self, columns: usize, tile: Gate) {
        let mut padded = vec![tile; self.widths.len() * columns];
        let mut rest = self.tiles.as_slice();
        for (row, &width) in padded.chunks_exact_mut(columns).zip(&self.widths) {
            row[..width].copy_from_slice(&rest[..width]);
            rest = &rest[width..];
        }
        self.tiles = padded;
    }

    fn split_start(&mut self, rows: usize, columns: usize) -> Result<(), Cause> {
        let [centre] = self.starts[..] else {
            return Err(Cause::SplitSeveralStarts(self.starts.len()));
        };
        let inside = |at: u32, count: usize| (1..count - 1).contains(&(at as usize));
        let near =
            |at: Position| at.row.abs_diff(centre.row).max(at.column.abs_diff(centre.column)) < 2;
        if !inside(centre.row, rows)
            || !inside(centre.column, columns)
            || self.marks.iter().any(|&(at, _)| near(at))
        {
            return Err(Cause::SplitBlocked);
        }
        self.starts.clear();
        for row in centre.row - 1..=centre.row + 1 {
            for column in centre.column - 1..=centre.column + 1 {
                let tile = &mut self.tiles[row as usize * columns + column as usize];
                if *tile == Gate::WALL {
                    return Err(Cause::SplitBlocked);
                } else if row == centre.row || column == centre.column {
                    *tile = Gate::WALL;
                } else {
                    self.starts.push(Position { row, column });
                }
            }
        }
        Ok(())
    }

    fn build(&mut self, rows: u32, columns: u32, goal: Option<Goal>) -> Result<Maze, BuildError> {
        let mut maze = MazeBuilder::new(rows, columns)?.with_tiles(std::mem::take(&mut self.tiles));
        for &start in &self.starts {
            maze.start(start)?;
        }
        for (at, mark) in std::mem::take(&mut self.marks) {
            match mark {
                Symbol::Key(label) => maze.key(at, label)?,
                Symbol::Door(label) => maze.door_tile(at, label)?,
                _ => maze.exit(at)?,
            };
        }
        if let Some(goal) = goal {
            maze.goal(goal);
        }
        maze.build()
    }
}
