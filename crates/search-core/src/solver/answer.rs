//! What a solver returns.

use crate::{Reason, Solution, Stats, Verdict};

/// The result of solving one case, with a route `R` in the puzzle's own terms and costs `C`.
/// A [`Plan`](super::Plan) makes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<R, C = u32> {
    /// Found, no path or gave up. It holds no states: see [`route`](Self::route).
    pub verdict: Verdict<(), C>,
    /// The route of the solution or, after giving up, of the best known one. `None` if there is
    /// neither, or if the plan keeps no path.
    pub route: Option<R>,
    /// The work of all searches for this case.
    pub stats: Stats,
    /// The name of the space that was searched last, or `none` if the answer took no search.
    pub searched: &'static str,
    /// The solver's stages that ran, in order.
    pub stages: Vec<&'static str>,
}

impl<R, C: Copy> Answer<R, C> {
    /// The cost of the solution. `None` may mean "gave up": see [`gave_up`](Self::gave_up).
    pub fn cost(&self) -> Option<C> {
        self.verdict.solution().map(|solution| solution.cost)
    }

    /// The limit that ended the solving, if one did.
    pub fn gave_up(&self) -> Option<Reason> {
        match &self.verdict {
            Verdict::GaveUp(gave_up) => Some(gave_up.reason),
            Verdict::Found(_) | Verdict::NoPath => None,
        }
    }

    /// The same answer with its route in other terms.
    pub fn map_route<T>(self, convert: impl FnOnce(R) -> T) -> Answer<T, C> {
        let Self { verdict, route, stats, searched, stages } = self;
        Answer { verdict, route: route.map(convert), stats, searched, stages }
    }

    /// The same answer with its costs in another type.
    pub fn map_cost<T>(self, convert: impl Fn(C) -> T) -> Answer<R, T> {
        let Self { verdict, route, stats, searched, stages } = self;
        Answer { verdict: verdict.without_states(convert).0, route, stats, searched, stages }
    }

    /// Adds a solution that was found some other way to an answer that gave up, unless it has a
    /// cheaper one. If the solution meets the lower bound, it is optimal and becomes the verdict.
    #[must_use]
    pub fn with_known_solution(mut self, cost: C, route: Option<R>) -> Self
    where
        C: PartialOrd,
    {
        if let Verdict::GaveUp(gave_up) = &mut self.verdict
            && gave_up.best_known.as_ref().is_none_or(|best| cost < best.cost)
        {
            self.route = route;
            let solution = Solution { cost, optimal: cost <= gave_up.lower_bound, path: None };
            if solution.optimal {
                self.verdict = Verdict::Found(solution);
            } else {
                gave_up.best_known = Some(solution);
            }
        }
        self
    }
}

impl<M, C: Copy> Answer<Vec<M>, C> {
    /// The moves of the solution, for a solver whose routes are lists of moves.
    pub fn moves(&self) -> Option<&[M]> {
        self.verdict.solution().and(self.route.as_deref())
    }
}
