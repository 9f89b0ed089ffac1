//! For a regression search: how soon a walker can be at each cell with each kind of key.
//!
//! This is the h² relaxation of planning. It forgets which keys were fetched together, so one
//! [distance transform](DistanceTransform) computes it, with a lane for each kind and one for a
//! walker who needs no key. Two steps differ from those of a plain transform:
//!
//! - No lane passes a door before the lane of that door's key does.
//! - A key's lane is at that key as soon as any walker is.
//!
//! If the kinds outnumber the lanes, several share one, which then stands for any one of them.

use search_core::Limits;
use wide::i16x16;

use crate::{
    Cell, Direction, KeySet, Slot,
    preprocess::{
        CELLS_AN_EXPANSION, OnWork,
        distance_transform::{DistanceTransform, LANES, MOST_PASSES, SPECIAL},
        ways_where,
    },
    resources::charge,
    space::{CellGraph, MazeGraph, Node},
};

/// The lane of a walker who needs no key, and the number of the others.
const ANY: usize = LANES - 1;

pub(crate) struct Arrivals {
    times: DistanceTransform,
    /// The keys whose doors it lets a walker pass.
    pub(crate) obtainable: KeySet,
}

impl Arrivals {
    /// The price of the table for so many `cells`, and gates that are `doors`.
    pub(crate) fn price(cells: usize, doors: usize) -> usize {
        4 * cells / CELLS_AN_EXPANSION + doors
    }

    /// The table for one walker, who can get the `obtainable` keys. `None` says that the ways wind
    /// too much or lead too far, or that a limit was reached.
    pub(crate) fn new(
        cells: &CellGraph,
        obtainable: KeySet,
        limits: &Limits,
        on_work: OnWork,
    ) -> Option<Self> {
        let (maze, meter) = (cells.maze(), &mut limits.meter());
        charge(maze.cell_count(), meter).ok()?;
        let mut ways = ways_where(maze, |gate| gate.slot().is_some());
        for (ways, &gates) in ways.iter_mut().zip(maze.gates()) {
            *ways = (*ways * SPECIAL) | obtainable.open_ways(gates);
        }
        maze.keys().iter().for_each(|key| ways[key.cell.index()] |= 0b1111 * SPECIAL);
        let door_or_key = |mut times: i16x16, cell: Cell, way: Direction| {
            if let Some(slot) = maze.gate(cell, way).slot() {
                times = times.max(i16x16::splat(times.as_array()[lane(slot)]));
            }
            let found = in_lanes(cells.keys_at(Node(cell.0)));
            found.select(i16x16::splat(times.as_array()[ANY]), times)
        };
        let start = maze.starts()[0];
        let held = in_lanes(maze.keys_at(start)).to_array();
        let sources = held.iter().map(|&is_held| (is_held != 0).then_some(start));
        let mut times = DistanceTransform::new(maze, MOST_PASSES, limits);
        times
            .measure_with(&ways, sources, on_work, door_or_key)
            .then_some(Self { times, obtainable })
    }

    /// No walk that ends at `cell` with all of `keys` has fewer steps.
    #[inline]
    pub(crate) fn earliest(&self, cell: Cell, keys: KeySet) -> u32 {
        (self.times.lanes(cell) & in_lanes(keys)).reduce_max() as u32
    }
}

fn lane(slot: Slot) -> usize {
    slot.index() % ANY
}

/// All ones in the lanes of `keys`, and in [`ANY`].
#[inline(always)]
fn in_lanes(keys: KeySet) -> i16x16 {
    let folded = (0..Slot::LIMIT).step_by(ANY).fold(1 << ANY, |all, first| all | keys.0 >> first);
    let bits = i16x16::from_array(std::array::from_fn(|lane| 1 << lane));
    (i16x16::splat(folded as i16) & bits).simd_eq(bits)
}
