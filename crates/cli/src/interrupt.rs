//! Ctrl-C. The first one ends the search in hand as "gave up" and keeps the answers so far.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn install() {
    // In this order: a second Ctrl-C, or one during a wait, ends the process the usual way.
    // Should registering fail, every Ctrl-C does.
    _ = flag::register_conditional_default(SIGINT, Arc::clone(&CANCELLED))
        .and_then(|_| flag::register_conditional_default(SIGINT, Arc::clone(&WAITING)))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&CANCELLED)));
}

/// One more flag that Ctrl-C sets.
pub(crate) fn new_flag() -> Arc<AtomicBool> {
    let flag = Arc::<AtomicBool>::default();
    _ = flag::register(SIGINT, Arc::clone(&flag));
    flag.fetch_or(happened(), SeqCst);
    flag
}

pub(crate) fn happened() -> bool {
    CANCELLED.load(SeqCst)
}

/// Whether some thread is [`waiting`].
pub(crate) fn is_waiting() -> bool {
    WAITING.load(SeqCst)
}

/// Does something that may block and cannot look at the flag, with the answers so far flushed.
pub(crate) fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    // Twice: Ctrl-C may end the process from here on, and other threads may print in between.
    crate::output::flush();
    WAITING.store(true, SeqCst);
    crate::output::flush();
    let result = wait();
    WAITING.store(false, SeqCst);
    result
}
