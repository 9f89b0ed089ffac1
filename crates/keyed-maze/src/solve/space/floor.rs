//! The plain terrain: a spot for each cell.

use search_core::Unit;

use super::{Spot, Terrain};
use crate::{Cell, Direction, Gate, KeySet, Maze};

/// A maze cell by cell. Spot `i` is cell `i`.
#[derive(Clone, Debug)]
pub struct Floor<'m> {
    maze: &'m Maze,
    gates: &'m [[Gate; 4]],
    /// What a step in each direction adds to a cell's number.
    offsets: [u32; 4],
    /// The keys of each cell, as plain words so that the pages without a key are never written.
    keys: Vec<u64>,
}

impl<'m> Floor<'m> {
    /// The cells of `maze`.
    pub fn new(maze: &'m Maze) -> Self {
        let mut keys = vec![0; maze.cell_count()];
        for key in maze.keys() {
            keys[key.cell.index()] |= KeySet::from(key.slot).0;
        }
        let offsets = Direction::ALL.map(|way| maze.step(Cell(0), way).0);
        Self { maze, gates: maze.gates(), offsets, keys }
    }
}

impl Terrain for Floor<'_> {
    type Length = Unit;

    #[inline]
    fn maze(&self) -> &Maze {
        self.maze
    }

    #[inline]
    fn spot_count(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    fn cell(&self, spot: Spot) -> Cell {
        Cell(spot.0)
    }

    #[inline]
    fn spot(&self, cell: Cell) -> Spot {
        Spot(cell.0)
    }

    #[inline]
    fn keys_at(&self, spot: Spot) -> KeySet {
        KeySet(self.keys[spot.index()])
    }

    #[inline(always)]
    fn passages(&self, spot: Spot, keys: KeySet, mut emit: impl FnMut(Spot, Unit)) {
        // Walls come in no predictable order, so one loop over a mask beats a branch for each.
        let mut ways = keys.open_ways(self.gates[spot.index()]);
        while ways != 0 {
            emit(Spot(spot.0.wrapping_add(self.offsets[ways.trailing_zeros() as usize % 4])), Unit);
            ways &= ways - 1;
        }
    }

    fn retrace(&self, _from: Spot, to: Spot, _keys: KeySet, cells: &mut Vec<Cell>) {
        cells.push(self.cell(to));
    }
}
