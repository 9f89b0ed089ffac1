//! The time and memory that preprocessing may take.

use std::mem;

use search_core::{Limits, Meter, Reason};

/// The limits on preprocessing one maze, and the account of its tables.
pub(crate) struct Resources {
    /// They have no limit on expansions, since preprocessing expands no (node, keys) state.
    pub(crate) limits: Limits,
    /// Pays for the tables that last until the maze is solved.
    pub(crate) meter: Meter,
    /// The most that a table on a meter of its own took.
    peak_beside: usize,
}

impl Resources {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { meter: limits.meter(), limits, peak_beside: 0 }
    }

    /// A meter on the same budget, for a table that keeps its own account.
    pub(crate) fn new_meter(&self) -> Meter {
        self.limits.meter()
    }

    /// Whether the memory budget has `bytes` to spare just now.
    pub(crate) fn can_afford(&self, bytes: usize) -> bool {
        self.new_meter().charge(bytes).is_ok()
    }

    /// [`charge`] on the own meter.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Reason> {
        charge(bytes, &mut self.meter)
    }

    /// Fails if time is up or the work is cancelled.
    pub(crate) fn check(&self) -> Result<(), Reason> {
        self.limits.check()
    }

    /// Runs `build` on a meter of its own, so that its memory is released with that meter.
    pub(crate) fn metered<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Result<T, Reason>,
    ) -> Result<(T, Meter), Reason> {
        let outer = mem::replace(&mut self.meter, self.limits.meter());
        let built = build(self);
        let meter = mem::replace(&mut self.meter, outer);
        self.note_peak(meter.peak());
        Ok((built?, meter))
    }

    /// Notes the most memory that a table on another meter took.
    pub(crate) fn note_peak(&mut self, bytes: usize) {
        self.peak_beside = self.peak_beside.max(bytes);
    }

    /// About the most memory that the tables took together.
    pub(crate) fn peak_bytes(&self) -> usize {
        self.meter.peak() + self.peak_beside
    }
}

/// Collects `items` into a table that `meter` pays for.
pub(crate) fn table<T>(
    items: impl ExactSizeIterator<Item = T>,
    meter: &mut Meter,
) -> Result<Vec<T>, Reason> {
    charge(items.len() * size_of::<T>(), meter)?;
    Ok(items.collect())
}

/// Pays for `bytes` that are about to be allocated in a way that cannot fail gently.
pub(crate) fn charge(bytes: usize, meter: &mut Meter) -> Result<(), Reason> {
    /// The allocator is asked beforehand whether it has this much or more.
    const TRIAL_BYTES: usize = 4 << 20;
    if bytes >= TRIAL_BYTES { meter.probe_allocation(bytes) } else { meter.charge(bytes) }
}
