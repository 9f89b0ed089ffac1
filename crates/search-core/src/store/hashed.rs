//! The store for any state: an open-addressed table of 32-bit slots.
//!
//! A full table is dropped, and a larger one is rebuilt from the arena. That takes seconds for a
//! large search, so it goes in steps: a deadline stops it between two, and `reserve` resumes it.

use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
    marker::PhantomData,
    mem::needs_drop,
    ops::Range,
    sync::OnceLock,
};

use foldhash::fast::FixedState;

use super::{Id, NO_ID, Store, ids_left};
use crate::{
    Meter, Reason,
    hardware::{LANES, Lanes, prefetch},
    memory::bytes_of,
};

/// The bit that tells a slot in use from an empty one, which is zero.
const USED: u32 = NO_ID + 1;
const FIRST_SLOTS: usize = 1024;
/// The largest table that is kept so sparse that a probe is one slot.
/// Larger ones are fuller, and each probe starts at a group of slots and takes it in at once.
const SMALL_TABLE: usize = 1 << 14;
/// The size from which memory matters more than short probes.
const HUGE_TABLE: usize = 1 << 21;
/// The groups to clear, or the states to enter, between two checks of the deadline.
const REBUILD_STEP: usize = 1 << 15;

/// How many states a table takes before it must grow.
fn room_in(slots: usize) -> usize {
    let eighths = if slots <= SMALL_TABLE {
        2
    } else if slots < HUGE_TABLE {
        4
    } else {
        7
    };
    slots / 8 * eighths
}

/// The store that finds states by their hash. See [`Searcher::new`](crate::Searcher::new).
pub struct Hashed<S> {
    /// A power of two of slots. The low bits of one hold an id; those that no id needs hold bits
    /// of the hash, so that a probe seldom looks at the wrong state.
    groups: Vec<Lanes>,
    /// Kept only for states that own memory, which are slow to hash again.
    hashes: Vec<u64>,
    id_bits: u32,
    /// The slots at which a probe may start: all of them, or the first of each group.
    home_bits: usize,
    /// How many states the slots take before they must grow.
    room: usize,
    /// How many such stores share the cache.
    parts: usize,
    /// A rebuild that a limit has stopped.
    stopped: Option<Box<Rebuild<S>>>,
    state: PhantomData<fn(&S)>,
}

/// How far a rebuild has come.
struct Rebuild<S> {
    slots: usize,
    /// The number of states that are back in the table.
    entered: usize,
    /// A table of the others, if a stopped search is asked about its states.
    rest: OnceLock<Option<Hashed<S>>>,
}

impl<S> Hashed<S> {
    pub(crate) fn new() -> Self {
        Self::part_of(1)
    }

    /// One of `parts` stores that hold a search's states between them.
    pub(crate) fn part_of(parts: usize) -> Self {
        let (groups, hashes, state) = (Vec::new(), Vec::new(), PhantomData);
        Self { groups, hashes, id_bits: 0, home_bits: 0, room: 0, parts, stopped: None, state }
    }

    /// How many states fit before the table is rebuilt.
    pub(crate) fn room(&self) -> usize {
        self.room
    }

    /// Follows an arena that has dropped its first `count` states. Nothing can be found until
    /// `reserve` has rebuilt the table.
    pub(crate) fn discard(&mut self, count: usize) {
        self.hashes.drain(..count.min(self.hashes.len()));
        self.groups.clear();
        (self.room, self.stopped) = (0, None);
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> u32::BITS) as usize & self.home_bits
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | USED) & !self.id_bits
    }

    /// The first id under `hash` that `accept` takes, or else the empty slot that ends the probe.
    #[inline(always)]
    fn probe_slots(&self, hash: u64, accept: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            let id = self.groups[at / LANES].0[at % LANES] ^ tag;
            if id <= self.id_bits && accept(id) {
                return Ok(id);
            }
            if id == tag {
                return Err(at);
            }
            at = (at + 1) & (self.home_bits | (LANES - 1));
        }
    }

    /// The same, a group at a time where the table is laid out for it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn probe(&self, hash: u64, accept: impl Fn(Id) -> bool) -> Result<Id, usize> {
        if !self.home_bits.is_multiple_of(LANES) {
            return self.probe_slots(hash, accept);
        }
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            let group = &self.groups[at / LANES];
            let mut matches = group.equal(!self.id_bits, tag);
            while matches != 0 {
                let id = group.0[matches.trailing_zeros() as usize] ^ tag;
                if accept(id) {
                    return Ok(id);
                }
                matches &= matches - 1;
            }
            let used = group.top_bits();
            if used != u8::MAX {
                return Err(at + used.trailing_ones() as usize);
            }
            at = (at + LANES) & self.home_bits;
        }
    }

    #[inline(always)]
    fn fill(&mut self, at: usize, hash: u64, id: usize) {
        self.groups[at / LANES].0[at % LANES] = self.tag(hash) | id as Id;
    }
}

