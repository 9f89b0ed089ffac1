//! The path that IDA* is on, as a stack that is searched for cycles on request.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::{Meter, Reason, store::NO_ID};

/// Chains for each state that the path has room for. Nearly all stay empty, so that the test for
/// a cycle is one load and one well-predicted branch.
const CHAINS_PER_STATE: usize = 16;

/// The place of one depth's state in the hash chains.
struct Link {
    chain: u32,
    /// The depth of the next state of the same chain, or `NO_ID`.
    next: u32,
}

/// The last state at each depth. Backing up erases nothing, so it costs nothing: the caller says
/// how deep it stands, and deeper states do not count.
pub(super) struct CurrentPath<S> {
    states: Vec<S>,
    /// The least depth that was stepped on since `links` and `shared` were brought up to date.
    changed_from: usize,
    /// One for each of the first states, which are known to differ.
    links: Vec<Link>,
    /// For each chain, the depth of its deepest state, or `NO_ID`. A power of two of them.
    chains: Vec<u32>,
    saved: Vec<S>,
    /// How many states the path still shares with `saved`.
    shared: usize,
}

impl<S: Clone + Eq + Hash> CurrentPath<S> {
    pub(super) fn new() -> Self {
        let (states, links, chains, saved) = Default::default();
        Self { states, changed_from: 0, links, chains, saved, shared: 0 }
    }

    #[inline(always)]
    pub(super) fn states(&self) -> &[S] {
        &self.states
    }

    /// Steps onto `state` at `depth`, which is at most one deeper than any before.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        depth: usize,
        state: &S,
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        self.changed_from = self.changed_from.min(depth);
        match self.states.get_mut(depth) {
            Some(place) => place.clone_from(state),
            None => self.lengthen(state.clone(), meter)?,
        }
        Ok(())
    }

    #[cold]
    fn lengthen(&mut self, state: S, meter: &mut Meter) -> Result<(), Reason> {
        if self.states.len() * CHAINS_PER_STATE == self.chains.len() {
            let room = (self.states.len() * 2).max(16);
            if room * CHAINS_PER_STATE > NO_ID as usize {
                return Err(Reason::StateIds);
            }
            meter.set_capacity(&mut self.states, room)?;
            meter.set_capacity(&mut self.links, room)?;
            meter.set_capacity(&mut self.saved, room)?;
            meter.set_capacity(&mut self.chains, room * CHAINS_PER_STATE)?;
            self.links.clear();
            self.chains.clear();
            self.chains.resize(room * CHAINS_PER_STATE, NO_ID);
        }
        self.states.push(state);
        Ok(())
    }

    /// The least depth below `len` whose state has been met before.
    #[inline(never)]
    pub(super) fn first_repeat(&mut self, len: usize) -> Option<usize> {
        self.catch_up();
        (self.links.len()..len).find(|&depth| {
            let (state, chain) = (&self.states[depth], self.chain_of(&self.states[depth]));
            let is_repeat = self.chain_has(chain, state);
            if !is_repeat {
                let next = std::mem::replace(&mut self.chains[chain], depth as u32);
                self.links.push(Link { chain: chain as u32, next });
            }
            is_repeat
        })
    }

    /// Remembers the first `len` states, copying only what changed since the last time.
    #[cold]
    pub(super) fn save(&mut self, len: usize) {
        self.catch_up();
        self.saved.truncate(self.shared);
        self.saved.extend_from_slice(&self.states[self.shared..len]);
        self.shared = len;
    }

    /// Remembers `states`, which come from another path.
    #[cfg(feature = "rayon")]
    pub(super) fn save_other(&mut self, states: &[S]) {
        states.clone_into(&mut self.saved);
        self.shared = 0;
    }

    pub(super) fn saved(&self) -> &[S] {
        &self.saved
    }

    /// Forgets what was known of the states that have been overwritten.
    #[inline]
    fn catch_up(&mut self) {
        let unchanged = std::mem::replace(&mut self.changed_from, usize::MAX);
        self.shared = self.shared.min(unchanged);
        for link in self.links.drain(unchanged.min(self.links.len())..).rev() {
            self.chains[link.chain as usize] = link.next;
        }
    }

    #[inline]
    fn chain_of(&self, state: &S) -> usize {
        let hash = FixedState::default().hash_one(state);
        (hash ^ hash >> u32::BITS) as usize & (self.chains.len() - 1)
    }

    #[inline]
    fn chain_has(&self, chain: usize, state: &S) -> bool {
        let mut depth = self.chains[chain] as usize;
        while let Some(link) = self.links.get(depth) {
            if self.states[depth] == *state {
                return true;
            }
            depth = link.next as usize;
        }
        false
    }
}
