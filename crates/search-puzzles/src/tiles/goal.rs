//! The order into which the tiles are to be brought.

use super::{Board, Shape, shape::MAX_CELLS};

/// The order into which the tiles are to be brought.
///
/// It parses from `blank-first`, `blank-last`, `snail`, or a board such as `1 2 3/4 5 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// `0 1 2 ...`, as in the research literature.
    BlankFirst,
    /// `1 2 ... 0`, as on the toy.
    BlankLast,
    /// A clockwise spiral from the first cell, with the blank at its end.
    Snail,
    /// This board. If it is a single row, it is the goal of any shape with as many cells.
    Board(Board),
}

impl Goal {
    /// The solved board of `shape`, unless the goal is a board that does not fit it.
    pub fn board(self, shape: Shape) -> Option<Board> {
        let cells = shape.cells();
        let mut tiles: [u8; MAX_CELLS] = std::array::from_fn(|cell| cell as u8);
        match self {
            Self::BlankFirst => {}
            Self::BlankLast => tiles[..cells].rotate_left(1),
            Self::Snail => {
                spiral(shape).zip(1..).for_each(|(cell, tile)| tiles[cell] = tile % cells as u8);
            }
            Self::Board(row) if row.shape().rows() == 1 => {
                return Board::with_shape(shape, row.tiles()).ok();
            }
            Self::Board(board) => return (board.shape() == shape).then_some(board),
        }
        Board::with_shape(shape, &tiles[..cells]).ok()
    }
}

/// The cells from the first one on, clockwise and inwards.
fn spiral(shape: Shape) -> impl Iterator<Item = usize> {
    let (mut free, mut way) = (shape.all(), 1);
    std::iter::successors(Some(0), move |&cell: &usize| {
        free ^= 1 << cell;
        let beside = shape.beside(1 << cell);
        if beside[way] & free == 0 {
            way = (way + 1) % beside.len();
        }
        (beside[way] & free).checked_ilog2().map(|next| next as usize)
    })
}
