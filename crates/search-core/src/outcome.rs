//! What a search finds out.

use std::{error, fmt, ops::Deref};

use crate::{InvalidCost, StateSpace, StepCost, solver::Numeric};

/// How a search ended, and the work that it took.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<S, C> {
    /// Found, no path or gave up.
    pub verdict: Verdict<S, C>,
    /// The work done.
    pub stats: Stats,
}

impl<S, C: Copy> Outcome<S, C> {
    /// The solution, or `None` if it is proven that there is none.
    ///
    /// # Errors
    /// If the search gave up.
    pub fn into_result(self) -> Result<Option<Solution<S, C>>, Reason> {
        match self.verdict {
            Verdict::Found(solution) => Ok(Some(solution)),
            Verdict::NoPath => Ok(None),
            Verdict::GaveUp(gave_up) => Err(gave_up.reason),
        }
    }

    /// The solution, if one was found. `None` may mean "gave up": see [`into_result`](Self::into_result).
    pub fn solution(&self) -> Option<&Solution<S, C>> {
        self.verdict.solution()
    }

    /// The cost of the [`solution`](Self::solution).
    pub fn cost(&self) -> Option<C> {
        self.solution().map(|solution| solution.cost)
    }

    /// The path of the [`solution`](Self::solution), if the query kept it.
    pub fn path(&self) -> Option<&Path<S>> {
        self.solution()?.path.as_ref()
    }
}

/// The three ways in which a search can end.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<S, C> {
    /// A goal was reached.
    Found(Solution<S, C>),
    /// It is proven that no goal can be reached.
    NoPath,
    /// The search stopped before it knew.
    GaveUp(GaveUp<S, C>),
}

impl<S, C> Verdict<S, C> {
    /// The solution, if one was found.
    pub fn solution(&self) -> Option<&Solution<S, C>> {
        match self {
            Self::Found(solution) => Some(solution),
            Self::NoPath | Self::GaveUp(_) => None,
        }
    }

    /// Converts the costs, and takes out the path of the solution or of the best known one.
    pub(crate) fn without_states<T>(
        self,
        convert: impl Fn(C) -> T,
    ) -> (Verdict<(), T>, Option<Path<S>>) {
        let mut taken = None;
        let mut take = |Solution { cost, optimal, path }| {
            taken = path;
            Solution { cost: convert(cost), optimal, path: None }
        };
        let verdict = match self {
            Self::Found(solution) => Verdict::Found(take(solution)),
            Self::NoPath => Verdict::NoPath,
            Self::GaveUp(GaveUp { reason, lower_bound, best_known, .. }) => {
                let (lower_bound, best_known) = (convert(lower_bound), best_known.map(take));
                Verdict::GaveUp(GaveUp { reason, lower_bound, closest: None, best_known })
            }
        };
        (verdict, taken)
    }
}

/// The verdict as a clause, such as "the shortest solution costs 72".
impl<S, C: Numeric + fmt::Display> fmt::Display for Verdict<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(Solution { cost, optimal: true, .. }) => {
                write!(f, "the shortest solution costs {cost}")
            }
            Self::Found(Solution { cost, .. }) => {
                write!(f, "a solution costs {cost}, which is not proven shortest")
            }
            Self::NoPath => f.write_str("there is no solution"),
            Self::GaveUp(GaveUp { reason, lower_bound, best_known, .. }) => {
                write!(f, "gave up, as {reason}")?;
                if f64::from(lower_bound.to_number()) > 0.0 {
                    write!(f, "; any solution costs at least {lower_bound}")?;
                }
                best_known.iter().try_for_each(|Solution { cost, .. }| {
                    write!(f, "; the best solution known costs {cost} and is not proven shortest")
                })
            }
        }
    }
}

/// A way to a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution<S, C> {
    /// The sum of the steps' costs.
    pub cost: C,
    /// Whether the algorithm promises that no path is cheaper. A* and IDA* take the heuristic's
    /// word that it never overestimates.
    pub optimal: bool,
    /// From a start to the goal, unless the query asked to keep no path.
    pub path: Option<Path<S>>,
}

