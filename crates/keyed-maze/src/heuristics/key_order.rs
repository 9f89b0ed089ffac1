//! Which kinds of key cannot be had before which.

use std::rc::Rc;

use crate::{KeySet, Maze, Slot, preprocess::reachability::Reach};

/// The order that doors force on the mandatory keys.
#[derive(Clone)]
pub(super) struct KeyOrder {
    /// For each byte of a key set and each value of it, the keys that must wait for one of those.
    after: Rc<[[KeySet; 256]]>,
}

impl KeyOrder {
    /// The order among `kinds`, given what can be reached while [leaving each] kind alone.
    ///
    /// [leaving each]: crate::preprocess::reachability::Locks::leaving_each
    pub(super) fn new(maze: &Maze, leaving_each: &Reach, kinds: KeySet) -> Self {
        let mut reached_without = [0; Slot::LIMIT];
        for (number, key) in maze.keys().iter().enumerate() {
            reached_without[key.slot.index()] |= leaving_each.key(number);
        }
        let mut waiting_for = [KeySet::EMPTY; Slot::LIMIT];
        for later in kinds.iter() {
            let earlier = kinds - KeySet(reached_without[later.index()]);
            earlier.iter().for_each(|earlier| waiting_for[earlier.index()] |= later.into());
        }
        let mut after = vec![[KeySet::EMPTY; 256]; kinds.span().div_ceil(8)];
        for (slot, &waiting) in waiting_for[..8 * after.len()].iter().enumerate() {
            let (without, with) = after[slot / 8].split_at_mut(1 << (slot % 8));
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | waiting);
        }
        Self { after: after.into() }
    }

    /// The keys that must wait for one of `keys`.
    #[inline(always)]
    pub(super) fn after_any(&self, keys: KeySet) -> KeySet {
        let bytes = self.after.iter().zip(keys.0.to_le_bytes());
        bytes.fold(KeySet::EMPTY, |all, (after, byte)| all | after[usize::from(byte)])
    }

    /// The keys of `keys` that another of them must wait for.
    pub(super) fn before_any(&self, keys: KeySet) -> KeySet {
        keys.iter().filter(|&key| !(self.after_any(key.into()) & keys).is_empty()).collect()
    }
}
