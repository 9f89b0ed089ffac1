//! Classic puzzles, each written on the public API of [`search_core`] alone.
//!
//! Each module has a reader, a state space for your own queries, and a `Solver`. A solver keeps
//! what the cases of a file can share, serves any number of threads, and follows a [`Plan`], whose
//! default is the fastest exact one.

mod answer;
mod cases;
mod direction;
mod investment;
pub mod moving_ai;
mod plan;
pub mod rush_hour;
pub mod tiles;

pub use answer::{Answer, Verdict};
pub use direction::Direction;
pub use plan::{Algorithm, Guide, Plan, Unfit};
pub use puzzle_io::ReadError;
