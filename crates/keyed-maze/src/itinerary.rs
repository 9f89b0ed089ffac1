//! What happens along a walk: which keys it takes, and which doors it opens.

use std::collections::{HashMap, HashSet};

use crate::{Cell, Direction, Label, Maze};

/// The first time that a walk stands on a kind of key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pickup {
    /// The kind.
    pub label: Label,
    /// Where the key lay.
    pub cell: Cell,
    /// The steps taken by then, by all walkers.
    pub after: usize,
    /// Who took it, as an index into the starts.
    pub walker: usize,
}

/// One step of a walk.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) walker: usize,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

/// Each step, given as a walker and the cell stepped onto, with the cell that it leaves.
pub(crate) fn strides(maze: &Maze, steps: &[(usize, Cell)]) -> impl Iterator<Item = Stride> {
    let mut at = maze.starts().to_vec();
    (steps.iter()).map(move |&(walker, to)| Stride {
        walker,
        from: std::mem::replace(&mut at[walker], to),
        to,
    })
}

impl Stride {
    /// The kind of the door that it passes, if any.
    pub(crate) fn door(self, maze: &Maze) -> Option<Label> {
        let mut gates = maze.neighbours(self.from);
        Some(maze.label(gates.find(|&(next, _)| next == self.to)?.1.slot()?))
    }
}

/// The kinds of key that a walk takes, in order.
pub(crate) fn pickups(maze: &Maze, steps: &[(usize, Cell)]) -> Vec<Pickup> {
    let mut lying: HashMap<Cell, Vec<Label>> = HashMap::new();
    for (cell, label) in maze.labelled_keys() {
        lying.entry(cell).or_default().push(label);
    }
    let starts = maze.starts().iter().enumerate().map(|(walker, &cell)| (0, (walker, cell)));
    let (mut held, mut pickups) = (HashSet::new(), Vec::new());
    for (after, (walker, cell)) in starts.chain((1..).zip(steps.iter().copied())) {
        let new = lying.remove(&cell).into_iter().flatten().filter(|&label| held.insert(label));
        pickups.extend(new.map(|label| Pickup { label, cell, after, walker }));
    }
    pickups
}

/// Every door: its kind, and its cell twice or the two cells that it stands between.
pub(crate) fn doors(maze: &Maze) -> impl Iterator<Item = (Label, [Cell; 2])> {
    let between = maze.layout() == crate::Layout::Edges;
    maze.cells().flat_map(move |cell| {
        let edge = |way| (maze.gate(cell, way), maze.step(cell, way));
        let edges =
            [Direction::Down, Direction::Right].map(edge).into_iter().filter(move |_| between);
        (edges.chain([(maze.tile(cell), cell)]))
            .filter_map(move |(gate, other)| Some((maze.label(gate.slot()?), [cell, other])))
    })
}
