//! Checking a heuristic against the true distances.

use std::{
    collections::HashMap,
    fmt::{self, Debug, Display},
};

use super::edges::EdgeList;
use crate::{
    Blind, Children, Cost, Goal, Halt, Heuristic, NoGoal, PathCost, Query, Reason, Scratch,
    StateSpace, Verdict, Weighted, cost::checked_estimate, store::Id,
};

/// What [`Query::check_heuristic`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit<S, C> {
    /// The first flaw of each kind, the gravest first.
    pub flaws: Vec<Flaw<S, C>>,
    /// How many states were checked.
    pub states: usize,
    /// The limit that kept other states from being checked. The flaws are real all the same.
    pub unfinished: Option<Reason>,
}

/// A place where a heuristic is wrong. An estimate of `None` claims a dead end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Flaw<S, C> {
    /// It overestimates, so A* and IDA* may miss the shortest path.
    Inadmissible {
        /// Where.
        state: S,
        /// What it says.
        estimate: Option<C>,
        /// The cost of a path from there to a goal.
        remaining: C,
    },
    /// [`Heuristic::is_dominated`] skips a state without which a search misses the shortest path.
    NotDominated {
        /// The state that was skipped.
        state: S,
        /// The cost of a shortest path through it.
        through: C,
        /// The cost that a search finds without it, if any.
        found: Option<C>,
    },
    /// [`Heuristic::estimate_after`] or [`Heuristic::expand`] differs from [`Heuristic::estimate`],
    /// which misleads IDA*. A successor that `expand` leaves out counts as a dead end.
    Misupdated {
        /// Where the step begins.
        state: S,
        /// Where it ends.
        next: S,
        /// The estimate of `next`, updated from that of `state`.
        updated: Option<C>,
        /// The estimate of `next`, made afresh.
        fresh: Option<C>,
    },
    /// It falls by more than a step costs. A* stays right, but may expand states again.
    Inconsistent {
        /// Where the step begins.
        state: S,
        /// Where it ends.
        next: S,
        /// What it costs.
        step: C,
        /// The estimates of `state` and of `next`.
        estimates: (C, C),
    },
}

impl<S: Debug, C: Debug> Display for Flaw<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let say = |estimate: &Option<C>| match estimate {
            Some(estimate) => format!("{estimate:?}"),
            None => "a dead end".to_owned(),
        };
        match self {
            Self::Inadmissible { state, estimate, remaining } => write!(
                f,
                "the estimate at {state:?} is {}, but a goal is only {remaining:?} away",
                say(estimate)
            ),
            Self::NotDominated { state, through, found } => {
                write!(
                    f,
                    "{state:?} is skipped as dominated, but a path through it costs {through:?}"
                )?;
                match found {
                    Some(found) => write!(f, ", and the search then finds {found:?}"),
                    None => write!(f, ", and the search then finds none"),
                }
            }
            Self::Misupdated { state, next, updated, fresh } => write!(
                f,
                "the estimate at {next:?} is {}, but updating it from {state:?} gives {}",
                say(fresh),
                say(updated)
            ),
            Self::Inconsistent { state, next, step, estimates: (before, after) } => write!(
                f,
                "the estimate falls from {before:?} at {state:?} to {after:?} at {next:?}, \
                 in a step of {step:?}"
            ),
        }
    }
}

/// A heuristic on the ids of an explored space.
struct ById<E, D> {
    estimate: E,
    is_dominated: D,
}

impl<P, E, D> Heuristic<P> for ById<E, D>
where
    P: StateSpace<State = Id>,
    E: FnMut(Id) -> Option<PathCost<P>>,
    D: FnMut(Id, PathCost<P>) -> bool,
{
    fn estimate(&mut self, &id: &Id) -> Option<PathCost<P>> {
        (self.estimate)(id)
    }

    fn is_dominated(&mut self, &id: &Id, g: PathCost<P>) -> bool {
        (self.is_dominated)(id, g)
    }
}

/// The estimate of each successor that [`Heuristic::expand`] offers.
struct Offers<P: StateSpace>(HashMap<P::State, PathCost<P>>);

impl<P: StateSpace> Children<P> for Offers<P> {
    fn offer(&mut self, _: P::Cost, estimate: PathCost<P>, build: impl FnOnce() -> P::State) {
        self.0.insert(build(), estimate);
    }
}

