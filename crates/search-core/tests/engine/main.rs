//! The engine against Bellman-Ford, and against the faults that search libraries have had.

mod accounts;
mod control;
mod faults;
mod graph;
mod harness;
mod random;
mod survey;
