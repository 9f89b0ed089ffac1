//! Mazes with walls, doors and keys, and an exact solver for them.
//!
//! ```
//! use keyed_maze::{Solver, format::{GridOptions, GridReader}};
//!
//! for maze in GridReader::new("a.@.A.^".as_bytes(), GridOptions::default()) {
//!     assert_eq!(Solver::new().solve(&maze?).cost(), Some(8));
//! }
//! # Ok::<(), keyed_maze::format::ReadError>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Get a [`Maze`] | [`mod@format`], [`generate`], [`MazeBuilder`] |
//! | Solve it | [`Solver`], [`METHODS`], [`Answer`] |
//! | Show it | [`draw`], [`explain`] |
//! | Search it with the engine yourself | [`space`] |

pub mod draw;
pub mod explain;
pub mod format;
pub mod generate;
mod heuristics;
mod itinerary;
mod model;
mod preprocess;
mod pruning;
mod resources;
mod solver;
pub mod space;
#[cfg(test)]
mod tests;

pub use model::{
    BuildError, Cell, Direction, Gate, Goal, Key, KeySet, Label, Layout, Maze, MazeBuilder,
    Position, Slot,
};
pub use solver::{Answer, METHODS, Solver, Walk};
