//! The transposition table: the least g at which IDA* has expanded each state.
//!
//! A path is pruned if a cheaper one to its state is known from any iteration, since it is then
//! part of no shortest path. A path of equal cost is pruned only within one iteration, which has
//! searched all that lies below the state or is doing so.
//!
//! Nothing is replaced. A full table holds the states of the earliest iterations, which are the
//! nearest to the start and so have the largest subtrees.

use std::borrow::Borrow;

use crate::{Hashed, Meter, PathCost, Reason, StateSpace, memory::bytes_of, store::Store};

struct Entry<S, C> {
    state: S,
    cost: C,
    epoch: u64,
}

impl<S, C> Borrow<S> for Entry<S, C> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

pub(super) struct TranspositionTable<P: StateSpace> {
    /// The most entries. Zero turns the table off.
    pub(super) capacity: usize,
    entries: Vec<Entry<P::State, PathCost<P>>>,
    index: Hashed<P::State>,
    epoch: u64,
}

impl<P: StateSpace> TranspositionTable<P> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, entries: Vec::new(), index: Hashed::new(), epoch: 0 }
    }

    /// From now on, the entries so far prune only paths that cost more.
    pub(super) fn next_epoch(&mut self) {
        self.epoch += 1;
    }

    /// Frees the table and halves its capacity, to make room for the search's stack. `false` says
    /// that it was empty.
    #[cold]
    pub(super) fn shrink(&mut self, space: &P, meter: &mut Meter) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        let owned: usize = self.entries.iter().map(|entry| space.heap_bytes(&entry.state)).sum();
        meter.release(owned + bytes_of(&self.entries) + self.index.bytes());
        *self = Self::new(self.entries.len() / 2);
        true
    }

    /// Whether a path to `state` at `cost` is needless. If not, it is recorded.
    pub(super) fn prunes(
        &mut self,
        space: &P,
        state: &P::State,
        cost: PathCost<P>,
        meter: &mut Meter,
    ) -> Result<bool, Reason> {
        let Self { capacity, entries, index, epoch } = self;
        if !entries.is_empty()
            && let Some(id) = index.find(entries, state)
        {
            let entry = &mut entries[id as usize];
            if entry.cost < cost || entry.cost == cost && entry.epoch == *epoch {
                return Ok(true);
            }
            (entry.cost, entry.epoch) = (cost, *epoch);
        } else if entries.len() < *capacity {
            let room = index.reserve(entries, 1, meter).and_then(|_| meter.reserve(entries, 1));
            match room.and_then(|()| meter.charge(space.heap_bytes(state))) {
                Ok(()) => {
                    index.intern(entries, index.locate(state), state);
                    entries.push(Entry { state: state.clone(), cost, epoch: *epoch });
                }
                Err(Reason::Memory | Reason::StateIds) => *capacity = entries.len(),
                Err(interrupted) => return Err(interrupted),
            }
        }
        Ok(false)
    }
}