/// What a search knew when it stopped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GaveUp<S, C> {
    /// What stopped it.
    pub reason: Reason,
    /// No path to a goal costs less than this.
    pub lower_bound: C,
    /// A path, not always the shortest, to the most promising state: the one with the lowest
    /// estimate or, with no heuristic, the last one expanded. `None` if the query keeps no path.
    pub closest: Option<Path<S>>,
    /// The cheapest solution that is known, which is not proven optimal.
    pub best_known: Option<Solution<S, C>>,
}

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It expanded as many states as it may.
    Expansions,
    /// Every path that is left costs more than the query allows.
    Cost,
    /// A table could not grow, for the budget or for the allocator.
    Memory,
    /// The deadline passed.
    Time,
    /// The cancel flag was set.
    Cancelled,
    /// Every path that is left costs more than the cost type holds.
    CostOverflow,
    /// It holds 2³¹ − 1 states, and can number no more.
    StateIds,
    /// A beam search has pruned every way that was left.
    Pruned,
}

impl Reason {
    /// One word for it: `states`, `memory`, `time`, `interrupted`, `pruned` or `cost`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Expansions => "states",
            Self::Memory | Self::StateIds => "memory",
            Self::Time => "time",
            Self::Cancelled => "interrupted",
            Self::Pruned => "pruned",
            Self::Cost | Self::CostOverflow => "cost",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Expansions => "the limit on expanded states was reached",
            Self::Cost => "the limit on cost was reached",
            Self::Memory => "the memory limit was reached",
            Self::Time => "the time limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::CostOverflow => "the cost is more than its type holds",
            Self::Pruned => "the beam was too narrow",
            Self::StateIds => "there are more states than a search can number",
        })
    }
}

impl error::Error for Reason {}

/// Why a search has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// It reached a limit.
    GaveUp(Reason),
    /// It met a negative or NaN cost, or its query is incomplete.
    Invalid(InvalidCost),
}

impl From<Reason> for Halt {
    fn from(reason: Reason) -> Self {
        Self::GaveUp(reason)
    }
}

impl From<InvalidCost> for Halt {
    fn from(invalid: InvalidCost) -> Self {
        Self::Invalid(invalid)
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GaveUp(reason) => reason.fmt(f),
            Self::Invalid(invalid) => invalid.fmt(f),
        }
    }
}

impl error::Error for Halt {}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// States whose successors were listed.
    pub expanded: u64,
    /// Successors listed, repeats included.
    pub generated: u64,
    /// The most states that waited for expansion at one time. BFS looks between layers.
    pub peak_frontier: usize,
    /// The most memory that the search's tables held at one time.
    pub peak_bytes: usize,
}

impl Stats {
    /// The work of this search and of `next`, run one after the other.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            expanded: self.expanded + next.expanded,
            generated: self.generated + next.generated,
            peak_frontier: self.peak_frontier.max(next.peak_frontier),
            peak_bytes: self.peak_bytes.max(next.peak_bytes),
        }
    }
}

/// The states walked, from a start on. It derefs to a slice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path<S>(pub(crate) Vec<S>);

impl<S> Path<S> {
    /// The states, as a vector.
    pub fn into_states(self) -> Vec<S> {
        self.0
    }

    /// The moves between the states; of parallel moves, the cheapest. A search stores no moves,
    /// so this expands each state again.
    ///
    /// # Panics
    /// If `space` has no move for some step, as when the path is from another space.
    pub fn moves<P: StateSpace<State = S>>(&self, space: &P) -> Vec<P::Move>
    where
        S: PartialEq,
    {
        let cheapest_move = |pair: &[S]| {
            let mut cheapest = None;
            space.successors(&pair[0], |step, next, cost| {
                let cost = cost.total();
                if next == pair[1] && cheapest.as_ref().is_none_or(|(_, least)| cost < *least) {
                    cheapest = Some((step, cost));
                }
            });
            cheapest.expect("the space has a move for each step of the path").0
        };
        self.windows(2).map(cheapest_move).collect()
    }
}

impl<S> AsRef<[S]> for Path<S> {
    fn as_ref(&self) -> &[S] {
        &self.0
    }
}

impl<S> From<Path<S>> for Vec<S> {
    fn from(path: Path<S>) -> Self {
        path.0
    }
}

impl<S> IntoIterator for Path<S> {
    type Item = S;
    type IntoIter = std::vec::IntoIter<S>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, S> IntoIterator for &'a Path<S> {
    type Item = &'a S;
    type IntoIter = std::slice::Iter<'a, S>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<S> Deref for Path<S> {
    type Target = [S];

    fn deref(&self) -> &[S] {
        &self.0
    }
}
