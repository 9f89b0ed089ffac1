//! The rows and columns of a board, and its symmetries.

use std::fmt;

use crate::Direction;

/// The cells of the largest board.
pub(super) const MAX_CELLS: usize = 25;
/// More than any tile or cell, and a power of two, so that a mask stands in for a bounds check.
pub(super) const SPAN: usize = MAX_CELLS.next_power_of_two();
/// Up, right, down and left, numbered as in [`Direction`].
pub(super) const WAYS: usize = 4;

/// A rectangle of 2 to 25 cells, which are counted row by row. It displays as `ROWSxCOLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    rows: u8,
    columns: u8,
    /// A bit for the first cell of each row, and for the cell after the last.
    row_starts: u32,
}

impl Shape {
    /// The rectangle, unless it has too few cells or too many.
    pub const fn new(rows: usize, columns: usize) -> Option<Self> {
        let cells @ 2..=MAX_CELLS = rows.saturating_mul(columns) else { return None };
        let row_starts = (((1_u64 << (cells + columns)) - 1) / ((1 << columns) - 1)) as u32;
        Some(Self { rows: rows as u8, columns: columns as u8, row_starts })
    }

    /// The square of so many `cells`, if there is one.
    pub(super) fn square(cells: usize) -> Option<Self> {
        Self::new(cells.isqrt(), cells.isqrt()).filter(|shape| shape.cells() == cells)
    }

    /// The number of rows.
    #[inline(always)]
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    #[inline(always)]
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The number of cells.
    #[inline(always)]
    pub const fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// Whether it is one row or one column, in which no tile can pass another.
    pub(super) fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    #[inline(always)]
    pub(super) fn starts_row(self, cell: usize) -> bool {
        self.row_starts >> cell & 1 == 1
    }

    pub(super) fn steps_between(self, a: usize, b: usize) -> usize {
        let columns = self.columns();
        (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns)
    }

    /// The set of all cells, with a bit for each.
    pub(super) fn all(self) -> u32 {
        (1 << self.cells()) - 1
    }

    /// By way, the set of the cells next to those of the set `cells`.
    pub(super) fn beside(self, cells: u32) -> [u32; WAYS] {
        let (right, left) = (cells << 1 & !self.row_starts, (cells & !self.row_starts) >> 1);
        [cells >> self.columns, right, cells << self.columns & self.all(), left]
    }

    /// The four symmetries of a rectangle, or the eight of a square.
    pub(super) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        (0..if self.rows == self.columns { 8 } else { 4 }).map(move |flags| Symmetry {
            shape: self,
            flips_rows: flags & 1 != 0,
            flips_columns: flags & 2 != 0,
            transposes: flags & 4 != 0,
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// A map of a shape onto itself that takes moves to moves. It flips before it transposes.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    shape: Shape,
    flips_rows: bool,
    flips_columns: bool,
    transposes: bool,
}

impl Symmetry {
    /// The image of `cell`.
    pub(super) fn cell(self, cell: usize) -> usize {
        let (rows, columns) = (self.shape.rows(), self.shape.columns());
        let row = if self.flips_rows { rows - 1 - cell / columns } else { cell / columns };
        let column = if self.flips_columns { columns - 1 - cell % columns } else { cell % columns };
        if self.transposes { column * columns + row } else { row * columns + column }
    }

    /// The image of each way.
    pub(super) fn ways(self) -> [u8; WAYS] {
        use Direction::{Down, Left, Right, Up};
        let [up, down] = if self.transposes { [Left, Right] } else { [Up, Down] };
        let [left, right] = if self.transposes { [Up, Down] } else { [Left, Right] };
        let [up, down] = if self.flips_rows { [down, up] } else { [up, down] };
        let [left, right] = if self.flips_columns { [right, left] } else { [left, right] };
        [up, right, down, left].map(|direction| direction as u8)
    }
}
