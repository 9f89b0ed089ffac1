//! Shows how a long search is going.

use std::fmt::Display;
use std::time::{Duration, Instant};

use search_core::Progress;
use search_core::solver::Plan;
use search_core::solver::units::{bytes, rounded};

use super::{status_line, streams};

const QUIET_START: Duration = Duration::from_millis(500);

/// Calls `solve` with `plan`, and shows its progress.
pub(crate) fn with_progress<T>(plan: Plan, solve: impl FnOnce(Plan) -> T) -> T {
    let mut ticker = Ticker::new();
    solve(plan.on_progress(&mut |now| ticker.tick(now)))
}

/// Follows one search. Of several that run at once, the one that ticks first has the line.
pub(crate) struct Ticker {
    started: Instant,
    drew: bool,
}

impl Ticker {
    pub(crate) fn new() -> Self {
        Self { started: Instant::now(), drew: false }
    }

    /// To be called every few milliseconds of a search. It also flushes the answers before it.
    pub(crate) fn tick(
        &mut self,
        Progress { stats, lower_bound, upper_bound, .. }: &Progress<impl Display>,
    ) {
        streams::flush_if_due();
        let elapsed = self.started.elapsed();
        let line = || {
            let (seconds, expanded) = (elapsed.as_secs_f64(), stats.expanded as f64);
            let [states, rate] = [expanded, expanded / seconds].map(rounded);
            let memory = bytes(stats.peak_bytes);
            let best =
                upper_bound.as_ref().map(|cost| format!(", best {cost}")).unwrap_or_default();
            format!("{seconds:.1}s: {states} states, {rate}/s, bound {lower_bound}{best}, {memory}")
        };
        self.drew |= elapsed >= QUIET_START && status_line::draw(line);
    }

    /// To be called after each case of a run that prints nothing until its end.
    pub(crate) fn count_cases(&mut self, done: u64) {
        let seconds = self.started.elapsed();
        let line = || format!("{:.1}s: {done} cases done", seconds.as_secs_f64());
        self.drew |= seconds >= QUIET_START && status_line::draw(line);
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if self.drew {
            status_line::erase();
        }
    }
}
