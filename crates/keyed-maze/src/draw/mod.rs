//! Pictures of a maze and a walk through it, for a terminal and as SVG.
//!
//! A large maze is drawn in blocks of cells, so that no picture grows without bound.
//!
//! ```
//! use keyed_maze::generate::{Family, Generator};
//! use keyed_maze::{Solver, draw};
//!
//! let maze = Generator::new(Family::Rooms, 9, 19).kinds(2).generate()?;
//! let answer = Solver::new().solve(&maze);
//! print!("{}", draw::Terminal::new(80).draw(&maze, answer.route.as_ref()));
//! let picture = draw::svg(&maze, &[draw::Panel::new("Two keys").walk(answer.route.as_ref())]);
//! assert!(picture.starts_with("<svg"));
//! # Ok::<(), keyed_maze::generate::GenerateError>(())
//! ```

mod canvas;
mod scene;
mod svg;
mod svg_map;
mod svg_route;
mod terminal;

pub use svg::{Panel, svg};
pub use terminal::Terminal;

pub use crate::itinerary::Steps;
