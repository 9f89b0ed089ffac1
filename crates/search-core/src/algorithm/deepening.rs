//! The iterative-deepening loop, on an explicit stack so that it can pause and cannot overflow.

mod trail;

use trail::Trail;

use super::{Advanced, Algorithm, Halt, Work};
use crate::{
    Cost, Goal, Heuristic, Observer, Path, PathCost, Reason, Solution, StateSpace, Verdict,
    cost::{checked_estimate, checked_step, keep_least},
    query::Problem,
};

/// The successors of one state that the stack makes room for beforehand.
const HEADROOM: usize = 64;

/// A state within the bound that waits for its turn.
struct Branch<S, C> {
    state: S,
    cost: C,
    /// As the heuristic gave it, for the heuristic to update.
    estimate: C,
    depth: u32,
}

/// The least total above the bound that this iteration has met.
struct Beyond<C> {
    least: Option<C>,
    overflowed: bool,
}

/// IDA*. See [`Query::idastar`](crate::Query::idastar).
pub struct Deepening<P: StateSpace, G, H> {
    problem: Problem<P>,
    goal: G,
    heuristic: H,
    bound: PathCost<P>,
    beyond: Beyond<PathCost<P>>,
    branches: Vec<Branch<P::State, PathCost<P>>>,
    trail: Trail<P::State>,
    /// The estimate of the state at the end of the trail's bookmark.
    least_estimate: Option<PathCost<P>>,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> Deepening<P, G, H> {
    pub(crate) fn new(problem: Problem<P>, goal: G, heuristic: H) -> Self {
        Self {
            problem,
            goal,
            heuristic,
            bound: Cost::ZERO,
            beyond: Beyond { least: Some(Cost::ZERO), overflowed: false },
            branches: Vec::new(),
            trail: Trail::new(),
            least_estimate: None,
        }
    }

    /// Starts over with the next bound. `false` says that no state lay beyond the last one.
    #[cold]
    fn deepen(&mut self) -> Result<bool, Halt> {
        let Some(bound) = self.beyond.least else {
            return if self.beyond.overflowed {
                Err(Reason::CostOverflow.into())
            } else {
                Ok(false)
            };
        };
        self.bound = bound;
        if !self.problem.allows(bound) {
            return Err(Reason::Cost.into());
        }
        self.beyond = Beyond { least: None, overflowed: false };
        for state in self.problem.starts.iter().rev() {
            let Some(estimate) = self.heuristic.estimate(state) else { continue };
            match checked_estimate(Some(estimate))? {
                Some(total) if total <= bound => {
                    let state = state.clone();
                    self.branches.push(Branch { state, cost: Cost::ZERO, estimate, depth: 0 });
                }
                Some(total) => keep_least(&mut self.beyond.least, total),
                None => {}
            }
        }
        Ok(true)
    }

    /// Stacks the successors of the trail's last state that are within the bound.
    #[inline(always)]
    fn expand(
        &mut self,
        cost: PathCost<P>,
        before: PathCost<P>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let Self { problem, heuristic, beyond, branches, trail, bound, .. } = self;
        let (state, parent) = trail.last_two();
        let depth = trail.len() as u32;
        let (mut generated, mut valid) = (0, Ok(()));
        problem.space.successors(
            state,
            #[inline(always)]
            |step, state, step_cost| {
                generated += 1;
                let mut or_note =
                    |checked: Result<_, _>| checked.map_err(|e| valid = Err(e)).ok()?;
                let Some(step_cost) = or_note(checked_step(step_cost)) else { return };
                if parent == Some(&state) {
                    return;
                }
                let Some(estimate) = heuristic.estimate_after(before, &step, &state) else {
                    return;
                };
                let Some(ahead) = or_note(checked_estimate(Some(estimate))) else { return };
                let sums = cost
                    .checked_add(step_cost)
                    .and_then(|cost| Some((cost, cost.checked_add(ahead)?)));
                // A step back onto the trail must not raise the bound, or a cycle would for ever.
                match sums {
                    Some((cost, total)) if total <= *bound => {
                        branches.push(Branch { state, cost, estimate, depth });
                    }
                    Some((_, total)) => {
                        if beyond.least.is_none_or(|least| total < least) && !trail.contains(&state)
                        {
                            beyond.least = Some(total);
                        }
                    }
                    None => beyond.overflowed |= !trail.contains(&state),
                }
            },
        );
        work.stats.expanded += 1;
        work.stats.generated += generated;
        work.stats.peak_frontier = work.stats.peak_frontier.max(branches.len());
        Ok(valid?)
    }
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> Algorithm for Deepening<P, G, H> {
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        loop {
            work.meter.reserve(&mut self.branches, HEADROOM)?;
            self.trail.reserve(&mut work.meter)?;
            let Some(branch) = self.branches.pop() else {
                if self.deepen()? {
                    continue;
                }
                return Ok(Some(Verdict::NoPath));
            };
            self.trail.truncate(branch.depth as usize);
            if self.goal.is_goal(&branch.state) {
                let states = self.trail.states().chain([&branch.state]).cloned();
                let path = self.problem.keep_path.then(|| Path(states.collect()));
                let solution = Solution { cost: branch.cost, optimal: true, path };
                self.branches.push(branch);
                return Ok(Some(Verdict::Found(solution)));
            }
            if work.stats.expanded >= until {
                self.branches.push(branch);
                return Ok(None);
            }
            let Branch { state, cost, estimate, .. } = branch;
            if !self.trail.push_if_new(state) {
                continue;
            }
            if self.least_estimate.is_none_or(|least| estimate < least) {
                self.least_estimate = Some(estimate);
                self.trail.bookmark();
            }
            observer.expanded(self.trail.last_two().0, cost);
            self.expand(cost, estimate, work)?;
        }
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        let bookmarked = self.trail.bookmarked();
        let states = if bookmarked.is_empty() { self.problem.starts.get(..1)? } else { bookmarked };
        self.problem.keep_path.then(|| Path(states.to_vec()))
    }

    fn inherited_bytes(&self) -> usize {
        0
    }
}
