//! Sliding tiles: the eight, fifteen and twenty-four puzzles.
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
mod manhattan;
mod order;
mod outline;
mod pattern;
mod read;
mod solver;
mod space;
mod symmetry;

pub use board::{Board, BoardError, Goal};
pub use manhattan::Manhattan;
pub use read::{FormatError, read};
pub use solver::Solver;
pub use space::{Eight, Fifteen, Slide, Tiles, TwentyFour, Word};
