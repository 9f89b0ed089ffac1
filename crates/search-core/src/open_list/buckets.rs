//! A bucket queue (Dial's) that fits itself to its keys, as a calendar queue does.
//!
//! A [`Ring`] covers a window of keys with buckets, and a [`Heap`] takes the keys that miss it.
//! A new queue has no ring, which spares a tiny search the set-up. Once about as many operations
//! have been slow as there are entries, [`tune`](BucketQueue::tune) measures how far the keys are
//! spread and picks one of three layouts:
//!
//! | Keys | Rank of a bucket | A bucket is |
//! |---|---|---|
//! | Very close, with a heuristic | `key << TIE_BITS \| tie` | A stack |
//! | Close | `key` | A stack |
//! | Far apart, or floats | `key >> shift` | A short sorted list |
//!
//! So an operation takes constant time for most keys, and at worst the time of a heap.

use super::{
    LAST_TIE, TIE_BITS,
    heap::Heap,
    lists::Lists,
    ring::{EMPTY, Ring},
    stacks::Stacks,
};
use crate::{Meter, Reason, memory::bytes_of, store::Id};

const FEWEST_BUCKETS: usize = 1024;
/// A heap of up to this many entries is as fast as the ring.
const TINY_HEAP: usize = 3;
/// The slow operations beyond its length that a queue allows before its first tuning, and at most
/// before a later one.
const SLACK: (usize, usize) = (16, 1024);
/// The pushes that the stacks are readied for at a time.
const PUSHES_AHEAD: usize = 256;
/// The entries that tuning moves between two checks of the deadline.
const TUNING_STEP: usize = 1 << 14;

/// The greatest key that has a stack.
const LAST_STACKED: u64 = (u64::MAX >> TIE_BITS) - 1;

/// A key, its tie and its id.
type Entry = (u64, u32, Id);

#[derive(Clone, Default)]
pub(super) struct BucketQueue {
    ring: Ring,
    stacks: Stacks,
    lists: Lists,
    heap: Heap<u64>,
    /// Zero where the buckets are stacks.
    shift: u32,
    /// `TIE_BITS` or zero.
    tie_bits: u32,
    /// The number of buckets if they are stacks, and zero if not.
    stack_count: u64,
    pub(super) has_ties: bool,
    /// The key from which ties are no longer broken by h.
    pub(super) ties_end: u64,
    /// Since the last tuning.
    slow_operations: usize,
    slack: usize,
    needs_tuning: bool,
    /// The entries that tuning has taken out, in order.
    moving: Vec<Entry>,
    /// While tuning puts entries back: the greatest key that goes to the ring.
    refilling_to: Option<u64>,
}

impl BucketQueue {
    #[inline]
    pub(super) fn new() -> Self {
        Self { slack: SLACK.0, ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        self.heap.clear();
        self.moving.clear();
        self.lay_out(0, 0, 0);
        (self.has_ties, self.needs_tuning, self.refilling_to) = (false, false, None);
        (self.slow_operations, self.slack) = (0, SLACK.0);
    }

    pub(super) fn bytes(&self) -> usize {
        let buckets = self.ring.bytes() + self.stacks.bytes() + self.lists.bytes();
        buckets + self.heap.bytes() + bytes_of(&self.moving)
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.ring.len + self.heap.len()
    }

    pub(super) fn reserve(&mut self, pushes: usize, meter: &mut Meter) -> Result<usize, Reason> {
        if self.ring.buckets() == 0 {
            return self.heap.reserve(pushes, meter);
        }
        let pushes = pushes.max((2 * self.len()).min(PUSHES_AHEAD));
        let in_buckets = match self.shift {
            0 => self.stacks.reserve(pushes, meter)?,
            _ => self.lists.reserve(pushes, meter)?,
        };
        Ok(in_buckets.min(self.heap.reserve(pushes, meter)?))
    }

    pub(super) fn preallocate(&mut self, entries: usize, meter: &mut Meter) -> Result<(), Reason> {
        self.ring.reserve(FEWEST_BUCKETS, meter)?;
        self.stacks.preallocate(entries, meter)
    }

    /// The rank of a stack. Where a key is too large for one, it is beyond any window.
    #[inline(always)]
    fn rank(&self, key: u64, tie: u32) -> u64 {
        key.min(LAST_STACKED + 1) << self.tie_bits | u64::from(tie >> (TIE_BITS - self.tie_bits))
    }

    /// Inlines only the usual case: a stack whose top chunk has room.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, tie: u32, id: Id) {
        let rank = self.rank(key, tie);
        if rank.wrapping_sub(self.ring.low) < self.stack_count
            && let Some(top) = self.ring.top_mut(rank).filter(|top| !Stacks::is_full(**top))
        {
            *top = self.stacks.push(*top, id);
            self.ring.len += 1;
        } else if self.ring.buckets() == 0 {
            self.push_to_heap(key, tie, id);
        } else {
            self.push_anywhere(key, tie, id);
        }
    }

