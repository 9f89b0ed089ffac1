//! The store for any state: a hash [`Table`] of ids.

use std::{
    borrow::Borrow,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    marker::PhantomData,
    mem::needs_drop,
    sync::{LazyLock, OnceLock},
};

use foldhash::fast::RandomState;

use super::{
    Id, Store,
    hasher::FixedSizeHasher,
    table::{Hashes, Table},
};
use crate::{
    Meter, Reason,
    memory::{bytes_of, spare},
};

/// The store that finds states by their hash. See [`Searcher::new`](crate::Searcher::new).
#[derive(Clone)]
pub struct Hashed<S> {
    table: Table,
    /// Seeded once for each process. No result depends on it, since states are listed by id, never by slot.
    hasher: RandomState,
    /// Kept only for states that own memory, which are slow to hash again.
    hashes: Vec<u64>,
    /// How many such stores share the cache.
    parts: usize,
    /// A table of the states that a stopped rebuild has yet to enter, made if they are looked up.
    missing: OnceLock<Box<Table>>,
    state: PhantomData<fn(&S)>,
}

impl<S> Hashed<S> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self::part_of(1)
    }

    /// One of `parts` stores that hold a search's states between them.
    #[inline]
    pub(crate) fn part_of(parts: usize) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        let (hasher, (table, hashes, missing)) = (HASHER.clone(), Default::default());
        Self { table, hasher, hashes, parts, missing, state: PhantomData }
    }

    /// How many states fit before the table is rebuilt.
    pub(crate) fn room(&self) -> usize {
        self.table.room
    }

    /// Follows an arena that has dropped its first `count` states. Nothing can be found until
    /// `reserve` has rebuilt the table.
    pub(crate) fn discard(&mut self, count: usize) {
        self.hashes.drain(..count.min(self.hashes.len()));
        self.table.clear();
    }
}

impl<S> fmt::Debug for Hashed<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hashed").finish_non_exhaustive()
    }
}

impl<S: Eq + Hash> Hashed<S> {
    /// A store of the states of `arena`, which differ from each other.
    pub(crate) fn of(arena: &[S]) -> Result<Self, Reason> {
        let mut store = Self::new();
        if needs_drop::<S>() {
            store.hashes = arena.iter().map(|state| store.locate(state)).collect();
        }
        store.reserve(arena, 0, &mut Meter::default()).map(|_| store)
    }

    /// Fills `batch` with the hashes of the states from `first` on.
    #[inline(never)]
    fn rehash(&self, arena: &[impl Borrow<S>], first: usize, batch: &mut [u64]) {
        for offset in 0..batch.len() {
            batch[offset] = if needs_drop::<S>() {
                self.hashes[first + offset]
            } else {
                self.locate(arena[first + offset].borrow())
            };
        }
    }
}

/// Looks among the ids from `first` to `len`, through the table that `missing` caches.
#[cold]
fn find_missing(
    missing: &OnceLock<Box<Table>>,
    (first, len): (usize, usize),
    hashes: Hashes,
    hash: u64,
    accept: &dyn Fn(Id) -> bool,
) -> Option<Id> {
    let table = missing.get_or_init(|| {
        let mut table = Box::<Table>::default();
        let hashes = |from, batch: &mut [u64]| hashes(first + from, batch);
        // If the allocator refuses, the table stays empty, and the scan below does its work.
        let _ = table.grow(len - first, 0, 1, &hashes, &mut Meter::default());
        table
    });
    if table.room == 0 {
        return (first as Id..len as Id).find(|&id| accept(id));
    }
    table.find(hash, &|id| accept(first as Id + id)).map(|id| first as Id + id)
}

impl<S: Eq + Hash> Store<S> for Hashed<S> {
    const IS_DENSE: bool = false;

    #[inline]
    fn large_from(&self) -> usize {
        1 << 14
    }

    #[inline(always)]
    fn locate(&self, state: &S) -> u64 {
        // One more multiplication carries every bit up to the ones that pick the slot.
        let hash = if needs_drop::<S>() {
            self.hasher.hash_one(state)
        } else {
            let mut hasher = FixedSizeHasher::new(&self.hasher);
            state.hash(&mut hasher);
            hasher.finish()
        };
        hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        self.table.prefetch(hash);
    }

    #[inline(always)]
    fn guess(&self, hash: u64) -> Option<Id> {
        self.table.guess(hash)
    }

    #[inline]
    fn find(&self, arena: &[impl Borrow<S>], state: &S) -> Option<Id> {
        let (hash, same) = (self.locate(state), |id| arena[id as usize].borrow() == state);
        let found = self.table.find(hash, &same);
        let (None, Some(first)) = (found, self.table.first_missing()) else { return found };
        let hashes = |from, batch: &mut [u64]| self.rehash(arena, from, batch);
        find_missing(&self.missing, (first, arena.len()), &hashes, hash, &same)
    }

    #[inline]
    fn reserve(
        &mut self,
        arena: &[impl Borrow<S>],
        additional: usize,
        meter: &mut Meter,
    ) -> Result<usize, Reason> {
        if arena.len() + additional > self.table.room {
            self.missing.take();
            let mut table = std::mem::take(&mut self.table);
            let hashes = |first, batch: &mut [u64]| self.rehash(arena, first, batch);
            let grown = table.grow(arena.len(), additional, self.parts, &hashes, meter);
            self.table = table;
            grown?;
        }
        let room = self.table.room - arena.len();
        if needs_drop::<S>() {
            meter.reserve(&mut self.hashes, additional)?;
            return Ok(room.min(spare(&self.hashes)));
        }
        Ok(room)
    }

    fn preallocate(&mut self, states: usize, meter: &mut Meter) -> Result<(), Reason> {
        meter.preallocate(&mut self.hashes, if needs_drop::<S>() { states } else { 0 })?;
        self.table.preallocate(states, meter)
    }

    #[inline(always)]
    fn intern(&mut self, arena: &[impl Borrow<S>], hash: u64, state: &S) -> Option<Id> {
        let probed = self.table.probe(hash, |id| arena[id as usize].borrow() == state);
        if let Err(slot) = probed {
            self.table.fill(slot, hash, arena.len());
            if needs_drop::<S>() {
                self.hashes.push(hash);
            }
        }
        probed.ok()
    }

    #[inline]
    fn clear(&mut self, _marked: &[S], _interned: usize) {
        self.hashes.clear();
        self.table.clear();
    }

    #[inline]
    fn bytes(&self) -> usize {
        bytes_of(&self.hashes) + self.table.bytes()
    }
}
