//! The iterative-deepening loop, on an explicit stack so that it can pause and cannot overflow.

mod trail;

use std::hint::select_unpredictable;

use trail::Trail;

use super::{Advanced, Algorithm, Halt, Work};
use crate::{
    Cost, Goal, Heuristic, InvalidCost, Meter, Observer, Path, PathCost, Reason, Solution,
    StateSpace, Stats, Verdict,
    cost::{checked_estimate, checked_step, keep_least},
    query::Problem,
};

/// After this many times `n` expansions without a cycle, `n` may pass between two looks for one.
const CALM_AN_EXPANSION: u64 = 32;
/// The most expansions between two looks for a cycle.
const MOST_UNWATCHED: u64 = 512;

/// A state within the bound that waits for its turn.
#[derive(Clone)]
struct Branch<S, C> {
    state: S,
    cost: C,
    /// As the heuristic gave it, for the heuristic to update.
    estimate: C,
    depth: u32,
}

/// What an iteration has met and not followed.
struct Beyond<C> {
    /// The least total above the bound. Only a successor of a path without a cycle makes it `Some`,
    /// or a cycle would raise the bound for ever.
    least: Option<C>,
    overflowed: bool,
    invalid: Option<InvalidCost>,
}

/// IDA*. See [`Query::idastar`](crate::Query::idastar).
pub struct Deepening<P: StateSpace, G, H> {
    problem: Problem<P>,
    goal: G,
    heuristic: H,
    bound: PathCost<P>,
    beyond: Beyond<PathCost<P>>,
    /// A stack, of which the first `waiting` count. The rest are there to be overwritten.
    branches: Vec<Branch<P::State, PathCost<P>>>,
    waiting: usize,
    trail: Trail<P::State>,
    /// About how many expansions have passed since the trail last had a cycle.
    calm: u64,
    /// The count of expansions at which to look for one again.
    next_look: u64,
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
            beyond: Beyond { least: Some(Cost::ZERO), overflowed: false, invalid: None },
            branches: Vec::new(),
            waiting: 0,
            trail: Trail::new(),
            calm: 0,
            next_look: 0,
            least_estimate: None,
        }
    }

    /// Lengthens the stack past `len`, with a start in every new place.
    #[cold]
    fn grow(&mut self, len: usize, meter: &mut Meter) -> Result<(), Reason> {
        let Some(state) = self.problem.starts.first().filter(|_| len >= self.branches.len()) else {
            return Ok(());
        };
        let filler =
            Branch { state: state.clone(), cost: Cost::ZERO, estimate: Cost::ZERO, depth: 0 };
        meter.set_capacity(&mut self.branches, 2 * len + 16)?;
        self.branches.resize(2 * len + 16, filler);
        Ok(())
    }

    /// Starts over with the next bound. `false` says that no state lay beyond the last one.
    #[cold]
    fn deepen(&mut self, meter: &mut Meter) -> Result<bool, Halt> {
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
        self.grow(self.problem.starts.len(), meter)?;
        self.next_look = 0;
        self.beyond = Beyond { least: None, overflowed: false, invalid: None };
        for state in self.problem.starts.iter().rev() {
            let Some(estimate) = self.heuristic.estimate(state) else { continue };
            match checked_estimate(Some(estimate))? {
                Some(total) if total <= bound => {
                    let state = state.clone();
                    self.branches[self.waiting] =
                        Branch { state, cost: Cost::ZERO, estimate, depth: 0 };
                    self.waiting += 1;
                }
                Some(total) => keep_least(&mut self.beyond.least, total),
                None => {}
            }
        }
        Ok(true)
    }

    /// Stacks from `top` on the successors of `branch` that are within the bound. It tells the new
    /// top, which lies past the stack's end if they did not fit, and how many successors there are.
    #[inline(always)]
    fn expand(&mut self, branch: &Branch<P::State, PathCost<P>>, mut top: usize) -> (usize, u64) {
        let Self { problem, heuristic, beyond, branches, trail, .. } = self;
        let (bound, branches, depth) = (self.bound, branches.as_mut_slice(), branch.depth + 1);
        let parent = &trail.states()[branch.depth.saturating_sub(1) as usize];
        let (mut generated, mut least) = (0, beyond.least);
        problem.space.successors(
            &branch.state,
            #[inline(always)]
            |step, state, step_cost| {
                generated += 1;
                let mut or_note = |checked: Result<_, _>| {
                    checked.map_err(|error| beyond.invalid = Some(error)).ok()?
                };
                let Some(step_cost) = or_note(checked_step(step_cost)) else { return };
                if state == *parent {
                    return;
                }
                let Some(estimate) = heuristic.estimate_after(branch.estimate, &step, &state)
                else {
                    return;
                };
                let Some(ahead) = or_note(checked_estimate(Some(estimate))) else { return };
                let cost = branch.cost.checked_add(step_cost);
                let Some((cost, total)) = cost.zip(cost.and_then(|cost| cost.checked_add(ahead)))
                else {
                    beyond.overflowed = true;
                    return;
                };
                // Whether a successor is within the bound is hard to predict, and its estimate may
                // be slow to load, so nothing that happens often may branch on it.
                let within = total <= bound;
                if let Some(least) = &mut least {
                    let lesser = select_unpredictable(total < *least, total, *least);
                    *least = select_unpredictable(within, *least, lesser);
                } else if !within {
                    least = Some(total);
                }
                if let Some(place) = branches.get_mut(top) {
                    *place = Branch { state, cost, estimate, depth };
                }
                top += usize::from(within);
            },
        );
        beyond.least = least;
        (top, generated)
    }

    /// If the trail has a cycle on its way to `depth`, drops every branch past it and says so.
    /// A cycle that goes unseen only wastes work, so the rarer they are, the later the next look.
    #[inline(never)]
    fn cut_cycle(&mut self, depth: usize, expanded: u64) -> bool {
        if let Some(repeat) = self.trail.first_repeat(depth + 1) {
            self.calm /= 2;
            let others = &self.branches[..self.waiting - 1];
            self.waiting = others.partition_point(|branch| branch.depth as usize <= repeat);
            return true;
        }
        // Until some state is known to lie beyond the bound, every path is watched.
        let unwatched = if self.beyond.least.is_some() { self.calm / CALM_AN_EXPANSION } else { 0 };
        self.calm = (self.calm + unwatched + 1).min(MOST_UNWATCHED * CALM_AN_EXPANSION);
        self.next_look = expanded + 1 + unwatched;
        false
    }

    /// Works through the stack until it is empty, or its top is a goal, or `until` is reached.
    /// `true` says that it is a goal, to which the trail leads.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend(
        &mut self,
        until: u64,
        stats: &mut Stats,
        meter: &mut Meter,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Result<bool, Halt> {
        let mut waiting = self.waiting;
        while let Some(last) = waiting.checked_sub(1) {
            let branch = self.branches[last].clone();
            let (depth, is_goal) = (branch.depth as usize, self.goal.is_goal(&branch.state));
            if !is_goal && stats.expanded >= until {
                break;
            }
            self.trail.step(depth, &branch.state, meter)?;
            let is_time_to_look = is_goal || stats.expanded >= self.next_look;
            if is_time_to_look && self.cut_cycle(depth, stats.expanded) {
                waiting = self.waiting;
                continue;
            }
            if is_goal {
                return Ok(true);
            }
            if self.least_estimate.is_none_or(|least| branch.estimate < least) {
                self.least_estimate = Some(branch.estimate);
                self.trail.bookmark(depth + 1);
            }
            let (top, generated) = self.expand(&branch, last);
            self.beyond.invalid.map_or(Ok(()), Err)?;
            if top > self.branches.len() {
                self.branches[last] = branch;
                self.grow(top, meter)?;
                continue;
            }
            observer.expanded(&branch.state, branch.cost);
            (waiting, self.waiting) = (top, top);
            stats.expanded += 1;
            stats.generated += generated;
            stats.peak_frontier = stats.peak_frontier.max(top);
        }
        Ok(false)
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
            if self.waiting == 0 && !self.deepen(&mut work.meter)? {
                return Ok(Some(Verdict::NoPath));
            }
            // A copy can live in registers.
            let mut stats = work.stats;
            let at_goal = self.descend(until, &mut stats, &mut work.meter, observer);
            work.stats = stats;
            if at_goal? {
                let Branch { cost, depth, .. } = self.branches[self.waiting - 1];
                let states = &self.trail.states()[..=depth as usize];
                let path = self.problem.keep_path.then(|| Path(states.to_vec()));
                return Ok(Some(Verdict::Found(Solution { cost, optimal: true, path })));
            }
            if self.waiting > 0 {
                return Ok(None);
            }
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
