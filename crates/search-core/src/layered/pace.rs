//! How many states a round of A* expands.
//!
//! Large rounds spread well over threads, but waste work in two ways. In the last layer, one thread
//! dives to the goal a state at a time, where each step down costs the shards a whole round. And
//! where layers are narrow, as with float costs, a round must take in several, some of whose states
//! are expanded too early. So a round is a small part of the work so far, and of the open list if
//! it goes past the current layer, it starts small in each wide layer, and it halves while the
//! search is getting deeper.

use super::report::Report;
use crate::Cost;

const SMALLEST: u64 = 64;
/// A round takes at most one in so many of the expansions so far: the first while that is fewer
/// than `EFFICIENT`, and later the second.
const EXPANDED_RATIOS: (u64, u64) = (32, 256);
/// A round of this size spends little of its time on batches and threads.
const EFFICIENT: u64 = 1 << 13;
/// A round that goes past the current layer takes at most one in so many open states.
const OPEN_RATIO: u64 = 16;
/// A layer is wide if it takes more rounds than this.
const NARROW_LAYER: u32 = 8;

pub(super) struct Pace<C> {
    size: u64,
    /// The most expansions of the next round.
    pub(super) expansions: u64,
    /// Whether the next round may go past the current layer.
    pub(super) looks_ahead: bool,
    /// The greatest g at the top of the open list in this layer.
    deepest: C,
    rounds_in_layer: u32,
}

impl<C: Cost> Pace<C> {
    pub(super) const START: Self = Self {
        size: 16 * SMALLEST,
        expansions: SMALLEST,
        looks_ahead: false,
        deepest: C::ZERO,
        rounds_in_layer: 0,
    };

    /// Plans the next round from the last one's `total`.
    pub(super) fn update(&mut self, total: &Report<C>, is_new_layer: bool, expanded: u64) {
        let g = total.best.map_or(C::ZERO, |(_, g)| g);
        let is_diving = !is_new_layer && g > self.deepest;
        if is_new_layer || is_diving {
            self.deepest = g;
        }
        let size = match (is_new_layer && self.rounds_in_layer > NARROW_LAYER, is_diving) {
            (true, _) => SMALLEST,
            (false, true) => self.size / 2,
            (false, false) => self.size + self.size / 4,
        };
        self.rounds_in_layer =
            if is_new_layer { 0 } else { self.rounds_in_layer.saturating_add(1) };
        let largest =
            (expanded / EXPANDED_RATIOS.0).min(EFFICIENT).max(expanded / EXPANDED_RATIOS.1);
        self.size = size.min(largest).max(SMALLEST);
        let most = if is_new_layer { total.open / OPEN_RATIO } else { u64::MAX };
        (self.expansions, self.looks_ahead) = (self.size.min(most).max(SMALLEST), is_new_layer);
    }
}
