//! The threads that searches run on.

#[cfg(feature = "rayon")]
mod pool;

use std::{num::NonZero, thread::available_parallelism};

#[cfg(feature = "rayon")]
pub(crate) use pool::{Pool, lock};

/// The most threads of one search. The batches between shards grow with the square of this.
const MAX_THREADS: usize = 256;

/// How many threads a search uses if it is asked for `wanted`, where 0 is one for each core.
pub(crate) fn count(wanted: usize) -> usize {
    let threads = NonZero::new(wanted).or_else(|| available_parallelism().ok());
    threads.map_or(1, NonZero::get).min(MAX_THREADS)
}
