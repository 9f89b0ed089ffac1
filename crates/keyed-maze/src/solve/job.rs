//! The accounts of one maze: what its searches may spend, and what they have spent.

use std::{marker::PhantomData, mem};

use search_core::{
    Goal, Limits, Meter, Observer, Outcome, Progress, Query, Reason, Search, StateSpace, Stats,
    Unit, algorithm::Algorithm,
};

use super::{
    Answer, Route, Searched, Verdict, Walk,
    locks::Locks,
    space::{Stance, Terrain},
    survey::Survey,
    tables,
};
use crate::Cell;

type OnProgress<'w> = dyn FnMut(&Progress<u32>) + 'w;

#[derive(Default)]
pub(super) struct Watchers<'w> {
    pub(super) expansion: Option<&'w mut dyn FnMut(Cell)>,
    pub(super) progress: Option<&'w mut OnProgress<'w>>,
}

/// The solving of one maze, which may take several searches.
pub(super) struct Job<'j, 'w> {
    limits: &'j Limits,
    pub(super) keep_walk: bool,
    pub(super) threads: usize,
    watchers: &'j mut Watchers<'w>,
    /// Pays for the tables that are kept beside the searches.
    pub(super) meter: Meter,
    /// The most that a table on a meter of its own took.
    peak_beside: usize,
    stats: Stats,
    searched: Searched,
    pub(super) lower_bound: u32,
    /// A walk to offer if the job gives up.
    pub(super) best_known: Option<Route>,
}

impl<'j, 'w> Job<'j, 'w> {
    pub(super) fn new(limits: &'j Limits, keep_walk: bool, watchers: &'j mut Watchers<'w>) -> Self {
        let (meter, stats) = (limits.meter(), Stats::default());
        Self {
            limits,
            keep_walk,
            threads: 1,
            watchers,
            meter,
            peak_beside: 0,
            stats,
            searched: Searched::Nothing,
            lower_bound: 0,
            best_known: None,
        }
    }

    /// A meter on the job's budget, for a table that keeps its own account.
    pub(super) fn new_meter(&self) -> Meter {
        self.limits.meter()
    }

    /// Whether the memory budget has `bytes` to spare just now.
    pub(super) fn can_afford(&self, bytes: usize) -> bool {
        self.limits.meter().charge(bytes).is_ok()
    }

    /// Pays for `bytes` that are about to be allocated in a way that cannot fail gently.
    pub(super) fn charge(&mut self, bytes: usize) -> Result<(), Reason> {
        tables::charge(bytes, &mut self.meter)
    }

    /// The locks of `terrain`, which keep their own account.
    pub(super) fn locks(&mut self, terrain: &impl Survey) -> Result<Locks, Reason> {
        let locks = Locks::new(terrain, self.limits)?;
        self.peak_beside = self.peak_beside.max(locks.peak_bytes);
        Ok(locks)
    }

