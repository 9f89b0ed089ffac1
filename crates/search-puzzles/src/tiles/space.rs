//! The rules, on a board that is packed into one integer.

use std::{
    fmt,
    hash::Hash,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

use search_core::{StateSpace, Unit};

use super::{Board, Goal, Manhattan, board::MAX_CELLS};

/// The 3x3 puzzle.
pub type Eight = Tiles<3, u64>;
/// The 4x4 puzzle.
pub type Fifteen = Tiles<4, u64>;
/// The 5x5 puzzle.
pub type TwentyFour = Tiles<5, u128>;

/// An integer that holds a board: `u64` with four bits a cell, or `u128` with five.
pub trait Word: sealed::Packed + fmt::Debug + Send + Sync + 'static {}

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
        impl Word for $word {}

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
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let direction = match i16::from(self.to) - i16::from(self.from) {
            -1 => "left",
            1 => "right",
            ..=-2 => "up",
            _ => "down",
        };
        write!(f, "{} {direction}", self.tile)
    }
}

/// The puzzle of `SIDE` rows and columns: [`Eight`], [`Fifteen`] or [`TwentyFour`].
///
/// A state is a plain `W`, with the first cell in its lowest bits. Every move can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles<const SIDE: usize, W> {
    goal: Goal,
    solved: W,
}

impl<const SIDE: usize, W: Word> Tiles<SIDE, W> {
    pub(super) const CELLS: usize = {
        assert!(3 <= SIDE && SIDE * SIDE <= 1 << W::CELL_BITS, "the word cannot hold this board");
        SIDE * SIDE
    };

    /// The puzzle of bringing a board to `goal`.
    pub fn new(goal: Goal) -> Self {
        let home = |tile| goal.home(tile, Self::CELLS);
        Self { goal, solved: Self::place((0..Self::CELLS).map(|tile| (home(tile), tile as u8))) }
    }

    /// The state of the solved board.
    pub fn solved(&self) -> W {
        self.solved
    }

    /// The test for it, to give to [`Query::goal`](search_core::Query::goal).
    pub fn is_solved(&self) -> impl Fn(&W) -> bool + Copy + use<SIDE, W> {
        let solved = self.solved;
        move |state| *state == solved
    }

    /// The sum of the tiles' distances from their places.
    pub fn manhattan(&self) -> Manhattan<SIDE, W> {
        Manhattan::new(self.goal)
    }

    /// The state of `board`.
    ///
    /// # Panics
    /// If the board's side is not `SIDE`.
    pub fn pack(board: &Board) -> W {
        assert_eq!(board.side(), SIDE, "the board is of another size than the puzzle");
        Self::place(board.tiles().iter().copied().enumerate())
    }

    /// The board of `state`.
    ///
    /// # Panics
    /// If the number is no state of this puzzle.
    pub fn unpack(state: W) -> Board {
        let mut tiles = [0; MAX_CELLS];
        for (cell, tile) in tiles[..Self::CELLS].iter_mut().enumerate() {
            *tile = Self::tile_in(state, cell) as u8;
        }
        Board::new(&tiles[..Self::CELLS]).expect("a state holds each tile once")
    }

    #[inline(always)]
    pub(super) fn tile_in(state: W, cell: usize) -> usize {
        (state >> (cell * W::CELL_BITS)).low_cells(1)
    }

    fn place(tiles: impl Iterator<Item = (usize, u8)>) -> W {
        tiles.fold(W::from(0), |state, (cell, tile)| state | W::from(tile) << (cell * W::CELL_BITS))
    }
}

impl<const SIDE: usize, W: Word> StateSpace for Tiles<SIDE, W> {
    type State = W;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &state: &W, mut emit: impl FnMut(Slide, W, Unit)) {
        let bit = state.blank_bit();
        let blank = bit / W::CELL_BITS;
        let mut slide_from = {
            #[inline(always)]
            |from: usize, from_bit: usize| {
                let tile = (state >> from_bit).low_cells(1) as u8;
                let next = state ^ W::from(tile) << from_bit ^ W::from(tile) << bit;
                emit(Slide { tile, from: from as u8, to: blank as u8 }, next, Unit);
            }
        };
        if blank >= SIDE {
            slide_from(blank - SIDE, bit - SIDE * W::CELL_BITS);
        }
        if !blank.is_multiple_of(SIDE) {
            slide_from(blank - 1, bit - W::CELL_BITS);
        }
        if blank % SIDE < SIDE - 1 {
            slide_from(blank + 1, bit + W::CELL_BITS);
        }
        if blank < Self::CELLS - SIDE {
            slide_from(blank + SIDE, bit + SIDE * W::CELL_BITS);
        }
    }
}
