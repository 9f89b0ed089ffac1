//! Classic puzzles, each written on the public API of [`search_core`] alone.
//!
//! Each module has a reader, a state space for your own queries, and a `Solver`. A solver keeps
//! what the cases of a file can share, serves any number of threads, and follows a [`Plan`], whose
//! default is the fastest exact one.

mod cases;
mod direction;
pub mod moving_ai;
pub mod rush_hour;
pub mod tiles;

pub use direction::Direction;
pub use puzzle_io::ReadError;
pub use search_core::solver::Plan;

/// What a solver finds out, with a route of moves `M` and costs `C`.
pub type Answer<M, C = u32> = search_core::solver::Answer<Vec<M>, C>;

/// Why the searches of these puzzles cannot fail.
const VALID_COSTS: &str = "no move has a negative cost";
