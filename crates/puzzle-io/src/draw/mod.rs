//! Pictures for a terminal and as SVG: a [`Picture`] of any grid, and the [`Boards`] of a small
//! puzzle. Every SVG is a [`Page`], which is self-contained and follows the viewer's light or dark theme.
//!
//! ```
//! use puzzle_io::draw::{Marker, Picture, Screen, Shape, Step};
//!
//! let picture = Picture::new(2, 3, |cell| cell == 1)
//!     .markers("start", [Marker::new(Shape::Start, 0)], [])
//!     .route(|| [(0, 3), (3, 4), (4, 5)].into_iter().map(|(from, to)| Step::new(from, to)));
//! assert_eq!(picture.text(Screen::plain(80)), "@ ██\n└───╴\n@ start\n");
//! assert!(picture.title("Round a wall").svg().starts_with("<svg"));
//! ```

mod boards;
mod grid;
mod page;
mod screen;

pub use boards::{Board, Boards};
pub use grid::{Area, Colour, Marker, Picture, Recording, Shape, Step, animation, side_by_side};
pub use page::{Page, Panel};
pub use screen::{Screen, moves_as_text, printable};
