//! What a solver finds out.

use search_core::{Outcome, Reason, Stats};

/// A solver's verdict in moves `M` and costs `C`, and the work that it took.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<M, C = u32> {
    /// Found, no path or gave up.
    pub verdict: Verdict<M, C>,
    /// The work of the searches for this case. That of building shared tables is not in it.
    pub stats: Stats,
    /// A word for the space that was searched last, or `none` if the answer took no search.
    pub searched: &'static str,
}

/// The three ways in which solving can end.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<M, C = u32> {
    /// The goal was reached.
    #[non_exhaustive]
    Found {
        /// What the moves cost.
        cost: C,
        /// Whether it is proven that no others cost less.
        optimal: bool,
        /// From the start to the goal.
        moves: Vec<M>,
    },
    /// It is proven that the goal cannot be reached.
    NoPath,
    /// A limit ended the search.
    #[non_exhaustive]
    GaveUp {
        /// Which one.
        reason: Reason,
        /// No solution costs less than this.
        lower_bound: C,
    },
}

impl<M, C: Copy> Answer<M, C> {
    /// The cost of the solution. `None` may mean "gave up": see [`verdict`](Self::verdict).
    pub fn cost(&self) -> Option<C> {
        match self.verdict {
            Verdict::Found { cost, .. } => Some(cost),
            Verdict::NoPath | Verdict::GaveUp { .. } => None,
        }
    }

    /// The moves of the solution.
    pub fn moves(&self) -> Option<&[M]> {
        match &self.verdict {
            Verdict::Found { moves, .. } => Some(moves),
            Verdict::NoPath | Verdict::GaveUp { .. } => None,
        }
    }

    pub(crate) fn at_once(verdict: Verdict<M, C>) -> Self {
        Self { verdict, stats: Stats::default(), searched: "none" }
    }

    /// The engine's outcome. `describe` gives a path's moves and cost, and `bound` a lower bound.
    pub(crate) fn new<S, T>(
        outcome: Outcome<S, T>,
        searched: &'static str,
        describe: impl FnOnce(&search_core::Path<S>) -> (Vec<M>, C),
        bound: impl FnOnce(T) -> C,
    ) -> Self {
        let verdict = match outcome.verdict {
            search_core::Verdict::Found(found) => {
                let (moves, cost) = describe(&found.path.expect("a query keeps its path"));
                Verdict::Found { cost, optimal: found.optimal, moves }
            }
            search_core::Verdict::NoPath => Verdict::NoPath,
            search_core::Verdict::GaveUp(gave_up) => {
                Verdict::GaveUp { reason: gave_up.reason, lower_bound: bound(gave_up.lower_bound) }
            }
        };
        Self { verdict, stats: outcome.stats, searched }
    }
}

impl<M> Answer<M> {
    /// The outcome of a search in which every move costs one.
    pub(crate) fn counted<P: search_core::StateSpace<Move = M>>(
        outcome: Outcome<P::State, u32>,
        searched: &'static str,
        space: &P,
    ) -> Self {
        Self::new(
            outcome,
            searched,
            |path| (path.moves(space), path.len() as u32 - 1),
            |bound| bound,
        )
    }
}
