//! The ways out of each cell, once the dead ends that hold nothing are filled.

use crate::{
    Cell, Direction, Gate, KeySet, Maze,
    preprocess::{
        graph::needs,
        ways::{bit, cells_where, ways_where},
    },
};

/// The bits of a cell's byte that stand for the four directions.
const WAYS: u8 = 0b1111;
/// The bit of a cell that must stay a place of its own.
const LANDMARK: u8 = 1 << 4;

/// For each cell, a bit for each direction in which a useful cell lies, doors or not.
///
/// A walk into a dead end that holds no start, key or exit comes out where it went in with nothing
/// gained, so no shortest walk has one.
#[derive(Debug)]
pub(crate) struct Links<'m> {
    pub(super) maze: &'m Maze,
    bytes: Vec<u8>,
}

/// A corridor that was followed to its end.
pub(super) struct Corridor {
    pub(super) end: Cell,
    /// The way from `end` back into it.
    pub(super) way_back: Direction,
    pub(super) length: u32,
    pub(super) needs: KeySet,
}

/// Whether three or four ways meet.
#[inline(always)]
pub(super) fn forks(byte: u8) -> bool {
    let without_lowest = |ways: u8| ways & ways.wrapping_sub(1);
    without_lowest(without_lowest(byte & WAYS)) != 0
}

#[inline(always)]
fn first_way(ways: u8) -> Direction {
    Direction::ALL[ways.trailing_zeros() as usize % 4]
}

impl<'m> Links<'m> {
    pub(crate) fn new(maze: &'m Maze) -> Self {
        let mut links = Self { maze, bytes: ways_where(maze, |gate| gate != Gate::WALL) };
        let keys = maze.keys().iter().map(|key| &key.cell);
        keys.chain(maze.starts()).chain(maze.exits()).for_each(|&cell| links.keep(cell));
        links.fill_dead_ends();
        links
    }

    fn fill_dead_ends(&mut self) {
        let is_dead_end =
            |byte: u8| (byte.wrapping_sub(1) < WAYS) & (byte & byte.wrapping_sub(1) == 0);
        // All dead ends recede a step at a time, so that the steps overlap and none needs a branch.
        let mut ends = cells_where(&self.bytes, is_dead_end);
        while !ends.is_empty() {
            let mut kept = 0;
            for at in 0..ends.len() {
                let ways = std::mem::take(&mut self.bytes[ends[at].index()]);
                if ways != 0 {
                    let way = first_way(ways);
                    let next = self.maze.step(ends[at], way);
                    self.bytes[next.index()] &= !bit(way.opposite());
                    ends[kept] = next;
                    kept += usize::from(is_dead_end(self.bytes[next.index()]));
                }
            }
            ends.truncate(kept);
        }
    }

    /// Makes corridors end at `cell`.
    #[inline]
    pub(super) fn keep(&mut self, cell: Cell) {
        self.bytes[cell.index()] |= LANDMARK;
    }

    /// For each cell its ways, and a bit above them if it is kept.
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    pub(super) fn ways(&self, cell: Cell) -> u8 {
        self.bytes[cell.index()] & WAYS
    }

    /// The number of cells at which corridors end.
    pub(super) fn junction_count(&self) -> usize {
        let count = |chunk: &[u8]| chunk.iter().map(|&b| u8::from(is_junction(b))).sum::<u8>();
        self.bytes.chunks(128).map(|chunk| usize::from(count(chunk))).sum()
    }

    /// The cells at which corridors end, in order.
    pub(super) fn junctions(&self) -> Vec<Cell> {
        cells_where(&self.bytes, is_junction)
    }

    /// Takes the cells with `inner` ways out of [`junctions`](Self::junctions), unless kept.
    pub(super) fn erase(&mut self, inner: &[u8]) {
        for (byte, &inner) in self.bytes.iter_mut().zip(inner) {
            *byte = if (*byte & LANDMARK == 0) & (inner != 0) { 0 } else { *byte };
        }
    }

    /// Follows the corridor that leaves `from` by `way`, and shows `visit` each cell after `from`.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        from: Cell,
        mut way: Direction,
        mut visit: impl FnMut(Cell),
    ) -> Corridor {
        // A door may fill `from` itself, and then the way back takes its key.
        let mut keys = needs(self.maze.gate(self.maze.step(from, way), way.opposite()));
        let (mut cell, mut length) = (from, 0);
        loop {
            keys |= needs(self.maze.gate(cell, way));
            cell = self.maze.step(cell, way);
            length += 1;
            visit(cell);
            let onward = self.bytes[cell.index()] ^ bit(way.opposite());
            if is_junction(self.bytes[cell.index()]) {
                return Corridor { end: cell, way_back: way.opposite(), length, needs: keys };
            }
            way = first_way(onward);
        }
    }
}

/// Whether corridors end at a cell with this byte.
#[inline(always)]
pub(super) fn is_junction(byte: u8) -> bool {
    forks(byte) | (byte >= LANDMARK)
}
