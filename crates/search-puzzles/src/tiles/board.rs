//! A board as people write it, and whether it can be solved.

use std::fmt;

use super::{Goal, Shape, shape::MAX_CELLS};

/// Why some numbers are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// They do not fill the shape, or there are more than 25.
    #[error("{0} numbers do not fill a board, which is a rectangle of 2 to 25 cells")]
    Size(usize),
    /// A number is too large for the board.
    #[error("tile {tile} is not on this board, whose tiles are 1 to {last} with 0 for the blank")]
    Tile {
        /// The number.
        tile: u8,
        /// The board's highest tile.
        last: usize,
    },
    /// A number stands twice.
    #[error("the board has {0} twice")]
    Repeat(u8),
}

/// A rectangle of up to 25 cells that holds each tile once, and 0 for the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    tiles: [u8; MAX_CELLS],
}

impl Board {
    /// The square board with these `tiles`, row by row.
    ///
    /// # Errors
    /// Unless they are the numbers below 4, 9, 16 or 25, each once.
    pub fn new(tiles: &[u8]) -> Result<Self, BoardError> {
        Self::with_shape(Shape::square(tiles.len()).ok_or(BoardError::Size(tiles.len()))?, tiles)
    }

    /// The board of any `shape` with these `tiles`, row by row.
    ///
    /// # Errors
    /// Unless they are the numbers below that of its cells, each once.
    pub fn with_shape(shape: Shape, tiles: &[u8]) -> Result<Self, BoardError> {
        if tiles.len() != shape.cells() {
            return Err(BoardError::Size(tiles.len()));
        }
        let mut board = Self { shape, tiles: [0; MAX_CELLS] };
        for (cell, &tile) in tiles.iter().enumerate() {
            if usize::from(tile) >= tiles.len() {
                return Err(BoardError::Tile { tile, last: tiles.len() - 1 });
            }
            if tiles[..cell].contains(&tile) {
                return Err(BoardError::Repeat(tile));
            }
            board.tiles[cell] = tile;
        }
        Ok(board)
    }

    /// Its rows and columns.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles, row by row.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.shape.cells()]
    }

    /// By tile, the cell in which it stands.
    pub(super) fn cells(&self) -> [usize; MAX_CELLS] {
        let mut cells = [0; MAX_CELLS];
        self.tiles().iter().enumerate().for_each(|(cell, &tile)| cells[usize::from(tile)] = cell);
        cells
    }

    /// Whether any moves lead to `goal`. It takes no search.
    ///
    /// They do from half of all boards, and in a single row or column from those whose tiles are
    /// in the goal's order. None lead to a goal of another shape.
    pub fn can_reach(&self, goal: Goal) -> bool {
        let Some(goal) = goal.board(self.shape) else { return false };
        if self.shape.is_line() {
            let is_tile = |&&tile: &&u8| tile != 0;
            return self.tiles().iter().filter(is_tile).eq(goal.tiles().iter().filter(is_tile));
        }
        // A move swaps two cells and takes the blank one step, so both parities flip together.
        let (tiles, homes) = (self.tiles(), goal.cells());
        let home = |tile: u8| homes[usize::from(tile)];
        let mut parity = self.shape.steps_between(self.cells()[0], home(0));
        for (cell, &tile) in tiles.iter().enumerate() {
            parity += tiles[..cell].iter().filter(|&&earlier| home(earlier) > home(tile)).count();
        }
        parity.is_multiple_of(2)
    }
}

/// A line for each row.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.shape.cells() <= 10 { 1 } else { 2 };
        for (cell, tile) in self.tiles().iter().enumerate() {
            let gap = match cell {
                0 => "",
                _ if self.shape.starts_row(cell) => "\n",
                _ => " ",
            };
            write!(f, "{gap}{tile:width$}")?;
        }
        Ok(())
    }
}
