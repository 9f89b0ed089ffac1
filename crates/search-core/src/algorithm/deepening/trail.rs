//! The path that IDA* is on, as a stack that is also a set.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::{Meter, Reason, store::NO_ID};

/// Chains for each state that the trail has room for. Nearly all stay empty, so that the test for
/// a cycle is one load and one well-predicted branch.
const CHAINS_A_STATE: usize = 32;

#[derive(Clone)]
struct Footprint<S> {
    state: S,
    chain: u32,
    /// The depth of the next footprint of the same chain.
    next: u32,
}

/// The last state at each depth. Backing up erases nothing, so it costs nothing: the caller says
/// how deep it stands, and deeper footprints do not count.
pub(super) struct Trail<S> {
    steps: Vec<Footprint<S>>,
    /// For each chain, the depth of its first footprint, or `NO_ID`. A power of two of them.
    chains: Vec<u32>,
    bookmarked: Vec<S>,
    /// How many states the trail still shares with `bookmarked`.
    shared: usize,
}

impl<S: Clone + Eq + Hash> Trail<S> {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), chains: Vec::new(), bookmarked: Vec::new(), shared: 0 }
    }

    #[inline(always)]
    pub(super) fn at(&self, depth: usize) -> &S {
        &self.steps[depth].state
    }

    /// Makes room for a state at `depth`.
    #[inline(always)]
    pub(super) fn reserve(&mut self, depth: usize, meter: &mut Meter) -> Result<(), Reason> {
        if depth * CHAINS_A_STATE < self.chains.len() { Ok(()) } else { self.grow(meter) }
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        let room = (self.steps.len() * 2).max(64);
        if room * CHAINS_A_STATE > NO_ID as usize {
            return Err(Reason::StateIds);
        }
        meter.set_capacity(&mut self.steps, room)?;
        meter.set_capacity(&mut self.bookmarked, room)?;
        meter.set_capacity(&mut self.chains, room * CHAINS_A_STATE)?;
        self.chains.clear();
        self.chains.resize(room * CHAINS_A_STATE, NO_ID);
        for depth in 0..self.steps.len() {
            let chain = self.chain_of(self.at(depth));
            self.steps[depth].chain = chain as u32;
            self.steps[depth].next = std::mem::replace(&mut self.chains[chain], depth as u32);
        }
        Ok(())
    }

    #[inline(always)]
    fn chain_of(&self, state: &S) -> usize {
        let hash = FixedState::default().hash_one(state);
        (hash ^ hash >> u32::BITS) as usize & (self.chains.len() - 1)
    }

    #[inline(always)]
    fn chain_has(&self, chain: usize, len: usize, state: &S) -> bool {
        let mut depth = self.chains[chain] as usize;
        while let Some(step) = self.steps.get(depth) {
            if depth < len && step.state == *state {
                return true;
            }
            depth = step.next as usize;
        }
        false
    }

    /// Whether `state` is among the first `len`.
    #[cold]
    pub(super) fn contains(&self, len: usize, state: &S) -> bool {
        self.chain_has(self.chain_of(state), len, state)
    }

    /// Steps onto `state` at `depth`, unless that would close a cycle.
    #[inline(always)]
    pub(super) fn step(&mut self, depth: usize, state: &S) -> bool {
        let chain = self.chain_of(state);
        if self.chain_has(chain, depth, state) {
            return false;
        }
        self.shared = self.shared.min(depth);
        if depth < self.steps.len() {
            self.unlink(depth);
            let step = &mut self.steps[depth];
            step.state.clone_from(state);
            (step.chain, step.next) = (chain as u32, self.chains[chain]);
        } else {
            std::hint::cold_path();
            let (state, next) = (state.clone(), self.chains[chain]);
            self.steps.push(Footprint { state, chain: chain as u32, next });
        }
        self.chains[chain] = depth as u32;
        true
    }

    #[inline(always)]
    fn unlink(&mut self, depth: usize) {
        let Footprint { chain, next, .. } = self.steps[depth];
        let mut link = &mut self.chains[chain as usize];
        while *link as usize != depth {
            let along = *link as usize;
            link = &mut self.steps[along].next;
        }
        *link = next;
    }

    /// Remembers the first `len` states, copying only what changed since the last time.
    #[cold]
    pub(super) fn bookmark(&mut self, len: usize) {
        self.bookmarked.truncate(self.shared);
        self.bookmarked.extend(self.steps[self.shared..len].iter().map(|step| step.state.clone()));
        self.shared = len;
    }

    pub(super) fn bookmarked(&self) -> &[S] {
        &self.bookmarked
    }
}
