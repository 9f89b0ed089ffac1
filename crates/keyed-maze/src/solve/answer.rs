//! What solving a maze finds out.

use search_core::{Reason, Stats};

use super::Walk;

/// How solving a maze ended, and the work that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Found, no path or gave up.
    pub verdict: Verdict,
    /// The work of the searches over (spot, keys) states. Floods, which visit each cell about
    /// once to prepare a search, count toward its memory but not its states.
    pub stats: Stats,
    /// The space of the last such search.
    pub searched: Searched,
}

impl Answer {
    /// The number of steps, if a walk was found. `None` may mean "gave up".
    pub fn steps(&self) -> Option<u32> {
        match &self.verdict {
            Verdict::Found { route, .. } => Some(route.steps),
            Verdict::NoPath | Verdict::GaveUp { .. } => None,
        }
    }

    /// The walk, if one was found and the solver was asked to keep it.
    pub fn walk(&self) -> Option<&Walk> {
        match &self.verdict {
            Verdict::Found { route, .. } => route.walk.as_ref(),
            Verdict::NoPath | Verdict::GaveUp { .. } => None,
        }
    }
}

/// The three ways in which solving can end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The goal can be met.
    #[non_exhaustive]
    Found {
        /// How.
        route: Route,
        /// Whether the strategy proves that no walk is shorter.
        optimal: bool,
    },
    /// It is proven that the goal cannot be met.
    NoPath,
    /// A limit ended the search.
    #[non_exhaustive]
    GaveUp {
        /// Which limit.
        reason: Reason,
        /// No walk to the goal has fewer steps.
        lower_bound: u32,
        /// A walk that meets the goal but is not proven shortest. Only the default strategy has one.
        best_known: Option<Route>,
    },
}

/// A way to meet the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The steps of all walkers together.
    pub steps: u32,
    /// The steps themselves, if the solver was asked to keep them.
    pub walk: Option<Walk>,
}

/// The state space that a strategy searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Searched {
    /// None: a flood settled the matter, or a limit came first.
    Nothing,
    /// Cells with key sets.
    Cells,
    /// The nodes of the contracted maze, with key sets.
    Contracted,
}

impl Searched {
    /// A word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "none",
            Self::Cells => "cells",
            Self::Contracted => "contracted",
        }
    }
}
