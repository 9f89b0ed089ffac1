//! The heuristic that sees no walls.

use crate::{
    Cell, Goal, KeySet, Maze, Position,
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
}

impl Manhattan {
    pub(super) fn new(maze: &Maze) -> Self {
        let errand = |done_with, cells: &mut dyn Iterator<Item = Cell>| {
            let mut areas: Vec<_> =
                cells.map(|cell| maze.position(cell)).map(|at| (at, at)).collect();
            if areas.len() > MOST_CELLS {
                let corner = |pick: fn(u32, u32) -> u32| {
                    let join =
                        |a: Position, b: Position| (pick(a.row, b.row), pick(a.column, b.column));
                    areas.iter().fold(areas[0].0, |corner, area| join(corner, area.0).into())
                };
                areas = vec![(corner(u32::min), corner(u32::max))];
            }
            Errand { done_with, areas }
        };
        let copies =
            |slot| maze.keys().iter().filter(move |key| key.slot == slot).map(|key| key.cell);
        let errands = match maze.goal() {
            Goal::Exit => vec![errand(KeySet::EMPTY, &mut maze.exits().iter().copied())],
            Goal::Keys => {
                maze.all_keys().iter().map(|s| errand(s.into(), &mut copies(s))).collect()
            }
        };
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
