//! A fast, generic state-space search engine.
//!
//! A [`StateSpace`] holds a puzzle's rules. A [`Query`] adds the starts, the goal and the limits,
//! and its last word picks the algorithm. The [`Search`] that this makes runs to an [`Outcome`],
//! at once or a slice at a time.
//!
//! ```
//! use search_core::Query;
//!
//! let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 100);
//! let outcome = query.bfs().run()?;
//! assert_eq!(outcome.cost(), Some(8));
//! # Ok::<(), search_core::InvalidCost>(())
//! ```

pub mod algorithm;
mod cost;
mod hardware;
mod heuristic;
pub mod layered;
mod limits;
mod memory;
mod observer;
mod outcome;
mod query;
mod queue;
mod search;
mod searcher;
mod space;
mod store;

pub use cost::{Cost, InvalidCost, Scalable, StepCost, Unit, ZeroOne};
pub use heuristic::{Blind, Heuristic, HeuristicFn};
pub use limits::Limits;
pub use memory::{MemoryBudget, Meter};
pub use observer::{Observer, Progress};
pub use outcome::{GaveUp, Outcome, Path, Reason, Solution, Stats, Verdict};
pub use query::{Goal, NoGoal, Query};
pub use search::Search;
pub use searcher::{Scratch, Searcher};
pub use space::{PathCost, StateSpace, Unweighted, Weighted};
pub use store::{Dense, Hashed};
