//! The searches that run on threads, against plain algorithms.

mod bfs;
mod graph;
mod ida_star;
