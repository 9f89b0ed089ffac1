//! The line that shows how a long search is going, on a terminal only.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use search_core::Stats;

use crate::answer::Cost;
use crate::units::{bytes, rounded};

const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

static ON_TERMINAL: LazyLock<bool> = LazyLock::new(|| {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
});

/// When the line was drawn and how wide it is, while it is on the screen.
static SHOWN: Mutex<Option<(Instant, usize)>> = Mutex::new(None);

/// Follows one search. Of several that run at once, the one that ticks first has the line.
pub(crate) struct Ticker {
    started: Instant,
    drew: bool,
}

impl Ticker {
    pub(crate) fn new() -> Self {
        Self { started: Instant::now(), drew: false }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// To be called every few milliseconds of a search.
    pub(crate) fn tick(&mut self, stats: &Stats, lower_bound: Cost) {
        crate::output::flush_if_due();
        let elapsed = self.elapsed();
        if elapsed < QUIET_START || !*ON_TERMINAL {
            return;
        }
        let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if shown.is_none_or(|(drawn, _)| drawn.elapsed() >= REDRAW) {
            let line = format!(
                "{:.1}s: {} states, {}/s, bound {lower_bound}, {}",
                elapsed.as_secs_f64(),
                rounded(stats.expanded as f64),
                rounded(stats.expanded as f64 / elapsed.as_secs_f64()),
                bytes(stats.peak_bytes),
            );
            let width = shown.map_or(0, |(_, width)| width).max(line.len());
            _ = io::stderr().write_all(format!("\r{line:width$}").as_bytes());
            *shown = Some((Instant::now(), width));
            self.drew = true;
        }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if self.drew {
            erase();
        }
    }
}

/// Takes the line off the screen, so that something else can be written there.
pub(crate) fn erase() {
    if let Some((_, width)) = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).take() {
        _ = io::stderr().write_all(format!("\r{:width$}\r", "").as_bytes());
    }
}
