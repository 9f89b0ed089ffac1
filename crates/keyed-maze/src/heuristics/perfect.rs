//! For few kinds of key on a small graph: the steps that remain from every state, doors and all.
//!
//! The other heuristics open every door, so they say little where keys only open shortcuts. A distance
//! that the table cannot hold stays at the most that it can, which is still a lower bound.

use search_core::Reason;

use crate::{
    Goal, KeySet,
    preprocess::{
        OnWork,
        distance_rows::{DistanceRows, LaneMeaning},
        distance_transform::LANES,
    },
    resources::Resources,
    space::{Contraction, MazeGraph, Node},
};

const MOST_ENTRIES: usize = 1 << 23;
/// The entries that an edge settles, over all its turns, in the time of one expansion.
const ENTRIES_AN_EXPANSION: usize = 80;

pub(super) struct Perfect(DistanceRows);

impl Perfect {
    /// The price of the table over `sets` key sets, if it fits.
    pub(super) fn price(contraction: &Contraction, sets: usize) -> Option<usize> {
        let price = contraction.graph().edge_count() * sets.max(LANES) / ENTRIES_AN_EXPANSION;
        (contraction.node_count() * sets <= MOST_ENTRIES).then_some(price)
    }

    /// The table for one walker.
    pub(super) fn new(
        contraction: &Contraction,
        sets: usize,
        resources: &mut Resources,
        on_work: OnWork,
    ) -> Result<Self, Reason> {
        let (maze, nodes) = (contraction.maze(), contraction.node_count());
        resources.charge(DistanceRows::bytes(nodes, sets))?;
        let mut rows = DistanceRows::new(nodes, sets);
        match maze.goal() {
            Goal::Exit => {
                for &exit in maze.exits() {
                    let exit = contraction.node(exit);
                    (0..sets).for_each(|set| rows.end_at(exit, set));
                }
            }
            Goal::Keys => {
                let all = maze.all_keys().0 as usize;
                (0..nodes as u32).for_each(|node| rows.end_at(Node(node), all));
            }
        }
        rows.settle(contraction.graph(), LaneMeaning::KeySets, on_work)?;
        Ok(Self(rows))
    }

    #[inline]
    pub(super) fn estimate(&self, node: Node, keys: KeySet) -> u32 {
        self.0.get(node, keys.0 as usize) as u32
    }
}
