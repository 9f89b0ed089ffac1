//! The heuristic that sees no walls.

use crate::{
    Goal, KeySet, Maze, Position, Slot,
    solve::{space::Stance, survey::FAR},
};

/// More cells than this are measured by the rectangle round them, so that an estimate stays quick.
const MOST_CELLS: usize = 16;

/// The Manhattan distance to an exit, or to the missing key that is farthest from every walker.
pub(super) struct Manhattan {
    columns: u32,
    errands: Vec<Errand>,
}

/// Someone must go to one of `areas`, unless a key of `done_with` is held.
struct Errand {
    done_with: KeySet,
    /// Rectangles, by their top left and bottom right corners.
    areas: Vec<(Position, Position)>,
    is_crowded: bool,
}

impl Errand {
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
    pub(super) fn new(maze: &Maze) -> Self {
        let errand = |done_with| Errand { done_with, areas: Vec::new(), is_crowded: false };
        let mut errands = Vec::new();
        match maze.goal() {
            Goal::Exit => {
                errands.push(errand(KeySet::EMPTY));
                maze.exits().iter().for_each(|&exit| errands[0].add(maze.position(exit)));
            }
            Goal::Keys => {
                errands.extend((0..maze.slot_count()).map(|slot| errand(Slot::new(slot).into())));
                for key in maze.keys() {
                    errands[key.slot.index()].add(maze.position(key.cell));
                }
                errands.retain(|errand| !errand.areas.is_empty());
            }
        }
        Self { columns: maze.columns(), errands }
    }

    /// The estimate for a state whose spots are cells.
    #[inline]
    pub(super) fn estimate(&self, state: &impl Stance) -> u32 {
        let distance = |at: Position, &(low, high): &(Position, Position)| {
            let row = at.row.max(low.row).min(high.row);
            at.manhattan((row, at.column.max(low.column).min(high.column)).into())
        };
        let mut farthest = 0;
        for errand in self.errands.iter().filter(|e| (state.keys() & e.done_with).is_empty()) {
            let mut nearest = FAR;
            for spot in state.spots() {
                let at = Position { row: spot.0 / self.columns, column: spot.0 % self.columns };
                nearest =
                    errand.areas.iter().fold(nearest, |near, area| near.min(distance(at, area)));
            }
            farthest = farthest.max(nearest);
        }
        if farthest < FAR { farthest } else { 0 }
    }
}
