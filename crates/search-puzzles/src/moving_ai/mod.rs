//! Grid maps with octile moves, in the formats of the Moving AI benchmarks.
//!
//! ```
//! use search_puzzles::{Plan, moving_ai::{Map, Point, Solver}};
//!
//! let map = Map::read("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n".as_bytes())?;
//! let answer = Solver::new(map).solve(Point::new(0, 0), Point::new(2, 0), Plan::default())?;
//! assert_eq!(answer.cost(), Some(4.0));
//! assert_eq!(answer.moves().unwrap()[1].to_string(), "right 2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod corners;
mod draw;
mod landmarks;
mod map;
mod octile;
mod read;
mod solver;

pub use map::Map;
pub use octile::{Leg, Point};
pub use read::{FormatError, Scenario, read_scenarios};
pub use solver::Solver;
