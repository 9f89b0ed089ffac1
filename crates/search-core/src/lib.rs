//! A fast, generic state-space search engine.
//!
//! A [`StateSpace`] holds a puzzle's rules. A [`Query`] adds the starts, the goal and the limits,
//! and its last word picks the algorithm. The [`Search`] that this makes runs to a [`Solution`],
//! at once or a slice at a time.
//!
//! ```
//! use search_core::Query;
//!
//! let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 100);
//! let solution = query.bfs().solve()?.expect("there is a path");
//! assert_eq!(solution.cost, 8);
//! # Ok::<(), search_core::Halt>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Start from closures | [`Query::unweighted`], [`Query::weighted`], [`try_search`] |
//! | Name moves, or share the rules | [`StateSpace`], [`Path::moves`] |
//! | Find a shortest path | [`bfs`](Query::bfs), [`zero_one_bfs`](Query::zero_one_bfs), [`dijkstra`](Query::dijkstra), [`astar`](Query::astar), [`idastar`](Query::idastar), [`bidirectional`](Query::bidirectional) |
//! | Find some path | [`weighted_astar`](Query::weighted_astar), [`greedy`](Query::greedy), [`dfs`](Query::dfs) |
//! | Find every distance, or every shortest path | [`Search::distances`], [`Query::all_shortest_paths`] |
//! | Find the k shortest paths, or count all paths | [`Query::k_shortest_paths`], [`Query::count_paths`] |
//! | Stop, resume and watch | [`Limits`], [`Search::advance`], [`Observer`] |
//! | Choose the algorithm at run time, or keep a search in a struct | [`Query::search`], [`BoxedSearch`] |
//! | Compare strategies, or write a solver with several stages | [`solver`] |
//! | Get further on a hard puzzle | [`pattern_database`], [`Query::symmetry`], [`Query::anytime`], [`Query::beam`] |
//! | Go faster | [`Query::dense`], [`Searcher`], [`Heuristic`], [`layered`] |
//! | Find where a player can get stuck | [`Query::dead_ends`] |
//! | Test a heuristic | [`Query::check_heuristic`] |
//!
//! The feature `petgraph` adds `Query::graph` and `Search::to_graph`, and `rayon` adds threads to
//! [`layered`], IDA* and [`solver::Plan`].

pub mod algorithm;
mod analysis;
mod budget;
mod closures;
mod cost;
mod goal;
#[cfg(feature = "petgraph")]
mod graph;
mod hardware;
mod heuristic;
pub mod layered;
mod limits;
mod memory;
mod move_pruning;
mod observer;
mod open_list;
mod outcome;
pub mod pattern_database;
mod query;
mod search;
mod searcher;
mod searcher_pool;
pub mod solver;
mod space;
mod store;
mod symmetry;
mod threads;

pub use algorithm::{BoxedSearch, SendSearch};
pub use analysis::{
    Audit, DeadEnds, Distances, Flaw, Settling, ShortestPaths, Soundness, Uncountable,
};
pub use budget::MemoryBudget;
pub use closures::{SharedSpace, Unweighted, Weighted, try_search};
pub use cost::{Cost, InvalidCost, Scalable, StepCost, Unit, ZeroOne};
pub use goal::{Goal, NoGoal};
#[cfg(feature = "petgraph")]
pub use graph::GraphSpace;
pub use heuristic::{Blind, Children, Heuristic, HeuristicFn};
pub use limits::Limits;
pub use memory::Meter;
pub use move_pruning::{History, MovePruning};
pub use observer::{Observer, Progress};
pub use outcome::{GaveUp, Halt, Outcome, Path, Reason, Solution, Stats, Verdict};
pub use query::Query;
pub use search::Search;
pub use searcher::{Scratch, Searcher};
pub use searcher_pool::{Loan, SearcherPool};
pub use space::{PathCost, StateSpace};
pub use store::{Dense, Hashed};
pub use symmetry::{Canonical, OnCanonical};
/// The clock of [`Limits::deadline`]: `std::time::Instant`, except on wasm32, where that one panics.
pub use web_time::Instant;
