//! When a search must give up.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use web_time::Instant;

use crate::{MemoryBudget, Meter, Reason};

/// What a search may spend. The default is no limit at all.
///
/// The limit on cost has the space's own type, so it is [`Query::max_cost`](crate::Query::max_cost).
///
/// ```
/// use search_core::{Limits, Query, Reason, Verdict};
///
/// let limits = Limits::default().max_memory(1 << 20).timeout(std::time::Duration::from_secs(60));
/// let endless = Query::unweighted(0, |&n: &u64| [n + 1]).limits(limits);
/// let Verdict::GaveUp(gave_up) = endless.bfs().run()?.verdict else { unreachable!() };
/// assert_eq!(gave_up.reason, Reason::Memory);
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most states to expand.
    pub expansions: Option<u64>,
    /// The memory for the search's tables.
    pub memory: Option<MemoryBudget>,
    /// The moment at which to stop.
    pub deadline: Option<Instant>,
    /// A flag that stops the search once it is set.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// Expands at most `expansions` states.
    #[must_use]
    pub fn max_expansions(self, expansions: u64) -> Self {
        Self { expansions: Some(expansions), ..self }
    }

    /// Keeps the search's tables within `bytes`.
    #[must_use]
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { memory: Some(MemoryBudget::new(bytes)), ..self }
    }

    /// Stops when `timeout` has passed, counted from this call.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..self }
    }

    /// Stops once `flag` is set, from any thread or a signal handler.
    #[must_use]
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// A meter on this memory budget, for tables that a puzzle keeps beside the search.
    #[inline]
    pub fn meter(&self) -> Meter {
        Meter::new(self.clone())
    }

    /// Looks at the flag and the clock, for long work that a puzzle does outside a search.
    ///
    /// # Errors
    /// [`Reason::Cancelled`] or [`Reason::Time`] if that work should stop.
    #[inline]
    pub fn check(&self) -> Result<(), Reason> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Err(Reason::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Reason::Time)
        } else {
            Ok(())
        }
    }

    /// Whether [`check`](Self::check) can ever fail.
    #[inline]
    pub(crate) fn can_interrupt(&self) -> bool {
        self.cancel.is_some() || self.deadline.is_some()
    }
}
