//! Lazy preprocessing: the ski-rental rule, over all the cases that share a solver.
//!
//! Cases are solved without the tables until their expansions add up to the tables' price. The case
//! in hand then stops, the tables are built, and it starts again. So easy input builds nothing, and
//! hard input takes at most about twice as long as if the tables had been built at once.

use std::{
    sync::{
        Mutex, OnceLock, TryLockError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use web_time::Instant;

use super::{Answer, Plan};
use crate::{Limits, Reason};

/// A case is hard if it takes price / `HARD` expansions or more.
const HARD: u64 = 64;
/// Hard cases seldom come alone, so each of the first few halves the wait for the tables.
const MOST_HALVINGS: u64 = 3;
/// A case with fewer expansions would gain nothing from tables, so it does not count toward them.
const TRIVIAL: u64 = 16;
/// A generous time for one expansion, to judge whether the deadline leaves time for building.
const EXPANSION_NANOS: u64 = 50;

/// Tables `T` that are built once searching without them has cost as much as they do. The cases of
/// a solver share one, on any threads.
///
/// ```
/// use search_core::Query;
/// use search_core::solver::{Plan, Preprocessing};
///
/// let distances = Preprocessing::<Vec<u32>>::default();
/// let build = |_: &_| Ok((0..=1000_u32).map(|n| 1000 - n).collect());
/// let answer = distances.solve(100, &mut Plan::default(), build, |table, plan| {
///     let steps = |&n: &usize| [n.saturating_sub(1), (n + 1).min(1000)];
///     let query = Query::unweighted(500, steps).goal(|&n| n == 1000);
///     plan.solve(query.heuristic(|&n| table.map_or(0, |table| table[n])))
/// })?;
/// // 100 expansions without the table, and then a straight line.
/// assert_eq!((answer.cost(), answer.stats.expanded), (Some(500), 600));
/// # Ok::<(), search_core::solver::SolveError>(())
/// ```
#[derive(Debug)]
pub struct Preprocessing<T> {
    tables: OnceLock<T>,
    /// The expansions that were made without them.
    spent: AtomicU64,
    hard_cases: AtomicU64,
    building: Mutex<()>,
}

impl<T> Default for Preprocessing<T> {
    fn default() -> Self {
        let (tables, spent, hard_cases, building) = Default::default();
        Self { tables, spent, hard_cases, building }
    }
}

impl<T> Preprocessing<T> {
    /// Calls `solve` with the tables if they exist or become worth building, and otherwise without.
    /// To `build` them takes about as long as `price` expansions. If they do not fit the plan's
    /// limits, the case is solved without them.
    ///
    /// # Errors
    /// Those of `solve`.
    pub fn solve<'a, R, C: Copy, E>(
        &self,
        price: u64,
        plan: &mut Plan<'a>,
        build: impl FnOnce(&Limits) -> Result<T, Reason>,
        mut solve: impl FnMut(Option<&T>, &mut Plan<'a>) -> Result<Answer<R, C>, E>,
    ) -> Result<Answer<R, C>, E> {
        let fresh = Self::default();
        let this = if plan.from_scratch { &fresh } else { self };
        if let Some(tables) = this.tables.get() {
            return solve(Some(tables), plan);
        }
        let before = plan.expanded();
        let without = plan.within(this.budget(price, &plan.limits), |plan| solve(None, plan));
        if let expanded @ TRIVIAL.. = plan.expanded() - before {
            this.spent.fetch_add(expanded, Relaxed);
            this.hard_cases.fetch_add((expanded >= price / HARD).into(), Relaxed);
        }
        without.unwrap_or_else(|| solve(this.obtain(&plan.preprocessing_limits(), build), plan))
    }

    /// The expansions that are left until the tables are due.
    fn budget(&self, price: u64, limits: &Limits) -> u64 {
        let build_time = Duration::from_nanos(price.saturating_mul(EXPANSION_NANOS));
        if limits.deadline.is_some_and(|deadline| deadline - Instant::now() <= build_time) {
            return u64::MAX;
        }
        let wait = price >> self.hard_cases.load(Relaxed).min(MOST_HALVINGS);
        wait.saturating_sub(self.spent.load(Relaxed))
    }

    /// Builds the tables, or waits within `limits` for the thread that does.
    fn obtain(
        &self,
        limits: &Limits,
        build: impl FnOnce(&Limits) -> Result<T, Reason>,
    ) -> Option<&T> {
        let _turn = loop {
            match self.building.try_lock() {
                Ok(turn) => break turn,
                Err(TryLockError::Poisoned(_)) => return None,
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_micros(200)),
            }
            limits.check().ok()?;
        };
        if self.tables.get().is_none() {
            match build(limits) {
                Ok(tables) => drop(self.tables.set(tables)),
                Err(_) => self.spent.store(0, Relaxed),
            }
        }
        self.tables.get()
    }
}