    #[inline(never)]
    fn push_anywhere(&mut self, key: u64, tie: u32, id: Id) {
        let is_in_ring = if self.shift > 0 {
            self.ring.push(key >> self.shift, |top| self.lists.push(top, key, id))
        } else {
            key <= LAST_STACKED
                && self.ring.push(self.rank(key, tie), |top| Some(self.stacks.push(top, id)))
        };
        if !is_in_ring {
            self.push_to_heap(key, tie, id);
        }
    }

    #[inline(never)]
    fn push_to_heap(&mut self, key: u64, tie: u32, id: Id) {
        if self.len() > TINY_HEAP {
            self.count_slow(2);
        }
        self.heap.push(key, tie, id);
    }

    #[inline]
    fn count_slow(&mut self, operations: usize) {
        self.slow_operations += operations;
        self.needs_tuning |= self.slow_operations > self.len() + self.slack;
    }

    /// Whether the first entry is sure to be on the stack of rank `ring.low`, if that has any.
    #[inline(always)]
    fn has_only_stacks(&self) -> bool {
        self.heap.len() == 0 && self.shift == 0
    }

    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<(u64, Id)> {
        let rank = self.ring.low;
        if self.has_only_stacks()
            && let Some(&mut top) = self.ring.top_mut(rank).filter(|top| **top != EMPTY)
        {
            return Some((rank >> self.tie_bits, self.stacks.peek(top)));
        }
        self.peek_anywhere()
    }

