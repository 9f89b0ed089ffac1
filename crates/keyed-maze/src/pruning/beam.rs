//! Best-first beam search, whose layers are the numbers of keys held.
//!
//! Once A* has expanded `width` states of one layer, it drops every state with fewer keys. With a
//! width of 1 it commits to the first new key that it reaches, which is a greedy walk. The highest
//! layer is never dropped and keys never close a way, so a solvable maze always yields a walk.

use crate::{KeySet, Slot};

pub(crate) struct Beam {
    width: usize,
    expanded: [usize; Slot::LIMIT + 1],
    lowest_layer: usize,
}

impl Beam {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, expanded: [0; _], lowest_layer: 0 }
    }

    /// Whether a state that holds `keys` is to be expanded. If so, it is counted.
    #[inline]
    pub(super) fn admits(&mut self, keys: KeySet) -> bool {
        let layer = keys.len();
        if layer > self.lowest_layer {
            self.expanded[layer] += 1;
            if self.expanded[layer] >= self.width {
                self.lowest_layer = layer;
            }
        }
        layer >= self.lowest_layer
    }
}
