//! The store for any state: an arena, and an open-addressed table of 32-bit slots.

use std::{
    hash::{BuildHasher, Hash},
    mem::needs_drop,
};

use foldhash::fast::FixedState;

use super::{Id, Interned, Store, check_ids};
use crate::{Meter, Reason, hardware::prefetch, memory::bytes_of};

const EMPTY: u32 = 0;
const FIRST_SLOTS: usize = 512;

/// The store that finds states by their hash. See [`Searcher::new`](crate::Searcher::new).
pub struct Hashed<S> {
    states: Vec<S>,
    /// Kept only for states that own memory, which are slow to hash again.
    hashes: Vec<u64>,
    /// A power of two of them. The low bits of one hold an id plus one; those that no id needs
    /// hold bits of the hash, so that a probe seldom looks at the wrong state.
    slots: Vec<u32>,
    /// How many states the slots take before they must grow.
    room: usize,
    /// A hash shifted by this is its first slot.
    shift: u32,
    /// How many such stores share the cache.
    parts: usize,
}

impl<S> Hashed<S> {
    pub(crate) fn new() -> Self {
        Self::part_of(1)
    }

    /// One of `parts` stores that hold a search's states between them.
    pub(crate) fn part_of(parts: usize) -> Self {
        let (states, hashes, slots) = (Vec::new(), Vec::new(), Vec::new());
        Self { states, hashes, slots, room: 0, shift: 63, parts }
    }

    /// How many more states fit before the table is rebuilt.
    pub(crate) fn spare(&self) -> usize {
        self.room.saturating_sub(self.states.len())
    }

    /// Drops the first `count` states, so that the others' ids fall by `count`. Nothing can be
    /// found until `reserve` has rebuilt the table.
    pub(crate) fn discard(&mut self, count: usize) {
        self.states.drain(..count);
        self.hashes.drain(..count.min(self.hashes.len()));
        self.slots.clear();
        self.room = 0;
    }
}

/// Probes are shortest in a sparse table, which costs nothing that matters while it is small.
fn room_in(slots: usize) -> usize {
    match slots {
        ..0x4_0000 => slots / 4,
        0x4_0000..0x20_0000 => slots / 2,
        _ => slots / 8 * 7,
    }
}

impl<S: Eq + Hash> Hashed<S> {
    #[inline(always)]
    fn hash(state: &S) -> u64 {
        // One more multiplication carries every bit up to the ones that pick the slot.
        FixedState::default().hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> self.shift) as usize
    }

    /// The first id under `hash` that `accept` takes, or else the empty slot that ends the probe.
    #[inline(always)]
    fn probe(&self, hash: u64, accept: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mask = self.slots.len() - 1;
        let tag = hash as u32 & !(mask as u32);
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at & mask];
            if slot == EMPTY {
                return Err(at & mask);
            }
            let number = slot ^ tag;
            if number as usize <= mask && accept(number - 1) {
                return Ok(number - 1);
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn fill(&mut self, at: usize, hash: u64, id: Id) {
        self.slots[at] = hash as u32 & !((self.slots.len() - 1) as u32) | (id + 1);
    }

    #[cold]
    fn grow(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        check_ids(self.states.len(), additional)?;
        let mut slots = self.slots.len().max(FIRST_SLOTS);
        while room_in(slots * self.parts) / self.parts < self.states.len() + additional {
            slots *= if slots * self.parts < 0x4_0000 { 4 } else { 2 };
        }
        if slots > self.slots.capacity() {
            // The arena can rebuild the table, so the old one goes before the new one is touched.
            let mut larger = Vec::new();
            meter.set_capacity(&mut larger, slots)?;
            meter.release(bytes_of(&self.slots));
            self.slots = larger;
        }
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        self.shift = u64::BITS - slots.ilog2();
        self.room = (room_in(slots * self.parts) / self.parts).min(super::NO_ID as usize);
        self.refill();
        Ok(())
    }

    fn refill(&mut self) {
        let mut hashes = [0; 32];
        for first in (0..self.states.len()).step_by(hashes.len()) {
            let ids = first..self.states.len();
            for (hash, id) in hashes.iter_mut().zip(ids.clone()) {
                *hash =
                    if needs_drop::<S>() { self.hashes[id] } else { Self::hash(&self.states[id]) };
                prefetch(&self.slots, self.home(*hash));
            }
            for (&hash, id) in hashes.iter().zip(ids) {
                if let Err(at) = self.probe(hash, |_| false) {
                    self.fill(at, hash, id as Id);
                }
            }
        }
    }
}

impl<S: Eq + Hash> Store<S> for Hashed<S> {
    const IMMEDIATE: bool = false;

    #[inline]
    fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    fn locate(&self, state: &S) -> u64 {
        let hash = Self::hash(state);
        prefetch(&self.slots, self.home(hash));
        hash
    }

    #[inline]
    fn guess(&self, hash: u64) -> Option<Id> {
        self.probe(hash, |_| true).ok()
    }

    #[inline]
    fn find(&self, hash: u64, state: &S) -> Option<Id> {
        if self.slots.is_empty() {
            return None;
        }
        self.probe(hash, |id| self.states[id as usize] == *state).ok()
    }

    #[inline(always)]
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        if self.states.len() + additional > self.room {
            self.grow(additional, meter)?;
        }
        if needs_drop::<S>() {
            meter.reserve(&mut self.hashes, additional)?;
        }
        meter.reserve(&mut self.states, additional)
    }

    #[inline(always)]
    fn intern(&mut self, hash: u64, state: S) -> Interned {
        match self.probe(hash, |id| self.states[id as usize] == state) {
            Ok(id) => Interned::Known(id),
            Err(at) => {
                let id = self.states.len() as Id;
                self.fill(at, hash, id);
                self.states.push(state);
                if needs_drop::<S>() {
                    self.hashes.push(hash);
                }
                Interned::New(id)
            }
        }
    }

    fn clear(&mut self) {
        self.states.clear();
        self.hashes.clear();
        self.slots.clear();
        self.room = 0;
    }

    fn bytes(&self) -> usize {
        bytes_of(&self.states) + bytes_of(&self.hashes) + bytes_of(&self.slots)
    }
}
