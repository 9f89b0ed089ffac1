//! An open-addressed hash table of ids, in 32-bit slots. It never sees a state, so it is compiled once.
//!
//! The low bits of a slot hold an id. Those that no id needs hold a *tag*, bits of the hash, so that
//! a probe seldom compares the wrong state. A small table is at most a quarter full, and a probe
//! is usually one slot. A larger one is fuller, and a probe tests a group of eight slots at once.
//!
//! A full table is dropped, and a larger one is rebuilt from the hashes. That takes seconds for a
//! large search, so it goes in steps: a deadline stops it between two, and the next call resumes it.

use super::{Id, NO_ID, ids_left};
use crate::{
    Meter, Reason,
    hardware::{GROUP, Group, prefetch},
    memory::bytes_of,
};

/// The bit that tells a slot in use from an empty one, which is zero.
const USED: u32 = NO_ID + 1;
const FIRST_SLOTS: usize = 256;
/// The most slots of a table that is probed slot by slot.
const SMALL_TABLE: usize = 1 << 14;
/// The size from which memory matters more than short probes.
const HUGE_TABLE: usize = 1 << 21;
/// The groups to clear, or the ids to enter, between two checks of the deadline.
const REBUILD_STEP: usize = 1 << 15;

/// How many ids a table takes before it must grow.
fn room_in(slots: usize) -> usize {
    let eighths = match slots {
        ..=SMALL_TABLE => 2,
        HUGE_TABLE.. => 7,
        _ => 4,
    };
    slots / 8 * eighths
}

/// Fills a slice with the hashes of the ids from a given one on.
pub(super) type Hashes<'a> = &'a dyn Fn(usize, &mut [u64]);

#[derive(Clone, Default)]
pub(super) struct Table {
    /// A power of two of slots, after `padding` that keeps each group within a cache line.
    slots: Vec<u32>,
    padding: u32,
    tag_mask: u32,
    /// The slots at which a probe may start: all of them, or the first of each group.
    home_mask: u32,
    /// How many ids fit before the table must grow.
    pub(super) room: usize,
    /// The size at which to start.
    reserved_slots: usize,
    /// For a rebuild that a limit has stopped: its slots, and how many ids are back in the table.
    stopped: Option<(usize, usize)>,
}

