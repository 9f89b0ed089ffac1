//! Places in a maze, and the ways between them.

use std::fmt;

/// A cell of a maze, as its index in row-major order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u32);

impl Cell {
    /// The index into a table that has one entry a cell.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A row and a column, counted from 0. It is displayed counted from 1, as the text formats count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Rows below the top one.
    pub row: u32,
    /// Columns right of the leftmost one.
    pub column: u32,
}

impl Position {
    /// The fewest steps to `other` if nothing is in the way.
    #[inline]
    pub const fn manhattan(self, other: Self) -> u32 {
        self.row.abs_diff(other.row).saturating_add(self.column.abs_diff(other.column))
    }
}

impl From<(u32, u32)> for Position {
    #[inline]
    fn from((row, column): (u32, u32)) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Wrapping, so that a file's row 0, one above the top, is shown as it was written.
        write!(f, "({},{})", self.row.wrapping_add(1), self.column.wrapping_add(1))
    }
}

/// A way out of a cell. `direction as usize` indexes a cell's gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// To the row above.
    Up,
    /// To the row below.
    Down,
    /// To the previous column.
    Left,
    /// To the next column.
    Right,
}

impl Direction {
    /// All four, in the order of a cell's gates.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The way back.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}
