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

/// Tables are built once searching without them has taken this fraction of their price. Hard
/// cases seldom stop just then, and an easy file never gets that far.
const PATIENCE: u64 = 8;
/// Generous for one expansion, to judge whether a deadline leaves time for building.
const EXPANSION_NANOS: u64 = 50;

/// Tables `T` that the cases of a solver share, whichever thread they are on.
pub(crate) struct Investment<T> {
    tables: OnceLock<T>,
    /// The expansions that were made without them.
    spent: AtomicU64,
    building: Mutex<()>,
}

impl<T> Default for Investment<T> {
    fn default() -> Self {
        Self { tables: OnceLock::new(), spent: AtomicU64::new(0), building: Mutex::new(()) }
    }
}

impl<T> Investment<T> {
    /// Calls `solve` without the tables for as long as that is cheap, and from then on with them.
    /// To `build` them takes about as long as `price` expansions.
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
        let credit = (price / PATIENCE).saturating_sub(self.spent.load(Relaxed));
        let ready = || Instant::now() + Duration::from_nanos(price * EXPANSION_NANOS);
        let may_build = allowed.is_none_or(|allowed| credit < allowed)
            && plan.limits.deadline.is_none_or(|deadline| ready() < deadline);
        if may_build {
            plan.limits.expansions = Some(credit);
        }
        let first = solve(None, plan);
        plan.limits.expansions = allowed;
        self.spent.fetch_add(first.stats.expanded, Relaxed);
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
