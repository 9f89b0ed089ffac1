//! Making tables that a meter pays for.

use search_core::{Meter, Reason};

/// Collects `items` into a table.
pub(super) fn table<T>(
    items: impl ExactSizeIterator<Item = T>,
    meter: &mut Meter,
) -> Result<Vec<T>, Reason> {
    charge(items.len() * size_of::<T>(), meter)?;
    Ok(items.collect())
}

/// Pays for `bytes` that are about to be allocated in a way that cannot fail gently.
pub(super) fn charge(bytes: usize, meter: &mut Meter) -> Result<(), Reason> {
    /// The allocator is asked beforehand whether it has this much or more.
    const TRIAL_BYTES: usize = 4 << 20;
    if bytes >= TRIAL_BYTES { meter.probe_allocation(bytes) } else { meter.charge(bytes) }
}
