//! Rush Hour: slide the vehicles of a 6x6 board until the red car stands at the right edge.
//!
//! ```
//! use search_core::Query;
//! use search_puzzles::rush_hour::RushHour;
//!
//! let puzzle: RushHour = "ooCooo ooCooo AACooo oooooo oooooo oooooo".parse()?;
//! let outcome = Query::new(&puzzle, puzzle.start()).goal(puzzle.is_solved()).bfs().run()?;
//! let moves = outcome.path().unwrap().moves(&puzzle);
//! assert_eq!(moves.iter().map(ToString::to_string).collect::<Vec<_>>(), ["C down 3", "A right 4"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lane;
mod read;
mod solver;
mod space;

pub use read::{FormatError, read};
pub use solver::Solver;
pub use space::{RushHour, Slide};
