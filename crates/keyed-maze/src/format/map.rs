//! Turns the rows of one map into a maze.

use puzzle_io::{KeptLine, Line, Separator};
use wide::u8x16;

use super::alphabet::Alphabet;
use super::census::Census;
use super::error::{Cause, Note, ReadError};
use super::grid::GridOptions;
use super::legend::Symbol;
use super::rows::Rows;
use super::sheet;
use crate::{BuildError, Gate, Goal, Label, Maze, MazeBuilder, Position};

const WALL: u8 = b'#';
const FLOOR: u8 = b'.';
const EXIT: u8 = b'^';

/// The part of a map that has been read.
#[derive(Default)]
pub(super) struct Map {
    /// The rows and columns that a size line has promised.
    size: Option<[usize; 2]>,
    has_third_number: bool,
    heading: KeptLine,
    /// What short rows are filled up with, if they may be short.
    padding: Option<u8>,
    /// Row after row, in the symbols of the default legend, with floor under the starts.
    tiles: Vec<u8>,
    widths: Vec<usize>,
    widest: usize,
    census: Census,
    is_separated: bool,
    starts: Vec<Position>,
    last_start: KeptLine,
}

impl Map {
    pub(super) fn read(mut rows: Rows<'_>, alphabet: &Alphabet) -> Result<Self, ReadError> {
        let [kept, columns] = sheet::extent(&mut rows, alphabet)?;
        let separator = rows.cutter.separator();
        let mut map = Self { is_separated: separator != Separator::None, ..Self::default() };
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
        map.padding = blank.map(|blank| if blank == Symbol::Wall { WALL } else { FLOOR });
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

    /// Its rows and columns.
    pub(super) fn sides(&self) -> [usize; 2] {
        self.size.unwrap_or([self.widths.len(), self.widest])
    }

    /// Whether more of its rows may follow a blank line. A map that is surely whole, or that is
    /// typed without walls, is answered without waiting for what follows.
    pub(super) fn may_go_on(&self) -> bool {
        let is_solid = |row: &[u8]| row.len() > 2 && row.iter().all(|&tile| tile == WALL);
        let [top, bottom] = [
            self.tiles.chunks(self.widest.max(1)).next(),
            self.tiles.rchunks(self.widest.max(1)).next(),
        ]
        .map(|row| row.is_some_and(is_solid));
        self.size.is_none() && (self.starts.is_empty() || !bottom && (top || self.is_separated))
    }

    /// Refuses a `next` map that looks like the rest of this one.
    pub(super) fn check_apart_from(&self, next: &Self) -> Result<(), ReadError> {
        let lacks_start = self.starts.is_empty() || next.starts.is_empty();
        let is_row_short = self.padding.is_some() && next.widest < self.widest;
        if lacks_start && next.size.is_none() && (next.widest == self.widest || is_row_short) {
            let help = "a blank line starts the next maze: inside a maze, take it out";
            return Err(next.heading.line().fault(Cause::BlankLineInside).help(help));
        }
        Ok(())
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

    /// Takes walls and floor at once, and looks up only the rest.
    fn push_ascii(&mut self, row: Line<'_>, alphabet: &Alphabet) -> Result<(), ReadError> {
        let [wall, floor] = alphabet.common;
        let before = self.tiles.len();
        self.tiles.extend(row.text.iter().map(|&b| if b == wall { WALL } else { FLOOR }));

        each_other(row.text, [wall, floor], |column| {
            let byte = row.text[column];
            let unknown = Cause::UnknownSymbol { symbol: byte.into(), column: column + 1 };
            let tile = alphabet.byte(byte).ok_or(unknown).and_then(|s| self.note(s, column, row));
            self.tiles[before + column] =
                tile.map_err(|cause| row.fault_at(column..column + 1, cause))?;
            Ok(())
        })
    }

    /// Records what stands in a cell, and gives its tile.
    fn note(&mut self, symbol: Symbol, column: usize, row: Line<'_>) -> Result<u8, Cause> {
        let position = Position { row: self.widths.len() as u32, column: column as u32 };
        self.census = self.census.with(symbol);
        match symbol {
            Symbol::Wall => return Ok(WALL),
            Symbol::Floor => {}
            Symbol::Start if self.starts.len() == Maze::MAX_STARTS => {
                return Err(BuildError::TooManyStarts.into());
            }
            Symbol::Start => {
                self.starts.push(position);
                self.last_start = row.into();
            }
            Symbol::Exit => return Ok(EXIT),
            Symbol::Key(label) => return Ok(b'a' - 1 + label.0 as u8),
            Symbol::Door(label) => return Ok(b'A' - 1 + label.0 as u8),
        }
        Ok(FLOOR)
    }

    pub(super) fn finish(
        mut self,
        options: &GridOptions,
        mut note: impl FnMut(Note),
    ) -> Result<Maze, ReadError> {
        let [rows, columns] = self.sides();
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
            self.split_start(rows, columns, options.exit)
                .map_err(|cause| self.last_start.line().fault(cause))?;
        }
        let goal = options.goal.or(options.legend.names(Symbol::Exit).then_some(Goal::Exit));
        let maze = self.build(rows as u32, columns as u32, options.exit, goal).map_err(
            |error| match error {
                BuildError::SeveralRobotsToExit => self.last_start.line().fault(error),
                _ => self.heading.line().fault(error),
            },
        )?;
        let line = self.heading.line().number;
        if self.has_third_number {
            note(Note::ThirdNumber { line });
        }
        if let Some(letter) = keyless.and_then(Label::letter) {
            note(Note::KeylessDoor { door: letter.to_ascii_uppercase(), line });
        }
        Ok(maze)
    }

    /// Adds the start that the options give, and refuses a second start or exit.
    fn place_ends(&mut self, options: &GridOptions) -> Result<(), Cause> {
        if let Some(start) = options.start {
            if !self.starts.is_empty() {
                return Err(Cause::MarkedAlready("start"));
            }
            self.starts.push(start);
            self.last_start = self.heading.clone();
        }
        if options.exit.is_some() && std::mem::replace(&mut self.census.has_exit, true) {
            return Err(Cause::MarkedAlready("exit"));
        }
        Ok(())
    }

    /// Refuses letters that are all but surely an exit or walls. Gives a door that has no key.
    fn check_letters(&self, options: &GridOptions) -> Result<Option<Label>, Cause> {
        const E: u32 = 1 << (b'e' & 31);
        const X: Label = Label(b'x' as u32 & 31);
        let Census { keys, doors, has_exit, .. } = self.census;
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
            if keys & 1 << X.0 != 0
                && x_is_apart
                && doors & 1 << X.0 == 0
                && !names(Symbol::Wall)
                && !self.tiles.contains(&WALL)
                && memchr::memchr_iter(b'x', &self.tiles).nth(1).is_some()
            {
                return Err(Cause::KeysOrWalls);
            }
        }
        Ok((keyless != 0).then(|| Label(keyless.trailing_zeros())))
    }

