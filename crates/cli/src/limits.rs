//! The limits that the options ask for.

use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use search_core::{Limits, MemoryBudget};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::args::LimitArgs;

/// What searches may take before the system is asked how much is free.
const UNASKED_BYTES: usize = 16 << 20;

/// What each case may spend. The memory budget is one for all cases that run at a time.
#[derive(Clone)]
pub(crate) struct Allowance {
    limits: Limits,
    timeout: Option<Duration>,
}

impl Allowance {
    pub(crate) fn new(args: LimitArgs) -> Self {
        let mut limits = Limits::default().cancel_on(crate::interrupt::cancel_flag());
        limits.expansions = args.max_states;
        limits.memory = Some(match args.max_memory {
            Some(bytes) => MemoryBudget::new(bytes.try_into().unwrap_or(usize::MAX)),
            None => MemoryBudget::lazy(UNASKED_BYTES, default_memory),
        });
        Self { limits, timeout: args.timeout }
    }

    /// The limits of a case that starts now.
    pub(crate) fn start(&self) -> Limits {
        match self.timeout {
            Some(timeout) => self.limits.clone().timeout(timeout),
            None => self.limits.clone(),
        }
    }
}

/// Sees to it that no case gives up for memory that other cases held.
#[derive(Default)]
pub(crate) struct Neighbours {
    /// Shared by the cases that run, and taken whole by one that must run alone.
    room: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
}

impl Neighbours {
    /// Runs `solve`, and once more by itself if it `lacked_memory` while another case ran.
    pub(crate) fn share<R>(&self, solve: impl Fn() -> R, lacked_memory: impl Fn(&R) -> bool) -> R {
        let shared = self.room.read();
        let ended_before = self.ended.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = solve();
        let crowded = lacked_memory(&result) && self.started.load(SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, SeqCst);
        drop(shared);
        if !crowded {
            return result;
        }
        let _alone = self.room.write();
        solve()
    }
}

/// Three quarters of what the machine or its container has free. The rest is for what no search
/// counts: the puzzle itself, the allocator's slack and other processes.
fn default_memory() -> usize {
    free_memory().and_then(|free| (free / 4 * 3).try_into().ok()).unwrap_or(usize::MAX)
}

fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let container = sysinfo::get_current_pid().ok().and_then(|pid| {
        let bare = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, bare);
        let group = system.process(pid)?.cgroup_limits()?;
        // Not its `free_memory`, which counts the page cache as used.
        Some(group.total_memory.saturating_sub(group.rss))
    });
    Some(system.available_memory()).filter(|&bytes| bytes > 0).into_iter().chain(container).min()
}
