//! The deque of 0-1 BFS, as its two ends.

use std::mem;

use super::{Queue, Queues};
use crate::{
    Cost, Meter, Reason,
    memory::{bytes_of, spare},
    store::Id,
};

/// A queue that holds two keys at most: that of the last pop, and one above it. While every key
/// is zero it is a stack.
pub struct TwoLevel<C> {
    front: Vec<Id>,
    front_key: C,
    back: Vec<Id>,
    back_key: C,
}

impl<C: Cost> TwoLevel<C> {
    pub(super) fn new() -> Self {
        Self { front: Vec::new(), front_key: C::ZERO, back: Vec::new(), back_key: C::ZERO }
    }

    pub(super) fn clear(&mut self) {
        self.front.clear();
        self.back.clear();
        self.front_key = C::ZERO;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.front) + bytes_of(&self.back)
    }
}

impl<C: Cost> Queue<C> for TwoLevel<C> {
    #[inline]
    fn of(queues: &mut Queues<C>) -> &mut Self {
        &mut queues.two_level
    }

    #[inline]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<usize, Reason> {
        meter.reserve(&mut self.front, additional)?;
        meter.reserve(&mut self.back, additional)?;
        Ok(spare(&self.front).min(spare(&self.back)))
    }

    #[inline]
    fn push(&mut self, key: C, _tie: u64, id: Id) {
        if key == self.front_key {
            self.front.push(id);
        } else {
            self.back.push(id);
            self.back_key = key;
        }
    }

    #[inline(always)]
    fn pop_if(&mut self, wanted: impl Fn(C, Id) -> bool) -> Option<(C, Id)> {
        if let Some(&id) = self.front.last() {
            if !wanted(self.front_key, id) {
                return None;
            }
        } else if wanted(self.back_key, *self.back.last()?) {
            mem::swap(&mut self.front, &mut self.back);
            self.front_key = self.back_key;
        } else {
            return None;
        }
        Some((self.front_key, self.front.pop()?))
    }

    #[inline]
    fn len(&self) -> usize {
        self.front.len() + self.back.len()
    }
}
