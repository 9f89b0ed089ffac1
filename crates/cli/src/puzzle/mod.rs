//! The one interface through which every command sees every puzzle.

mod across;
mod case;
mod census;
mod finding;
mod format;
mod route;

pub use across::across;
pub(crate) use case::Origin;
pub(crate) use case::moves;
pub use case::{Account, Answer, Case, Size, erase, fingerprint};
pub use census::{Census, Moves, Shareable};
pub use finding::Finding;
pub use format::{Cases, Detection, Format, FormatOption, Options, Source, cases};
pub use route::{Cells, Route, Steps};
