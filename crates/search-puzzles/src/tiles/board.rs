//! A board as people write it, and whether it can be solved.

use std::fmt;

/// The cells of the largest board.
pub(super) const MAX_CELLS: usize = 25;

/// The order into which the tiles are to be brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// `0 1 2 ...`, as in the research literature.
    BlankFirst,
    /// `1 2 ... 0`, as on the toy.
    BlankLast,
}

impl Goal {
    /// The cell in which `tile` belongs, on a board of so many `cells`.
    pub(super) const fn home(self, tile: usize, cells: usize) -> usize {
        match self {
            Self::BlankFirst => tile,
            Self::BlankLast => (tile + cells - 1) % cells,
        }
    }
}

/// The steps from cell `a` to cell `b` on a board of `side` columns.
pub(super) const fn steps_between(a: usize, b: usize, side: usize) -> usize {
    (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side)
}

/// Why some numbers are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// They do not fill a square of side 3, 4 or 5.
    #[error("a board has 9, 16 or 25 numbers, not {0}")]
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

/// A square of side 3, 4 or 5 that holds each tile once, and 0 for the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    side: u8,
    tiles: [u8; MAX_CELLS],
}

impl Board {
    /// The board with these `tiles`, row by row.
    ///
    /// # Errors
    /// Unless they are the numbers below 9, 16 or 25, each once.
    pub fn new(tiles: &[u8]) -> Result<Self, BoardError> {
        if !matches!(tiles.len(), 9 | 16 | 25) {
            return Err(BoardError::Size(tiles.len()));
        }
        let mut board = Self { side: tiles.len().isqrt() as u8, tiles: [0; MAX_CELLS] };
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

    /// The number of rows, and of columns.
    pub fn side(&self) -> usize {
        self.side.into()
    }

    /// The tiles, row by row.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.side() * self.side()]
    }

    /// Whether any moves lead to `goal`, as they do from half of all boards. It takes no search.
    pub fn can_reach(&self, goal: Goal) -> bool {
        // A move swaps two cells and takes the blank one step, so both parities flip together.
        let tiles = self.tiles();
        let home = |tile: u8| goal.home(tile.into(), tiles.len());
        let mut parity = 0;
        for (cell, &tile) in tiles.iter().enumerate() {
            parity += tiles[..cell].iter().filter(|&&earlier| home(earlier) > home(tile)).count();
            if tile == 0 {
                parity += steps_between(cell, home(0), self.side());
            }
        }
        parity % 2 == 0
    }
}

/// A square of rows, which [`read`](super::read) takes back.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = if self.side == 3 { 1 } else { 2 };
        for (cell, tile) in self.tiles().iter().enumerate() {
            let gap = match cell {
                0 => "",
                _ if cell % self.side() == 0 => "\n",
                _ => " ",
            };
            write!(f, "{gap}{tile:width$}")?;
        }
        Ok(())
    }
}
