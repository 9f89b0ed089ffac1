//! The two text formats: `edges`, a list of numbers, and `grid`, a map in ASCII.
//!
//! The readers take UTF-8, do their own buffering, and yield one maze at a time. They stop after
//! the first error.
//!
//! ```
//! use keyed_maze::format::{EdgesReader, GridOptions, GridReader};
//!
//! let mut mazes = EdgesReader::new("2 2 0  1  1 1 1 2 0  0".as_bytes());
//! assert_eq!(mazes.next().unwrap()?.cell_count(), 4);
//!
//! let mut mazes = GridReader::new("@.a\n#A^\n".as_bytes(), GridOptions::default());
//! assert_eq!(mazes.next().unwrap()?.exits().len(), 1);
//! # Ok::<(), keyed_maze::format::ReadError>(())
//! ```

mod alphabet;
mod arrays;
mod block;
mod case_count;
mod census;
mod edges;
mod error;
mod grid;
mod headings;
mod labels;
mod legend;
mod map;
mod numbers;
mod prose;
mod rows;
mod scan;
mod separator;
mod sheet;
mod write;

pub use edges::EdgesReader;
pub use error::{Cause, Note, ParseError, ReadError};
pub use grid::{GridOptions, GridReader};
pub use headings::looks_like_grid;
pub use legend::{Legend, LegendError};
pub use write::{WriteError, write_edges, write_edges_shuffled, write_grid};
