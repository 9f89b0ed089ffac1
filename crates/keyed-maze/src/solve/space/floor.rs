//! The plain terrain: a spot for each cell.

use search_core::{Reason, Unit};

use super::{Spot, Terrain};
use crate::{Cell, Direction, Gate, KeySet, Maze};

const SEVERAL: u8 = u8::MAX;

/// A maze cell by cell. Spot `i` is cell `i`.
#[derive(Clone, Debug)]
pub struct Floor<'m> {
    maze: &'m Maze,
    gates: &'m [[Gate; 4]],
    /// What a step in each direction adds to a cell's number.
    offsets: [u32; 4],
    /// For each cell, zero for no key, a slot plus one for one key, or `SEVERAL`.
    keys: Vec<u8>,
}

impl<'m> Floor<'m> {
    /// The cells of `maze`.
    pub fn new(maze: &'m Maze) -> Self {
        let mut keys = vec![0; maze.cell_count()];
        for key in maze.keys() {
            let here = &mut keys[key.cell.index()];
            *here = if *here == 0 { key.slot.index() as u8 + 1 } else { SEVERAL };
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
        match self.keys[spot.index()] {
            0 => KeySet::EMPTY,
            SEVERAL => self.maze.keys_at(self.cell(spot)),
            number => KeySet(1 << (number - 1)),
        }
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

    fn retrace(
        &self,
        _from: Spot,
        to: Spot,
        _keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason> {
        cells.push(self.cell(to));
        Ok(())
    }
}
