//! Stepping the shards on rayon.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::{Layered, Shard, Step};
use crate::{Goal, StateSpace, Unit};

fn pool_of(threads: usize) -> Option<Arc<ThreadPool>> {
    static IN_USE: Mutex<Vec<Weak<ThreadPool>>> = Mutex::new(Vec::new());
    let mut pools = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    pools.retain(|pool| pool.strong_count() > 0);
    let fits = |pool: &Arc<ThreadPool>| pool.current_num_threads() == threads;
    pools.iter().filter_map(Weak::upgrade).find(fits).or_else(|| {
        let pool = Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().ok()?);
        pools.push(Arc::downgrade(&pool));
        Some(pool)
    })
}

impl<P, G> Layered<'_, P, G>
where
    P: StateSpace<Cost = Unit, State: Send> + Sync,
    G: Goal<P::State> + Send,
{
    /// Works on `threads` threads, or with 0 on one for each core. They start only once a layer is
    /// wide. Among [`Peers`](super::Peers), their number holds instead. Searches that run at the
    /// same time on the same number of threads share them.
    ///
    /// ```
    /// use search_core::{Query, StateSpace, Unit};
    ///
    /// struct Switches;
    /// impl StateSpace for Switches {
    ///     type State = u32;
    ///     type Move = u32;
    ///     type Cost = Unit;
    ///     fn successors(&self, on: &u32, mut emit: impl FnMut(u32, u32, Unit)) {
    ///         (0..18).for_each(|switch| emit(switch, on ^ 1 << switch, Unit));
    ///     }
    /// }
    ///
    /// let query = Query::new(Switches, 0).goal(|on| on.count_ones() == 18);
    /// assert_eq!(query.layered().threads(0).run().cost(), Some(18));
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        let mut pool = None;
        let spread = move |threads, space: &P, shards: &mut [Shard<P::State, G>], step: &Step| {
            let take_step = |shard: &mut Shard<_, _>| shard.step(space, step);
            match pool.get_or_insert_with(|| pool_of(threads)) {
                Some(pool) => {
                    pool.install(|| shards.par_iter_mut().with_max_len(1).for_each(take_step));
                }
                // The system has no threads to give, which costs only time.
                None => shards.iter_mut().for_each(take_step),
            }
        };
        Self { threads, spread: Some(Box::new(spread)), ..self }
    }
}
