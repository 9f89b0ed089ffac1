//! Buckets that each span a range of keys, as short sorted lists.

use super::ring::EMPTY;
use crate::{
    Meter, Reason,
    memory::{bytes_of, spare},
    store::Id,
};

/// The most entries that a push walks past.
const LONGEST_WALK: usize = 4;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    id: Id,
    next: u32,
}

/// A pool of lists of ids by key. A list is known by its top, the place of its least entry.
#[derive(Clone)]
pub(super) struct Lists {
    entries: Vec<Entry>,
    /// The first of a list of spare entries.
    spare: u32,
}

impl Default for Lists {
    #[inline]
    fn default() -> Self {
        Self { entries: Vec::new(), spare: EMPTY }
    }
}

impl Lists {
    #[inline]
    pub(super) fn reserve(&mut self, pushes: usize, meter: &mut Meter) -> Result<usize, Reason> {
        meter.reserve(&mut self.entries, pushes)?;
        Ok(spare(&self.entries))
    }

    /// The new top, or `None` if the place is too far down or the pool is at the end of its numbers.
    #[inline(always)]
    pub(super) fn push(&mut self, top: u32, key: u64, id: Id) -> Option<u32> {
        let (mut before, mut next, mut walked) = (EMPTY, top, 0);
        while let Some(entry) = self.entries.get(next as usize).filter(|entry| entry.key < key) {
            if walked == LONGEST_WALK {
                return None;
            }
            (before, next, walked) = (next, entry.next, walked + 1);
        }
        let (mut place, entry) = (self.spare, Entry { key, id, next });
        if let Some(spare) = self.entries.get_mut(place as usize) {
            self.spare = std::mem::replace(spare, entry).next;
        } else {
            place = u32::try_from(self.entries.len()).ok().filter(|&end| end < EMPTY)?;
            self.entries.push(entry);
        }
        if before == EMPTY {
            return Some(place);
        }
        self.entries[before as usize].next = place;
        Some(top)
    }

    #[inline(always)]
    pub(super) fn peek(&self, top: u32) -> (u64, Id) {
        let entry = &self.entries[top as usize];
        (entry.key, entry.id)
    }

    /// Drops the least entry, and returns the new top.
    #[inline(always)]
    pub(super) fn pop(&mut self, top: u32) -> u32 {
        let next_spare = std::mem::replace(&mut self.spare, top);
        std::mem::replace(&mut self.entries[top as usize].next, next_spare)
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.spare = EMPTY;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.entries)
    }
}
