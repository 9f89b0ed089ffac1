//! The limits that the options ask for.

use crossbeam_utils::sync::ShardedLock;
use search_core::{Limits, MemoryBudget};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};
use thread_local::ThreadLocal;

use crate::args::LimitArgs;
use crate::interrupt;

/// What searches may take before the system is asked how much is free.
const UNASKED_BYTES: usize = 16 << 20;

/// What each case may spend. The memory budget is one for all cases that run at a time.
pub(crate) struct Allowance {
    args: LimitArgs,
    memory: MemoryBudget,
    /// Threads that shared one would spend longer on its counters than on tiny cases.
    limits: ThreadLocal<Limits>,
    /// Shared by the cases that run, and taken whole by one that must run alone.
    room: ShardedLock<()>,
}

impl Allowance {
    pub(crate) fn new(args: LimitArgs) -> Self {
        let memory = match args.max_memory {
            Some(bytes) => MemoryBudget::new(bytes.try_into().unwrap_or(usize::MAX)),
            None => MemoryBudget::lazy(UNASKED_BYTES, default_memory),
        };
        Self { args, memory, limits: ThreadLocal::new(), room: ShardedLock::new(()) }
    }

    /// The limits of a case that starts now.
    pub(crate) fn start(&self) -> Limits {
        let limits = self.limits.get_or(|| {
            let mut limits = Limits::default().cancel_on(interrupt::new_flag());
            (limits.expansions, limits.memory) = (self.args.max_states, Some(self.memory.branch()));
            limits
        });
        self.args.timeout.into_iter().fold(limits.clone(), Limits::timeout)
    }

    /// Runs `solve`, and once more by itself if it `lacked_memory` that other threads may have held.
    pub(crate) fn share<R>(&self, solve: impl Fn() -> R, lacked_memory: impl Fn(&R) -> bool) -> R {
        let shared = self.room.read();
        let result = solve();
        drop(shared);
        if !lacked_memory(&result) || self.limits.iter().count() == 1 {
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