impl<S: Eq + Hash> Hashed<S> {
    #[cold]
    fn grow(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let most = arena.len() + ids_left(arena.len(), additional)?;
        let parts = self.parts;
        let room = |slots: usize| room_in(slots * parts) / parts;
        let (mut slots, mut entered) = match &self.stopped {
            Some(stopped) => (stopped.slots, stopped.entered),
            None => ((self.groups.len() * LANES).max(FIRST_SLOTS), 0),
        };
        if self.stopped.is_none() || room(slots) < arena.len() + additional {
            while room(slots) < arena.len() + additional {
                slots *= if slots * parts < SMALL_TABLE { 4 } else { 2 };
            }
            meter.renew(&mut self.groups, slots / LANES)?;
            (self.room, entered) = (0, 0);
            self.id_bits = (slots - 1) as u32 & !USED;
            self.home_bits = slots - if slots * parts <= SMALL_TABLE { 1 } else { LANES };
        }
        self.stopped = None;
        loop {
            let cleared = (self.groups.len() + REBUILD_STEP).min(slots / LANES);
            self.groups.resize(cleared, Lanes::default());
            if cleared == slots / LANES {
                let ids = entered..arena.len().min(entered + REBUILD_STEP);
                entered = ids.end;
                self.enter(arena, ids);
                if entered == arena.len() {
                    self.room = room(slots).min(most);
                    return Ok(());
                }
            }
            if let Err(reason) = meter.check() {
                self.stopped = Some(Box::new(Rebuild { slots, entered, rest: OnceLock::new() }));
                return Err(reason);
            }
        }
    }

    /// Looks for `state` among those that a stopped rebuild has yet to enter.
    #[cold]
    fn find_in_rest(&self, arena: &[impl Borrow<S>], state: &S) -> Option<Id> {
        let Rebuild { entered, rest, .. } = self.stopped.as_deref()?;
        let arena = &arena[*entered..];
        let rest = rest.get_or_init(|| {
            let hashes = self.hashes.get(*entered..).unwrap_or_default().to_vec();
            let mut rest = Self { hashes, ..Self::new() };
            rest.grow(arena, 0, &mut Meter::default()).ok().map(|()| rest)
        });
        let place = match rest {
            Some(rest) => rest.find(arena, state)?,
            None => arena.iter().position(|known| known.borrow() == state)? as Id,
        };
        Some(*entered as Id + place)
    }

    /// Puts the states with these `ids` into the table.
    fn enter(&mut self, arena: &[impl Borrow<S>], ids: Range<usize>) {
        let mut hashes = [0; 64];
        for first in ids.clone().step_by(hashes.len()) {
            let ids = first..ids.end;
            for (hash, id) in hashes.iter_mut().zip(ids.clone()) {
                *hash = if needs_drop::<S>() {
                    self.hashes[id]
                } else {
                    self.locate(arena[id].borrow())
                };
                self.prefetch(*hash);
            }
            for (&hash, id) in hashes.iter().zip(ids) {
                if let Err(at) = self.probe(hash, |_| false) {
                    self.fill(at, hash, id);
                }
            }
        }
    }
}

impl<S: Eq + Hash> Store<S> for Hashed<S> {
    const MARK_BATCHES_FROM: usize = 1 << 14;

    #[inline]
    fn intern_batches_from(&self) -> usize {
        Self::MARK_BATCHES_FROM
    }

    #[inline(always)]
    fn locate(&self, state: &S) -> u64 {
        // One more multiplication carries every bit up to the ones that pick the slot.
        FixedState::default().hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(&self.groups, self.home(hash) / LANES);
    }

    #[inline(always)]
    fn guess(&self, hash: u64) -> Option<Id> {
        let (group, tag) = (self.groups.get(self.home(hash) / LANES)?, self.tag(hash));
        let matches = group.equal(!self.id_bits, tag);
        // A full group may have overflowed into the next cache line.
        let is_full = (group.0[LANES - 1] / USED) as usize;
        prefetch(&self.groups, self.home(hash) / LANES + 2 * is_full);
        let id = group.0[matches.trailing_zeros() as usize % LANES] ^ tag;
        Some(std::hint::select_unpredictable(matches != 0, id, 0))
    }

    #[inline]
    fn find(&self, arena: &[impl Borrow<S>], state: &S) -> Option<Id> {
        if self.groups.len() * LANES <= self.home_bits {
            return self.find_in_rest(arena, state);
        }
        let found = self.probe(self.locate(state), |id| arena[id as usize].borrow() == state);
        found.ok().or_else(|| self.stopped.as_ref().and_then(|_| self.find_in_rest(arena, state)))
    }

    #[inline]
    fn reserve(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        if arena.len() + additional > self.room {
            self.grow(arena, additional, meter)?;
        }
        let room = self.room - arena.len();
        if needs_drop::<S>() {
            meter.reserve(&mut self.hashes, additional)?;
            return Ok(room.min(self.hashes.capacity() - self.hashes.len()));
        }
        Ok(room)
    }

    #[inline(always)]
    fn intern(&mut self, arena: &[impl Borrow<S>], hash: u64, state: &S) -> Option<Id> {
        let same = |id: Id| arena[id as usize].borrow() == state;
        let probed = self.probe(hash, same);
        if let Err(at) = probed {
            self.fill(at, hash, arena.len());
            if needs_drop::<S>() {
                self.hashes.push(hash);
            }
        }
        probed.ok()
    }

    fn clear(&mut self, _marked: &[S], _interned: usize) {
        self.discard(usize::MAX);
    }

    fn bytes(&self) -> usize {
        bytes_of(&self.hashes) + bytes_of(&self.groups)
    }
}
