//! The queue for any keys: buckets where they fit, and a heap for the rest.

use super::{Queue, Queues, buckets::Buckets, heap::Heap};
use crate::{Cost, Meter, Reason, store::Id};

/// A priority queue whose keys may rise and fall freely.
pub struct Ranked<C> {
    buckets: Buckets,
    heap: Heap<C>,
    last_key: C,
}

impl<C: Cost> Ranked<C> {
    pub(super) fn new() -> Self {
        Self { buckets: Buckets::new(), heap: Heap::new(), last_key: C::ZERO }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.clear();
        self.heap.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.buckets.bytes() + self.heap.bytes()
    }

    /// A constant after inlining, so that other costs carry no bucket code.
    #[inline(always)]
    fn has_buckets() -> bool {
        C::ZERO.to_integer().is_some()
    }

    #[inline(always)]
    fn least_bucket_key(&mut self) -> Option<C> {
        if Self::has_buckets() { C::from_integer(self.buckets.seek_least()?) } else { None }
    }
}

impl<C: Cost> Queue<C> for Ranked<C> {
    #[inline]
    fn of(queues: &mut Queues<C>) -> &mut Self {
        &mut queues.ranked
    }

    #[inline(always)]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        if Self::has_buckets() {
            self.buckets.reserve(additional, meter)?;
        }
        self.heap.reserve(additional, meter)
    }

    #[inline(always)]
    fn push(&mut self, key: C, id: Id) {
        // A type that cannot give its key back would lose the state in a bucket.
        let integer = key.to_integer().filter(|&integer| C::from_integer(integer) == Some(key));
        let fits = |integer| Self::has_buckets() && self.buckets.try_push(integer, id, self.len());
        if !integer.is_some_and(fits) {
            self.heap.push(key, id);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, Id)> {
        let (key, id) = match self.least_bucket_key() {
            Some(key) if self.heap.least_key().is_none_or(|other| key <= other) => {
                (key, self.buckets.pop_least())
            }
            _ => self.heap.pop()?,
        };
        self.last_key = key;
        Some((key, id))
    }

    #[inline]
    fn pop_tied(&mut self) -> Option<Id> {
        if self.least_bucket_key() == Some(self.last_key) {
            Some(self.buckets.pop_least())
        } else if self.heap.least_key() == Some(self.last_key) {
            self.heap.pop().map(|(_, id)| id)
        } else {
            None
        }
    }

    #[inline]
    fn len(&self) -> usize {
        self.buckets.len() + self.heap.len()
    }
}
