//! The context in which one case is solved.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{error, fmt};

use super::{
    Answer, Expansion, Method, Methods, Named, Number, Numeric, Strategy, StrategyCost, Unfit,
    trace,
};
use crate::{
    BoxedSearch, Cost, GaveUp, Goal, Heuristic, InvalidCost, Limits, Observer, Outcome, Path,
    PathCost, Progress, Query, Reason, Scratch, Solution, StateSpace, Stats, Verdict,
};

type OnProgress<'a> = &'a mut dyn FnMut(&Progress<Number>);

/// How to solve one case, and the work that has been spent on it.
///
/// The caller sets the public fields. The solver runs each of its searches through
/// [`run`](Self::run), so that the limits cover them together and the [`Answer`] has their total
/// work and the best lower bound that any of them proved.
///
/// The default is the solver's fastest exact method, on one thread, with the path and no limits.
#[non_exhaustive]
pub struct Plan<'a> {
    /// `None` leaves the choice to the solver.
    pub strategy: Option<Strategy>,
    /// The name of one of the solver's heuristics, or `None` for its best.
    pub heuristic: Option<&'a str>,
    /// The limits on memory and time, and the cancel flag, also cover preprocessing.
    pub limits: Limits,
    /// The most threads to use, or 0 for one for each core.
    pub threads: usize,
    /// Whether the answer needs its route. The cost alone can take less time and memory.
    pub keep_path: bool,
    /// Whether to ignore the tables that earlier cases built, so that a timing includes set-up.
    pub from_scratch: bool,
    /// Called about once a millisecond while a search runs, with the totals so far.
    pub on_progress: Option<OnProgress<'a>>,
    /// For a puzzle on a grid: called with the row-major cells of each state that is expanded.
    pub on_expansion: Option<&'a mut dyn FnMut(u32)>,
    /// Called for each expansion in place of the other two callbacks. It makes a search far slower.
    pub on_trace: Option<&'a mut dyn FnMut(&Expansion)>,
    spent: Spent,
}

struct Spent {
    stats: Stats,
    lower_bound: Number,
    searched: &'static str,
    stages: Vec<&'static str>,
}

impl Default for Spent {
    fn default() -> Self {
        let (stats, stages) = Default::default();
        Self { stats, lower_bound: Number::Integer(0), searched: "none", stages }
    }
}

impl Default for Plan<'_> {
    fn default() -> Self {
        Self {
            strategy: None,
            heuristic: None,
            limits: Limits::default(),
            threads: 1,
            keep_path: true,
            from_scratch: false,
            on_progress: None,
            on_expansion: None,
            on_trace: None,
            spent: Spent::default(),
        }
    }
}

impl From<Method> for Plan<'_> {
    fn from(Method { strategy, heuristic }: Method) -> Self {
        Self { strategy: Some(strategy), heuristic, ..Self::default() }
    }
}

/// Settings.
impl<'a> Plan<'a> {
    /// Searches by `strategy`.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Uses the solver's heuristic of this `name`.
    #[must_use]
    pub fn heuristic(self, name: &'a str) -> Self {
        Self { heuristic: Some(name), ..self }
    }

    /// Gives up at `limits`.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Calls `on_progress`, which may live less long than the plan's other borrows.
    #[must_use]
    pub fn on_progress<'b>(self, on_progress: OnProgress<'b>) -> Plan<'b>
    where
        'a: 'b,
    {
        let Self { strategy, heuristic, limits, threads, keep_path, from_scratch, spent, .. } =
            self;
        let (on_progress, on_expansion) =
            (Some(on_progress), self.on_expansion.map(|own| own as _));
        Plan {
            strategy,
            heuristic,
            limits,
            threads,
            keep_path,
            from_scratch,
            on_progress,
            on_expansion,
            on_trace: self.on_trace.map(|own| own as _),
            spent,
        }
    }
}

