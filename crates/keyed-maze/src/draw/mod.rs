//! Pictures of a maze and a walk through it, for a terminal and as SVG.
//!
//! A walk is given as its steps: each is a walker's number and the cell that they step onto.
//! A large maze is drawn in blocks of cells, so that no picture grows without bound.
//!
//! ```
//! use keyed_maze::generate::{Family, Generator};
//! use keyed_maze::{Solver, draw};
//!
//! let maze = Generator::new(Family::Rooms, 9, 19).kinds(2).generate()?;
//! let steps: Vec<_> = Solver::new().solve(&maze).walk().unwrap().steps().collect();
//! print!("{}", draw::Terminal::new(80).draw(&maze, &steps));
//! let picture = draw::svg(&maze, &[draw::Panel::new("Two keys").walk(&steps)]);
//! assert!(picture.starts_with("<svg"));
//! # Ok::<(), keyed_maze::generate::GenerateError>(())
//! ```

mod scene;
mod svg;
mod svg_map;
mod svg_route;
mod terminal;

pub use svg::{Panel, svg};
pub use terminal::Terminal;
