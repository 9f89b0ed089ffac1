//! The limits that the options ask for.

use std::sync::RwLock;
use std::time::{Duration, Instant};

use search_core::{Limits, MemoryBudget};
use thread_local::ThreadLocal;

use crate::args::LimitArgs;
use crate::system::{self, interrupt};

/// What searches may take before the system is asked how much is free.
const UNASKED_BYTES: usize = 4 << 20;

/// What each case may spend. The memory budget is one for all cases that run at a time.
pub(crate) struct Allowance {
    args: LimitArgs,
    memory: MemoryBudget,
    /// Threads that shared one would spend longer on its counters than on tiny cases.
    limits: ThreadLocal<Limits>,
    /// Shared by the cases that run, and taken whole by one that must run alone.
    room: RwLock<()>,
}

impl Allowance {
    pub(crate) fn new(args: LimitArgs) -> Self {
        let limit = args.max_memory.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
        tune_allocator(limit.unwrap_or(usize::MAX));
        let default = || MemoryBudget::lazy(UNASKED_BYTES, default_memory);
        let memory = limit.map_or_else(default, MemoryBudget::new);
        Self { args, memory, limits: ThreadLocal::new(), room: RwLock::new(()) }
    }

    /// The limits of a case that starts now.
    pub(crate) fn start(&self) -> Limits {
        self.resume(Duration::ZERO)
    }

    /// The limits of a case that has `spent` some of its time.
    fn resume(&self, spent: Duration) -> Limits {
        let limits = self.limits.get_or(|| {
            let mut limits = Limits::default().cancel_on(interrupt::new_flag());
            (limits.expansions, limits.memory) = (self.args.max_states, Some(self.memory.branch()));
            limits
        });
        let left = self.args.timeout.map(|timeout| timeout.saturating_sub(spent));
        left.into_iter().fold(limits.clone(), Limits::timeout)
    }

    /// Runs `solve`, and once more by itself if it `lacked_memory` that other threads may have held.
    pub(crate) fn share<R>(
        &self,
        solve: impl Fn(Limits) -> R,
        lacked_memory: impl Fn(&R) -> bool,
    ) -> R {
        let shared = self.room.read();
        let (started, result) = (self.args.timeout.map(|_| Instant::now()), solve(self.start()));
        drop(shared);
        if !lacked_memory(&result) || self.limits.iter().count() == 1 {
            return result;
        }
        let spent = started.map_or(Duration::ZERO, |started| started.elapsed());
        drop(result);
        let _alone = self.room.write();
        solve(self.resume(spent))
    }

    /// Waits while a case needs all the memory, some of which reading another case would take.
    pub(crate) fn wait_for_room(&self) {
        drop(self.room.read());
    }
}

/// Three quarters of what the machine or its container has free. The rest is for what no search
/// counts: the allocator's slack and other processes.
fn default_memory() -> usize {
    let free = system::free_memory();
    let limit = free.and_then(|free| (free / 4 * 3).try_into().ok()).unwrap_or(usize::MAX);
    tune_allocator(limit);
    limit
}

/// Lets the allocator keep freed blocks for the next case only if they are tiny beside `limit`:
/// each of many threads may keep dozens.
fn tune_allocator(limit: usize) {
    system::unmap_freed_blocks_from((limit / 4096).clamp(128 << 10, 4 << 20) as u32);
}
