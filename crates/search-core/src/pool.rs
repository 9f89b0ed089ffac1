//! The threads that searches share.
//!
//! A search works in rounds of about a millisecond. The calling thread takes part in each, so a
//! pool for n threads has n − 1 of its own. Searches that ask for the same n share one pool and
//! divide n between them, so many searches at once do not oversubscribe the cores.
//!
//! Nothing here is generic, so rayon's code is compiled once.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::available_parallelism,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The most threads of one search. The batches between shards grow with the square of this.
const MAX_THREADS: usize = 256;

pub(crate) struct Pool {
    threads: usize,
    /// `None` for one thread, or if the system has no more to give, which costs only time.
    helpers: Option<ThreadPool>,
    /// The searches that are in a round.
    searches: AtomicUsize,
}

/// One search's share of a pool, for one round.
pub(crate) struct Share<'a> {
    pool: &'a Pool,
    /// The threads beside the caller's.
    pub(crate) helpers: usize,
}

impl Pool {
    /// The pool of `threads` threads, or with 0 of one for each core.
    pub(crate) fn shared(threads: usize) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());
        let threads = NonZero::new(threads).or_else(|| available_parallelism().ok());
        let threads = threads.map_or(1, NonZero::get).min(MAX_THREADS);
        let mut pools = lock(&IN_USE);
        pools.retain(|pool| pool.strong_count() > 0);
        let existing = pools.iter().filter_map(Weak::upgrade).find(|pool| pool.threads == threads);
        existing.unwrap_or_else(|| {
            let start = || ThreadPoolBuilder::new().num_threads(threads - 1).build().ok();
            let helpers = (threads > 1).then(start).flatten();
            let pool = Arc::new(Self { threads, helpers, searches: AtomicUsize::new(0) });
            pools.push(Arc::downgrade(&pool));
            pool
        })
    }

    pub(crate) fn share(&self) -> Share<'_> {
        let searches = self.searches.fetch_add(1, Relaxed) + 1;
        let threads = if self.helpers.is_some() { self.threads / searches } else { 1 };
        Share { pool: self, helpers: threads.saturating_sub(1) }
    }
}

impl Share<'_> {
    /// Runs `own` on this thread and `help` once on each helper, and waits for all.
    pub(crate) fn run(&self, own: &mut dyn FnMut(), help: &(dyn Fn() + Sync)) {
        match &self.pool.helpers {
            Some(pool) if self.helpers > 0 => pool.in_place_scope(|scope| {
                (0..self.helpers).for_each(|_| scope.spawn(|_| help()));
                own();
            }),
            _ => own(),
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.pool.searches.fetch_sub(1, Relaxed);
    }
}

/// A panic on another thread reaches the caller when the round ends, so poison can be ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
