//! The path that IDA* is on, as a stack that is also a set.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::{Meter, Reason, store::NO_ID};

/// Chains for each state that the trail has room for. Nearly all stay empty, so that the test for
/// a cycle is one load and one well-predicted branch.
const CHAINS_A_STATE: usize = 16;

struct Footprint<S> {
    state: S,
    chain: u32,
    /// The depth of the previous state of the same chain.
    earlier: u32,
}

pub(super) struct Trail<S> {
    steps: Vec<Footprint<S>>,
    /// For each chain, the depth of its latest state, or `NO_ID`. A power of two of them.
    latest: Vec<u32>,
    bookmarked: Vec<S>,
    /// How many states the trail still shares with `bookmarked`.
    shared: usize,
}

impl<S: Clone + Eq + Hash> Trail<S> {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), latest: Vec::new(), bookmarked: Vec::new(), shared: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &S> {
        self.steps.iter().map(|step| &step.state)
    }

    /// The last state of a trail that is not empty, and the one before it.
    #[inline(always)]
    pub(super) fn last_two(&self) -> (&S, Option<&S>) {
        let (last, before) = self.steps.split_last().expect("the trail has a state");
        (&last.state, before.last().map(|step| &step.state))
    }

    /// Makes room for one more state.
    #[inline(always)]
    pub(super) fn reserve(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        if self.steps.len() * CHAINS_A_STATE < self.latest.len() {
            Ok(())
        } else {
            self.grow(meter)
        }
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Reason> {
        let room = (self.steps.len() * 2).max(64);
        if room * CHAINS_A_STATE > NO_ID as usize {
            return Err(Reason::StateIds);
        }
        meter.set_capacity(&mut self.steps, room)?;
        meter.set_capacity(&mut self.bookmarked, room)?;
        meter.set_capacity(&mut self.latest, room * CHAINS_A_STATE)?;
        self.latest.clear();
        self.latest.resize(room * CHAINS_A_STATE, NO_ID);
        for depth in 0..self.steps.len() {
            let chain = self.chain_of(&self.steps[depth].state);
            self.steps[depth].chain = chain as u32;
            self.steps[depth].earlier = std::mem::replace(&mut self.latest[chain], depth as u32);
        }
        Ok(())
    }

    #[inline(always)]
    fn chain_of(&self, state: &S) -> usize {
        FixedState::default().hash_one(state) as usize & (self.latest.len() - 1)
    }

    #[inline(always)]
    fn chain_has(&self, chain: usize, state: &S) -> bool {
        let mut depth = self.latest[chain];
        while let Some(step) = self.steps.get(depth as usize) {
            if step.state == *state {
                return true;
            }
            depth = step.earlier;
        }
        false
    }

    #[cold]
    pub(super) fn contains(&self, state: &S) -> bool {
        self.chain_has(self.chain_of(state), state)
    }

    /// Steps onto `state`, unless that would close a cycle.
    #[inline(always)]
    pub(super) fn push_if_new(&mut self, state: S) -> bool {
        let chain = self.chain_of(&state);
        if self.chain_has(chain, &state) {
            return false;
        }
        let earlier = std::mem::replace(&mut self.latest[chain], self.steps.len() as u32);
        self.steps.push(Footprint { state, chain: chain as u32, earlier });
        true
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, len: usize) {
        for step in self.steps[len..].iter().rev() {
            self.latest[step.chain as usize] = step.earlier;
        }
        self.steps.truncate(len);
        self.shared = self.shared.min(len);
    }

    /// Remembers the trail as it is, copying only what changed since the last time.
    #[cold]
    pub(super) fn bookmark(&mut self) {
        self.bookmarked.truncate(self.shared);
        self.bookmarked.extend(self.steps[self.shared..].iter().map(|step| step.state.clone()));
        self.shared = self.steps.len();
    }

    pub(super) fn bookmarked(&self) -> &[S] {
        &self.bookmarked
    }
}