impl Table {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        (self.room, self.stopped) = (0, None);
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.slots)
    }

    /// The first id that a stopped rebuild has yet to enter.
    #[inline]
    pub(super) fn first_missing(&self) -> Option<usize> {
        self.stopped.map(|(_, entered)| entered)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> u32::BITS) as u32 & self.home_mask) as usize
    }

    #[inline(always)]
    fn is_small(&self) -> bool {
        self.home_mask & 1 == 1
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | USED) & self.tag_mask
    }

    #[inline(always)]
    fn group(&self, at: usize) -> Option<Group> {
        let first = self.padding as usize + at;
        self.slots.get(first..first + GROUP)?.first_chunk().copied().map(Group)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots, self.padding as usize + self.home(hash));
    }

    /// The id that most likely has `hash`, or else zero.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> Option<Id> {
        let (group, tag) = (self.group(self.home(hash))?, self.tag(hash));
        let matches = group.equal(self.tag_mask, tag);
        // A full group may have overflowed into the next cache line.
        let is_full = (group.0[GROUP - 1] / USED) as usize;
        prefetch(&self.slots, self.padding as usize + self.home(hash) + 2 * GROUP * is_full);
        let id = group.0[matches.trailing_zeros() as usize % GROUP] ^ tag;
        Some(std::hint::select_unpredictable(matches != 0, id, 0))
    }

    /// The first id under `hash` that `accept` takes, or else the empty slot that ends the probe.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn probe(&self, hash: u64, accept: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        if self.is_small() {
            loop {
                let id = self.slots[at] ^ tag;
                if id == tag {
                    return Err(at);
                }
                if id & self.tag_mask == 0 && accept(id) {
                    return Ok(id);
                }
                at = (at + 1) & self.home_mask as usize;
            }
        }
        loop {
            let group = self.group(at).expect("a group is within the table");
            let mut matches = group.equal(self.tag_mask, tag);
            while matches != 0 {
                let slot = self.padding as usize + at + matches.trailing_zeros() as usize;
                let id = self.slots[slot] ^ tag;
                if accept(id) {
                    return Ok(id);
                }
                matches &= matches - 1;
            }
            let used = group.top_bits();
            if used != u8::MAX {
                return Err(self.padding as usize + at + used.trailing_ones() as usize);
            }
            at = (at + GROUP) & self.home_mask as usize;
        }
    }

    /// The slot at which a probe for a new state ends.
    #[inline(always)]
    fn first_empty(&self, hash: u64) -> usize {
        let mut at = self.home(hash);
        if self.is_small() {
            while self.slots[at] != 0 {
                at = (at + 1) & self.home_mask as usize;
            }
            return at;
        }
        loop {
            let used = self.group(at).expect("a group is within the table").top_bits();
            if used != u8::MAX {
                return self.padding as usize + at + used.trailing_ones() as usize;
            }
            at = (at + GROUP) & self.home_mask as usize;
        }
    }

    /// [`probe`](Self::probe) for a table that may be empty or half built.
    pub(super) fn find(&self, hash: u64, accept: &dyn Fn(Id) -> bool) -> Option<Id> {
        let is_cleared =
            self.slots.len() > self.padding as usize + (self.home_mask as usize | (GROUP - 1));
        is_cleared.then(|| self.probe(hash, accept).ok())?
    }

    /// Puts `id` into the slot that ended a probe.
    #[inline(always)]
    pub(super) fn fill(&mut self, slot: usize, hash: u64, id: usize) {
        self.slots[slot] = self.tag(hash) | id as Id;
    }

    /// Allocates for `ids`, so that no search of up to that many rebuilds the table.
    pub(super) fn preallocate(&mut self, ids: usize, meter: &mut Meter) -> Result<(), Reason> {
        self.reserved_slots = self.slots_for(ids, 1);
        self.clear();
        self.grow(0, ids, 1, &|_, _| (), meter)
    }

    fn slots_for(&self, ids: usize, parts: usize) -> usize {
        let mut slots = self.reserved_slots.max(FIRST_SLOTS);
        while room_in(slots * parts) / parts < ids {
            slots *= if slots * parts < SMALL_TABLE { 4 } else { 2 };
        }
        slots
    }

    /// Rebuilds the table of `len` ids, with room for `additional` more. It is one of `parts` tables
    /// that share the cache.
    pub(super) fn grow(
        &mut self,
        len: usize,
        additional: usize,
        parts: usize,
        hashes: Hashes,
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let most = len + ids_left(len, additional)?;
        let slots = self.slots_for(len + additional, parts);
        let (slots, mut entered) = match self.stopped {
            Some(stopped) if stopped.0 >= slots => stopped,
            _ => {
                let is_small = slots * parts <= SMALL_TABLE;
                meter.renew(&mut self.slots, if is_small { slots } else { slots + GROUP })?;
                let misalignment = self.slots.as_ptr().addr() / size_of::<u32>();
                self.padding =
                    if is_small { 0 } else { (misalignment.wrapping_neg() % GROUP) as u32 };
                self.tag_mask = !(slots - 1) as u32 | USED;
                self.home_mask = (slots - if is_small { 1 } else { GROUP }) as u32;
                (slots, 0)
            }
        };
        (self.room, self.stopped) = (0, None);
        loop {
            let cleared =
                (self.slots.len() + REBUILD_STEP * GROUP).min(self.padding as usize + slots);
            self.slots.resize(cleared, 0);
            if cleared == self.padding as usize + slots {
                let end = len.min(entered + REBUILD_STEP);
                self.enter(entered, end, hashes);
                entered = end;
                if entered == len {
                    self.room = (room_in(slots * parts) / parts).min(most);
                    return Ok(());
                }
            }
            meter.check().inspect_err(|_| self.stopped = Some((slots, entered)))?;
        }
    }

    fn enter(&mut self, mut first: usize, end: usize, hashes: Hashes) {
        while first < end {
            let batch = &mut [0; 64][..(end - first).min(64)];
            hashes(first, batch);
            batch.iter().for_each(|&hash| self.prefetch(hash));
            for (&hash, id) in batch.iter().zip(first..) {
                self.fill(self.first_empty(hash), hash, id);
            }
            first += batch.len();
        }
    }
}
