//! What is computed from a maze before a search: a smaller graph, reachability and distances.
//!
//! A *flood* is a search that keeps its keys fixed, so it visits each node once. A *price* is an
//! estimate of running time, in expansions of A* unless it says otherwise.

pub(crate) mod contraction;
pub(crate) mod distance_rows;
pub(crate) mod distance_transform;
mod graph;
pub(crate) mod reachability;
mod regions;
mod ways;

/// Is told of work as it is done, as the cells that a flood visits in that time. An error ends it.
pub(crate) type OnWork<'a> = &'a mut dyn FnMut(usize) -> Result<(), search_core::Reason>;

pub(crate) use graph::{AnyGraph, CELLS_AN_EXPANSION, FAR, needs};
pub(crate) use ways::{door_count, ways_where};