    /// Inlines only the usual case: the same chunk as last time.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u64, Id)> {
        let rank = self.ring.low;
        if self.has_only_stacks()
            && let Some(top) = self.ring.top_mut(rank).filter(|top| Stacks::is_deep(**top))
        {
            let id = self.stacks.peek(*top);
            *top = self.stacks.pop(*top);
            self.ring.len -= 1;
            return Some((rank >> self.tie_bits, id));
        }
        self.pop_anywhere()
    }

    pub(super) fn pop_ties(&mut self, most: usize, ids: &mut Vec<Id>) -> Option<u64> {
        let (key, _) = self.peek()?;
        loop {
            // All of a chunk but its oldest id leaves without any upkeep.
            if self.has_only_stacks()
                && let Some(top) = self.ring.top_mut(self.ring.low).filter(|top| **top != EMPTY)
            {
                let chunk = self.stacks.top_chunk(*top);
                let count = (most - ids.len()).min(chunk.len()) - 1;
                ids.extend(chunk.iter().rev().take(count));
                *top -= count as u32;
                self.ring.len -= count;
            }
            ids.push(self.pop()?.1);
            if ids.len() == most || self.peek().is_none_or(|(next, _)| next != key) {
                return Some(key);
            }
        }
    }

    #[inline(never)]
    fn peek_anywhere(&mut self) -> Option<(u64, Id)> {
        self.first::<false>().map(|(key, _, id)| (key, id))
    }

    #[inline(never)]
    fn pop_anywhere(&mut self) -> Option<(u64, Id)> {
        self.first::<true>().map(|(key, _, id)| (key, id))
    }

    /// The lesser of the ring's first entry and the heap's, which `POP` also removes.
    #[inline(always)]
    fn first<const POP: bool>(&mut self) -> Option<Entry> {
        if self.ring.len > 0 {
            let (rank, top, words_skipped) = self.ring.first();
            if words_skipped >= 32 {
                self.count_slow(words_skipped / 32);
            }
            let (key, id) = match self.shift {
                0 => (rank >> self.tie_bits, self.stacks.peek(top)),
                _ => self.lists.peek(top),
            };
            if self.tie_bits > 0 && key >= self.ties_end {
                (self.has_ties, self.needs_tuning) = (false, true);
            }
            if self.heap.peek().is_none_or(|other| key <= other.key) {
                if POP {
                    let top =
                        if self.shift == 0 { self.stacks.pop(top) } else { self.lists.pop(top) };
                    self.ring.pop(rank, top);
                }
                let tie = if self.tie_bits > 0 { rank as u32 & LAST_TIE } else { LAST_TIE };
                return Some((key, tie, id));
            }
        }
        let entry = if POP { self.heap.pop() } else { self.heap.peek() }?;
        Some((entry.key, entry.tie(), entry.id))
    }

    #[inline(always)]
    pub(super) fn needs_tuning(&self) -> bool {
        self.needs_tuning
    }

    /// Takes every entry out, picks a layout, and puts them back. Each stage resumes after a limit.
    pub(super) fn tune(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        if self.refilling_to.is_none() {
            let len = self.len();
            meter.reserve(&mut self.moving, len)?;
            while let Some(entry) = self.first::<true>() {
                self.moving.push(entry);
                if self.moving.len().is_multiple_of(TUNING_STEP) {
                    meter.check()?;
                }
            }
            self.refilling_to = Some(self.fit_layout(meter)?);
        }
        // From the last entry to the first, so that each goes on top of its bucket.
        let mut room = 0;
        while let Some(&(key, tie, id)) = self.moving.last() {
            if room == 0 {
                room = self.reserve(1, meter)?;
            }
            if Some(key) <= self.refilling_to {
                self.push(key, tie, id);
            } else {
                self.heap.push(key, tie, id);
            }
            room -= 1;
            self.moving.pop();
            if self.moving.len() % TUNING_STEP == TUNING_STEP - 1 {
                meter.check()?;
            }
        }
        if self.moving.capacity() > TUNING_STEP {
            meter.release(bytes_of(&std::mem::take(&mut self.moving)));
        }
        // Keys that fit no layout should not be moved again soon.
        let has_failed = self.heap.len() > self.ring.len;
        self.slack = (2 * self.slack).min(SLACK.1) + if has_failed { 8 * self.len() } else { 0 };
        (self.slow_operations, self.needs_tuning, self.refilling_to) = (0, false, None);
        Ok(())
    }

    /// Lays the ring out for the moving entries, and returns the last key of its window.
    fn fit_layout(&mut self, meter: &mut Meter) -> Result<u64, Reason> {
        let len = self.moving.len();
        let octile =
            |n: usize| self.moving.get(len.saturating_sub(1) * n / 8).map_or(0, |entry| entry.0);
        let (least, whole, middle) = (octile(0), octile(8) - octile(0), octile(6) - octile(1));
        // The window takes in twice the spread of the keys, outliers at either end aside.
        let window_bits = if whole < (FEWEST_BUCKETS >> TIE_BITS) as u64 {
            FEWEST_BUCKETS.ilog2() - TIE_BITS
        } else {
            if middle == 0 { whole } else { middle.saturating_mul(2) }.ilog2() + 2
        };
        let most_bits = (4 * len).next_power_of_two().max(FEWEST_BUCKETS).ilog2();
        let tie_bits =
            if self.has_ties && window_bits + TIE_BITS <= most_bits { TIE_BITS } else { 0 };
        let window_bits =
            if whole >> most_bits == 0 { window_bits.min(most_bits) } else { window_bits };
        let shift = window_bits.saturating_sub(most_bits);
        let buckets = (1 << (window_bits - shift + tie_bits)).max(FEWEST_BUCKETS);
        self.ring.reserve(buckets, meter)?;
        self.lay_out(buckets, shift, tie_bits);
        let last_rank = (least >> shift).saturating_add((buckets as u64 >> tie_bits) - 1);
        Ok(last_rank.saturating_mul(1 << shift) | ((1 << shift) - 1))
    }

    fn lay_out(&mut self, buckets: usize, shift: u32, tie_bits: u32) {
        self.ring.reset(buckets);
        self.stacks.clear();
        self.lists.clear();
        (self.shift, self.tie_bits) = (shift, tie_bits);
        self.stack_count = if shift == 0 { buckets as u64 } else { 0 };
    }
}
