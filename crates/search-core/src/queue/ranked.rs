//! The queue for any keys: a ring of buckets where they fit, and a heap for the rest.

use std::cmp::Reverse;

use super::{Queue, Queues, heap::Heap, lists::Lists, ring::Ring, stacks::Stacks};
use crate::{Cost, Meter, Reason, store::Id};

const FIRST_RING: usize = 1024;
/// Where keys lie close together, each has this many bits' worth of buckets, to order its ties.
const TIE_BITS: u32 = 6;
/// The strain that a short queue bears before its first tuning, and at most before a later one.
const PATIENCE: (usize, usize) = (4, 1024);

/// A priority queue whose keys may rise and fall freely.
///
/// It starts with a bucket for each whole number. Once as many keys have missed the ring as the
/// queue holds, it measures how they are spread, and picks the ring's size and its buckets' width
/// anew. So large, sparse and float keys take constant time too, and at worst that of a heap.
pub struct Ranked<C> {
    ring: Ring,
    /// A key shifted by this is its rank in the ring. At zero the buckets are stacks, else lists.
    shift: u32,
    /// The low bits of a stack's rank, which order ties: `TIE_BITS` or none.
    tie_bits: u32,
    /// A tie shifted by this fits in those bits, in a search that has ties.
    tie_shift: Option<u32>,
    stacks: Stacks,
    lists: Lists,
    heap: Heap<C>,
    /// Slow operations since the last tuning.
    strain: usize,
    patience: usize,
}

/// The whole number of a key, unless its type could not give the key back.
#[inline(always)]
fn integer_of<C: Cost>(key: C) -> Option<u64> {
    key.to_integer().filter(|&integer| C::from_integer(integer) == Some(key))
}

