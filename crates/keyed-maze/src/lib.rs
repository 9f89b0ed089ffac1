//! Mazes with walls, doors and keys.

pub mod draw;
pub mod explain;
pub mod format;
pub mod generate;
mod itinerary;
mod model;
mod solve;

pub use model::{
    BuildError, Cell, Direction, Gate, Goal, Key, KeySet, Label, Layout, Maze, MazeBuilder,
    Position, Slot,
};
pub use solve::{
    Answer, Contraction, Guide, Passage, Place, Route, Searched, Solver, Strategy, Verdict, Walk,
    space,
};
