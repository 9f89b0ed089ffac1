//! Questions about more than one path. Each is an ordinary search, and then a look at its tables.

mod audit;
mod dead_ends;
mod distances;
mod edges;
mod shortest_paths;

pub use audit::{Audit, Flaw};
pub use dead_ends::{DeadEnds, Soundness};
pub use distances::{Distances, Settling};
pub use shortest_paths::{ShortestPaths, Uncountable};
