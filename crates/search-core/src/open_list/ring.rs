//! A window of buckets that moves along the whole numbers.

use crate::{Meter, Reason, memory::bytes_of};

/// The top of an empty bucket.
pub(super) const EMPTY: u32 = u32::MAX;
/// The buckets in one word of the occupancy map.
const WORD: usize = u64::BITS as usize;

/// For each rank in a window, the top of a bucket, which lies in a pool elsewhere.
#[derive(Clone, Default)]
pub(super) struct Ring {
    /// A power of two of them. Rank `r` has bucket `r % tops.len()`.
    tops: Vec<u32>,
    occupied: Vec<u64>,
    /// Every rank held is in `low..=high`.
    pub(super) low: u64,
    high: u64,
    pub(super) len: usize,
}

impl Ring {
    #[inline]
    pub(super) fn buckets(&self) -> usize {
        self.tops.len()
    }

    #[inline]
    pub(super) fn reserve(&mut self, buckets: usize, meter: &mut Meter) -> Result<(), Reason> {
        meter.set_capacity(&mut self.tops, buckets)?;
        meter.set_capacity(&mut self.occupied, buckets / WORD)
    }

    /// Starts afresh, with a window of `buckets`.
    #[inline]
    pub(super) fn reset(&mut self, buckets: usize) {
        self.tops.clear();
        self.tops.resize(buckets, EMPTY);
        self.occupied.clear();
        self.occupied.resize(buckets / WORD, 0);
        (self.low, self.high, self.len) = (0, 0, 0);
    }

    #[inline(always)]
    fn bucket(&self, rank: u64) -> usize {
        rank as usize & self.tops.len().wrapping_sub(1)
    }

    /// Lets `add` put one entry in the bucket of `rank`, and return its new top. `false` says that
    /// it refused, or that the rank is out of reach.
    #[inline(always)]
    pub(super) fn push(&mut self, rank: u64, add: impl FnOnce(u32) -> Option<u32>) -> bool {
        let (mut low, mut high) = (self.low.min(rank), self.high.max(rank));
        if high - low >= self.tops.len() as u64 {
            std::hint::cold_path();
            if self.len > 0 {
                return false;
            }
            (low, high) = (rank, rank);
        }
        let bucket = self.bucket(rank);
        let top = &mut self.tops[bucket];
        let Some(new_top) = add(*top) else { return false };
        *top = new_top;
        self.occupied[bucket / WORD] |= 1 << (bucket % WORD);
        (self.low, self.high) = (low, high);
        self.len += 1;
        true
    }

    /// The top of the bucket of `rank`, which must be in the window, to replace it by another entry
    /// of the same bucket. An empty bucket must stay so.
    #[inline(always)]
    pub(super) fn top_mut(&mut self, rank: u64) -> Option<&mut u32> {
        let bucket = self.bucket(rank);
        self.tops.get_mut(bucket)
    }

    /// The least rank held, its bucket's top, and the number of empty words of the occupancy map
    /// before it. The ring must not be empty.
    #[inline(always)]
    pub(super) fn first(&mut self) -> (u64, u32, usize) {
        let mut skipped = 0;
        loop {
            let bucket = self.bucket(self.low);
            let ahead = self.occupied[bucket / WORD] >> (bucket % WORD);
            if ahead != 0 {
                self.low += u64::from(ahead.trailing_zeros());
                return (self.low, self.tops[self.bucket(self.low)], skipped);
            }
            self.low += (WORD - bucket % WORD) as u64;
            skipped += 1;
        }
    }

    /// Notes that the [`first`](Self::first) bucket has lost an entry, and has a new `top`.
    #[inline(always)]
    pub(super) fn pop(&mut self, rank: u64, top: u32) {
        let bucket = self.bucket(rank);
        self.tops[bucket] = top;
        self.occupied[bucket / WORD] ^= u64::from(top == EMPTY) << (bucket % WORD);
        self.len -= 1;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.tops) + bytes_of(&self.occupied)
    }
}
