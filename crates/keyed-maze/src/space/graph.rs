//! What a search needs to know of a maze, whether cell by cell or contracted.

use search_core::{Reason, StepCost};

use super::sealed::Sealed;
use crate::{Cell, KeySet, Maze};

/// A place to stand in a [`MazeGraph`], numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

impl Node {
    /// The index into a table that has one entry a node.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The nodes of a maze and the passages between them.
pub trait MazeGraph: Sealed {
    /// The length of a passage.
    type Length: StepCost<Total = u32>;

    /// The maze that this stands for.
    fn maze(&self) -> &Maze;

    /// The number of nodes.
    fn node_count(&self) -> usize;

    /// The cell that `node` stands for.
    fn cell(&self, node: Node) -> Cell;

    /// The node of a cell that holds a start, a key or an exit.
    fn node(&self, cell: Cell) -> Node;

    /// The keys that lie at `node`.
    fn keys_at(&self, node: Node) -> KeySet;

    /// Calls `emit` with the far end and the length of each passage from `node` that `keys` open.
    fn passages(&self, node: Node, keys: KeySet, emit: impl FnMut(Node, Self::Length));

    /// Where a step in each direction leads with `keys`, which is `node` itself if the way is shut.
    /// `None` says that the graph is no grid, or that a step may find a key.
    #[inline(always)]
    fn keyless_steps(&self, _node: Node, _keys: KeySet) -> Option<[Node; 4]> {
        None
    }

    /// Appends the cells after `from`, up to `to`, of the shortest passage that `keys` open.
    ///
    /// # Errors
    /// If that takes a search, and the allocator refuses its tables.
    fn retrace(
        &self,
        from: Node,
        to: Node,
        keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason>;
}
