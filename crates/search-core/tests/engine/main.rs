//! The engine against Bellman-Ford, and against the faults that search libraries have had.

mod accounts;
#[cfg(feature = "petgraph")]
mod adapters;
mod control;
mod dead_ends;
mod faults;
mod graph;
mod harness;
mod limits;
mod random;
mod solver;
mod survey;