/// For solvers.
impl Plan<'_> {
    /// The method that this plan asks for.
    ///
    /// # Errors
    /// If it is not among the `offered` ones.
    pub fn method(&self, offered: &Methods) -> Result<Method, Unfit> {
        offered.choose(self.strategy, self.heuristic)
    }

    /// Runs `query` by the plan's strategy, or by A* if it names none. The heuristic `none` turns
    /// the query's heuristic off. This is a whole solver for a puzzle that needs one search.
    /// A trace shows each state as its hash.
    ///
    /// # Errors
    /// If the strategy [does not fit](Query::search), or the search meets a negative or NaN cost.
    pub fn solve<P, G, H, M>(
        &mut self,
        query: Query<P, G, H, M>,
    ) -> Result<Answer<Path<P::State>, PathCost<P>>, SolveError>
    where
        P: StateSpace<Cost: StrategyCost<Total: Numeric>>,
        G: Goal<P::State>,
        H: Heuristic<P>,
        M: Scratch<P>,
    {
        let hash =
            |state: &P::State| BuildHasherDefault::<DefaultHasher>::new().hash_one(state) as u32;
        self.solve_as(query, &Named("states", |state: &P::State| format!("#{:08x}", hash(state))))
    }

    /// As [`solve`](Self::solve), with a `view` of the states and costs, such as a [`Named`].
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_as<P, G, H, M, T: Numeric>(
        &mut self,
        query: Query<P, G, H, M>,
        view: &dyn View<P::State, PathCost<P>, Cost = T>,
    ) -> Result<Answer<Path<P::State>, T>, SolveError>
    where
        P: StateSpace<Cost: StrategyCost<Total: Numeric>>,
        G: Goal<P::State>,
        H: Heuristic<P>,
        M: Scratch<P>,
    {
        let is_blind = self.heuristic == Some("none");
        let query = query.map_heuristic(|heuristic| (!is_blind).then_some(heuristic));
        let search =
            query.keep_path(self.keep_path).search(self.strategy.unwrap_or(Strategy::AStar));
        Ok(self.run(search?, view)?)
    }

    /// Runs `search` within what is left of the limits. Any lower bound that it proves must hold
    /// for the whole case.
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn run<S: Clone, C: Cost, T: Numeric>(
        &mut self,
        mut search: BoxedSearch<S, C>,
        view: &dyn View<S, C, Cost = T>,
    ) -> Result<Answer<Path<S>, T>, InvalidCost> {
        self.resume(&mut search, view)
    }

    /// As [`run`](Self::run), for a search that only this plan has advanced and that may go on
    /// later. With [`within`](Self::within), it lets several searches take turns.
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn resume<S: Clone, C: Cost, T: Numeric>(
        &mut self,
        search: &mut BoxedSearch<S, C>,
        view: &dyn View<S, C, Cost = T>,
    ) -> Result<Answer<Path<S>, T>, InvalidCost> {
        // A search counts from its own beginning, so its earlier turns must not count twice.
        let (total, earlier) = (&mut self.spent.stats, search.progress().stats);
        total.expanded = total.expanded.saturating_sub(earlier.expanded);
        total.generated = total.generated.saturating_sub(earlier.generated);
        search.set_limits(self.remaining());
        let outcome = match &mut self.on_trace {
            Some(on_trace) => trace::run(search, self.strategy, view, on_trace)?,
            None => search.run_observed(&mut Callbacks { plan: self, view })?,
        };
        Ok(self.record(outcome, view))
    }

    /// Whether a search may be spread over threads: there are several, and no expansion is watched.
    pub fn is_parallel(&self) -> bool {
        self.threads != 1 && self.on_expansion.is_none() && self.on_trace.is_none()
    }

    /// Runs `attempt` with a `budget` of expansions. `None` says that the budget ran out while the
    /// plan's own limits did not, so that something costlier is worth a try.
    pub fn within<R, C: Copy, E>(
        &mut self,
        budget: u64,
        attempt: impl FnOnce(&mut Self) -> Result<Answer<R, C>, E>,
    ) -> Option<Result<Answer<R, C>, E>> {
        let (outer, inner) = (self.limits.expansions, self.expanded().saturating_add(budget));
        if outer.unwrap_or(u64::MAX) <= inner {
            return Some(attempt(self));
        }
        self.limits.expansions = Some(inner);
        let result = attempt(self);
        self.limits.expansions = outer;
        let ran_out = matches!(&result, Ok(answer) if answer.gave_up() == Some(Reason::Expansions));
        (!ran_out).then_some(result)
    }

    /// Notes for [`Answer::stages`] that the stage of this `name` begins.
    pub fn begin_stage(&mut self, name: &'static str) {
        self.spent.stages.push(name);
    }

    /// The limits for preprocessing, which does not count as expansions.
    pub fn preprocessing_limits(&self) -> Limits {
        Limits { expansions: None, ..self.limits.clone() }
    }

    /// The states that have been expanded for this case.
    pub fn expanded(&self) -> u64 {
        self.spent.stats.expanded
    }

    /// The highest lower bound that has been proved for this case.
    pub fn lower_bound<C: Numeric>(&self) -> C {
        C::from_number(self.spent.lower_bound)
    }

    /// Notes that no solution costs less than `bound`.
    pub fn raise_lower_bound(&mut self, bound: impl Numeric) {
        if bound.to_number() > self.spent.lower_bound {
            self.spent.lower_bound = bound.to_number();
        }
    }

    /// The answer for a solution of `cost`.
    pub fn found<R, C>(&self, cost: C, optimal: bool, route: Option<R>) -> Answer<R, C> {
        self.answer(Verdict::Found(Solution { cost, optimal, path: None }), route)
    }

    /// The answer for a case that is proven to have no solution.
    pub fn no_path<R, C>(&self) -> Answer<R, C> {
        self.answer(Verdict::NoPath, None)
    }

    /// The answer for a case that a limit ended, with the best lower bound so far.
    pub fn gave_up<R, C: Numeric>(&self, reason: Reason) -> Answer<R, C> {
        let lower_bound = C::from_number(self.spent.lower_bound);
        let gave_up = GaveUp { reason, lower_bound, closest: None, best_known: None };
        self.answer(Verdict::GaveUp(gave_up), None)
    }

    /// Forgets the work spent, so that the same settings serve another case.
    pub fn reset(&mut self) {
        self.spent = Spent::default();
    }

    fn answer<R, C>(&self, verdict: Verdict<(), C>, route: Option<R>) -> Answer<R, C> {
        let Spent { stats, searched, ref stages, .. } = self.spent;
        Answer { verdict, route, stats, searched, stages: stages.clone() }
    }

    fn remaining(&self) -> Limits {
        let expansions = self.limits.expansions.map(|most| most.saturating_sub(self.expanded()));
        Limits { expansions, ..self.limits.clone() }
    }

    fn record<S, C, T: Numeric>(
        &mut self,
        outcome: Outcome<S, C>,
        view: &dyn View<S, C, Cost = T>,
    ) -> Answer<Path<S>, T> {
        self.spent.stats = self.spent.stats.then(outcome.stats);
        self.spent.searched = view.space();
        let (mut verdict, path) = outcome.verdict.without_states(|cost| view.cost(cost));
        match &mut verdict {
            Verdict::Found(found) if found.optimal => self.raise_lower_bound(found.cost),
            Verdict::GaveUp(gave_up) => {
                self.raise_lower_bound(gave_up.lower_bound);
                gave_up.lower_bound = T::from_number(self.spent.lower_bound);
            }
            Verdict::Found(_) | Verdict::NoPath => {}
        }
        self.answer(verdict, path)
    }
}

