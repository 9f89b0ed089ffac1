//! The plain terrain: a spot for each cell.

use search_core::Unit;

use super::{Spot, Terrain};
use crate::{Cell, Direction, Gate, KeySet, Maze};

/// A maze cell by cell. Spot `i` is cell `i`.
#[derive(Clone, Debug)]
pub struct Floor<'m> {
    maze: &'m Maze,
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
        Self { maze, keys }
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
        let (cell, gates) = (self.cell(spot), self.maze.gates()[spot.index()]);
        for way in Direction::ALL {
            let gate = gates[way as usize];
            if gate == Gate::OPEN || keys.opens(gate) {
                emit(self.spot(self.maze.step(cell, way)), Unit);
            }
        }
    }

    fn retrace(&self, _from: Spot, to: Spot, _keys: KeySet, cells: &mut Vec<Cell>) {
        cells.push(self.cell(to));
    }
}
