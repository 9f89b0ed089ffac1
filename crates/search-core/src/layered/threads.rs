//! Stepping the shards on rayon.

use rayon::{ThreadPoolBuilder, prelude::*};

use super::{Layered, Shard, Step};
use crate::{Goal, StateSpace, Unit};

impl<P, G> Layered<'_, P, G>
where
    P: StateSpace<Cost = Unit, State: Send> + Sync,
    G: Goal<P::State> + Send,
{
    /// Works on `threads` threads, or with 0 on one for each core. They start only once a layer is
    /// wide. Among [`Peers`](super::Peers), their number holds instead.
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
            match pool.get_or_insert_with(|| ThreadPoolBuilder::new().num_threads(threads).build())
            {
                Ok(pool) => {
                    pool.install(|| shards.par_iter_mut().with_max_len(1).for_each(take_step));
                }
                // The system has no threads to give, which costs only time.
                Err(_) => shards.iter_mut().for_each(take_step),
            }
        };
        Self { threads, spread: Some(Box::new(spread)), ..self }
    }
}
