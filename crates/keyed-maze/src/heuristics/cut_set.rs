//! Disjoint cuts of a graph: no step crosses two of them.
//!
//! A passage that is the only way into a branch is one. What remains when the branches are peeled
//! off are loops. There, each gap between two rows or two columns is one, where a branch counts as
//! lying at the node that it hangs from.

use super::Builder;
use crate::{
    Position,
    space::{MazeGraph, Node},
};

const MOST_CUTS: usize = u128::BITS as usize;
const MOST_NODES: usize = 4096;
/// Two sets of cuts, and the tables that peel the graph.
const BYTES_A_NODE: usize = 2 * size_of::<u128>() + 48;
/// The cuts miss most of a loop's length, so loops may be no more than this part of the branches'.
const LOOP_SHARE: u64 = 16;

pub(super) struct CutSet {
    /// The steps that it takes to cross each cut.
    pub(super) widths: Vec<u32>,
    /// For each node, a bit for each cut that it is inside of.
    pub(super) inside: Vec<u128>,
}

/// A node, and the one passage by which it hangs from the rest.
struct Stem {
    node: Node,
    parent: Node,
    length: u32,
}

impl Builder<'_> {
    /// The most memory that [`cuts`](Self::cuts) takes.
    pub(super) fn cut_set_bytes(&self) -> usize {
        let count = self.graph.node_count();
        if count <= MOST_NODES { count * BYTES_A_NODE } else { 0 }
    }

    /// The cuts round `landmarks`, if the graph is nearly a tree.
    pub(super) fn cuts(&self, landmarks: impl Iterator<Item = Node>) -> Option<CutSet> {
        let count = self.graph.node_count();
        let stems = (count <= MOST_NODES).then(|| self.peel())??;
        // Whether a node has a landmark on it or hanging from it.
        let mut matters = vec![false; count];
        landmarks.for_each(|node| matters[node.index()] = true);
        let mut roots = vec![true; count];
        for stem in &stems {
            matters[stem.parent.index()] |= matters[stem.node.index()];
            roots[stem.node.index()] = false;
        }

        let mut cuts = CutSet { widths: Vec::new(), inside: vec![0; count] };
        let mut stem_cuts = vec![0; count];
        for stem in stems.iter().filter(|stem| matters[stem.node.index()]) {
            stem_cuts[stem.node.index()] = cuts.add(stem.length);
        }
        let position = |node| self.graph.maze().position(self.graph.cell(Node(node as u32)));
        let roots: Vec<_> =
            (0..count).filter(|&node| roots[node]).map(|node| (node, position(node))).collect();
        let axes: [fn(Position) -> u32; 2] = [|at| at.row, |at| at.column];
        for axis in axes {
            let marks = roots.iter().filter(|root| matters[root.0]).map(|root| axis(root.1));
            let span = marks.clone().min().unwrap_or(0)..marks.max().unwrap_or(0);
            for gap in span.take(MOST_CUTS) {
                let cut = cuts.add(1);
                roots
                    .iter()
                    .filter(|root| axis(root.1) > gap)
                    .for_each(|root| cuts.inside[root.0] |= cut);
            }
        }
        for Stem { node, parent, .. } in stems.iter().rev() {
            cuts.inside[node.index()] = cuts.inside[parent.index()] | stem_cuts[node.index()];
        }
        Some(cuts)
    }

    /// Takes leaves off until only loops are left, and one node of each tree that has none.
    fn peel(&self) -> Option<Vec<Stem>> {
        let (graph, keys) = (self.graph, self.obtainable);
        let nodes = || (0..graph.node_count() as u32).map(Node);
        let (mut degrees, mut both_ways) = (vec![0; graph.node_count()], 0);
        // A door that fills a cell and never opens has ways out, but none in.
        for node in nodes().filter(|&node| keys.opens(graph.maze().tile(graph.cell(node)))) {
            graph.passages(node, keys, |_, length| {
                degrees[node.index()] += 1;
                both_ways += u64::from(length);
            });
        }
        let (mut stems, mut branches) = (Vec::with_capacity(degrees.len()), 0);
        for mut node in nodes() {
            while degrees[node.index()] == 1 {
                let mut stem = None;
                graph.passages(node, keys, |parent, length| {
                    if degrees[parent.index()] > 0 {
                        stem = Some(Stem { node, parent, length });
                    }
                });
                let stem = stem?;
                degrees[node.index()] = 0;
                degrees[stem.parent.index()] -= 1;
                branches += u64::from(stem.length);
                node = stem.parent;
                stems.push(stem);
            }
        }
        ((both_ways / 2 - branches) * LOOP_SHARE <= branches).then_some(stems)
    }
}

impl CutSet {
    /// The bit of a new cut, or no bit if there are too many. Leaving one out only weakens a bound.
    fn add(&mut self, width: u32) -> u128 {
        if self.widths.len() == MOST_CUTS {
            return 0;
        }
        self.widths.push(width);
        1 << (self.widths.len() - 1)
    }
}
