//! For few kinds of key on a small graph: the steps that remain from every state, doors and all.
//!
//! The other bounds open every door, so they say little where keys only open shortcuts. A distance
//! that the table cannot hold stays at the most that it can, which is still a lower bound.

use search_core::Reason;

use crate::{
    Goal, KeySet,
    solve::{
        job::Job,
        rows::{Lanes, Rows},
        space::{Contraction, Spot, Terrain},
        transform::LANES,
    },
};

const MOST_ENTRIES: usize = 1 << 23;
/// The entries that an edge settles, over all its turns, in the time of one expansion.
const ENTRIES_AN_EXPANSION: usize = 80;

pub(super) struct Exact(Rows);

impl Exact {
    /// About how many expansions take as long as the table over `sets` key sets, if it fits.
    pub(super) fn price(terrain: &Contraction, sets: usize) -> Option<usize> {
        let price = terrain.graph().edge_count() * sets.max(LANES) / ENTRIES_AN_EXPANSION;
        (terrain.spot_count() * sets <= MOST_ENTRIES).then_some(price)
    }

    /// The table for one walker.
    pub(super) fn new(terrain: &Contraction, sets: usize, job: &mut Job) -> Result<Self, Reason> {
        let (maze, nodes) = (terrain.maze(), terrain.spot_count());
        job.charge(Rows::bytes(nodes, sets))?;
        let mut rows = Rows::new(nodes, sets);
        match maze.goal() {
            Goal::Exit => {
                for &exit in maze.exits() {
                    let exit = terrain.spot(exit);
                    (0..sets).for_each(|set| rows.end_at(exit, set));
                }
            }
            Goal::Keys => {
                let all = maze.all_keys().0 as usize;
                (0..nodes as u32).for_each(|node| rows.end_at(Spot(node), all));
            }
        }
        rows.settle(terrain.graph(), Lanes::KeySets, &job.flood_limits())?;
        Ok(Self(rows))
    }

    #[inline]
    pub(super) fn estimate(&self, spot: Spot, keys: KeySet) -> u32 {
        self.0.get(spot, keys.0 as usize) as u32
    }
}
