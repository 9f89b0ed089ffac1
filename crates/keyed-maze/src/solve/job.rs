//! The accounts of one maze: what its searches may spend, and what they have spent.

use std::mem;

use search_core::{
    BoxedSearch, Goal, Limits, Meter, Path, Query, Reason, StateSpace, Unit,
    solver::{self, Plan, View},
};

use super::{
    Answer, Walk,
    locks::Locks,
    space::{Stance, Terrain},
    survey::Survey,
    tables,
};

/// A plan, with the tables and the best walk of the maze in hand.
pub(super) struct Job<'j, 'w> {
    pub(super) plan: &'j mut Plan<'w>,
    /// Pays for the tables that are kept beside the searches.
    pub(super) meter: Meter,
    /// The most that a table on a meter of its own took.
    peak_beside: usize,
    /// The steps and the walk to offer if the job gives up.
    pub(super) best_known: Option<(u32, Option<Walk>)>,
}

impl<'j, 'w> Job<'j, 'w> {
    pub(super) fn new(plan: &'j mut Plan<'w>) -> Self {
        Self { meter: plan.limits.meter(), plan, peak_beside: 0, best_known: None }
    }

    /// A meter on the job's budget, for a table that keeps its own account.
    pub(super) fn new_meter(&self) -> Meter {
        self.plan.limits.meter()
    }

    /// Whether the memory budget has `bytes` to spare just now.
    pub(super) fn can_afford(&self, bytes: usize) -> bool {
        self.new_meter().charge(bytes).is_ok()
    }

    /// Pays for `bytes` that are about to be allocated in a way that cannot fail gently.
    pub(super) fn charge(&mut self, bytes: usize) -> Result<(), Reason> {
        tables::charge(bytes, &mut self.meter)
    }

    /// The locks of `terrain`, which keep their own account.
    pub(super) fn locks(&mut self, terrain: &impl Survey) -> Result<Locks, Reason> {
        let locks = Locks::new(terrain, &self.plan.limits)?;
        self.peak_beside = self.peak_beside.max(locks.peak_bytes);
        Ok(locks)
    }

    /// Runs `build` on a meter of its own, so that what it pays for is handed back with the meter.
    pub(super) fn metered<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Result<T, Reason>,
    ) -> Result<(T, Meter), Reason> {
        let outer = mem::replace(&mut self.meter, self.plan.limits.meter());
        let built = build(self);
        let meter = mem::replace(&mut self.meter, outer);
        self.peak_beside = self.peak_beside.max(meter.peak());
        Ok((built?, meter))
    }

    /// The walk of `steps` along `path`, if there is memory for it.
    pub(super) fn walk<S: Stance>(
        &mut self,
        terrain: &impl Terrain,
        steps: u32,
        path: &[S],
    ) -> Result<Walk, Reason> {
        self.charge(steps as usize * Walk::BYTES_A_STEP)?;
        Walk::retrace(terrain, path)
    }

    /// The limits for work that expands no (spot, keys) state.
    pub(super) fn flood_limits(&self) -> Limits {
        self.plan.preprocessing_limits()
    }

    /// Fails if time is up or the job is cancelled.
    pub(super) fn check(&self) -> Result<(), Reason> {
        self.plan.limits.check()
    }

    /// Runs `search`, whose states stand on `terrain`, for at most `budget` expansions.
    pub(super) fn run<T: Survey, S: Stance>(
        &mut self,
        terrain: &T,
        search: BoxedSearch<S, u32>,
        budget: u64,
    ) -> Result<Answer, Reason> {
        let answer = self.plan.within(budget, |plan| plan.run(search, &On(terrain)));
        self.retrace(terrain, answer.ok_or(Reason::Expansions)?.expect("no step is negative"))
    }

    /// Runs `query` breadth-first on the plan's threads.
    pub(super) fn run_layered<T: Survey, S: Stance>(
        &mut self,
        terrain: &T,
        query: Query<impl StateSpace<State = S, Cost = Unit> + Sync, impl Goal<S> + Clone + Send>,
    ) -> Result<Answer, Reason> {
        let answer = self.plan.run_layered(query, |search| search, &On(terrain));
        self.retrace(terrain, answer)
    }

    /// Turns a search's path into a walk, and its giving up into an error.
    fn retrace<S: Stance>(
        &mut self,
        terrain: &impl Terrain,
        answer: solver::Answer<Path<S>>,
    ) -> Result<Answer, Reason> {
        answer.gave_up().map_or(Ok(()), Err)?;
        let found = answer.cost().zip(answer.route.as_ref());
        let walk = found.map(|(steps, path)| self.walk(terrain, steps, path)).transpose()?;
        Ok(answer.map_route(|_| walk.expect("each path has its walk")))
    }

    pub(super) fn answer(self, result: Result<Answer, Reason>) -> Answer {
        let mut answer = result.unwrap_or_else(|reason| self.plan.gave_up(reason));
        answer.stats.peak_bytes += self.meter.peak() + self.peak_beside;
        match self.best_known {
            Some((steps, walk)) => answer.with_known_solution(steps, walk),
            None => answer,
        }
    }
}

/// The view of a search on a terrain.
struct On<'t, T>(&'t T);

impl<T: Survey, S: Stance> View<S, u32> for On<'_, T> {
    type Cost = u32;

    fn space(&self) -> &'static str {
        T::SEARCHED
    }

    fn cost(&self, steps: u32) -> u32 {
        steps
    }

    fn cells(&self, state: &S, emit: &mut dyn FnMut(u32)) {
        state.spots().for_each(|spot| emit(self.0.cell(spot).0));
    }
}
