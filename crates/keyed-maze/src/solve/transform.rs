//! A distance transform: the distances from many places at once, in a small and open maze.
//!
//! Each cell has a byte for each source. Rows are relaxed downward and upward in turn, a vector of
//! sources at a time, until nothing changes. On an open floor that takes a few passes, which cost
//! less than two floods. Where it would take many, it gives up and the floods are run.

use wide::u8x32;

use crate::{Cell, Direction, Maze};

const LANES: usize = 32;
/// For fewer sources than this, floods are as quick.
const FEWEST_SOURCES: usize = 4;
const MOST_PASSES: usize = 16;
const UNREACHED: u8 = u8::MAX;

/// The distance from each cell to each source.
pub(super) struct Transform(Vec<Vec<u8x32>>);

impl Transform {
    /// Whether a transform is likely to beat a flood from each of `sources`.
    pub(super) fn suits(maze: &Maze, sources: usize) -> bool {
        sources >= FEWEST_SOURCES && maze.rows() + maze.columns() < u32::from(UNREACHED) - 20
    }

    /// The transform where each cell has a bit in `ways` for each direction that it can be left in.
    /// A source is any number of cells. `None` says that the ways are too long or too winding.
    pub(super) fn new<I: Iterator<Item = Cell>>(
        maze: &Maze,
        ways: &[u8],
        sources: impl Iterator<Item = I>,
    ) -> Option<Self> {
        let mut blocks = Vec::new();
        for (source, cells) in sources.enumerate() {
            if source % LANES == 0 {
                blocks.push(vec![u8x32::splat(UNREACHED); ways.len()]);
            }
            let block = &mut blocks[source / LANES];
            cells.for_each(|cell| block[cell.index()].as_mut_array()[source % LANES] = 0);
        }
        let is_exact = |block: &mut Vec<u8x32>| {
            // A distance that a byte cannot hold would have a neighbour with the last that it can.
            let last = u8x32::splat(UNREACHED - 1);
            settle(block, ways, maze.columns() as usize)
                && block.iter().fold(u8x32::ZERO, |any, cell| any | cell.simd_eq(last)).none()
        };
        blocks.iter_mut().all(is_exact).then_some(Self(blocks))
    }

    /// The distance between `source` and each cell, or `None` where there is no way.
    #[inline]
    pub(super) fn of(&self, source: usize) -> impl Fn(Cell) -> Option<u32> {
        let block = &self.0[source / LANES];
        move |cell| {
            Some(block[cell.index()].as_array()[source % LANES])
                .filter(|&d| d != UNREACHED)
                .map(u32::from)
        }
    }
}

/// Relaxes rows until none changes, and tells whether that happened in time.
fn settle(cells: &mut [u8x32], ways: &[u8], columns: usize) -> bool {
    let rows = cells.len() / columns;
    // For each row, the last pass that changed it. The first two passes look at every row.
    let mut changed_in = vec![1; rows];
    for pass in 0..MOST_PASSES {
        let (from, mut settled) = ([Direction::Up, Direction::Down][pass % 2], pass > 0);
        for turn in 0..rows {
            let (row, before) = match from {
                Direction::Up => (turn, turn.saturating_sub(1)),
                _ => (rows - 1 - turn, (rows - turn).min(rows - 1)),
            };
            if changed_in[before] + 1 >= pass && relax_row(cells, ways, columns, row, before, from)
            {
                (changed_in[row], settled) = (changed_in[row].max(pass), false);
            }
        }
        if settled {
            return true;
        }
    }
    false
}

/// Brings into `row` what the row `before` knows, spreads it both ways, and tells if anything fell.
#[inline(always)]
fn relax_row(
    cells: &mut [u8x32],
    ways: &[u8],
    columns: usize,
    row: usize,
    before: usize,
    from: Direction,
) -> bool {
    const STEPS: [u8x32; 2] =
        [u8x32::from_array([UNREACHED; LANES]), u8x32::from_array([1; LANES])];
    let step = |there: u8x32, ways: u8, way: Direction| {
        there.saturating_add(STEPS[usize::from(ways >> way as u8 & 1)])
    };
    let ways = &ways[row * columns..][..columns];
    let (mut beside, mut fell) = (u8x32::splat(UNREACHED), u8x32::ZERO);
    for (column, &ways) in ways.iter().enumerate() {
        let (old, across) = (cells[row * columns + column], cells[before * columns + column]);
        beside = old.min(step(across, ways, from)).min(step(beside, ways, Direction::Left));
        cells[row * columns + column] = beside;
        fell |= old ^ beside;
    }
    for (cell, &ways) in cells[row * columns..][..columns].iter_mut().zip(ways).rev() {
        beside = (*cell).min(step(beside, ways, Direction::Right));
        fell |= *cell ^ beside;
        *cell = beside;
    }
    fell != u8x32::ZERO
}
