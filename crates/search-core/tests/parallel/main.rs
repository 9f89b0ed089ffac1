//! The searches that run on threads, against plain algorithms.

mod astar;
mod bfs;
mod graph;
mod ida_star;
