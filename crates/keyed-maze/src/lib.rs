//! Mazes with walls, doors and keys.

pub mod format;
pub mod generate;
mod model;

pub use model::{
    BuildError, Cell, Direction, Gate, Goal, Key, KeySet, Label, Layout, Maze, MazeBuilder,
    Position, Slot,
};
