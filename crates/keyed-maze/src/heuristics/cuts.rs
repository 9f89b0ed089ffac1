//! For tunnels that seldom loop: how often a walk must cross each cut of the maze.
//!
//! A cut is crossed if a missing key lies beyond it, and crossed back if the walk ends on this
//! side. If a key on one side cannot be had before a key on the other, it may have to be crossed
//! many times. No step crosses two of the cuts, so their counts add up.

use super::{Builder, KeyOrder, cut_set::CutSet};
use crate::{
    Goal, KeySet,
    space::{MazeGraph, MazeState, Node},
};

/// A cut with the keys on its inner side, and its part in the last estimate.
struct Cut {
    /// The steps that each crossing takes.
    width: u32,
    inner: KeySet,
    /// Whether keys on each side wait for keys on the other. If not, one crossing fetches all.
    is_tangled: bool,
    /// The crossings for an end on the outer side, and for one on the inner.
    crossings: [u32; 2],
}

/// One walker's share of the keys, of which each has one copy.
pub(super) struct Cuts {
    walker: usize,
    kinds: KeySet,
    order: KeyOrder,
    cuts: Vec<Cut>,
    /// For each node, a bit for each cut that it is inside of.
    inside: Vec<u128>,
    /// The places where the walk can end, each with the key that must still be missing for that.
    ends: Vec<KeySet>,
    /// A row for each cut, with all ones for each end that is inside it.
    end_inside: Vec<u32>,
    /// The keys and the side of the last estimate, and its steps for each end. Estimates in a row
    /// differ in few cuts, so each one only corrects these.
    last: (KeySet, u128),
    steps: Vec<u32>,
}

impl Cuts {
    /// The bound for `walker`, who must fetch `kinds`, if the graph suits it.
    pub(super) fn new(
        builder: &Builder,
        walker: usize,
        kinds: KeySet,
        order: &KeyOrder,
    ) -> Option<Self> {
        let (graph, maze) = (builder.graph, builder.graph.maze());
        let keys = maze.keys().iter().filter(|key| kinds.contains(key.slot)).take(kinds.len() + 1);
        let keys: Vec<_> = keys.map(|key| (graph.node(key.cell), key.slot)).collect();
        if keys.len() != kinds.len() {
            return None;
        }
        let ends: Vec<(Node, KeySet)> = match (maze.goal(), maze.exits()) {
            (Goal::Exit, &[exit]) => vec![(graph.node(exit), KeySet::EMPTY)],
            (Goal::Exit, _) => return None,
            (Goal::Keys, _) => {
                let can_be_last = kinds - order.before_any(kinds);
                let last = keys.iter().filter(|&&(_, slot)| can_be_last.contains(slot));
                last.map(|&(node, slot)| (node, slot.into())).collect()
            }
        };
        let landmarks = keys.iter().map(|key| key.0).chain(ends.iter().map(|end| end.0));
        let landmarks = landmarks.chain([graph.node(maze.starts()[walker])]);
        let CutSet { widths, inside } = builder.cuts(landmarks)?;

        let is_inside = |node: Node, cut: usize| inside[node.index()] >> cut & 1 != 0;
        let (mut cuts, mut end_inside) = (Vec::with_capacity(widths.len()), Vec::new());
        for (cut, &width) in widths.iter().enumerate() {
            let inner = keys.iter().fold(0, |inner, &(node, slot)| {
                inner | u64::from(is_inside(node, cut)) << slot.index()
            });
            let (inner, outer) = (KeySet(inner), kinds - KeySet(inner));
            let is_tangled =
                !(inner & order.after_any(outer) | outer & order.after_any(inner)).is_empty();
            cuts.push(Cut { width, inner, is_tangled, crossings: [0; 2] });
            end_inside
                .extend(ends.iter().map(|end| u32::from(is_inside(end.0, cut)).wrapping_neg()));
        }
        let (steps, ends) = (vec![0; ends.len()], ends.iter().map(|end| end.1).collect());
        let (order, last) = (order.clone(), (KeySet::EMPTY, 0));
        Some(Self { walker, kinds, order, cuts, inside, ends, end_inside, last, steps })
    }

    #[inline(never)]
    pub(super) fn estimate(&mut self, state: &impl MazeState) -> u32 {
        let missing = self.kinds - state.keys();
        if missing.is_empty() {
            return 0;
        }
        let inside = self.inside[state.node(self.walker).index()];
        if missing == self.last.0 {
            let mut crossed = inside ^ self.last.1;
            while crossed != 0 {
                self.recount(crossed.trailing_zeros() as usize, missing, inside);
                crossed &= crossed - 1;
            }
        } else {
            (0..self.cuts.len()).for_each(|cut| self.recount(cut, missing, inside));
        }
        self.last = (missing, inside);
        let possible = |(&key, &steps)| if missing.contains_all(key) { steps } else { u32::MAX };
        self.ends.iter().zip(&self.steps).map(possible).min().unwrap_or(0)
    }

    #[inline(always)]
    fn recount(&mut self, number: usize, missing: KeySet, inside: u128) {
        let cut = &mut self.cuts[number];
        let is_inside = inside >> number & 1 != 0;
        let (inner, outer) = (missing & cut.inner, missing - cut.inner);
        let (mut here, mut there) =
            std::hint::select_unpredictable(is_inside, (inner, outer), (outer, inner));
        let mut count = u32::from(!there.is_empty());
        if cut.is_tangled && count == 1 {
            // Before each crossing, take all that does not wait for a key on the other side.
            loop {
                (here, there) = (there, here & self.order.after_any(there));
                if there.is_empty() {
                    break;
                }
                count += 1;
            }
        }
        let ends_inside = u32::from(is_inside) ^ (count % 2);
        let crossings = [count + ends_inside, count + (1 - ends_inside)];
        if crossings != cut.crossings {
            let [outer, inner] = [0, 1].map(|side| {
                crossings[side].wrapping_sub(cut.crossings[side]).wrapping_mul(cut.width)
            });
            cut.crossings = crossings;
            let row = &self.end_inside[number * self.ends.len()..];
            for (steps, is_inside) in self.steps.iter_mut().zip(row) {
                *steps = steps.wrapping_add(inner & is_inside | outer & !is_inside);
            }
        }
    }
}
