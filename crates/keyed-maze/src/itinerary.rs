//! What happens along a walk: which keys it takes, and which doors it opens.

use std::collections::HashSet;

use crate::{Cell, Direction, Gate, Label, Layout, Maze, Walk};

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

/// Each step, with the cell that it leaves.
pub(crate) fn strides(maze: &Maze, walk: &Walk) -> impl Iterator<Item = Stride> {
    let mut at = maze.starts().to_vec();
    walk.steps().map(move |(walker, to)| Stride {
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
pub(crate) fn pickups(maze: &Maze, walk: &Walk) -> Vec<Pickup> {
    let starts = maze.starts().iter().enumerate().map(|(walker, &cell)| (0, (walker, cell)));
    let (mut held, mut pickups) = (HashSet::new(), Vec::new());
    for (after, (walker, cell)) in starts.chain((1..).zip(walk.steps())) {
        let (first, kinds) = (pickups.len(), maze.keys_at(cell).iter());
        let lying = kinds.map(|slot| maze.label(slot)).chain(maze.spare_keys_at(cell));
        let new = lying.filter(|&label| held.insert(label));
        pickups.extend(new.map(|label| Pickup { label, cell, after, walker }));
        pickups[first..].sort_unstable_by_key(|pickup| pickup.label);
    }
    pickups
}

/// Every door: its kind, and its cell twice or the two cells that it stands between.
pub(crate) fn doors(maze: &Maze) -> impl Iterator<Item = (Label, [Cell; 2])> {
    /// Stretches of this many cells are passed over at once if they have no door.
    const STRETCH: usize = 256;
    let between = maze.layout() == Layout::Edges;
    let (gates, per_cell) =
        if between { (maze.gates().as_flattened(), 4) } else { (maze.tiles(), 1) };
    let gates = if maze.slot_count() == 0 { &[] } else { gates };
    let has_door =
        |gates: &[Gate]| gates.iter().fold(false, |any, gate| any | gate.slot().is_some());
    let stretches = (0..).step_by(STRETCH).zip(gates.chunks(STRETCH * per_cell));
    let stretches = stretches.filter(move |(_, gates)| has_door(gates));
    let cells = stretches.flat_map(move |(first, gates)| (first..).take(gates.len() / per_cell));
    cells.map(Cell).flat_map(move |cell| {
        let edge = |way| (maze.gate(cell, way), maze.step(cell, way));
        let edges =
            [Direction::Down, Direction::Right].map(edge).into_iter().filter(move |_| between);
        (edges.chain([(maze.tile(cell), cell)]))
            .filter_map(move |(gate, other)| Some((maze.label(gate.slot()?), [cell, other])))
    })
}
