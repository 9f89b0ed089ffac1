//! A distance transform: the distances from many places at once, in an open maze.
//!
//! Each cell has a lane for each source. Rows are relaxed downward and upward in turn, a vector of
//! sources at a time, until nothing changes. On an open floor that takes a few passes, which cost
//! about as much as two floods. Where it would take many, it gives up and the floods are run.

use search_core::{Limits, Meter};
use wide::i16x16;

use super::OnWork;
use crate::{Cell, Direction, Maze};

pub(crate) const LANES: usize = 16;
/// For fewer sources than this, floods are as quick.
const FEWEST_SOURCES: usize = 4;
/// By then, floods would have been about as quick for a full vector of sources.
pub(crate) const MOST_PASSES: usize = 64;
/// A larger maze would take too much memory.
const MOST_CELLS: usize = 1 << 22;
/// A pass takes in this many cells in the time that a flood visits one.
const CELLS_A_VISIT: usize = 3;
/// Work is reported after about this many cells.
const CELLS_A_CHECK: usize = 1 << 17;
/// The most that a lane holds.
pub(crate) const UNREACHED: i16 = i16::MAX;

/// A direction's bit times this marks the step from that side as special.
pub(crate) const SPECIAL: u8 = 1 << 4;

/// The distance from each cell to each of up to [`LANES`] sources.
pub(crate) struct DistanceTransform {
    columns: usize,
    /// After this many, it gives up. That wastes at most half as long as the floods then take.
    passes: usize,
    cells: Vec<i16x16>,
    meter: Meter,
}

impl DistanceTransform {
    /// Whether a transform is likely to beat a flood from each of `sources`.
    pub(crate) fn suits(cells: usize, sources: usize) -> bool {
        sources >= FEWEST_SOURCES && cells <= MOST_CELLS
    }

    /// About how many cells a flood visits in the time that the transforms for `sources` take.
    pub(crate) fn price(cells: usize, sources: usize) -> usize {
        2 * sources.div_ceil(LANES) * cells
    }

    /// A transform that is to measure from a number of `sources`, a vector at a time.
    pub(crate) fn new(maze: &Maze, sources: usize, limits: &Limits) -> Self {
        let (columns, passes) = (maze.columns() as usize, MOST_PASSES.min(2 * sources));
        Self { columns, passes, cells: Vec::new(), meter: limits.meter() }
    }

    /// Measures from the first [`LANES`] of `sources`, each of which is any number of cells.
    /// `ways` is some rows of the maze, with a bit for each direction that a cell can be left in.
    /// `false` says that the ways wind too much or lead too far, or that `on_work` failed.
    #[must_use]
    pub(crate) fn measure(
        &mut self,
        ways: &[u8],
        sources: impl Iterator<Item = impl IntoIterator<Item = Cell>>,
        on_work: OnWork,
    ) -> bool {
        self.measure_with(ways, sources, on_work, unchanged)
    }

    /// The same, where `special` changes the distances that a [`SPECIAL`] step brings to a cell.
    /// It must be monotone.
    #[must_use]
    pub(crate) fn measure_with(
        &mut self,
        ways: &[u8],
        sources: impl Iterator<Item = impl IntoIterator<Item = Cell>>,
        on_work: OnWork,
        special: impl Fn(i16x16, Cell, Direction) -> i16x16 + Copy,
    ) -> bool {
        let Self { columns, passes, ref mut cells, ref mut meter } = *self;
        cells.clear();
        if meter.reserve(cells, ways.len()).is_err() {
            return false;
        }
        while cells.len() < ways.len() {
            cells.resize(ways.len().min(cells.len() + CELLS_A_CHECK), i16x16::splat(UNREACHED));
            if cells.len() < ways.len() && on_work(0).is_err() {
                return false;
            }
        }
        for (lane, source) in (0..LANES).zip(sources) {
            source.into_iter().for_each(|cell| cells[cell.index()].as_mut_array()[lane] = 0);
        }
        // Distances grow a step at a time, so if none is the last that fits, none is too great.
        let is_at_the_brim = |cell: &i16x16| cell.simd_eq(i16x16::splat(UNREACHED - 1)).any();
        let is_small = ways.len() < UNREACHED as usize;
        settle(cells, ways, columns, passes, on_work, special)
            && (is_small || !cells.iter().any(is_at_the_brim))
    }

    /// The distances of `cell` from all sources.
    #[inline]
    pub(crate) fn lanes(&self, cell: Cell) -> i16x16 {
        self.cells[cell.index()]
    }

    /// The distance between the source in `lane` and `cell`, or `None` where there is no way.
    #[inline]
    pub(crate) fn distance(&self, lane: usize, cell: Cell) -> Option<u32> {
        let distance = self.cells[cell.index()].as_array()[lane % LANES];
        (distance != UNREACHED).then_some(distance as u32)
    }
}

fn unchanged(distances: i16x16, _: Cell, _: Direction) -> i16x16 {
    distances
}

/// Relaxes rows until none changes, and tells whether that happened within `passes`.
fn settle(
    cells: &mut [i16x16],
    ways: &[u8],
    columns: usize,
    passes: usize,
    on_work: OnWork,
    special: impl Fn(i16x16, Cell, Direction) -> i16x16 + Copy,
) -> bool {
    let rows = cells.len() / columns;
    // For each row, the last pass that changed it. The first two passes look at every row.
    let (mut changed_in, mut unchecked) = (vec![1; rows], 0);
    for pass in 0..passes {
        let (from, mut settled) = ([Direction::Up, Direction::Down][pass % 2], pass > 0);
        for turn in 0..rows {
            unchecked += 1;
            if unchecked >= CELLS_A_CHECK {
                unchecked = 0;
                if on_work(CELLS_A_CHECK / CELLS_A_VISIT).is_err() {
                    return false;
                }
            }
            let (row, before) = match from {
                Direction::Up => (turn, turn.saturating_sub(1)),
                _ => (rows - 1 - turn, (rows - turn).min(rows - 1)),
            };
            if changed_in[before] + 1 < pass {
                continue;
            }
            unchecked += columns;
            if relax_row(cells, ways, columns, row, before, from, special) {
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
    special: impl Fn(i16x16, Cell, Direction) -> i16x16,
) -> bool {
    const STEPS: [i16x16; 2] =
        [i16x16::from_array([UNREACHED; LANES]), i16x16::from_array([1; LANES])];
    let step = |there: i16x16, column: usize, ways: u8, way: Direction| {
        let here = there.saturating_add(STEPS[usize::from(ways >> way as u8 & 1)]);
        let cell = Cell((row * columns + column) as u32);
        if ways & SPECIAL << way as u8 == 0 { here } else { special(here, cell, way) }
    };
    let ways = &ways[row * columns..][..columns];
    let (mut beside, mut fell) = (i16x16::splat(UNREACHED), i16x16::ZERO);
    for (column, &ways) in ways.iter().enumerate() {
        let (old, across) = (cells[row * columns + column], cells[before * columns + column]);
        beside = old.min(step(across, column, ways, from)).min(step(
            beside,
            column,
            ways,
            Direction::Left,
        ));
        cells[row * columns + column] = beside;
        fell |= old ^ beside;
    }
    for (column, (cell, &ways)) in
        cells[row * columns..][..columns].iter_mut().zip(ways).enumerate().rev()
    {
        beside = (*cell).min(step(beside, column, ways, Direction::Right));
        fell |= *cell ^ beside;
        *cell = beside;
    }
    fell != i16x16::ZERO
}