impl<C: Cost> Ranked<C> {
    pub(super) fn new() -> Self {
        let (ring, stacks, lists, heap) =
            (Ring::default(), Stacks::new(), Lists::new(), Heap::new());
        Self {
            ring,
            shift: 0,
            tie_bits: 0,
            tie_shift: None,
            stacks,
            lists,
            heap,
            strain: 0,
            patience: PATIENCE.0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.heap.clear();
        self.lay_out(0, 0, 0);
        self.tie_shift = None;
        self.patience = PATIENCE.0;
    }

    pub(super) fn bytes(&self) -> usize {
        self.ring.bytes() + self.stacks.bytes() + self.lists.bytes() + self.heap.bytes()
    }

    /// A constant after inlining, so that other costs carry no code for the ring.
    #[inline(always)]
    fn has_ring() -> bool {
        integer_of(C::ZERO).is_some()
    }

    #[inline]
    fn lay_out(&mut self, buckets: usize, shift: u32, tie_bits: u32) {
        self.ring.reset(buckets);
        self.stacks.clear();
        self.lists.clear();
        (self.shift, self.tie_bits, self.strain) = (shift, tie_bits, 0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_to_ring(&mut self, key: C, tie: u64, id: Id) -> bool {
        let Some(key) = integer_of(key).filter(|_| Self::has_ring()) else { return false };
        match self.shift {
            0 => {
                let tie = (tie >> self.tie_shift.unwrap_or(0)).min((1 << self.tie_bits) - 1);
                key < 1 << (u64::BITS - TIE_BITS)
                    && self.ring.push(key << self.tie_bits | tie, |top| self.stacks.push(top, id))
            }
            shift => self.ring.push(key >> shift, |top| self.lists.push(top, key, id)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pop_from_ring_if(&mut self, wanted: impl FnOnce(C, Id) -> bool) -> Option<(C, Id)> {
        let (rank, top) = self.ring.first(&mut self.strain)?;
        let stacked = self.shift == 0;
        let (key, id) = if stacked {
            (rank >> self.tie_bits, self.stacks.peek(top))
        } else {
            self.lists.peek(top)
        };
        let key = C::from_integer(key).filter(|&key| wanted(key, id))?;
        self.ring.pop(rank, if stacked { self.stacks.pop(top) } else { self.lists.pop(top) });
        Some((key, id))
    }

    #[inline]
    fn push_to_heap(&mut self, key: C, id: Id) {
        self.strain += 1;
        self.heap.push(key, id);
    }

    /// Pops from whichever of the heap and the ring has the lesser key.
    #[inline]
    fn pop_from_either_if(&mut self, wanted: impl Fn(C, Id) -> bool) -> Option<(C, Id)> {
        let (least, id) = self.heap.peek()?;
        if Self::has_ring() {
            let mut ring_leads = false;
            let popped = self.pop_from_ring_if(|key, id| {
                ring_leads = key <= least;
                ring_leads && wanted(key, id)
            });
            if ring_leads {
                return popped;
            }
        }
        if wanted(least, id) { self.heap.pop() } else { None }
    }
}

impl<C: Cost> Queue<C> for Ranked<C> {
    #[inline]
    fn of(queues: &mut Queues<C>) -> &mut Self {
        &mut queues.ranked
    }

    #[inline]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<usize, Reason> {
        let room = self.heap.reserve(additional, meter)?;
        if !Self::has_ring() {
            return Ok(room);
        }
        if self.ring.buckets() == 0 {
            self.ring.reserve(FIRST_RING, meter)?;
            self.ring.reset(FIRST_RING);
        }
        Ok(room.min(match self.shift {
            0 => self.stacks.reserve(additional, meter)?,
            _ => self.lists.reserve(additional, meter)?,
        }))
    }

    #[inline(always)]
    fn push(&mut self, key: C, tie: u64, id: Id) {
        if !self.push_to_ring(key, tie, id) {
            self.push_to_heap(key, id);
        }
    }

    #[inline(always)]
    fn pop_if(&mut self, wanted: impl Fn(C, Id) -> bool) -> Option<(C, Id)> {
        if Self::has_ring() && self.heap.len() == 0 {
            self.pop_from_ring_if(wanted)
        } else {
            self.pop_from_either_if(wanted)
        }
    }

    #[inline]
    fn expect_ties(&mut self, tie: u64) {
        if self.len() == 0 {
            self.tie_bits = TIE_BITS;
            self.tie_shift = Some((u64::BITS - tie.leading_zeros()).saturating_sub(TIE_BITS));
        }
    }

    #[inline]
    fn len(&self) -> usize {
        self.ring.len() + self.heap.len()
    }

    #[inline]
    fn is_strained(&self) -> bool {
        Self::has_ring() && self.strain > self.len() + self.patience
    }

    #[cold]
    fn tune(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        // After a refusal all entries wait in the heap, and the next call starts over from them.
        let len = self.len();
        let most_buckets = (4 * len).next_power_of_two().max(FIRST_RING);
        self.heap.reserve(self.ring.len(), meter)?;
        let mut entries = self.heap.take_entries();
        while let Some(entry) = self.pop_from_ring_if(|_, _| true) {
            entries.push(entry);
        }
        let integer = |key| integer_of(key).unwrap_or(u64::MAX);
        entries.sort_unstable_by_key(|&(key, id)| Reverse((integer(key), Reverse(id))));

        // The window takes in twice the spread of the keys, outliers at either end aside.
        let quantile = |eighths: usize| {
            let place = len.saturating_sub(1) * (8 - eighths) / 8;
            entries.get(place).map_or(0, |&(key, _)| integer(key))
        };
        let spread = match quantile(6).saturating_sub(quantile(1)) {
            0 => quantile(8).saturating_sub(quantile(0)),
            middle => middle.saturating_mul(2),
        };
        let window_bits = spread.max(1).ilog2() + 2;
        let shift = window_bits.saturating_sub(most_buckets.ilog2());
        let has_ties = self.tie_shift.is_some() && window_bits + TIE_BITS <= most_buckets.ilog2();
        let tie_bits = if has_ties { TIE_BITS } else { 0 };
        let buckets = (1 << (window_bits - shift + tie_bits)).max(FIRST_RING);
        let reserved = self.ring.reserve(buckets, meter).and_then(|()| match shift {
            0 => self.stacks.reserve_afresh(len, buckets, meter),
            _ => self.lists.reserve_afresh(len, meter),
        });
        if reserved.is_err() {
            self.heap = Heap::from(entries);
            return reserved;
        }
        self.lay_out(buckets, shift, tie_bits);
        self.patience = (2 * self.patience).min(PATIENCE.1);

        // From the greatest key down, each entry goes on top of its bucket.
        let end = (quantile(0) >> shift).saturating_add(self.ring.buckets() as u64 >> tie_bits);
        entries.retain(|&(key, id)| {
            integer(key) >> shift >= end || !self.push_to_ring(key, u64::MAX, id)
        });
        self.heap = Heap::from(entries);
        Ok(())
    }
}
