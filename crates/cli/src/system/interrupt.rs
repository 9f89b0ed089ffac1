//! Ctrl-C. The first one ends the search in hand as "gave up" and keeps the answers so far.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use super::calls;

static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether the process was started with Ctrl-C ignored, as a script's background jobs are.
static IGNORED: LazyLock<bool> = LazyLock::new(calls::ignores_ctrl_c);

pub(crate) fn install() {
    if *IGNORED {
        return;
    }
    // In this order: a second Ctrl-C, or one during a wait, ends the process the usual way.
    // Should registering fail, every Ctrl-C does.
    _ = flag::register_conditional_default(SIGINT, Arc::clone(&CANCELLED))
        .and_then(|_| flag::register_conditional_default(SIGINT, Arc::clone(&WAITING)))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&CANCELLED)));
}

/// One more flag that Ctrl-C sets.
pub(crate) fn new_flag() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    if !*IGNORED {
        _ = flag::register(SIGINT, Arc::clone(&flag));
    }
    flag.fetch_or(happened(), SeqCst);
    flag
}

pub(crate) fn happened() -> bool {
    CANCELLED.load(SeqCst)
}

/// After Ctrl-C, ends the process by that signal. A shell takes any exit status to mean that the
/// program has dealt with it, and goes on with its loop.
pub(crate) fn end_if_happened() {
    if happened() {
        if cfg!(unix) {
            _ = low_level::emulate_default_handler(SIGINT);
        }
        // What a shell reports for a process that SIGINT ended.
        std::process::exit(130);
    }
}

/// Whether some thread is blocked where it cannot see the flag. Ctrl-C then ends the process.
pub(crate) fn is_waiting() -> bool {
    WAITING.load(SeqCst)
}

pub(crate) fn set_waiting(is_waiting: bool) {
    WAITING.store(is_waiting, SeqCst);
}
