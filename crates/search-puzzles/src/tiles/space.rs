//! The rules, on a board that is packed into one integer.

use std::{
    fmt,
    hash::Hash,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

use search_core::{StateSpace, Unit};

use super::{Board, Goal, Manhattan, Shape, shape::MAX_CELLS};
use crate::Direction;

/// The 3x3 puzzle.
pub type Eight = Tiles<u64, Square<3>>;
/// The 4x4 puzzle.
pub type Fifteen = Tiles<u64, Square<4>>;
/// The 5x5 puzzle.
pub type TwentyFour = Tiles<u128, Square<5>>;

/// A puzzle's shape: a [`Shape`] that is known at run time, or a [`Square`] that the compiler knows.
pub trait Size: Copy {
    /// The rows and columns.
    fn shape(self) -> Shape;
}

impl Size for Shape {
    #[inline(always)]
    fn shape(self) -> Shape {
        self
    }
}

/// `SIDE` rows and as many columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square<const SIDE: usize>;

impl<const SIDE: usize> Size for Square<SIDE> {
    #[inline(always)]
    fn shape(self) -> Shape {
        const { Shape::new(SIDE, SIDE).expect("a side is 2 to 5") }
    }
}

/// An integer that holds a board: `u64` with four bits a cell, or `u128` with five.
pub trait Word: sealed::Packed + fmt::Debug + Send + Sync + 'static {
    /// The most cells that it holds.
    const CELLS: usize;
}

pub(super) mod sealed {
    use super::*;

    pub trait Packed:
        Copy
        + Eq
        + Hash
        + From<u8>
        + Not<Output = Self>
        + BitAnd<Output = Self>
        + BitOr<Output = Self>
        + BitXor<Output = Self>
        + Shl<usize, Output = Self>
        + Shr<usize, Output = Self>
    {
        const CELL_BITS: usize;

        /// The first of the lowest cell's bits that are all zero.
        fn blank_bit(self) -> usize;

        /// What the lowest `cells` cells hold.
        fn low_cells(self, cells: usize) -> usize;
    }
}

macro_rules! word {
    ($word:ty, $bits:literal) => {
        impl Word for $word {
            const CELLS: usize = <$word>::BITS as usize / $bits;
        }

        impl sealed::Packed for $word {
            const CELL_BITS: usize = $bits;

            #[inline(always)]
            fn blank_bit(self) -> usize {
                const ONES: $word = (<$word>::MAX >> (<$word>::BITS % $bits)) / ((1 << $bits) - 1);
                // Taking one from every cell first borrows at the blank.
                let borrows = (self.wrapping_sub(ONES) & !self) >> ($bits - 1) & ONES;
                (borrows.trailing_zeros() % <$word>::BITS) as usize
            }

            #[inline(always)]
            fn low_cells(self, cells: usize) -> usize {
                self as usize & ((1 << (cells * $bits)) - 1)
            }
        }
    };
}
word!(u64, 4);
word!(u128, 5);

/// A move: one tile slides into the blank. It displays as, for instance, `7 left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slide {
    /// The number on the tile.
    pub tile: u8,
    /// The cell that it leaves, counted row by row from 0.
    pub from: u8,
    /// The cell that it enters.
    pub to: u8,
    /// The way that it goes.
    pub direction: Direction,
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tile, self.direction)
    }
}

/// The puzzle of bringing boards of one shape to one goal.
///
/// A state is a plain `W`, with the first cell in its lowest bits. Every move can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles<W, S = Shape> {
    size: S,
    solved: W,
}

impl<W: Word> Tiles<W> {
    /// The puzzle of any shape that is solved at `goal`.
    ///
    /// # Panics
    /// If the board has more than [`W::CELLS`](Word::CELLS) cells.
    pub fn towards(goal: &Board) -> Self {
        Self { size: goal.shape(), solved: pack(goal) }
    }
}

impl<W: Word, const SIDE: usize> Tiles<W, Square<SIDE>> {
    /// The square puzzle of bringing a board to `goal`.
    ///
    /// # Panics
    /// If the goal is a board of another shape.
    pub fn new(goal: Goal) -> Self {
        let goal = goal.board(Square::<SIDE>.shape()).expect("the goal has the puzzle's shape");
        Self { size: Square, solved: pack(&goal) }
    }

    /// The same as [`state`](Self::state), for any goal.
    ///
    /// # Panics
    /// If the board has another shape.
    pub fn pack(board: &Board) -> W {
        Self::new(Goal::BlankFirst).state(board)
    }

    /// The same as [`board`](Self::board), for any goal.
    ///
    /// # Panics
    /// If the number is no state of this puzzle.
    pub fn unpack(state: W) -> Board {
        Self::new(Goal::BlankFirst).board(state)
    }
}

impl<W: Word, S: Size> Tiles<W, S> {
    /// Its rows and columns.
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.size.shape()
    }

    /// The state of the solved board.
    pub fn solved(&self) -> W {
        self.solved
    }

    /// The test for it, to give to [`Query::goal`](search_core::Query::goal).
    pub fn is_solved(&self) -> impl Fn(&W) -> bool + Copy + use<W, S> {
        let solved = self.solved;
        move |state| *state == solved
    }

    /// The sum of the tiles' distances from their places.
    pub fn manhattan(&self) -> Manhattan<W, S> {
        Manhattan::new(*self)
    }

    /// The state of `board`.
    ///
    /// # Panics
    /// If the board has another shape.
    pub fn state(&self, board: &Board) -> W {
        assert_eq!(board.shape(), self.shape(), "the board has another shape than the puzzle");
        pack(board)
    }

    /// The board of `state`.
    ///
    /// # Panics
    /// If the number is no state of this puzzle.
    pub fn board(&self, state: W) -> Board {
        let tiles = &mut [0; MAX_CELLS][..self.shape().cells()];
        for (cell, tile) in tiles.iter_mut().enumerate() {
            *tile = (state >> (cell * W::CELL_BITS)).low_cells(1) as u8;
        }
        Board::with_shape(self.shape(), tiles).expect("a state holds each tile once")
    }
}

fn pack<W: Word>(board: &Board) -> W {
    assert!(board.tiles().len() <= W::CELLS, "the word cannot hold this board");
    board.tiles().iter().rfold(W::from(0), |state, &tile| state << W::CELL_BITS | W::from(tile))
}

impl<W: Word, S: Size> StateSpace for Tiles<W, S> {
    type State = W;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &state: &W, mut emit: impl FnMut(Slide, W, Unit)) {
        let (shape, bit) = (self.shape(), state.blank_bit());
        let (blank, columns) = (bit / W::CELL_BITS, shape.columns());
        let mut slide_from = {
            #[inline(always)]
            |from: usize, from_bit: usize, direction| {
                let tile = (state >> from_bit).low_cells(1) as u8;
                let next = state ^ W::from(tile) << from_bit ^ W::from(tile) << bit;
                emit(Slide { tile, from: from as u8, to: blank as u8, direction }, next, Unit);
            }
        };
        if blank >= columns {
            slide_from(blank - columns, bit - columns * W::CELL_BITS, Direction::Down);
        }
        if !shape.starts_row(blank) {
            slide_from(blank - 1, bit - W::CELL_BITS, Direction::Right);
        }
        if !shape.starts_row(blank + 1) {
            slide_from(blank + 1, bit + W::CELL_BITS, Direction::Left);
        }
        if blank + columns < shape.cells() {
            slide_from(blank + columns, bit + columns * W::CELL_BITS, Direction::Up);
        }
    }
}
