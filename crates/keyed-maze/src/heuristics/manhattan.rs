//! The heuristic that sees no walls.

use search_core::{Heuristic, StateSpace, Unit};

use crate::{Goal, KeySet, Maze, Position, Slot, preprocess::FAR, space::MazeState};

/// More cells than this are measured by the rectangle round them, so that an estimate stays quick.
const MOST_CELLS: usize = 16;

/// The Manhattan distance to an exit, or to the missing key that is farthest from every walker.
/// It is for states on a [`CellGraph`](crate::space::CellGraph).
#[derive(Clone)]
pub struct Manhattan {
    columns: u32,
    targets: Vec<Target>,
}

/// Someone must go to one of `areas`, unless a key of `done_with` is held.
#[derive(Clone)]
struct Target {
    done_with: KeySet,
    /// Rectangles, by their top left and bottom right corners.
    areas: Vec<(Position, Position)>,
    is_crowded: bool,
}

impl Target {
    /// Adds a place to go to. Once `is_crowded`, one rectangle grows to cover them all.
    fn add(&mut self, at: Position) {
        if !self.is_crowded && self.areas.len() < MOST_CELLS {
            return self.areas.push((at, at));
        }
        let cover = |(low, high): (Position, Position), &(from, to): &(Position, Position)| {
            let low = (low.row.min(from.row), low.column.min(from.column));
            (low.into(), (high.row.max(to.row), high.column.max(to.column)).into())
        };
        self.areas[0] = self.areas.iter().fold((at, at), cover);
        self.areas.truncate(1);
        self.is_crowded = true;
    }
}

impl Manhattan {
    /// The heuristic for the goal of `maze`.
    pub fn new(maze: &Maze) -> Self {
        let target = |done_with| Target { done_with, areas: Vec::new(), is_crowded: false };
        let mut targets = Vec::new();
        match maze.goal() {
            Goal::Exit => {
                targets.push(target(KeySet::EMPTY));
                maze.exits().iter().for_each(|&exit| targets[0].add(maze.position(exit)));
            }
            Goal::Keys => {
                targets.extend((0..maze.slot_count()).map(|slot| target(Slot::new(slot).into())));
                for key in maze.keys() {
                    targets[key.slot.index()].add(maze.position(key.cell));
                }
                targets.retain(|target| !target.areas.is_empty());
            }
        }
        Self { columns: maze.columns(), targets }
    }

    /// The estimate for a state whose nodes are cells.
    #[inline(never)]
    pub(super) fn estimate(&self, state: &impl MazeState) -> u32 {
        let distance = |at: Position, &(low, high): &(Position, Position)| {
            let row = at.row.max(low.row).min(high.row);
            at.manhattan((row, at.column.max(low.column).min(high.column)).into())
        };
        let mut farthest = 0;
        for target in self.targets.iter().filter(|e| (state.keys() & e.done_with).is_empty()) {
            let mut nearest = FAR;
            for node in state.nodes() {
                let at = Position { row: node.0 / self.columns, column: node.0 % self.columns };
                nearest =
                    target.areas.iter().fold(nearest, |near, area| near.min(distance(at, area)));
            }
            farthest = farthest.max(nearest);
        }
        if farthest < FAR { farthest } else { 0 }
    }
}

impl<P: StateSpace<State: MazeState, Cost = Unit>> Heuristic<P> for Manhattan {
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        Some(Self::estimate(self, state))
    }
}
