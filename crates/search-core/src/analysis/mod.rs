//! Questions about more than one path. Ordinary searches pay nothing for them.

mod audit;
mod counting;
mod dead_ends;
mod distances;
mod edges;
mod shortest_paths;
mod yen;

pub use audit::{Audit, Flaw};
pub use dead_ends::{DeadEnds, Soundness};
pub use distances::{Distances, Settling};
pub use shortest_paths::{ShortestPaths, Uncountable};
