//! Dominance pruning for one walker: (v, K, g) dominates (v, K′, g′) if K ⊃ K′ and g ≤ g′.
//!
//! The table keeps the last few states that were expanded on each node. Forgetting one only costs
//! time. It matters where keys are optional, since each one that lies on the way doubles the states.

use search_core::Meter;

use crate::{KeySet, space::Node};

const ENTRIES_A_BUCKET: usize = 8;
const MOST_BUCKETS: usize = 1 << 16;
/// A shorter search than this does not repay even a small table.
const FEWEST_EXPANSIONS: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Entry {
    keys: KeySet,
    g: u32,
    node: Node,
}

pub(crate) struct DominanceTable {
    /// Empty for the first `delay` lookups, and then `bucket_count` of them.
    buckets: Vec<[Entry; ENTRIES_A_BUCKET]>,
    bucket_count: usize,
    pub(crate) delay: usize,
    lookups: usize,
    meter: Meter,
}

impl DominanceTable {
    pub(crate) fn new(nodes: usize, meter: Meter) -> Self {
        let bucket_count = nodes.next_power_of_two().min(MOST_BUCKETS);
        let delay = bucket_count.max(FEWEST_EXPANSIONS);
        Self { buckets: Vec::new(), bucket_count, delay, lookups: 0, meter }
    }

    /// Whether an entry dominates the state. If none does, the state is entered.
    #[inline]
    pub(crate) fn is_dominated(&mut self, node: Node, keys: KeySet, g: u32) -> bool {
        self.lookups += 1;
        if self.lookups == self.delay {
            self.allocate();
        }
        let place = node.index() & (self.bucket_count - 1);
        let Some(bucket) = self.buckets.get_mut(place) else { return false };
        let is_dominated = bucket.iter().fold(false, |any, entry| {
            let has_more = (entry.keys != keys) & entry.keys.contains_all(keys);
            any | (entry.node == node) & (entry.g <= g) & has_more
        });
        if !is_dominated {
            bucket[self.lookups % ENTRIES_A_BUCKET] = Entry { keys, g, node };
        }
        is_dominated
    }

    /// The table only saves time, so it can do without memory that is refused.
    #[cold]
    fn allocate(&mut self) {
        if self.meter.reserve(&mut self.buckets, self.bucket_count).is_ok() {
            self.buckets.resize(self.bucket_count, Default::default());
        }
    }
}
