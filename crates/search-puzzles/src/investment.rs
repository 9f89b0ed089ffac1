//! Tables that are built only once the cases repay them.

use std::{
    sync::{
        Mutex, OnceLock, TryLockError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use search_core::{Limits, Reason};

use crate::{Answer, Plan, Verdict};

/// A case is hard if it takes this fraction of the tables' price.
const HARD: u64 = 64;
/// Hard cases seldom come alone, so each of the first few halves the wait for the tables.
const MOST_HALVINGS: u64 = 3;
/// Tables are no help to a case that takes fewer expansions than this.
const TRIVIAL: u64 = 16;
/// Generous for one expansion, to judge whether a deadline leaves time for building.
const EXPANSION_NANOS: u64 = 50;

/// Tables `T` that the cases of a solver share, whichever thread they are on.
pub(crate) struct Investment<T> {
    tables: OnceLock<T>,
    /// The expansions that were made without them.
    spent: AtomicU64,
    hard_cases: AtomicU64,
    building: Mutex<()>,
}

impl<T> Default for Investment<T> {
    fn default() -> Self {
        let (tables, spent, hard_cases, building) = Default::default();
        Self { tables, spent, hard_cases, building }
    }
}

impl<T> Investment<T> {
    /// Calls `solve` without the tables until that has cost as much as they do, and from then on
    /// with them. To `build` them takes about as long as `price` expansions.
    ///
    /// Tables that do not fit the limits are done without.
    pub(crate) fn solve<'a, M, C: Copy + PartialOrd>(
        &self,
        price: u64,
        plan: &mut Plan<'a>,
        build: impl FnOnce(&Limits) -> Result<T, Reason>,
        mut solve: impl FnMut(Option<&T>, &mut Plan<'a>) -> Answer<M, C>,
    ) -> Answer<M, C> {
        if let Some(tables) = self.tables.get() {
            return solve(Some(tables), plan);
        }
        let allowed = plan.limits.expansions;
        let wait = price >> self.hard_cases.load(Relaxed).min(MOST_HALVINGS);
        let credit = wait.saturating_sub(self.spent.load(Relaxed));
        let ready = || Instant::now() + Duration::from_nanos(price * EXPANSION_NANOS);
        let may_build = allowed.is_none_or(|allowed| credit < allowed)
            && plan.limits.deadline.is_none_or(|deadline| ready() < deadline);
        if may_build {
            plan.limits.expansions = Some(credit);
        }
        let first = solve(None, plan);
        plan.limits.expansions = allowed;
        if let expanded @ TRIVIAL.. = first.stats.expanded {
            self.spent.fetch_add(expanded, Relaxed);
            self.hard_cases.fetch_add((expanded >= price / HARD).into(), Relaxed);
        }
        if may_build && matches!(first.verdict, Verdict::GaveUp { reason: Reason::Expansions, .. })
        {
            let tables = self.obtain(&plan.limits, build);
            return plan.retry(first, |plan| solve(tables, plan));
        }
        first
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
            // The limit on expansions is one case's, and the tables are for all of them.
            let mut limits = limits.clone();
            limits.expansions = None;
            match build(&limits) {
                Ok(tables) => drop(self.tables.set(tables)),
                Err(_) => self.spent.store(0, Relaxed),
            }
        }
        self.tables.get()
    }
}
