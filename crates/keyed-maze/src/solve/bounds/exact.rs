//! For few kinds of key on a small graph: the steps that remain from every state, doors and all.
//!
//! The other bounds open every door, so they say little where keys only open shortcuts. This table
//! has a row for each node with a lane for each key set, and rows are relaxed along the edges, a
//! vector of sets at a time, until none changes. A sum that a lane cannot hold stays at the most
//! that it can, which is still a lower bound.

use std::collections::VecDeque;

use petgraph::{graph::DiGraph, visit::EdgeRef};
use search_core::Reason;
use wide::i16x16;

use crate::{
    KeySet, Passage, Place,
    solve::{job::Job, space::Spot},
};

const LANES: usize = 16;
const NEVER: i16 = i16::MAX;
const MOST_ENTRIES: usize = 1 << 23;
/// The entries that an edge settles, over all its turns, in the time of one expansion.
const ENTRIES_AN_EXPANSION: usize = 80;

pub(super) struct Exact {
    /// Vectors in a row.
    width: usize,
    remaining: Vec<i16x16>,
}

impl Exact {
    /// About how many expansions take as long as the table over `sets` key sets, if it fits.
    pub(super) fn price(graph: &DiGraph<Place, Passage>, sets: usize) -> Option<usize> {
        let price = graph.edge_count() * sets.max(LANES) / ENTRIES_AN_EXPANSION;
        (graph.node_count() * sets <= MOST_ENTRIES).then_some(price)
    }

    /// The table for one walker who must stand at one of `ends` with the keys `wanted`.
    pub(super) fn new(
        graph: &DiGraph<Place, Passage>,
        sets: usize,
        ends: impl Iterator<Item = Spot>,
        wanted: KeySet,
        job: &mut Job,
    ) -> Result<Self, Reason> {
        let width = sets.div_ceil(LANES);
        job.charge(graph.node_count() * width * size_of::<i16x16>())?;
        let mut remaining = vec![i16x16::splat(NEVER); graph.node_count() * width];
        let (mut changed, mut is_queued) = (VecDeque::new(), vec![false; graph.node_count()]);
        for end in ends {
            let row = &mut remaining[end.index() * width..][..width];
            with_keys(row.iter_mut(), wanted, 0, |here, cost| *here = cost);
            changed.push_back(end.index());
            is_queued[end.index()] = true;
        }

        let mut on_arrival = vec![i16x16::ZERO; width];
        for turn in 0.. {
            let Some(node) = changed.pop_front() else { break };
            if turn % 256 == 0 {
                job.check()?;
            }
            is_queued[node] = false;
            // A key that cannot be had lies where no walk goes.
            let found = graph.raw_nodes()[node].weight.keys.0 as usize % (width * LANES);
            for (vector, arriving) in on_arrival.iter_mut().enumerate() {
                let after = remaining[node * width + (vector | (found / LANES))];
                *arriving = match found % LANES {
                    0 => after,
                    low => {
                        std::array::from_fn(|lane| after.as_array()[(lane | low) % LANES]).into()
                    }
                };
            }
            // Each edge has a twin that leads here.
            for edge in graph.edges((node as u32).into()) {
                let (from, Passage { length, needs, .. }) = (edge.target().index(), *edge.weight());
                let mut fell = i16x16::ZERO;
                let row = remaining[from * width..][..width].iter_mut().zip(&on_arrival);
                with_keys(row, needs, length.try_into().unwrap_or(NEVER), |(here, there), cost| {
                    let least = there.saturating_add(cost).min(*here);
                    fell |= least ^ std::mem::replace(here, least);
                });
                if fell != i16x16::ZERO && !std::mem::replace(&mut is_queued[from], true) {
                    changed.push_back(from);
                }
            }
        }
        Ok(Self { width, remaining })
    }

    #[inline]
    pub(super) fn estimate(&self, spot: Spot, keys: KeySet) -> u32 {
        let set = keys.0 as usize;
        self.remaining[spot.index() * self.width + set / LANES].as_array()[set % LANES] as u32
    }
}

/// Calls `visit` for the vectors of `row` in which some set has all of `keys`, with `cost` in the
/// lanes of those sets and `NEVER` in the others.
#[inline(always)]
fn with_keys<T>(
    row: impl Iterator<Item = T>,
    keys: KeySet,
    cost: i16,
    mut visit: impl FnMut(T, i16x16),
) {
    let (high, low) = (keys.0 / LANES as u64, keys.0 as usize % LANES);
    let costs =
        i16x16::from_array(std::array::from_fn(
            |lane| if lane & low == low { cost } else { NEVER },
        ));
    if high == 0 {
        row.for_each(|vector| visit(vector, costs));
    } else {
        let held = row.zip(0..).filter(|(_, number)| number & high == high);
        held.for_each(|(vector, _)| visit(vector, costs));
    }
}
