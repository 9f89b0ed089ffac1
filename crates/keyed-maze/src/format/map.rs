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

    /// Whether to look for more of its rows after a blank line. A map that is typed without walls
    /// does not wait for them, since its sender may be waiting for the answer.
    pub(super) fn may_go_on(&self, more_at_hand: bool) -> bool {
        let [top, bottom] = self.solid_ends();
        let is_open = !bottom && (top || self.is_separated || more_at_hand);
        self.size.is_none() && (self.starts.is_empty() || is_open)
    }

    /// Refuses a `next` map that looks like the rest of this one. Maps that are given their start
    /// pass for whole only if they have the same height, of several rows.
    pub(super) fn check_apart_from(&self, next: &Self, start_given: bool) -> Result<(), ReadError> {
        let is_part = match start_given {
            true => self.widths.len() != next.widths.len() || self.widths.len() == 1,
            false => self.starts.is_empty() || next.starts.is_empty(),
        };
        let is_row_short = self.padding.is_some() && next.widest < self.widest;
        if is_part && next.size.is_none() && (next.widest == self.widest || is_row_short) {
            let help = "inside a maze, take it out; between mazes, add a size line, ROWS COLS";
            return Err(next.heading.line().fault(Cause::BlankLineInside).help(help));
        }
        Ok(())
    }

    /// Refuses a `rule` that may be the only floor of a map that has no wall round it.
    pub(super) fn check_rule(&self, rule: Line<'_>) -> Result<(), ReadError> {
        let has_floor = || memchr::memchr_iter(FLOOR, &self.tiles).count() > self.starts.len();
        match rule.text {
            &[first, ..]
                if rule.text.len() == self.widest
                    && self.size.is_none()
                    && !has_floor()
                    && self.solid_ends() != [true; 2] =>
            {
                Err(rule.fault_at(0..1, Cause::UnknownSymbol { symbol: first.into(), column: 1 }))
            }
            _ => Ok(()),
        }
    }

    /// Whether the first row and the last are all wall.
    fn solid_ends(&self) -> [bool; 2] {
        let is_solid = |row: &[u8]| row.len() > 2 && row.iter().all(|&tile| tile == WALL);
        let width = self.widest.max(1);
        [self.tiles.chunks(width).next(), self.tiles.rchunks(width).next()]
            .map(|row| row.is_some_and(is_solid))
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
            let letter = self.border().unwrap_or(b'x');
            let kind = u32::from(letter & 31);
            // Where the keys run from `a` to the letter, it is one more of them.
            if keys & !doors & 1 << kind != 0
                && (keys >> 1).trailing_ones() < kind
                && !names(Symbol::Wall)
                && !self.tiles.contains(&WALL)
                && memchr::memchr_iter(letter, &self.tiles).nth(1).is_some()
            {
                return Err(Cause::KeysOrWalls(letter.into()));
            }
        }
        Ok((keyless != 0).then(|| Label(keyless.trailing_zeros())))
    }

    /// The key that fills three quarters of the border, which leaves room for ways in and out.
    fn border(&self) -> Option<u8> {
        let [rows, columns] = self.sides();
        let corner = self.tiles.first().filter(|_| rows > 2 && columns > 2)?;
        let ends = self.tiles[..columns].iter().chain(&self.tiles[(rows - 1) * columns..]);
        let inner = self.tiles.chunks(columns).take(rows - 1).skip(1);
        let border = ends.chain(inner.flat_map(|row| [&row[0], &row[columns - 1]]));
        let is_filled =
            || 2 * border.filter(|&tile| tile == corner).count() >= 3 * (rows + columns - 2);
        (corner.is_ascii_lowercase() && is_filled()).then_some(*corner)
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
        let mut maze = MazeBuilder::new(rows, columns)?;
        for &start in &self.starts {
            maze.start(start)?;
        }
        let position = |cell: u32| (cell / columns, cell % columns);
        // Doors wait, each as its cell and its label, until the tiles have become gates in place.
        let mut doors = Vec::new();
        each_other(&tiles, [WALL, FLOOR], |index| {
            let (cell, label) = (index as u32, u32::from(tiles[index] & 31));
            match tiles[index] {
                EXIT => _ = maze.exit(position(cell))?,
                b'a'.. => _ = maze.key(position(cell), label)?,
                _ => doors.push(cell * 32 + label),
            }
            Ok::<_, BuildError>(())
        })?;
        let gate = |tile| if tile == WALL { Gate::WALL } else { Gate::OPEN };
        let mut maze = maze.with_tiles(tiles.into_iter().map(gate).collect());
        for door in doors {
            maze.door_tile(position(door / 32), door % 32)?;
        }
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
