//! The open list: the ids of the nodes that await expansion, least key first.
//!
//! Keys may rise and fall freely. Among equal keys it prefers the lower h, and then the newest
//! entry, which takes A* straight to the goal. An entry is never updated: a better path pushes a
//! second one, and the search skips the stale one when it comes up.
//!
//! Keys that have a [whole number](Cost::to_integer) go to a [`BucketQueue`], which is not generic
//! and so is compiled only once. Any others, such as tuples, go to a [`Heap`].

mod buckets;
mod heap;
mod lists;
mod ring;
mod stacks;
#[cfg(test)]
mod tests;

use buckets::BucketQueue;
use heap::Heap;

use crate::{Cost, Meter, Reason, store::Id};

/// A tie is h, scaled down to this many bits.
const TIE_BITS: u32 = 6;
/// The order of ties decides only how much of the last f-layer is expanded. After this many layers,
/// one more is a small part of the search, and ordering ties costs more than it saves.
const TIED_LAYERS: u64 = 48;
const LAST_TIE: u32 = (1 << TIE_BITS) - 1;

#[derive(Clone)]
pub(crate) struct OpenList<C> {
    integers: BucketQueue,
    others: Heap<C>,
    /// A tie is `h >> tie_shift`.
    tie_shift: u32,
}

impl<C: Cost> OpenList<C> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { integers: BucketQueue::new(), others: Heap::new(), tie_shift: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.integers.clear();
        self.others.clear();
        self.tie_shift = 0;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.integers.bytes() + self.others.bytes()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.integers.len() + if C::IS_INTEGER_KEY { 0 } else { self.others.len() }
    }

    /// Makes room for `additional` pushes, and returns how many fit.
    #[inline]
    pub(crate) fn reserve(
        &mut self,
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        let room = self.integers.reserve(additional, meter)?;
        Ok(if C::IS_INTEGER_KEY { room } else { room.min(self.others.reserve(additional, meter)?) })
    }

    /// Says that this search has a heuristic, whose values fall from about `h` to zero.
    #[inline]
    pub(crate) fn break_ties_below(&mut self, h: C) {
        let bits = u64::BITS - h.to_integer().unwrap_or(0).leading_zeros();
        self.tie_shift = bits.saturating_sub(TIE_BITS);
        self.integers.has_ties = true;
        self.integers.ties_end = h.to_integer().unwrap_or(0).saturating_add(TIED_LAYERS);
    }

    /// There must be [room](Self::reserve).
    #[inline(always)]
    pub(crate) fn push(&mut self, key: C, h: C, id: Id) {
        let tie = (h.to_integer().unwrap_or(0) >> self.tie_shift).min(LAST_TIE.into()) as u32;
        // A user's `from_integer` may be missing or wrong.
        match key.to_integer().filter(|&n| C::IS_INTEGER_KEY || C::from_integer(n) == Some(key)) {
            Some(integer) => self.integers.push(integer, tie, id),
            None if C::IS_INTEGER_KEY => unreachable!("a key is never negative"),
            None => self.others.push(key, tie, id),
        }
    }

    /// The entry that [`pop`](Self::pop) would take.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Option<(C, Id)> {
        if !C::IS_INTEGER_KEY && self.others_lead() {
            return self.others.peek().map(|entry| (entry.key, entry.id));
        }
        let (key, id) = self.integers.peek()?;
        Some((C::from_integer(key)?, id))
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(C, Id)> {
        if !C::IS_INTEGER_KEY && self.others_lead() {
            return self.others.pop().map(|entry| (entry.key, entry.id));
        }
        let (key, id) = self.integers.pop()?;
        Some((C::from_integer(key)?, id))
    }

    /// Pops up to `most` entries of the least key into `ids`, and returns that key.
    #[inline]
    pub(crate) fn pop_ties(&mut self, most: usize, ids: &mut Vec<Id>) -> Option<C> {
        if !C::IS_INTEGER_KEY && self.others_lead() {
            return self.others.pop().inspect(|entry| ids.push(entry.id)).map(|entry| entry.key);
        }
        C::from_integer(self.integers.pop_ties(most, ids)?)
    }

    #[inline]
    fn others_lead(&mut self) -> bool {
        self.others.peek().is_some_and(|other| {
            let integer = self.integers.peek().and_then(|(key, _)| C::from_integer(key));
            integer.is_none_or(|key| other.key < key)
        })
    }

    /// Whether it is time to [`tune`](Self::tune).
    #[inline(always)]
    pub(crate) fn needs_tuning(&self) -> bool {
        self.integers.needs_tuning()
    }

    /// Fits the buckets to the keys. Room must then be reserved again. If a limit stops it, nothing
    /// may be pushed or popped until a later call has finished the work.
    pub(crate) fn tune(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        self.integers.tune(meter)
    }

    /// Allocates for `entries` ahead of a search.
    pub(crate) fn preallocate(&mut self, entries: usize, meter: &mut Meter) -> Result<(), Reason> {
        if !C::IS_INTEGER_KEY {
            self.others.reserve(entries, meter)?;
        }
        self.integers.preallocate(entries, meter)
    }
}
