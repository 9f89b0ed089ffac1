//! The states of a maze: where the walkers stand, and the keys that they hold.

use std::{hash::Hash, ops::Range};

use super::{Node, sealed::Sealed};
use crate::{KeySet, Maze};

/// An encoding of a state of a maze. Walkers are numbered as the maze's starts are.
pub trait MazeState: Sealed + Copy + Eq + Hash + Send + Sync {
    /// Whether this type can hold every state of `maze`.
    fn fits(maze: &Maze) -> bool;

    /// Walkers at `nodes`, who hold `keys`.
    fn new(nodes: &[Node], keys: KeySet) -> Self;

    /// The keys held.
    fn keys(&self) -> KeySet;

    /// The numbers of the walkers who are still in play.
    fn walkers(&self) -> Range<usize>;

    /// Where `walker` stands.
    fn node(&self, walker: usize) -> Node;

    /// The state in which `walker` stands at `node`, and `found` is held as well.
    #[must_use]
    fn moved(&self, walker: usize, node: Node, found: KeySet) -> Self;

    /// The walkers who may make the next move.
    #[inline]
    fn movers(&self) -> Range<usize> {
        self.walkers()
    }

    /// Where each walker stands.
    #[inline]
    fn nodes(&self) -> impl Iterator<Item = Node> + Clone {
        self.walkers().map(|walker| self.node(walker))
    }
}

/// One walker and up to 32 kinds of key, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solo(u64);

impl MazeState for Solo {
    fn fits(maze: &Maze) -> bool {
        maze.starts().len() == 1 && u32::try_from(maze.all_keys().0).is_ok()
    }

    #[inline]
    fn new(nodes: &[Node], keys: KeySet) -> Self {
        Self(0).moved(0, nodes[0], keys)
    }

    #[inline]
    fn keys(&self) -> KeySet {
        KeySet(self.0 >> 32)
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        0..1
    }

    #[inline]
    fn node(&self, _walker: usize) -> Node {
        Node(self.0 as u32)
    }

    #[inline]
    fn moved(&self, _walker: usize, node: Node, found: KeySet) -> Self {
        Self((self.keys() | found).0 << 32 | u64::from(node.0))
    }
}

/// The state of any maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team {
    /// Where each walker stands, and `ABSENT` for those that the maze lacks.
    nodes: [u32; Maze::MAX_STARTS],
    keys: KeySet,
}

const ABSENT: u32 = u32::MAX;

impl MazeState for Team {
    fn fits(_maze: &Maze) -> bool {
        true
    }

    #[inline]
    fn new(nodes: &[Node], keys: KeySet) -> Self {
        let nodes = std::array::from_fn(|walker| nodes.get(walker).map_or(ABSENT, |s| s.0));
        Self { nodes, keys }
    }

    #[inline]
    fn keys(&self) -> KeySet {
        self.keys
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        0..self.nodes.iter().filter(|&&node| node != ABSENT).count()
    }

    #[inline]
    fn node(&self, walker: usize) -> Node {
        Node(self.nodes[walker])
    }

    #[inline]
    fn moved(&self, walker: usize, node: Node, found: KeySet) -> Self {
        let nodes =
            std::array::from_fn(|other| if other == walker { node.0 } else { self.nodes[other] });
        Self { nodes, keys: self.keys | found }
    }
}
