//! The plain graph: a node for each cell.

use std::array::from_fn;

use search_core::{Reason, Unit};

use super::{MazeGraph, Node};
use crate::{Cell, Direction, Gate, KeySet, Maze};

const SEVERAL: u8 = 0x7f;
/// Marks a cell whose neighbour may hold a key.
const BESIDE_KEY: u8 = 0x80;

/// A maze cell by cell. Node `i` is cell `i`.
#[derive(Clone, Debug)]
pub struct CellGraph<'m> {
    maze: &'m Maze,
    gates: &'m [[Gate; 4]],
    /// What a step in each direction adds to a cell's number.
    offsets: [u32; 4],
    /// For each cell, zero for no key, a slot plus one for one key, or `SEVERAL`; and `BESIDE_KEY`.
    keys: Vec<u8>,
}

impl<'m> CellGraph<'m> {
    /// The cells of `maze`.
    pub fn new(maze: &'m Maze) -> Self {
        let mut keys = vec![0; maze.cell_count()];
        for key in maze.keys() {
            let here = &mut keys[key.cell.index()];
            *here = if *here == 0 { key.slot.index() as u8 + 1 } else { SEVERAL };
        }
        let offsets = Direction::ALL.map(|way| maze.step(Cell(0), way).0);
        for key in maze.keys() {
            for offset in offsets {
                if let Some(beside) = keys.get_mut(key.cell.0.wrapping_add(offset) as usize) {
                    *beside |= BESIDE_KEY;
                }
            }
        }
        Self { maze, gates: maze.gates(), offsets, keys }
    }
}

impl MazeGraph for CellGraph<'_> {
    type Length = Unit;

    #[inline]
    fn maze(&self) -> &Maze {
        self.maze
    }

    #[inline]
    fn node_count(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    fn cell(&self, node: Node) -> Cell {
        Cell(node.0)
    }

    #[inline]
    fn node(&self, cell: Cell) -> Node {
        Node(cell.0)
    }

    #[inline]
    fn keys_at(&self, node: Node) -> KeySet {
        match self.keys[node.index()] & !BESIDE_KEY {
            0 => KeySet::EMPTY,
            SEVERAL => self.maze.keys_at(self.cell(node)),
            number => KeySet(1 << (number - 1)),
        }
    }

    #[inline(always)]
    fn passages(&self, node: Node, keys: KeySet, mut emit: impl FnMut(Node, Unit)) {
        // Walls come in no predictable order, so one loop over a mask beats a branch for each.
        let mut ways = keys.open_ways(self.gates[node.index()]);
        while ways != 0 {
            emit(Node(node.0.wrapping_add(self.offsets[ways.trailing_zeros() as usize % 4])), Unit);
            ways &= ways - 1;
        }
    }

    #[inline(always)]
    fn keyless_steps(&self, node: Node, keys: KeySet) -> Option<[Node; 4]> {
        (self.keys[node.index()] & BESIDE_KEY == 0).then(|| {
            let open = keys.open_bytes(self.gates[node.index()]);
            let all_ones_if_open = |way| ((open << (24 - 8 * way)) as i32 >> 31) as u32;
            from_fn(|way| Node(node.0.wrapping_add(self.offsets[way] & all_ones_if_open(way))))
        })
    }

    fn retrace(
        &self,
        _from: Node,
        to: Node,
        _keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason> {
        cells.push(self.cell(to));
        Ok(())
    }
}
