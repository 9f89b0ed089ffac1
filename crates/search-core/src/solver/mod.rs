//! The layer between the search loops and a puzzle's solver.
//!
//! A [`Query`](crate::Query) is one search by an algorithm that is known at compile time. A solver
//! often needs more: an algorithm chosen by its user, several searches under one set of limits,
//! and tables that are worth building only for hard cases. The built-in puzzles use this module
//! for that, and nothing private.
//!
//! | Item | Job |
//! |---|---|
//! | [`Strategy`] | An algorithm as a value. [`Query::search`](crate::Query::search) runs it |
//! | [`Methods`] | The strategies and named heuristics that a solver offers |
//! | [`Plan`] | The context of solving one case: method, limits, threads, callbacks and work so far |
//! | [`Answer`] | What a solver returns: the engine's verdict, with a route in the puzzle's terms |
//! | [`Preprocessing`] | Tables that are built once searching without them has cost as much |
//! | [`compare`], [`Compare`] | Several methods timed on one case, and checked against each other |
//! | [`Expansion`], [`Named`] | A trace of a search, and how it writes the states |
//! | [`Summary`] | Comparisons of many cases as one table |
//!
//! A solver is a function from a `Plan` to an `Answer`:
//!
//! ```
//! use search_core::Query;
//! use search_core::solver::{Answer, Plan, SolveError};
//!
//! fn reach(target: u32, mut plan: Plan) -> Result<Answer<Vec<u32>>, SolveError> {
//!     let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == target);
//!     Ok(plan.solve(query)?.map_route(|path| path.into_states()))
//! }
//!
//! let answer = reach(10, Plan::default().strategy("dijkstra".parse()?))?;
//! assert_eq!(answer.route, Some(vec![1, 2, 4, 5, 10]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod compare;
mod method;
mod number;
#[cfg(feature = "rayon")]
mod parallel;
mod plan;
mod preprocessing;
mod strategy;
mod trace;
pub mod units;

pub use answer::Answer;
pub use compare::{Compare, Comparison, Row, Summary, Total, compare};
pub use method::{Method, Methods, Unfit};
pub use number::{Number, Numeric};
#[cfg(feature = "rayon")]
pub use parallel::ParallelCost;
pub use plan::{Plan, SolveError, View};
pub use preprocessing::Preprocessing;
pub use strategy::{Strategy, StrategyCost, UnknownStrategy};
pub use trace::{Expansion, Named};
