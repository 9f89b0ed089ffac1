//! The engine against Bellman-Ford, and against the faults that search libraries have had.

mod accounts;
#[cfg(feature = "petgraph")]
mod adapters;
mod analysis;
mod control;
mod dead_ends;
mod dominance;
mod faults;
mod graph;
mod hard_searches;
mod harness;
mod interface;
mod limits;
mod paths;
mod random;
mod solver;
