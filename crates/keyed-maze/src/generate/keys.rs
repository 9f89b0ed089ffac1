//! Lays the keys of a maze whose walls and doors stand.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;

use super::{Draft, GenerateError, Generator};
use crate::{Cell, Gate, Label, Layout, Maze, MazeBuilder};

/// Where a key may lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Anywhere,
    /// Where the start reaches it through no door.
    BeforeAllDoors,
    /// Where the start reaches it through doors of lower kinds.
    InOrder,
}

impl Generator {
    /// Puts the start in the first cell and the exit in the last, and lays the keys.
    pub(super) fn furnish(&mut self, mut draft: MazeBuilder, placement: Placement) -> Draft {
        draft.start((0, 0))?.exit((self.rows - 1, self.columns - 1))?;
        let maze = draft.clone().build()?;
        let mut regions = UnionFind::new(maze.cell_count());
        let mut doors = Vec::new();
        for (a, way) in maze.inner_edges().filter(|_| placement != Placement::Anywhere) {
            let b = maze.step(a, way);
            // Doors never adjoin here, so one gate of the two is all that can stand in the way.
            match (maze.gate(a, way), maze.gate(b, way.opposite())) {
                (Gate::OPEN, Gate::OPEN) => _ = regions.union(a.0, b.0),
                (Gate::OPEN, gate) | (gate, _) => {
                    doors.extend(gate.slot().map(|slot| (maze.label(slot), a, b)));
                }
            }
        }

        let mut taken: HashSet<Cell> = maze.starts().iter().chain(maze.exits()).copied().collect();
        for kind in (1..=self.kinds).map(Label) {
            let mut allowed = |cell: Cell| {
                let reached = regions.find_mut(cell.0) == regions.find_mut(0);
                maze.tile(cell) == Gate::OPEN && (reached || placement == Placement::Anywhere)
            };
            for cell in self.pick_cells(&maze, &mut taken, &mut allowed)? {
                draft.key(maze.position(cell), kind)?;
            }
            if placement == Placement::InOrder {
                for (_, a, b) in doors.iter().filter(|door| door.0 == kind) {
                    regions.union(a.0, b.0);
                }
            }
        }
        Ok(draft)
    }

    /// One allowed cell for each copy of a key: a free one, as long as any is left.
    fn pick_cells(
        &mut self,
        maze: &Maze,
        taken: &mut HashSet<Cell>,
        mut allowed: impl FnMut(Cell) -> bool,
    ) -> Result<Vec<Cell>, GenerateError> {
        let copies = self.copies as usize;
        // Guessing spares a pass over a large maze for each kind.
        let guesses = (0..64 * copies).map(|_| Cell(self.index(maze.cell_count()) as u32));
        let mut picked: Vec<_> =
            guesses.filter(|&cell| allowed(cell) && taken.insert(cell)).take(copies).collect();
        if picked.len() < copies {
            let cells: Vec<_> = maze.cells().filter(|&cell| allowed(cell)).collect();
            let free = cells.iter().copied().filter(|cell| !taken.contains(cell)).collect();
            picked.extend(self.sample(free, copies - picked.len()));
            taken.extend(&picked);
            let may_share = self.family.layout() == Layout::Edges;
            super::require(may_share || picked.len() == copies, "a free cell for each key")?;
            picked.resize_with(copies, || cells[self.index(cells.len())]);
        }
        Ok(picked)
    }
}
