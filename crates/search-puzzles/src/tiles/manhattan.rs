//! The Manhattan distance, from tables.

use std::sync::Arc;

use search_core::Heuristic;

use super::{
    Shape, Size, Slide, Tiles, Word,
    shape::{MAX_CELLS, SPAN},
};

#[derive(Debug)]
struct Distances {
    /// By tile, then by cell.
    single: [[u8; SPAN]; SPAN],
    /// By pair of cells, then by their bits in the state.
    paired: [[u8; SPAN * SPAN]; MAX_CELLS.div_ceil(2)],
}

/// The sum of the tiles' distances from their places. A move takes one tile one step, so this
/// never overestimates. [`Tiles::manhattan`] makes it, and its clones share its tables.
#[derive(Clone, Debug)]
pub struct Manhattan<W, S = Shape> {
    puzzle: Tiles<W, S>,
    distances: Arc<Distances>,
}

impl<W: Word, S: Size> Manhattan<W, S> {
    pub(super) fn new(puzzle: Tiles<W, S>) -> Self {
        let (shape, homes) = (puzzle.shape(), puzzle.board(puzzle.solved()).cells());
        let cells = 0..shape.cells();
        let mut distances = Distances { single: [[0; _]; _], paired: [[0; _]; _] };
        let Distances { single, paired } = &mut distances;
        for (tile, cell) in cells.clone().skip(1).flat_map(|t| cells.clone().map(move |c| (t, c))) {
            single[tile][cell] = shape.steps_between(cell, homes[tile]) as u8;
        }
        for (pair, sums) in paired[..shape.cells().div_ceil(2)].iter_mut().enumerate() {
            for (high, low) in cells.clone().flat_map(|h| cells.clone().map(move |l| (h, l))) {
                sums[high << W::CELL_BITS | low] =
                    single[low][2 * pair] + single[high][2 * pair + 1];
            }
        }
        Self { puzzle, distances: Arc::new(distances) }
    }

    /// The distance of `state` from the goal.
    #[inline(always)]
    pub fn distance(&self, state: W) -> u32 {
        let pairs = self.distances.paired[..self.puzzle.shape().cells().div_ceil(2)].iter();
        let bits = |pair: usize| (state >> (2 * pair * W::CELL_BITS)).low_cells(2);
        pairs.enumerate().map(|(pair, sums)| u32::from(sums[bits(pair)])).sum()
    }
}

impl<W: Word, S: Size> Heuristic<Tiles<W, S>> for Manhattan<W, S> {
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
