//! The Manhattan distance, from tables that the compiler fills.

use std::marker::PhantomData;

use search_core::Heuristic;

use super::{
    Goal, Slide, Tiles, Word,
    board::{MAX_CELLS, steps_between},
};

/// More than any tile or cell, and a power of two, so that a mask stands in for a bounds check.
const SPAN: usize = 32;

#[derive(Debug)]
struct Distances {
    /// By tile, then by cell.
    single: [[u8; SPAN]; SPAN],
    /// By pair of cells, then by their bits in the state.
    paired: [[u8; SPAN * SPAN]; MAX_CELLS.div_ceil(2)],
}

impl Distances {
    const fn new(goal: Goal, side: usize, cell_bits: usize) -> Self {
        let mut single = [[0; SPAN]; SPAN];
        let mut paired = [[0; SPAN * SPAN]; MAX_CELLS.div_ceil(2)];
        let cells = side * side;
        let mut entry = cells;
        while entry < cells * cells {
            let (tile, cell) = (entry / cells, entry % cells);
            single[tile][cell] = steps_between(cell, goal.home(tile, cells), side) as u8;
            entry += 1;
        }
        entry = 0;
        while entry < cells.div_ceil(2) * cells * cells {
            let (pair, high, low) = (entry / cells / cells, entry / cells % cells, entry % cells);
            paired[pair][high << cell_bits | low] =
                single[low][2 * pair] + single[high][2 * pair + 1];
            entry += 1;
        }
        Self { single, paired }
    }
}

/// The sum of the tiles' distances from their places. A move takes one tile one step, so this
/// never overestimates. [`Tiles::manhattan`] makes it.
#[derive(Clone, Copy, Debug)]
pub struct Manhattan<const SIDE: usize, W> {
    distances: &'static Distances,
    word: PhantomData<W>,
}

impl<const SIDE: usize, W: Word> Manhattan<SIDE, W> {
    pub(super) fn new(goal: Goal) -> Self {
        let distances = match goal {
            Goal::BlankFirst => const { &Distances::new(Goal::BlankFirst, SIDE, W::CELL_BITS) },
            Goal::BlankLast => const { &Distances::new(Goal::BlankLast, SIDE, W::CELL_BITS) },
        };
        Self { distances, word: PhantomData }
    }

    /// The distance of `state` from the goal.
    #[inline(always)]
    pub fn distance(&self, state: W) -> u32 {
        let pairs = self.distances.paired[..Tiles::<SIDE, W>::CELLS.div_ceil(2)].iter().enumerate();
        pairs.map(|(i, pair)| u32::from(pair[(state >> (2 * i * W::CELL_BITS)).low_cells(2)])).sum()
    }
}

impl<const SIDE: usize, W: Word> Heuristic<Tiles<SIDE, W>> for Manhattan<SIDE, W> {
    #[inline(always)]
    fn estimate(&mut self, &state: &W) -> Option<u32> {
        Some(self.distance(state))
    }

    #[inline(always)]
    fn estimate_after(&mut self, before: u32, slide: &Slide, _: &W) -> Option<u32> {
        let by_cell = &self.distances.single[usize::from(slide.tile) % SPAN];
        let distance = |cell: u8| u32::from(by_cell[usize::from(cell) % SPAN]);
        Some(before + distance(slide.to) - distance(slide.from))
    }
}
