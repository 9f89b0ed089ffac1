//! Random spanning trees of a lattice, which make winding corridors.

use super::Generator;
use crate::Position;

/// Two adjacent positions, the upper or left one first.
pub(super) type Edge = (Position, Position);

/// Every edge of a lattice.
pub(super) fn edges(rows: u32, columns: u32) -> impl Iterator<Item = Edge> {
    positions(rows, columns).flat_map(move |at| {
        let down = (at.row + 1 < rows).then_some(Position { row: at.row + 1, ..at });
        let right = (at.column + 1 < columns).then_some(Position { column: at.column + 1, ..at });
        down.into_iter().chain(right).map(move |next| (at, next))
    })
}

pub(super) fn positions(rows: u32, columns: u32) -> impl Iterator<Item = Position> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Position { row, column }))
}

/// A spanning tree of a lattice, rooted in its first position.
pub(super) struct Tree {
    columns: u32,
    /// The root is its own parent.
    parents: Vec<Option<Position>>,
}

impl Tree {
    /// Digs on in a random direction for as long as it can, and then backs up.
    pub(super) fn dig(rows: u32, columns: u32, generator: &mut Generator) -> Self {
        let mut tree = Self { columns, parents: vec![None; rows as usize * columns as usize] };
        let mut here = Position::default();
        tree.parents[0] = Some(here);
        let mut fresh = Vec::with_capacity(4);
        loop {
            let Position { row, column } = here;
            let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let near = [(up, column), (row + 1, column), (row, left), (row, column + 1)];
            fresh.clear();
            fresh.extend(near.map(Position::from).into_iter().filter(|&at| {
                at.row < rows && at.column < columns && tree.parents[tree.index(at)].is_none()
            }));
            if !fresh.is_empty() {
                let next = fresh[generator.index(fresh.len())];
                let index = tree.index(next);
                tree.parents[index] = Some(here);
                here = next;
            } else if let Some(parent) = tree.parent(here) {
                here = parent;
            } else {
                return tree;
            }
        }
    }

    fn index(&self, at: Position) -> usize {
        (at.row * self.columns + at.column) as usize
    }

    fn parent(&self, at: Position) -> Option<Position> {
        self.parents[self.index(at)].filter(|&parent| parent != at)
    }

    pub(super) fn has(&self, (a, b): Edge) -> bool {
        self.parent(a) == Some(b) || self.parent(b) == Some(a)
    }

    /// The edges from the root to `end`.
    pub(super) fn route(&self, mut end: Position) -> Vec<Edge> {
        let mut route = Vec::new();
        while let Some(parent) = self.parent(end) {
            route.push((end.min(parent), end.max(parent)));
            end = parent;
        }
        route.reverse();
        route
    }
}
