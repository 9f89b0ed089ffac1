//! Sliding tiles: the fifteen puzzle, on any rectangle of up to 25 cells and with any goal.
//!
//! ```
//! use search_core::Query;
//! use search_puzzles::tiles::{Board, Eight, Goal};
//!
//! let board = Board::new(&[1, 2, 3, 4, 0, 6, 7, 5, 8])?;
//! assert!(board.can_reach(Goal::BlankLast));
//!
//! let puzzle = Eight::new(Goal::BlankLast);
//! let query = Query::new(puzzle, Eight::pack(&board)).goal(puzzle.is_solved());
//! let outcome = query.guided_by(puzzle.manhattan()).idastar().run()?;
//! let moves = outcome.path().unwrap().moves(&puzzle);
//! assert_eq!(moves.iter().map(ToString::to_string).collect::<Vec<_>>(), ["5 up", "8 left"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod databases;
mod goal;
mod manhattan;
mod order;
mod outline;
mod partition;
mod pattern;
mod read;
mod rows;
mod shape;
mod solver;
mod space;

pub use board::{Board, BoardError};
pub use goal::Goal;
pub use manhattan::Manhattan;
pub use read::{FormatError, read, read_for};
pub use shape::Shape;
pub use solver::Solver;
pub use space::{Eight, Fifteen, Size, Slide, Square, Tiles, TwentyFour, Word};
