//! Mazes with walls, doors and keys.

mod model;

pub use model::{
    BuildError, Cell, Direction, Gate, Goal, Key, KeySet, Label, Layout, Maze, MazeBuilder,
    Position, Slot,
};