    /// Runs `build` on a meter of its own, so that what it pays for is handed back with the meter.
    pub(super) fn metered<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Result<T, Reason>,
    ) -> Result<(T, Meter), Reason> {
        let outer = mem::replace(&mut self.meter, self.limits.meter());
        let built = build(self);
        let meter = mem::replace(&mut self.meter, outer);
        self.peak_beside = self.peak_beside.max(meter.peak());
        Ok((built?, meter))
    }

    /// The route of `steps` along `path`, if there is one and memory for its walk.
    pub(super) fn route<S: Stance>(
        &mut self,
        terrain: &impl Terrain,
        steps: u32,
        path: Option<&[S]>,
    ) -> Result<Route, Reason> {
        if path.is_some() {
            self.charge(steps as usize * Walk::BYTES_A_STEP)?;
        }
        Ok(Route { steps, walk: path.map(|path| Walk::retrace(terrain, path)).transpose()? })
    }

    /// The limits for work that expands no (spot, keys) state.
    pub(super) fn flood_limits(&self) -> Limits {
        let mut limits = self.limits.clone();
        limits.expansions = None;
        limits
    }

    /// Fails if time is up or the job is cancelled.
    pub(super) fn check(&self) -> Result<(), Reason> {
        self.limits.check()
    }

    /// Runs `search`, whose states stand on `terrain`, within what is left of the limits.
    pub(super) fn run<T: Survey, S: Stance>(
        &mut self,
        terrain: &T,
        search: Search<impl Algorithm<State = S, Cost = u32>>,
    ) -> Result<Verdict, Reason> {
        self.run_for(usize::MAX, terrain, search)
    }

    /// The same, and for no more than `allowance` expansions.
    pub(super) fn run_for<T: Survey, S: Stance>(
        &mut self,
        allowance: usize,
        terrain: &T,
        mut search: Search<impl Algorithm<State = S, Cost = u32>>,
    ) -> Result<Verdict, Reason> {
        let limits = self.limits.clone();
        let left =
            limits.expansions.map_or(u64::MAX, |most| most.saturating_sub(self.stats.expanded));
        let limits = limits.max_expansions(left.min(allowance as u64));
        search.set_limits(limits);
        let mut reporter =
            Reporter { watchers: self.watchers, terrain, before: self.stats, stance: PhantomData };
        let outcome = search.run_observed(&mut reporter).expect("steps are never negative");
        self.conclude(terrain, outcome)
    }

    /// Runs `query`, a job's only search, breadth-first on the job's threads.
    pub(super) fn run_layered<T: Survey, S: Stance>(
        &mut self,
        terrain: &T,
        query: Query<impl StateSpace<State = S, Cost = Unit> + Sync, impl Goal<S> + Clone + Send>,
    ) -> Result<Verdict, Reason> {
        if self.watchers.expansion.is_some() {
            return self.run(terrain, query.bfs());
        }
        let search = query.limits(self.limits.clone()).layered().threads(self.threads);
        let outcome = match &mut self.watchers.progress {
            Some(watcher) => search.on_progress(watcher).run(),
            None => search.run(),
        };
        self.conclude(terrain, outcome)
    }

    fn conclude<T: Survey, S: Stance>(
        &mut self,
        terrain: &T,
        outcome: Outcome<S, u32>,
    ) -> Result<Verdict, Reason> {
        self.stats = self.stats.then(outcome.stats);
        self.searched = T::SEARCHED;
        match outcome.verdict {
            search_core::Verdict::Found(found) => {
                if found.optimal {
                    self.lower_bound = found.cost;
                }
                let route = self.route(terrain, found.cost, found.path.as_deref())?;
                Ok(Verdict::Found { route, optimal: found.optimal })
            }
            search_core::Verdict::NoPath => Ok(Verdict::NoPath),
            search_core::Verdict::GaveUp(gave_up) => {
                self.lower_bound = self.lower_bound.max(gave_up.lower_bound);
                Err(gave_up.reason)
            }
        }
    }

    pub(super) fn answer(self, verdict: Result<Verdict, Reason>) -> Answer {
        let Self { mut stats, searched, lower_bound, best_known, .. } = self;
        stats.peak_bytes += self.meter.peak() + self.peak_beside;
        let gave_up = |reason| Verdict::GaveUp { reason, lower_bound, best_known };
        Answer { verdict: verdict.unwrap_or_else(gave_up), stats, searched }
    }
}

/// Tells a solver's watchers what the engine does.
struct Reporter<'r, 'w, T, S> {
    watchers: &'r mut Watchers<'w>,
    terrain: &'r T,
    before: Stats,
    stance: PhantomData<S>,
}

impl<T: Terrain, S: Stance> Observer<S, u32> for Reporter<'_, '_, T, S> {
    #[inline]
    fn expanded(&mut self, state: &S, _cost: u32) {
        if let Some(watcher) = &mut self.watchers.expansion {
            state.spots().for_each(|spot| watcher(self.terrain.cell(spot)));
        }
    }

    fn progress(&mut self, progress: &Progress<u32>) {
        if let Some(watcher) = &mut self.watchers.progress {
            let mut progress = *progress;
            progress.stats = self.before.then(progress.stats);
            watcher(&progress);
        }
    }
}
