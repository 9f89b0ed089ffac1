//! The pools of threads that searches share.
//!
//! A search works in rounds of about a millisecond. The calling thread takes part in each, so a
//! pool for n threads has n − 1 of its own. Searches that ask for the same n share one pool and
//! divide n between them, so many searches at once do not oversubscribe the cores.
//!
//! Jobs reach rayon as trait objects, so its code is compiled once.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, Weak,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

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
        let threads = super::count(threads);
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

    /// Calls `job` on each of `items`. The caller works from the front and the helpers from the
    /// back, so that an item tends to stay in one core's cache from round to round.
    pub(crate) fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        let items = Mutex::new(items.iter_mut());
        let work = |is_caller: bool| {
            let next = || if is_caller { lock(&items).next() } else { lock(&items).next_back() };
            std::iter::from_fn(next).for_each(&job);
        };
        self.share().run(&mut || work(true), &|| work(false));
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
