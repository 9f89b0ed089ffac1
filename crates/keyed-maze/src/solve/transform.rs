//! A distance transform: the distances from many places at once, in a small and open maze.
//!
//! Each cell has a lane for each source. Rows are relaxed downward and upward in turn, a vector of
//! sources at a time, until nothing changes. On an open floor that takes a few passes, which cost
//! about as much as two floods. Where it would take many, it gives up and the floods are run.

use wide::i16x16;

use crate::{Cell, Direction, Maze};

pub(super) const LANES: usize = 16;
/// For fewer sources than this, floods are as quick.
const FEWEST_SOURCES: usize = 4;
/// By then, floods would have been about as quick.
const MOST_PASSES: usize = 64;
const UNREACHED: i16 = i16::MAX;

/// The distance from each cell to each source.
pub(super) struct Transform(Vec<Vec<i16x16>>);

impl Transform {
    /// Whether a transform is likely to beat a flood from each of `sources`. No distance is as
    /// great as the number of cells, so all fit a lane.
    pub(super) fn suits(maze: &Maze, sources: usize) -> bool {
        sources >= FEWEST_SOURCES && maze.cell_count() < UNREACHED as usize
    }

    /// About how many cells a flood visits in the time that a transform takes.
    pub(super) fn price(maze: &Maze, sources: usize) -> usize {
        2 * sources.div_ceil(LANES) * maze.cell_count()
    }

    /// The transform where each cell has a bit in `ways` for each direction that it can be left in.
    /// A source is any number of cells. `None` says that the ways wind too much.
    pub(super) fn new<I: Iterator<Item = Cell>>(
        maze: &Maze,
        ways: &[u8],
        sources: impl Iterator<Item = I>,
    ) -> Option<Self> {
        let mut blocks = Vec::new();
        for (source, cells) in sources.enumerate() {
            if source % LANES == 0 {
                blocks.push(vec![i16x16::splat(UNREACHED); ways.len()]);
            }
            let block = &mut blocks[source / LANES];
            cells.for_each(|cell| block[cell.index()].as_mut_array()[source % LANES] = 0);
        }
        let columns = maze.columns() as usize;
        blocks.iter_mut().all(|block| settle(block, ways, columns)).then_some(Self(blocks))
    }

    /// The distance between `source` and each cell, or `None` where there is no way.
    #[inline]
    pub(super) fn of(&self, source: usize) -> impl Fn(Cell) -> Option<u32> {
        let block = &self.0[source / LANES];
        move |cell| {
            Some(block[cell.index()].as_array()[source % LANES])
                .filter(|&d| d != UNREACHED)
                .map(|d| d as u32)
        }
    }
}

/// Relaxes rows until none changes, and tells whether that happened in time.
fn settle(cells: &mut [i16x16], ways: &[u8], columns: usize) -> bool {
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
    cells: &mut [i16x16],
    ways: &[u8],
    columns: usize,
    row: usize,
    before: usize,
    from: Direction,
) -> bool {
    const STEPS: [i16x16; 2] =
        [i16x16::from_array([UNREACHED; LANES]), i16x16::from_array([1; LANES])];
    let step = |there: i16x16, ways: u8, way: Direction| {
        there.saturating_add(STEPS[usize::from(ways >> way as u8 & 1)])
    };
    let ways = &ways[row * columns..][..columns];
    let (mut beside, mut fell) = (i16x16::splat(UNREACHED), i16x16::ZERO);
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
    fell != i16x16::ZERO
}