fn differ<C: Cost>(a: Option<C>, b: Option<C>) -> bool {
    a.zip(b).map_or(a.is_some() != b.is_some(), |(a, b)| a.exceeds(b) || b.exceeds(a))
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// Looks for states where the heuristic is inadmissible or inconsistent, and checks that A* finds
    /// the least cost despite the states that it calls dominated.
    ///
    /// It visits every reachable state, so give a large space a limit on expansions. Dominance is
    /// checked only if the whole space was visited.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// // A stride of two makes the plain difference an overestimate.
    /// let strides = |&n: &u32| [n + 1, n + 2].into_iter().filter(|&n| n <= 9);
    /// let query = Query::unweighted(0, strides).goal(|&n| n == 9).heuristic(|&n| 9 - n);
    /// let flaws = query.check_heuristic()?.flaws;
    /// assert_eq!(flaws[0].to_string(), "the estimate at 7 is 2, but a goal is only 1 away");
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    ///
    /// # Errors
    /// If a cost or an estimate is invalid, or there is no memory for the edges.
    pub fn check_heuristic(self) -> Result<Audit<P::State, PathCost<P>>, Halt> {
        let Self { problem, mut goal, mut heuristic, scratch, limits } = self;
        let mut search =
            Query { problem, goal: NoGoal, heuristic: Blind, scratch, limits }.dijkstra();
        let unfinished = match search.run()?.verdict {
            Verdict::GaveUp(gave_up) => Some(gave_up.reason),
            Verdict::Found(_) | Verdict::NoPath => None,
        };
        let (explored, meter) = (&search.algorithm, &mut search.work.meter);
        let states = explored.graph.nodes().len();
        let state = |id: Id| explored.graph.state(id);

        let mut estimates = Vec::new();
        meter.reserve(&mut estimates, states)?;
        for id in 0..states as Id {
            estimates.push(heuristic.estimate(state(id)));
            checked_estimate(estimates[id as usize])?;
        }
        let estimate = |id: Id| checked_estimate(estimates[id as usize]).unwrap_or_default();

        let (mut edges, mut misupdated, mut inconsistent) = (EdgeList::new(meter), None, None);
        for from in 0..states as Id {
            let mut offers = Offers(HashMap::default());
            if let Some(h) = estimates[from as usize].filter(|_| estimate(from).is_some()) {
                heuristic.expand(&explored.problem.space, state(from), h, &mut offers);
            }
            explored.edges(from, |name, to, step| {
                edges.add(from, to, step);
                let Some((raw, before)) = estimates[from as usize].zip(estimate(from)) else {
                    return;
                };
                let ends = || (state(from).clone(), state(to).clone());
                let mut updated = heuristic.estimate_after(raw, &name, state(to));
                let fresh = estimates[to as usize];
                if !differ(updated, fresh) && estimate(to).is_some() {
                    updated = offers.0.get(state(to)).copied();
                }
                if misupdated.is_none() && differ(updated, fresh) {
                    let (state, next) = ends();
                    misupdated = Some(Flaw::Misupdated { state, next, updated, fresh });
                }
                if inconsistent.is_none()
                    && let Some(after) = estimate(to)
                    && step.checked_add(after).is_some_and(|sum| before.exceeds(sum))
                {
                    let ((state, next), estimates) = (ends(), (before, after));
                    inconsistent = Some(Flaw::Inconsistent { state, next, step, estimates });
                }
            })?;
        }

        let edges = edges.finish(states)?;
        let goals: Vec<_> = (0..states as Id).filter(|&id| goal.is_goal(state(id))).collect();
        let backward = Query::from_starts(Weighted::new(|&id: &Id| edges.of(id)), goals.clone());
        let (mut inadmissible, mut to_goal) = (None, Vec::new());
        meter.reserve(&mut to_goal, states)?;
        to_goal.resize(states, None);
        for settled in backward.dense(states, |&id| id as usize).dijkstra().distances() {
            let (id, remaining) = match settled {
                // No estimate can exceed the distances that are left.
                Err(Halt::GaveUp(Reason::CostOverflow)) => break,
                settled => settled?,
            };
            to_goal[id as usize] = Some(remaining);
            if estimate(id).is_none_or(|estimate| estimate.exceeds(remaining)) {
                let (state, estimate) = (state(id).clone(), estimate(id));
                inadmissible = Some(Flaw::Inadmissible { state, estimate, remaining });
                break;
            }
        }

        let mut not_dominated = None;
        if unfinished.is_none() && inadmissible.is_none() {
            // Of the skipped states, the one with the cheapest path to a goal through it.
            let mut best_skipped: Option<(PathCost<P>, Id)> = None;
            let is_dominated = |id: Id, g: PathCost<P>| {
                let is_dominated = heuristic.is_dominated(state(id), g);
                if let Some(through) = to_goal[id as usize].and_then(|rest| g.checked_add(rest))
                    && is_dominated
                    && best_skipped.is_none_or(|(least, _)| through < least)
                {
                    best_skipped = Some((through, id));
                }
                is_dominated
            };
            let forward = Weighted::new(|&id: &Id| {
                let mut next = Vec::new();
                // The costs have been checked above.
                let _ = explored.edges(id, |_, to, step| next.push((to, step)));
                next
            });
            let starts = (0..states as Id)
                .filter(|&id| explored.graph.nodes()[id as usize].parent().is_none());
            let replay =
                Query::from_starts(forward, starts).goal(|id| goals.binary_search(id).is_ok());
            let found = replay.guided_by(ById { estimate, is_dominated }).astar().run()?.cost();
            not_dominated = best_skipped
                .filter(|&(through, _)| found.is_none_or(|found| found.exceeds(through)))
                .map(|(through, id)| Flaw::NotDominated {
                    state: state(id).clone(),
                    through,
                    found,
                });
        }
        let flaws =
            [inadmissible, not_dominated, misupdated, inconsistent].into_iter().flatten().collect();
        Ok(Audit { flaws, states, unfinished })
    }
}
