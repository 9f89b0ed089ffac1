//! What a search found, with the puzzle's own types erased.

use std::fmt;

use keyed_maze::{Cell, Walk};
pub(crate) use puzzle_io::draw::Board;
use search_core::{Outcome, Path, Reason, Stats};
use search_puzzles::moving_ai::Leg;
use serde::Serialize;

pub(crate) struct Answer {
    pub(crate) verdict: Verdict,
    pub(crate) stats: Stats,
    /// A word for the space that was searched, or "none" if the answer took no search.
    pub(crate) searched: &'static str,
}

pub(crate) enum Verdict {
    Found { route: Route, optimal: bool },
    NoPath,
    GaveUp { reason: Reason, lower_bound: Cost, best_known: Option<Route> },
}

/// A way to the goal.
pub(crate) struct Route {
    pub(crate) cost: Cost,
    /// Absent if only the cost was wanted.
    pub(crate) steps: Option<Steps>,
}

pub(crate) enum Steps {
    /// The name of each move and, if boards were wanted, the board after it or, on a map, the
    /// moves themselves.
    Moves { names: Vec<String>, boards: Vec<Board>, legs: Vec<Leg> },
    /// Row-major cells of a map: where each walker starts, and then who steps where.
    Walk { columns: u32, starts: Vec<Cell>, walk: Walk },
}

impl Answer {
    /// The engine's outcome. `steps` describes the path, if the search kept one.
    pub(crate) fn new<S, C: Into<Cost>>(
        outcome: Outcome<S, C>,
        searched: &'static str,
        steps: impl FnOnce(Path<S>) -> Steps,
    ) -> Self {
        let verdict = match outcome.verdict {
            search_core::Verdict::Found(found) => Verdict::Found {
                route: Route { cost: found.cost.into(), steps: found.path.map(steps) },
                optimal: found.optimal,
            },
            search_core::Verdict::NoPath => Verdict::NoPath,
            search_core::Verdict::GaveUp(gave_up) => Verdict::GaveUp {
                reason: gave_up.reason,
                lower_bound: gave_up.lower_bound.into(),
                best_known: None,
            },
        };
        Self { verdict, stats: outcome.stats, searched }
    }

    /// The solution, if one was found.
    pub(crate) fn route(&self) -> Option<&Route> {
        match &self.verdict {
            Verdict::Found { route, .. } => Some(route),
            Verdict::NoPath | Verdict::GaveUp { .. } => None,
        }
    }

    /// The steps of the solution or, failing that, of the best one known.
    pub(crate) fn moves(&self) -> (&[String], &[Board], &[Leg]) {
        match self.steps() {
            Some(Steps::Moves { names, boards, legs }) => (names, boards, legs),
            _ => Default::default(),
        }
    }

    pub(crate) fn steps(&self) -> Option<&Steps> {
        match &self.verdict {
            Verdict::Found { route, .. } => route.steps.as_ref(),
            Verdict::GaveUp { best_known, .. } => best_known.as_ref()?.steps.as_ref(),
            Verdict::NoPath => None,
        }
    }

    /// What ended the search, if a limit did.
    pub(crate) fn gave_up(&self) -> Option<Reason> {
        match self.verdict {
            Verdict::GaveUp { reason, .. } => Some(reason),
            Verdict::Found { .. } | Verdict::NoPath => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Cost {
    Count(u64),
    Length(f64),
}

impl From<u32> for Cost {
    fn from(count: u32) -> Self {
        Self::Count(count.into())
    }
}

impl From<f64> for Cost {
    fn from(length: f64) -> Self {
        Self::Length(length)
    }
}

impl From<Cost> for f64 {
    fn from(cost: Cost) -> Self {
        match cost {
            Cost::Count(count) => count as Self,
            Cost::Length(length) => length,
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Length(length) => write!(f, "{length:.6}"),
        }
    }
}
