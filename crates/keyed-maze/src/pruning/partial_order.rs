//! Partial-order reduction for several walkers.
//!
//! One walker's steps matter to another only through keys. So any walk can be reordered such that
//! a walker who sets out goes on alone until they find a new key. Where no door can be opened, keys
//! do not matter to the way either, and the walkers can go one after another, each once.

use std::ops::Range;

use crate::{
    KeySet, Maze,
    space::{MazeState, Node, Team},
};

/// A [`Team`] whose walkers move only in those orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reduced {
    team: Team,
    /// The walker who has moved since the last new key.
    under_way: Option<u8>,
    /// If they go one after another: whose turn it is. Earlier walkers are put on node 0, so that
    /// states do not differ by where those stopped.
    turn: Option<u8>,
    /// The number of what they have [borrowed](super::borrowing).
    pub(super) debts: u32,
}

impl Reduced {
    /// The same state, from which the walkers go one after another.
    pub(crate) fn in_turn(self) -> Self {
        Self { turn: Some(0), ..self }
    }
}

impl MazeState for Reduced {
    fn fits(maze: &Maze) -> bool {
        Team::fits(maze)
    }

    #[inline]
    fn new(nodes: &[Node], keys: KeySet) -> Self {
        Self { team: Team::new(nodes, keys), under_way: None, turn: None, debts: 0 }
    }

    #[inline]
    fn keys(&self) -> KeySet {
        self.team.keys()
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        self.turn.map_or(0, usize::from)..self.team.walkers().end
    }

    #[inline]
    fn node(&self, walker: usize) -> Node {
        self.team.node(walker)
    }

    #[inline]
    fn moved(&self, walker: usize, node: Node, found: KeySet) -> Self {
        let turn = self.turn.map(|_| walker as u8);
        let mut next =
            Self { team: self.team.moved(walker, node, found), under_way: None, turn, debts: 0 };
        for done in self.walkers().start..next.walkers().start {
            next.team = next.team.moved(done, Node(0), KeySet::EMPTY);
        }
        if self.keys().contains_all(found) && next.walkers().len() > 1 {
            next.under_way = Some(walker as u8);
        }
        next
    }

    #[inline]
    fn movers(&self) -> Range<usize> {
        self.under_way
            .map_or_else(|| self.walkers(), |walker| walker.into()..usize::from(walker) + 1)
    }
}
