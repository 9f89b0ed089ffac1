//! A ring of buckets, for whole-number keys that lie close together.

use crate::{Meter, Reason, memory::bytes_of, store::Id};

/// A bucket is a stack of chunks. A chunk's first word links to the top of the chunk below it.
const CHUNK: u32 = 8;
/// The top of an empty bucket. It looks like a full chunk's, so one test asks for a new chunk.
const NONE: u32 = u32::MAX;
/// Buckets in one word of the occupancy map, and in the smallest ring.
const WORD: usize = u64::BITS as usize;
/// The largest ring. It takes 264 KiB, which no budget is charged for.
const MAX_RING: usize = 1 << 16;

/// Ids by key, with constant time for a push and a pop. It refuses keys that are too far apart.
pub(super) struct Buckets {
    /// For each bucket, where in `pool` its newest id is. Key `k` has bucket `k % tops.len()`.
    tops: Vec<u32>,
    occupied: Vec<u64>,
    pool: Vec<u32>,
    /// The first of a linked list of spare chunks.
    spare: u32,
    /// Every key held is in `low..=high`.
    low: u64,
    high: u64,
    len: usize,
}

impl Buckets {
    pub(super) fn new() -> Self {
        let (tops, occupied, pool) = (Vec::new(), Vec::new(), Vec::new());
        Self { tops, occupied, pool, spare: NONE, low: 0, high: 0, len: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        meter.reserve(&mut self.pool, additional * CHUNK as usize)
    }

    /// Adds `id` unless its key is out of reach. `waiting` states justify a ring of some size.
    #[inline(always)]
    pub(super) fn try_push(&mut self, key: u64, id: Id, waiting: usize) -> bool {
        let (low, high) =
            if self.len == 0 { (key, key) } else { (self.low.min(key), self.high.max(key)) };
        if high - low >= self.tops.len() as u64 && !self.widen(high - low, waiting) {
            return false;
        }
        let bucket = self.bucket(key);
        let mut top = self.tops[bucket];
        if top % CHUNK == CHUNK - 1 {
            let Some(chunk) = self.take_chunk() else { return false };
            self.pool[chunk as usize] = top;
            self.occupied[bucket / WORD] |= 1 << (bucket % WORD);
            top = chunk;
        }
        self.pool[top as usize + 1] = id;
        self.tops[bucket] = top + 1;
        (self.low, self.high) = (low, high);
        self.len += 1;
        true
    }

    /// The least key held. [`pop_least`](Self::pop_least) takes from its bucket.
    #[inline(always)]
    pub(super) fn seek_least(&mut self) -> Option<u64> {
        if self.len == 0 {
            return None;
        }
        loop {
            let bucket = self.bucket(self.low);
            let ahead = self.occupied[bucket / WORD] >> (bucket % WORD);
            if ahead != 0 {
                self.low += u64::from(ahead.trailing_zeros());
                return Some(self.low);
            }
            self.low += (WORD - bucket % WORD) as u64;
        }
    }

    #[inline(always)]
    pub(super) fn pop_least(&mut self) -> Id {
        let bucket = self.bucket(self.low);
        let top = self.tops[bucket];
        let mut below = top - 1;
        if below.is_multiple_of(CHUNK) {
            let chunk = below;
            below = std::mem::replace(&mut self.pool[chunk as usize], self.spare);
            self.spare = chunk;
            self.occupied[bucket / WORD] ^= u64::from(below == NONE) << (bucket % WORD);
        }
        self.tops[bucket] = below;
        self.len -= 1;
        self.pool[top as usize]
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.tops.len() - 1)
    }

    #[inline(always)]
    fn take_chunk(&mut self) -> Option<u32> {
        if self.spare != NONE {
            let chunk = self.spare;
            self.spare = self.pool[chunk as usize];
            return Some(chunk);
        }
        let chunk = u32::try_from(self.pool.len()).ok().filter(|&chunk| chunk < NONE - CHUNK)?;
        self.pool.extend([0; CHUNK as usize]);
        Some(chunk)
    }

    /// Grows the ring past `span`, unless looking for the next key would then outweigh a heap.
    #[inline]
    fn widen(&mut self, span: u64, waiting: usize) -> bool {
        let worthwhile = span < (waiting + 1).saturating_mul(4 * WORD).min(MAX_RING) as u64;
        if worthwhile {
            self.rebuild((span as usize + 1).next_power_of_two().max(WORD));
        }
        worthwhile
    }

    #[cold]
    fn rebuild(&mut self, ring: usize) {
        let old_ring = self.tops.len();
        self.tops.resize(ring, NONE);
        self.occupied.resize(ring / WORD, 0);
        if self.len == 0 {
            return;
        }
        // A key's new bucket is its old one, or one in the part that was added.
        for key in self.low..=self.high {
            let (old, new) = (key as usize & (old_ring - 1), self.bucket(key));
            if old != new && self.tops[old] != NONE {
                self.tops.swap(old, new);
                self.occupied[old / WORD] ^= 1 << (old % WORD);
                self.occupied[new / WORD] ^= 1 << (new % WORD);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.tops.clear();
        self.occupied.clear();
        self.pool.clear();
        self.spare = NONE;
        self.len = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.pool)
    }
}
