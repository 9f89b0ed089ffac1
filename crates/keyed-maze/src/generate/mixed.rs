//! The family for testing other solvers, in which the format's rare cases are common and matter.

use super::tree::{Tree, edges};
use super::{Draft, Generator};
use crate::{MazeBuilder, Position};

impl Generator {
    /// Keys share cells and lie on the start or the exit. Doors stand anywhere, and may lack a key.
    pub(super) fn mixed(&mut self, mut maze: MazeBuilder) -> Draft {
        // A quarter need detours for their keys, and in a quarter nearly all keys share a cell.
        let style = self.index(4);
        if style == 0 && self.rows + self.columns - 2 >= self.kinds {
            return self.dungeon(maze);
        }
        // A spanning tree is spared most walls, so that doors decide more mazes than walls do.
        let tree = Tree::dig(self.rows, self.columns, self);
        let (walls, doors) = (self.rng.f64().sqrt().sqrt(), 0.1 + 0.3 * self.rng.f64());
        for (a, b) in edges(self.rows, self.columns) {
            if self.rng.f64() < if tree.has((a, b)) { 0.01 } else { walls } {
                maze.wall(a, b)?;
            } else if self.kinds > 0 && self.rng.f64() < doors {
                maze.door(a, b, self.any_kind())?;
            }
        }
        let (start, exit) = (Position::default(), self.last_cell());
        let mut last = None;
        for kind in self.sample((1..=self.kinds).collect(), self.kinds as usize) {
            let copies = match self.index(12) {
                0 => 0,
                1 | 2 => self.copies.saturating_add(1),
                _ => self.copies,
            };
            for _ in 0..copies {
                let anywhere = (self.rng.u32(..self.rows), self.rng.u32(..self.columns)).into();
                let at = match self.index(20) {
                    0 => exit,
                    _ if style == 1 => {
                        last.unwrap_or(if self.rng.bool() { start } else { anywhere })
                    }
                    1..6 => start,
                    6..12 => last.unwrap_or(anywhere),
                    _ => anywhere,
                };
                maze.key(*last.insert(at), kind)?;
            }
        }
        maze.start(start)?.exit(exit)?;
        Ok(maze)
    }
}
