//! For keys that a walk may do without: the states that have lately been expanded on each spot.
//!
//! Keys are never in the way. Whoever stood on a spot no later, with the same keys and more, can go
//! on in the same way, so the poorer state needs no expansion. Forgetting a rival only costs time.

use search_core::{Heuristic, Meter, StateSpace, StepCost};

use super::{
    bounds::Bounds,
    space::{Spot, Stance},
};
use crate::KeySet;

const RIVALS_A_BUCKET: usize = 8;
const MOST_BUCKETS: usize = 1 << 16;
/// A shorter search than this does not repay even a small table.
const FEWEST_EXPANSIONS: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Rival {
    keys: KeySet,
    steps: u32,
    spot: Spot,
}

/// The bounds for one search, which also skip a lone walker's states that a rival outdoes.
pub(super) struct Rivalry<'b> {
    bounds: &'b mut Bounds,
    /// Empty until the search has had `patience` turns, and then `bucket_count` of them.
    buckets: Vec<[Rival; RIVALS_A_BUCKET]>,
    bucket_count: usize,
    patience: usize,
    turns: usize,
    meter: Meter,
}

impl<'b> Rivalry<'b> {
    pub(super) fn new(bounds: &'b mut Bounds, spots: usize, meter: Meter) -> Self {
        let bucket_count = spots.next_power_of_two().min(MOST_BUCKETS);
        // Unit tests have no patience, so that their small mazes meet rivals.
        let patience = if cfg!(test) { 1 } else { bucket_count.max(FEWEST_EXPANSIONS) };
        Self { bounds, buckets: Vec::new(), bucket_count, patience, turns: 0, meter }
    }

    /// Whether a richer state was on the same spot no later. If not, this one is remembered.
    #[inline]
    fn is_outdone(&mut self, this: Rival) -> bool {
        self.turns += 1;
        if self.turns == self.patience {
            self.allocate();
        }
        let place = this.spot.index() & (self.bucket_count - 1);
        let Some(bucket) = self.buckets.get_mut(place) else { return false };
        let is_outdone = bucket.iter().fold(false, |any, rival| {
            let is_richer = (rival.keys != this.keys) & rival.keys.contains_all(this.keys);
            any | (rival.spot == this.spot) & (rival.steps <= this.steps) & is_richer
        });
        if !is_outdone {
            bucket[self.turns % RIVALS_A_BUCKET] = this;
        }
        is_outdone
    }

    /// The table only saves time, so it can do without memory that is refused.
    #[cold]
    fn allocate(&mut self) {
        if self.meter.reserve(&mut self.buckets, self.bucket_count).is_ok() {
            self.buckets.resize(self.bucket_count, Default::default());
        }
    }
}

impl<P> Heuristic<P> for Rivalry<'_>
where
    P: StateSpace<State: Stance, Cost: StepCost<Total = u32>>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        self.bounds.estimate(state)
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, steps: u32) -> bool {
        state.walkers().len() == 1
            && self.is_outdone(Rival { keys: state.keys(), steps, spot: state.spot(0) })
    }
}
