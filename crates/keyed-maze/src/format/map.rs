//! Turns the rows of one map into a maze.

use puzzle_io::{KeptLine, Line, Separator};
use wide::u8x16;

use super::alphabet::Alphabet;
use super::error::{Cause, Note, ReadError};
use super::grid::GridOptions;
use super::legend::Symbol;
use super::rows::Rows;
use super::sheet;
use crate::{BuildError, Gate, Goal, Label, Maze, MazeBuilder, Position};

/// The part of a map that has been read.
#[derive(Default)]
pub(super) struct Map {
    /// The rows and columns that a size line has promised.
    size: Option<[usize; 2]>,
    has_third_number: bool,
    heading: KeptLine,
    /// What short rows are filled up with, if they may be short.
    padding: Option<Gate>,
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
    pub(super) fn read(mut rows: Rows<'_>, alphabet: &Alphabet) -> Result<Self, ReadError> {
        let [kept, columns] = sheet::extent(&mut rows, alphabet)?;
        let separator = rows.cutter.separator();
        let mut map = Self::default();
        if let Some((size, line)) = rows.size.take() {
            (map.size, map.heading) = (Some([size.rows, size.columns]), line);
            map.has_third_number = size.has_third;
        } else {
            map.heading = rows.get(kept.start).into();
        }
        // Editors add and strip blanks at the ends of lines, so their number there tells nothing.
        let blank = match separator {
            Separator::None => alphabet.space(),
            Separator::Delimiter(b'\t') => alphabet.meaning(""),
            _ => None,
        };
        map.padding =
            blank.map(|blank| if blank == Symbol::Wall { Gate::WALL } else { Gate::OPEN });
        if separator == Separator::None {
            map.tiles.reserve_exact(rows.bytes());
        }
        map.widths.reserve_exact(kept.len());

        for index in kept {
            let (row, before) = (rows.get(index), map.tiles.len());
            if separator == Separator::None && row.text.is_ascii() {
                map.push_ascii(row, alphabet)?;
            } else {
                let cells = rows.cutter.cells(row.text);
                for (column, cell) in cells.iter().take(columns.end).skip(columns.start).enumerate()
                {
                    let symbol = alphabet.meaning(&cell.text).ok_or(match cell.text.parse() {
                        Ok(symbol) => Cause::UnknownSymbol { symbol, column: column + 1 },
                        Err(_) => Cause::UnknownCell { column: column + 1 },
                    });
                    let tile = symbol.and_then(|symbol| map.note(symbol, column, row));
                    map.tiles.push(tile.map_err(|cause| row.fault_at(cell.span.clone(), cause))?);
                }
            }
            map.end_row(row, before)?;
        }
        if separator == Separator::None && map.widest > 1 && alphabet.legend.long_symbol().is_some()
        {
            return Err(map.heading.line().fault(Cause::NoSeparator));
        }
        Ok(map)
    }

    /// The length of a row, once something tells it.
    fn columns(&self) -> Option<usize> {
        self.size.map(|[_, columns]| columns).or(self.widths.first().copied())
    }

