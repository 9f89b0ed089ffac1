//! Connected components, by union-find.

use std::ops::Range;

use search_core::{Meter, Reason};

use super::ways::{bit, cells_where};
use crate::{
    Direction,
    resources::{charge, table},
};

/// The components of a graph whose nodes are numbered from 0.
pub(crate) struct Regions {
    /// The region of each node. Regions are numbered in the order of their first nodes.
    pub(crate) of: Vec<u32>,
    pub(crate) count: usize,
}

impl Regions {
    /// The components of `nodes` that `links` join.
    pub(crate) fn new(
        nodes: usize,
        links: impl Iterator<Item = (u32, u32)>,
        meter: &mut Meter,
    ) -> Result<Self, Reason> {
        // A parent always comes before its child, so one pass in order can number the trees.
        let mut parents = table(0..nodes as u32, meter)?;
        for (a, b) in links {
            let (a, b) = (root(&mut parents, a), root(&mut parents, b));
            parents[a.max(b) as usize] = a.min(b);
        }
        let mut count = 0;
        for node in 0..nodes {
            let parent = parents[node] as usize;
            parents[node] = std::hint::select_unpredictable(parent == node, count, parents[parent]);
            count += u32::from(parent == node);
        }
        Ok(Self { of: parents, count: count as usize })
    }

    /// The components of a grid, whose cells each have a bit in `ways` for up and for left.
    ///
    /// It joins whole runs of a row, and each pair of runs once for each stretch that they share.
    pub(crate) fn of_grid(ways: &[u8], columns: usize, meter: &mut Meter) -> Result<Self, Reason> {
        let (up, left) = (bit(Direction::Up), bit(Direction::Left));
        let mut runs = 0;
        let number_run = |ways: &u8| {
            runs += u32::from(ways & left == 0);
            runs - 1
        };
        let mut of = table(ways.iter().map(number_run), meter)?;
        let joins = ways[columns..].iter().zip(&ways[columns - 1..]).zip(ways);
        let is_first_join = |((here, before), above): ((&u8, &u8), &u8)| {
            u8::from((here & up != 0) & ((here & above & left == 0) | (before & up == 0)))
        };
        let joins = cells_where(&table(joins.map(is_first_join), meter)?, |is| is != 0);
        charge(size_of_val(&joins[..]), meter)?;
        let links = joins.iter().map(|above| (of[above.index()], of[above.index() + columns]));
        let runs = Self::new(runs as usize, links, meter)?;
        of.iter_mut().for_each(|run| *run = runs.of[*run as usize]);
        Ok(Self { of, count: runs.count })
    }

    /// Each stretch of consecutive nodes in one region, with that region.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut end = 0;
        self.of.chunk_by(u32::eq).map(move |run| {
            end += run.len();
            (run[0] as usize, end - run.len()..end)
        })
    }
}

#[inline(always)]
fn root(parents: &mut [u32], node: u32) -> u32 {
    // Two steps nearly always get there, and take no branch.
    let mut root = parents[parents[node as usize] as usize];
    while parents[root as usize] != root {
        let grandparent = parents[parents[root as usize] as usize];
        parents[root as usize] = grandparent;
        root = grandparent;
    }
    parents[node as usize] = root;
    root
}