    fn pad(&mut self, columns: usize, tile: u8) {
        let mut padded = vec![tile; self.widths.len() * columns];
        let mut rest = self.tiles.as_slice();
        for (row, &width) in padded.chunks_exact_mut(columns).zip(&self.widths) {
            row[..width].copy_from_slice(&rest[..width]);
            rest = &rest[width..];
        }
        self.tiles = padded;
    }

    fn split_start(
        &mut self,
        rows: usize,
        columns: usize,
        exit: Option<Position>,
    ) -> Result<(), Cause> {
        let [centre] = self.starts[..] else {
            return Err(Cause::SplitSeveralStarts(self.starts.len()));
        };
        let inside = |at: u32, count: usize| (1..count - 1).contains(&(at as usize));
        let near =
            |at: Position| at.row.abs_diff(centre.row).max(at.column.abs_diff(centre.column)) < 2;
        if !inside(centre.row, rows) || !inside(centre.column, columns) || exit.is_some_and(near) {
            return Err(Cause::SplitBlocked);
        }
        self.starts.clear();
        for row in centre.row - 1..=centre.row + 1 {
            for column in centre.column - 1..=centre.column + 1 {
                let tile = &mut self.tiles[row as usize * columns + column as usize];
                if *tile != FLOOR {
                    return Err(Cause::SplitBlocked);
                } else if row == centre.row || column == centre.column {
                    *tile = WALL;
                } else {
                    self.starts.push(Position { row, column });
                }
            }
        }
        Ok(())
    }

    fn build(
        &mut self,
        rows: u32,
        columns: u32,
        exit: Option<Position>,
        goal: Option<Goal>,
    ) -> Result<Maze, BuildError> {
        let tiles = std::mem::take(&mut self.tiles);
        let gates = tiles.iter().map(|&tile| if tile == WALL { Gate::WALL } else { Gate::OPEN });
        let mut maze = MazeBuilder::new(rows, columns)?.with_tiles(gates.collect());
        for &start in &self.starts {
            maze.start(start)?;
        }
        each_other(&tiles, [WALL, FLOOR], |cell| {
            let (at, tile) = ((cell as u32 / columns, cell as u32 % columns), tiles[cell]);
            let label = u32::from(tile & 31);
            match tile {
                EXIT => maze.exit(at).map(drop),
                b'a'.. => maze.key(at, label).map(drop),
                _ => maze.door_tile(at, label).map(drop),
            }
        })?;
        drop(tiles);
        if let Some(exit) = exit {
            maze.exit(exit)?;
        }
        if let Some(goal) = goal {
            maze.goal(goal);
        }
        maze.build()
    }
}

/// Calls `visit` with the index of each byte that is not `common`, testing sixteen at a time.
#[inline]
fn each_other<E>(
    bytes: &[u8],
    common: [u8; 2],
    mut visit: impl FnMut(usize) -> Result<(), E>,
) -> Result<(), E> {
    let (chunks, tail) = bytes.as_chunks::<16>();
    let mut last = [common[0]; 16];
    last[..tail.len()].copy_from_slice(tail);
    let [a, b] = common.map(u8x16::splat);
    for (index, &chunk) in chunks.iter().chain([&last]).enumerate() {
        let chunk = u8x16::from(chunk);
        let mut others = !(chunk.simd_eq(a) | chunk.simd_eq(b)).to_bitmask() & 0xffff;
        while others != 0 {
            visit(16 * index + others.trailing_zeros() as usize)?;
            others &= others - 1;
        }
    }
    Ok(())
}