/// What the states `S` and the costs `C` of a search mean in the puzzle. A name alone is a view
/// that keeps the costs as they are.
pub trait View<S, C> {
    /// The puzzle's own type of cost.
    type Cost: Numeric;

    /// The space's name, for [`Answer::searched`].
    fn space(&self) -> &'static str;

    /// A cost of the search as a cost of the puzzle, rounded down.
    fn cost(&self, cost: C) -> Self::Cost;

    /// Calls `emit` with each row-major cell that `state` occupies, if the puzzle is on a grid.
    fn cells(&self, _state: &S, _emit: &mut dyn FnMut(u32)) {}

    /// `state` in one line, for a trace.
    fn describe(&self, _state: &S) -> Option<String> {
        None
    }
}

impl<S, C: Numeric> View<S, C> for &'static str {
    type Cost = C;

    fn space(&self) -> &'static str {
        self
    }

    fn cost(&self, cost: C) -> C {
        cost
    }
}

/// Passes what a search does on to the plan's callbacks.
struct Callbacks<'p, 'a, S, C, T> {
    plan: &'p mut Plan<'a>,
    view: &'p dyn View<S, C, Cost = T>,
}

impl<S, C: Copy, T: Numeric> Observer<S, C> for Callbacks<'_, '_, S, C, T> {
    fn wants_expansions(&self) -> bool {
        self.plan.on_expansion.is_some()
    }

    fn expanded(&mut self, state: &S, _cost: C) {
        if let Some(on_expansion) = &mut self.plan.on_expansion {
            self.view.cells(state, on_expansion);
        }
    }

    fn progress(&mut self, progress: &Progress<C>) {
        self.plan.raise_lower_bound(self.view.cost(progress.lower_bound));
        let Plan { on_progress, spent, .. } = self.plan;
        if let Some(on_progress) = on_progress {
            let stats = spent.stats.then(progress.stats);
            let upper_bound = progress.upper_bound.map(|cost| self.view.cost(cost).to_number());
            on_progress(&Progress { stats, lower_bound: spent.lower_bound, upper_bound });
        }
    }
}

/// Why a solver has no answer at all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SolveError {
    /// The plan asks for a method that the solver does not offer.
    Unfit(Unfit),
    /// A search met a negative or NaN cost.
    Invalid(InvalidCost),
}

impl From<Unfit> for SolveError {
    fn from(unfit: Unfit) -> Self {
        Self::Unfit(unfit)
    }
}

impl From<InvalidCost> for SolveError {
    fn from(invalid: InvalidCost) -> Self {
        Self::Invalid(invalid)
    }
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unfit(unfit) => unfit.fmt(f),
            Self::Invalid(invalid) => invalid.fmt(f),
        }
    }
}

impl error::Error for SolveError {}