    /// Checks the length of `row`, whose tiles begin at `before`.
    fn end_row(&mut self, row: Line<'_>, before: usize) -> Result<(), ReadError> {
        let mut found = self.tiles.len() - before;
        let padded = self.padding.is_some();
        if padded && let Some([_, columns]) = self.size {
            let spaces = row.text.iter().rev().take_while(|&&byte| byte == b' ').count();
            found -= spaces.min(found.saturating_sub(columns));
            self.tiles.truncate(before + found);
        }
        match self.columns() {
            Some(expected)
                if self.size.is_some() && (found > expected || found < expected && !padded) =>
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
                let byte = row.text[column];
                let unknown = Cause::UnknownSymbol { symbol: byte.into(), column: column + 1 };
                let tile =
                    alphabet.byte(byte).ok_or(unknown).and_then(|s| self.note(s, column, row));
                self.tiles[before + column] =
                    tile.map_err(|cause| row.fault_at(column..column + 1, cause))?;
                others &= others - 1;
            }
        }
        Ok(())
    }

    /// Records what stands in a cell, and gives its tile.
    fn note(&mut self, symbol: Symbol, column: usize, row: Line<'_>) -> Result<Gate, Cause> {
        let position = Position { row: self.widths.len() as u32, column: column as u32 };
        match symbol {
            Symbol::Wall => return Ok(Gate::WALL),
            Symbol::Floor => {}
            Symbol::Start if self.starts.len() == Maze::MAX_STARTS => {
                return Err(BuildError::TooManyStarts.into());
            }
            Symbol::Start => {
                self.starts.push(position);
                self.last_start = row.into();
            }
            mark => self.marks.push((position, mark)),
        }
        Ok(Gate::OPEN)
    }

    pub(super) fn finish(
        mut self,
        options: &GridOptions,
        mut note: impl FnMut(Note),
    ) -> Result<Maze, ReadError> {
        let [rows, columns] = self.size.unwrap_or([self.widths.len(), self.widest]);
        if rows != self.widths.len() {
            let cause = Cause::WrongRows { expected: rows, found: self.widths.len() };
            return Err(self.heading.line().fault(cause));
        }
        if let Some(tile) = self.padding.filter(|_| self.tiles.len() < rows * columns) {
            self.pad(columns, tile);
        }
        let keyless = self.place_ends(options).and_then(|()| self.check_letters(options));
        let keyless = keyless.map_err(|cause| self.heading.line().fault(cause))?;
        if options.split_start && !self.starts.is_empty() {
            self.split_start(rows, columns).map_err(|cause| self.last_start.line().fault(cause))?;
        }
        let goal = options.goal.or(options.legend.names(Symbol::Exit).then_some(Goal::Exit));
        let maze = self.build(rows as u32, columns as u32, goal).map_err(|error| match error {
            BuildError::SeveralRobotsToExit => self.last_start.line().fault(error),
            _ => self.heading.line().fault(error),
        })?;
        let line = self.heading.line().number;
        if self.has_third_number {
            note(Note::ThirdNumber { line });
        }
        if let Some(letter) = keyless.and_then(Label::letter) {
            note(Note::KeylessDoor { door: letter.to_ascii_uppercase(), line });
        }
        Ok(maze)
    }

    /// Adds the start and the exit that the options give.
    fn place_ends(&mut self, options: &GridOptions) -> Result<(), Cause> {
        if let Some(start) = options.start {
            if !self.starts.is_empty() {
                return Err(Cause::MarkedAlready("start"));
            }
            self.starts.push(start);
            self.last_start = self.heading.clone();
        }
        if let Some(exit) = options.exit {
            if self.marks.iter().any(|&(_, mark)| mark == Symbol::Exit) {
                return Err(Cause::MarkedAlready("exit"));
            }
            self.marks.push((exit, Symbol::Exit));
        }
        Ok(())
    }

    /// Refuses letters that are all but surely an exit or walls. Gives a door that has no key.
    fn check_letters(&self, options: &GridOptions) -> Result<Option<Label>, Cause> {
        const E: u32 = 1 << (b'e' & 31);
        const X: Label = Label(b'x' as u32 & 31);
        let (mut keys, mut doors, mut xs, mut has_exit) = (0u32, 0u32, 0, false);
        for &(_, mark) in &self.marks {
            match mark {
                Symbol::Key(label) => {
                    (keys, xs) = (keys | 1 << label.0, xs + usize::from(label == X));
                }
                Symbol::Door(label) => doors |= 1 << label.0,
                _ => has_exit = true,
            }
        }
        let names = |role| options.legend.names(role);
        let keyless = doors & !keys;
        if options.goal.is_none() && !self.starts.is_empty() {
            if names(Symbol::Start)
                && !names(Symbol::Exit)
                && !has_exit
                && doors == E
                && keyless == E
            {
                return Err(Cause::DoorOrExit);
            }
            // Where the keys run from a to x, that is one more of them.
            let x_is_apart = (1..X.0).any(|kind| keys & 1 << kind == 0);
            if xs > 1
                && x_is_apart
                && doors & 1 << X.0 == 0
                && !names(Symbol::Wall)
                && !self.tiles.contains(&Gate::WALL)
            {
                return Err(Cause::KeysOrWalls);
            }
        }
        Ok((keyless != 0).then(|| Label(keyless.trailing_zeros())))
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
