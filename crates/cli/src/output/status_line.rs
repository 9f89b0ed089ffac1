//! One line on standard error that is drawn over and over, if that is a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(100);

static ON_TERMINAL: LazyLock<bool> = LazyLock::new(|| {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
});

/// When the line was drawn and how wide it is, while it is on the screen.
static SHOWN: Mutex<Option<(Instant, usize)>> = Mutex::new(None);

/// Draws `line` if it is time to, and tells whether it did.
pub(super) fn draw(line: impl FnOnce() -> String) -> bool {
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let is_due = *ON_TERMINAL && shown.is_none_or(|(drawn, _)| drawn.elapsed() >= REDRAW);
    if is_due {
        let line = line();
        let width = shown.map_or(0, |(_, width)| width).max(line.len());
        _ = io::stderr().write_all(format!("\r{line:width$}").as_bytes());
        *shown = Some((Instant::now(), width));
    }
    is_due
}

/// Takes the line off the screen, so that something else can be written there.
pub(super) fn erase() {
    if let Some((_, width)) = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).take() {
        _ = io::stderr().write_all(format!("\r{:width$}\r", "").as_bytes());
    }
}
